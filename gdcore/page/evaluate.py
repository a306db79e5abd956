"""From a View and its data to everything that is shown. The page, lessons and downloads call it."""

from dataclasses import dataclass, field, replace

import numpy as np

from gdcore.data.datasets import Simulation
from gdcore.data.model import Model
from gdcore.data.suggest import suggestions
from gdcore.errors import InputError
from gdcore.page.datasets import Dataset
from gdcore.page.view import CHOOSABLE, MAX_ITERATIONS, Experiment, View
from gdcore.run import Run
from gdcore.solver.settings import Settings
from gdcore.wording import count, listed, quoted

GENTLE_ALPHA = 0.1  # small enough on scaled features for the descent to be worth watching


class MissingColumns(InputError):
    """The View names columns that the table does not have."""


@dataclass(eq=False)
class Shown:
    """What there is to show. With a fault or without data, there are no runs."""

    view: View  # with all that was left open filled in, as far as that went
    dataset: Dataset | None
    model: Model | None = None
    fault: InputError | None = None
    runs: list[Run] = field(default_factory=list)  # the one in the controls, then the pinned ones
    racers: list[Experiment] = field(default_factory=list)  # the experiment of each run
    aside: dict[Experiment, str] = field(default_factory=dict)  # pins that cannot race, and why
    notes: list[str] = field(default_factory=list)  # about what was left out

    @property
    def run(self) -> Run:
        return self.runs[0]

    @property
    def axes(self) -> tuple[int, int]:
        return self.view.axes

    @property
    def withheld(self) -> bool:
        """Whether the verdict, the limit, the exact fit and the check must be kept back."""
        return self.view.withheld


def evaluate(view: View, data: Dataset | None, earlier: Shown | None = None) -> Shown:
    """Bad input becomes the result's `fault`. Runs that `earlier` has are not made again."""
    shown = Shown(view, data)
    if data is None:
        return shown
    known = earlier.runs if earlier else []
    try:
        experiment = _with_columns(view.experiment, data)
        shown.view = replace(view, experiment=experiment)
        shown.model = data.model_of(experiment)
        first_look = view.experiment.target is None or view.experiment.features is None
        experiment, run = _settle(experiment, shown.model, known, first_look)
    except InputError as error:
        shown.fault = error.with_traceback(None)  # which would keep the work's arrays alive
        return shown

    shown.runs, shown.racers = [run], [experiment]
    pins = [_join(shown, data, pin, known) for pin in view.pins]
    shown.view = replace(view, experiment=experiment, pins=tuple(dict.fromkeys(pins)))
    if max(view.axes) >= max(2, len(run.theta)):
        shown.view = replace(shown.view, axes=View.axes)
    shown.notes = _notes(shown, data)
    return shown


def _with_columns(experiment: Experiment, data: Dataset) -> Experiment:
    """With a target and features that this table has: likely ones, where none are named."""
    target = experiment.target
    features = None if experiment.features is None else data.named(experiment.features)
    if absent := [
        name for name in [target, *(features or ())] if name not in [None, *data.columns]
    ]:
        remedy = "Upload the file that has them, or choose" if data.table else "Choose"
        raise MissingColumns(
            f"The model needs {listed(absent)}, which {quoted(data.name)} does not have. "
            f"{remedy} other columns."
        )
    if isinstance(experiment.data, Simulation) and target in (None, "y"):
        target, features = "y", list(experiment.data.features) if features is None else features
    if target is not None and features is not None:
        return experiment.but(target=target, features=features)

    fault = InputError("No two columns of this table can be fitted. See below how it was read.")
    for likely_target, likely_feature in suggestions(data.frame, target, features or ()):
        candidate = experiment.but(target=likely_target, features=features or [likely_feature])
        try:
            data.model_of(candidate)
        except InputError as error:
            fault = error
        else:
            return candidate
    raise fault


def _settle(
    experiment: Experiment, model: Model, known: list[Run], first_look: bool = False
) -> tuple[Experiment, Run]:
    """The run, and the experiment with the α and the iterations that it was given."""
    settings = experiment.settings
    left_open = [name for name in CHOOSABLE if getattr(settings, name) is None]
    if not left_open:
        return experiment, _run(model, settings, known)
    if (first_look or "alpha" in experiment.auto) and not settings.changed():
        safe = _run(model, replace(settings, iterations=1), []).settings.alpha or GENTLE_ALPHA
        settings = replace(settings, alpha=min(GENTLE_ALPHA, safe))
    run = _run(model, settings, known)
    if (run.settings.iterations or 1) > MAX_ITERATIONS:
        run = _run(model, replace(run.settings, iterations=MAX_ITERATIONS), known)
    auto = tuple(name for name in CHOOSABLE if name in (*left_open, *experiment.auto))
    return replace(experiment, settings=run.settings, auto=auto), run


def _run(model: Model, settings: Settings, known: list[Run]) -> Run:
    for run in known:
        if run.model is model and run.settings == settings:
            return run
    return Run.of(model, settings)


def _join(shown: Shown, data: Dataset, pin: Experiment, known: list[Run]) -> Experiment:
    """Lets a pinned run race, if it predicts the same thing from the same rows."""
    main = shown.racers[0]
    try:
        if (pin.data, pin.target or main.target) != (main.data, main.target):
            raise InputError("it is on other data or has another target.")
        pin = pin.but(target=main.target, features=data.named(pin.features or main.features or ()))
        model = data.model_of(pin)
        if not _same_rows(model, shown.run.model):
            raise InputError("it is fitted to other rows.")
        pin, run = _settle(pin, model, known)
        if not any(_twins(run, other) for other in shown.runs):
            shown.runs.append(run)
            shown.racers.append(pin)
    except InputError as error:
        shown.aside[pin] = str(error)
    return pin


def _same_rows(one: Model, other: Model) -> bool:
    return one is other or np.array_equal(one.positions, other.positions)


def _twins(one: Run, other: Run) -> bool:
    """Settings can differ in what has no effect, such as the seed of a batch run."""
    same_model = one.model is other.model and one.cost == other.cost
    return same_model and np.array_equal(one.thetas, other.thetas)


def _notes(shown: Shown, data: Dataset) -> list[str]:
    notes = []
    kept = shown.run.model.kept
    if kept is not None:
        rows, used = len(kept), int(np.count_nonzero(kept))
        notes.append(f"{used:,} of {rows:,} rows used: {rows - used:,} dropped for missing values.")
    if shown.aside:
        notes.append(f"{count(len(shown.aside), 'pinned run')} cannot race here: see Compare.")
    return notes
