"""From a View and its data to everything that is shown. The page, lessons and downloads call it."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from gdcore.data.datasets import Simulation
from gdcore.data.model import Model
from gdcore.data.suggest import Suggestion, first_suggestion
from gdcore.errors import InputError
from gdcore.function_run import AnyRun, BaseFunctionRun
from gdcore.page import function_runs
from gdcore.page.catalog import Dataset
from gdcore.page.functions import TypedFunction
from gdcore.page.runner import Runner
from gdcore.page.second_file import Paired, SecondFileWanted
from gdcore.page.view import CHOOSABLE, MAX_ITERATIONS, Experiment, View
from gdcore.run import BaseRun
from gdcore.solver.holdout import SECOND_FILE, HoldoutError
from gdcore.solver.losses import LOSSES
from gdcore.wording import count, listed, quoted, subscript

GENTLE_ALPHA = 0.1  # small enough on scaled features for the descent to be worth watching


class MissingColumns(InputError):
    """The View names columns that the table does not have."""


@dataclass(eq=False)
class Shown[Run: AnyRun = BaseRun]:
    """What there is to show. With a fault there are no runs. A function has no data or model."""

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


def evaluate(view: View, data: Dataset | None, earlier: Shown[Any] | None = None) -> Shown[Any]:
    """The runs of a View, or else the fault. Those that `earlier` has are not made again."""
    known = earlier.runs if earlier else []
    if view.answers == "hidden":
        view = replace(
            view, experiment=_unhelped(view.experiment), pins=tuple(map(_unhelped, view.pins))
        )
    if isinstance(view.experiment.data, TypedFunction):
        return _on_function(view, [run for run in known if isinstance(run, BaseFunctionRun)])
    if data is None:
        return Shown(view, None)
    return _on_rows(view, data, Runner([run for run in known if isinstance(run, BaseRun)]))


def axes_fault(asked: View, shown: Shown[Any]) -> str:
    """Says why the axes that were asked for are not those shown, if they are not."""
    if shown.axes == asked.axes:
        return ""
    return f"This model has no θ{subscript(max(asked.axes))} for the link's axes."


def _unhelped(experiment: Experiment) -> Experiment:
    """The experiment with any open α set whatever the data: one that works would be an answer."""
    if experiment.settings.alpha is not None:
        return experiment
    auto = tuple(name for name in CHOOSABLE if name in ("alpha", *experiment.auto))
    return replace(experiment.but(alpha=GENTLE_ALPHA), auto=auto)


def _on_function(view: View, known: list[BaseFunctionRun]) -> Shown[BaseFunctionRun]:
    shown = Shown[BaseFunctionRun](view, None)
    try:
        main, run = function_runs.settled(view.experiment, known)
    except InputError as error:
        return replace(shown, fault=error.with_traceback(None))
    shown.runs, shown.racers, pins = [run], [main], []
    for pin in view.pins:
        try:
            if pin.data != main.data:
                raise InputError("it is not on this function.")
            pin, run = function_runs.settled(pin, known)
            if not any(np.array_equal(run.thetas, other.thetas) for other in shown.runs):
                shown.runs.append(run)
                shown.racers.append(pin)
        except InputError as error:
            shown.aside[pin] = str(error)
        pins.append(pin)
    shown.view = replace(view, experiment=main, pins=tuple(dict.fromkeys(pins)), axes=View.axes)
    shown.notes = _aside_note(shown)
    return shown


def _on_rows(view: View, data: Dataset, runner: Runner) -> Shown:
    shown = Shown[BaseRun](view, data)
    try:
        experiment = _with_columns(view.experiment, data)
        pins = [_with_features(pin, experiment) for pin in view.pins]
        shown.view = replace(view, experiment=experiment, pins=tuple(pins))
        _check_second_file(experiment, data)
        shown.model = data.model_of(experiment)
        first_look = view.experiment.target is None or view.experiment.features is None
        experiment, run = _settle(experiment, shown.model, runner, first_look)
        if not view.withheld:
            runner.judge(run)
    except InputError as error:
        shown.fault = error.with_traceback(None)  # which would keep the work's arrays alive
        return shown

    shown.runs, shown.racers = [run], [experiment]
    asked = view.experiment
    pins = [_join(shown, data, _in_step(pin, asked, experiment), runner) for pin in pins]
    shown.view = replace(view, experiment=experiment, pins=tuple(dict.fromkeys(pins)))
    if max(view.axes) >= max(2, run.problem.n):
        shown.view = replace(shown.view, axes=View.axes)
    shown.notes = _notes(shown)
    return shown


def _with_columns(experiment: Experiment, data: Dataset) -> Experiment:
    """The experiment with columns that this table has: likely ones, where none are named."""
    target = experiment.target
    features = None if experiment.features is None else data.named(experiment.features)
    named = experiment.but(features=features).names
    if absent := [name for name in named if name not in data.columns]:
        own_file = experiment.source == "upload"
        remedy = "Upload the file that has them, or choose" if own_file else "Choose"
        raise MissingColumns(
            f"The model needs {listed(absent)}, which {quoted(data.name)} does not have. "
            f"{remedy} other columns."
        )
    if isinstance(experiment.data, Simulation) and target in (None, "y"):
        target, features = "y", list(experiment.data.features) if features is None else features
    experiment = _with_suitable_loss(experiment.but(target=target, features=features), data)
    if target is not None and features is not None:
        return experiment
    settings = experiment.settings
    frame = data.frame.drop(columns=[name for name in [settings.held_by] if name in data.columns])
    only = frame.columns[0] if frame.shape[1] == 1 else None
    if only is not None and only in data.targets and target in (None, only) and not features:
        return _with_suitable_loss(experiment.but(target=only, features=()), data)
    if target is not None and target == settings.held_by:
        frame = data.frame  # the model will say why it cannot be both

    def following(likely: Suggestion) -> Experiment:
        chosen = [likely.feature] if features is None else features
        return experiment.but(target=likely.target, features=chosen, loss=likely.loss)

    def build(likely: Suggestion) -> Model:  # a given test set's faults are told afterwards
        return data.model_of(following(likely).but(holdout=settings.held_share))

    return following(first_suggestion(frame, build, target, features or (), settings.loss))


def _with_features(pin: Experiment, main: Experiment) -> Experiment:
    """The pin, with the main run's features if it names none. A link would spell None as ()."""
    alike = (pin.data, pin.target or main.target) == (main.data, main.target)
    return pin.but(features=main.features) if alike and pin.features is None else pin


