"""Plain descriptions of a run and of the whole page. Links, lessons and controls all use them."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from gdcore.data.datasets import Simulation
from gdcore.data.reading import Reading
from gdcore.solver.settings import Settings

Data = Literal["mtcars"] | Simulation | Reading  # a Reading says how to read the visitor's file

SOURCES: dict[str, Data] = {"mtcars": "mtcars", "upload": Reading(), "simulated": Simulation()}
TABS = ("coefficients", "compare", "learning-rate", "surface", "arithmetic", "data", "download")
MAX_PINS = 5


@dataclass(frozen=True)
class Experiment:
    """Everything that decides a run. A target or features of None are still to be suggested."""

    data: Data = "mtcars"
    target: str | None = None
    features: tuple[str, ...] | None = None
    settings: Settings = Settings()  # noqa: RUF009 (it is frozen)

    @property
    def source(self) -> str:
        return next(name for name, data in SOURCES.items() if isinstance(self.data, type(data)))

    def but(self, **changes: Any) -> "Experiment":
        """A copy with these keywords of `fit` changed."""
        own = {key: changes.pop(key) for key in ("data", "target", "features") if key in changes}
        if own.get("features") is not None:
            own["features"] = tuple(own["features"])
        return replace(self, **own, settings=replace(self.settings, **changes))


OPENING = Experiment("mtcars", "mpg", ("wt",), Settings(scale=False, alpha=0.1, iterations=1000))


@dataclass(frozen=True)
class View:
    """Everything that the address bar records."""

    experiment: Experiment = OPENING
    pins: tuple[Experiment, ...] = ()
    axes: tuple[int, int] = (0, 1)  # which two θ the landscape shows
    log_cost: bool = False
    tab: str = TABS[0]
    lesson: str | None = None
    revealed: bool = False

    def showing(self, experiment: Experiment, pins: tuple[Experiment, ...]) -> "View":
        """With other runs, to which a lesson's question no longer applies."""
        if (experiment, pins) == (self.experiment, self.pins):
            return self
        return replace(self, experiment=experiment, pins=pins, lesson=None, revealed=False)
