"""The runs that the View asks for, each made once."""

from dataclasses import dataclass, field

import numpy as np
import streamlit as st

from gdcore.errors import InputError
from gdcore.model import Model, Run
from gdcore.page.view import MAX_PINS, Experiment
from gdcore.solver.loop import is_compiled
from gdcore.solver.settings import MAX_PAGE_ITERATIONS, Settings
from gdcore.ui import sources, state
from gdcore.ui.dataset import Dataset
from gdcore.ui.widgets import busy


@dataclass
class Showing:
    """What there is to show. With a fault, there are no runs."""

    dataset: Dataset | None
    model: Model | None = None
    fault: InputError | None = None
    runs: list[Run] = field(default_factory=list)  # the one in the controls, then the pinned ones
    racers: list[Experiment] = field(default_factory=list)  # the experiment of each run
    aside: dict[Experiment, str] = field(default_factory=dict)  # pins that cannot race, and why

    @property
    def run(self) -> Run:
        return self.runs[0]

    @property
    def axes(self) -> tuple[int, int]:
        axes = state.view().axes
        return axes if max(axes) < self.run.trace.bowl.n else (0, 1)


def prepare(dataset: Dataset | None) -> Showing:
    """Settles all that was left open, so that the controls can show it."""
    showing = Showing(dataset)
    if dataset is None or st.session_state.get("runs of") is not dataset:
        st.session_state["runs of"], st.session_state["runs"] = dataset, {}
    if dataset is not None:
        try:
            sources.choose_columns(dataset)
            with busy("Preparing the data…"):
                showing.model = dataset.model_of(state.experiment())
            state.show(_settled(showing.model, state.experiment()))
        except InputError as error:
            showing.fault = error.with_traceback(None)
    return showing


def descend(showing: Showing) -> None:
    experiment = state.experiment()
    if showing.dataset is None or showing.model is None or showing.fault:
        return
    try:
        showing.runs, showing.racers = [_run(showing.model, experiment.settings)], [experiment]
    except InputError as error:
        showing.fault = error.with_traceback(None)
        return
    pins = [_join(showing, showing.dataset, pin) for pin in state.view().pins]
    state.show(experiment, tuple(dict.fromkeys(pins)))


def _join(showing: Showing, dataset: Dataset, pin: Experiment) -> Experiment:
    """Lets a pinned run race, if it predicts the same thing from the same rows."""
    experiment = state.experiment()
    try:
        if (pin.data, pin.target or experiment.target) != (experiment.data, experiment.target):
            raise InputError("it is on other data or has another target.")
        pin = pin.but(target=experiment.target)
        pin = pin.but(features=dataset.named(pin.features or experiment.features or ()))
        with busy("Preparing the data…"):
            model = dataset.model_of(pin)
        if not np.array_equal(model.design.kept, showing.run.model.design.kept):  # type: ignore[arg-type]
            raise InputError("missing values leave it with other rows.")
        pin = _settled(model, pin)
        if pin not in showing.racers:
            showing.runs.append(_run(model, pin.settings))
            showing.racers.append(pin)
    except InputError as error:
        showing.aside[pin] = str(error)
    return pin


def _settled(model: Model, experiment: Experiment) -> Experiment:
    settings = experiment.settings
    if settings.alpha is not None and settings.iterations is not None:
        return experiment
    chosen = _run(model, settings).settings
    iterations = min(chosen.iterations or 1, MAX_PAGE_ITERATIONS)
    return experiment.but(alpha=chosen.alpha, iterations=iterations)


def _run(model: Model, settings: Settings) -> Run:
    recent: dict[tuple[Model, Settings], Run] = st.session_state["runs"]
    run = recent.pop((model, settings), None)
    if run is None:
        ready = is_compiled(settings.rule)
        with busy("Descending…" if ready else "Compiling the solver, once…", at_once=not ready):
            run = model.run(settings)
    recent[model, run.settings] = run
    for key in list(recent)[: -(MAX_PINS + 3)]:
        recent.pop(key, None)
    return run