def _check_second_file(experiment: Experiment, data: Dataset) -> None:
    if experiment.settings.holdout == SECOND_FILE and not isinstance(data, Paired):
        if experiment.source == "upload":
            raise SecondFileWanted("This model is tested on a second file with the same columns.")
        raise HoldoutError(f"{quoted(data.name)} has no second file to hold out.")


def _with_suitable_loss(experiment: Experiment, data: Dataset) -> Experiment:
    """The experiment, as logistic regression if its target is text."""
    target = experiment.target
    if target is None or data.is_numeric(target) or LOSSES[experiment.settings.loss].classifies:
        return experiment
    return experiment.but(loss="logistic") if target in data.targets else experiment


def _settle(
    experiment: Experiment, model: Model, runner: Runner, first_look: bool = False
) -> tuple[Experiment, BaseRun]:
    """The run, and the experiment with the α and the iterations that it was given."""
    settings = experiment.settings
    left_open = [name for name in CHOOSABLE if getattr(settings, name) is None]
    if not left_open:
        return experiment, runner.run(model, settings)
    untouched = not settings.but(holdout=settings.held_share).changed()  # a given test set is data
    if (first_look or "alpha" in experiment.auto) and untouched:
        safe = runner.run(model, settings.but(iterations=1)).alpha
        settings = settings.but(alpha=min(GENTLE_ALPHA, safe))
    run = runner.run(model, settings)
    if run.iterations > MAX_ITERATIONS:
        run = runner.run(model, run.settings.but(iterations=MAX_ITERATIONS))
    auto = tuple(name for name in CHOOSABLE if name in (*left_open, *experiment.auto))
    return replace(experiment, settings=run.settings, auto=auto), run


def _in_step(pin: Experiment, asked: Experiment, settled: Experiment) -> Experiment:
    """The pin, with the main run's loss if it asked for the same target and loss as that did."""
    same_target = (pin.data, pin.target) == (asked.data, asked.target)
    alike = same_target and pin.settings.loss == asked.settings.loss
    return pin.but(loss=settled.settings.loss) if alike else pin


def _join(shown: Shown, data: Dataset, pin: Experiment, runner: Runner) -> Experiment:
    """Lets a pinned run race, if it predicts the same thing from the same rows."""
    main = shown.racers[0]
    try:
        if (pin.data, pin.target or main.target) != (main.data, main.target):
            raise InputError("it is on other data or has another target.")
        pin = pin.but(target=main.target, features=data.named(pin.features or ()))
        if (pin.settings.holdout == SECOND_FILE) != (main.settings.holdout == SECOND_FILE):
            raise InputError("it holds out other rows.")
        model = data.model_of(pin)
        if not _same_rows(model, shown.run.model):
            raise InputError("it is fitted to other rows.")
        if pin.settings.loss != main.settings.loss and (model.classes or shown.run.model.classes):
            raise InputError("a logistic cost cannot be compared with that of a regression.")
        pin, run = _settle(pin, model, runner)
        if not any(_identical(run, other) for other in shown.runs):
            shown.runs.append(run)
            shown.racers.append(pin)
    except InputError as error:
        shown.aside[pin] = str(error)
    return pin


def _same_rows(one: Model, other: Model) -> bool:
    if one is other:
        return True
    pairs = ((one.positions, other.positions), (one.held_positions, other.held_positions))
    return all(np.array_equal(*pair) for pair in pairs)


def _identical(one: BaseRun, other: BaseRun) -> bool:
    """Whether two runs are the same at every step, as batch runs with different seeds are."""
    same_model = one.model is other.model and one.cost == other.cost
    return same_model and np.array_equal(one.thetas, other.thetas)


def _notes(shown: Shown) -> list[str]:
    notes = []
    kept = shown.run.model.kept
    if kept is not None:
        rows, used = len(kept), int(np.count_nonzero(kept))
        notes.append(f"{used:,} of {rows:,} rows used: {rows - used:,} dropped for missing values.")
    if isinstance(shown.dataset, Paired):
        notes += shown.dataset.notes(shown.run.model)
    return notes + _aside_note(shown)


def _aside_note(shown: Shown[Any]) -> list[str]:
    note = f"{count(len(shown.aside), 'pinned run')} cannot race here: see Compare."
    return [note] if shown.aside else []
