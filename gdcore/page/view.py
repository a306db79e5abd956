"""Plain descriptions of a run and of the whole page. Links, lessons and controls all use them."""

from dataclasses import dataclass, field, replace
from typing import Any

from gdcore.explain.trials import MOST_ITERATIONS
from gdcore.page.sources import SOURCE_NAMES
from gdcore.page.sources import Data as Data
from gdcore.solver.rules import RULES
from gdcore.solver.settings import Settings

TABS = (
    "coefficients", "compare", "learning-rate", "surface", "arithmetic", "check", "data",
    "download",
)  # fmt: skip
# For homework: "hidden" has the student work the controls, and "check" write the program.
ANSWERS = ("shown", "hidden", "check")
MAX_PINS = max(5, len(RULES) - 1)  # so that all the rules can race
MAX_ITERATIONS = MOST_ITERATIONS  # so that no remedy proposes more
CHOOSABLE = ("alpha", "iterations")  # what the page chooses where it is left open


@dataclass(frozen=True)
class Experiment:
    """Everything that decides a run. A target or features of None are still to be suggested."""

    data: Data = "mtcars"
    target: str | None = None
    features: tuple[str, ...] | None = None
    settings: Settings = Settings()  # noqa: RUF009 (it is frozen)
    # Which settings the page chose, not the visitor. The run is the same either way.
    auto: tuple[str, ...] = field(default=(), compare=False)

    @property
    def source(self) -> str:
        """The name of its data set, or of its entry in SOURCES."""
        return self.data if isinstance(self.data, str) else SOURCE_NAMES[type(self.data)]

    @property
    def columns(self) -> tuple[object, ...]:
        return self.data, self.target, self.features

    @property
    def names(self) -> list[str]:
        """The target and the features, as far as they have been chosen."""
        return [name for name in (self.target, *(self.features or ())) if name is not None]

    def but(self, **changes: Any) -> Experiment:
        """A copy with these keywords of `fit` changed. An α given here is no longer the page's."""
        own = {key: changes.pop(key) for key in ("data", "target", "features") if key in changes}
        if own.get("features") is not None:
            own["features"] = tuple(own["features"])
        auto = tuple(name for name in self.auto if name not in changes)
        settings = self.settings.but(**changes)
        return replace(self, **own, settings=settings, auto=auto)

    def reopened(self) -> Experiment:
        """A copy with what the page chose left open, so that it chooses again."""
        return replace(self.but(**dict.fromkeys(self.auto)), auto=self.auto)


OPENING = Experiment("mtcars", "mpg", ("wt",), Settings(scale=False, alpha=0.1, iterations=1000))


@dataclass(frozen=True)
class View:
    """Everything that a visitor has asked to see."""

    experiment: Experiment = OPENING
    pins: tuple[Experiment, ...] = ()
    axes: tuple[int, int] = (0, 1)  # which two θ the landscape shows
    log_cost: bool = False
    tab: str = TABS[0]
    lesson: str | None = None
    revealed: bool = False
    title: str = ""  # these three are a lesson that was typed into a link
    question: str = ""
    answer: str = ""
    answers: str = ANSWERS[0]

    # The rest lasts for one visit, and is not part of a link.
    step: int = 0  # where the player last rested while the Arithmetic tab was open
    case: tuple[tuple[str, Any], ...] = ()  # each feature's value in a new case to predict
    rivals: tuple[Any, ...] = ()  # the player's Rivals: labelled runs that were made elsewhere

    @property
    def has_lesson(self) -> bool:
        return self.lesson is not None or bool(self.question)

    @property
    def is_homework(self) -> bool:
        return self.answers != "shown"

    @property
    def asking(self) -> bool:
        """Whether the page waits for a prediction. Homework has no answer to wait for."""
        return self.has_lesson and not self.revealed and not self.is_homework

    @property
    def withheld(self) -> bool:
        """Whether the verdict, the limit, the exact fit and the check are kept back."""
        return self.asking or self.is_homework

    def reopened(self, experiment: Experiment) -> Experiment:
        """The experiment with what the page chose left open. A student's α stays, to be found."""
        opened = experiment.reopened()
        if self.answers != "hidden":
            return opened
        return replace(opened, settings=opened.settings.but(alpha=experiment.settings.alpha))

    def without_lesson(self) -> View:
        return replace(self, lesson=None, revealed=False, title="", question="", answer="")

    def showing(self, experiment: Experiment, pins: tuple[Experiment, ...] | None = None) -> View:
        """A copy with other runs, to which a lesson's question no longer applies."""
        pins = self.pins if pins is None else pins
        view = replace(self, experiment=experiment, pins=pins)
        if (experiment, pins) == (self.experiment, self.pins):
            return view
        if experiment != self.experiment:
            view = replace(view, rivals=())
        if experiment.columns != self.experiment.columns:
            view = replace(view, case=())
        # Homework is done by changing things, so its question stays.
        return replace(view, lesson=None) if self.is_homework else view.without_lesson()
