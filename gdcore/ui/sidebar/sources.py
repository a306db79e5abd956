"""The sidebar's choice of data, and of the target and features in it."""

from functools import partial

import streamlit as st

from gdcore.data.datasets import SIMULATION_LIMITS, Simulation
from gdcore.data.reading import Reading
from gdcore.data.typed_points import TypedPoints
from gdcore.page import actions, function_runs, homework, links
from gdcore.page.catalog import Dataset
from gdcore.page.functions import CLASSICS, TypedFunction
from gdcore.page.view import Experiment, View
from gdcore.solver.holdout import SECOND_FILE
from gdcore.solver.losses import LOSSES
from gdcore.solver.settings import Settings
from gdcore.ui import components, state
from gdcore.ui.sidebar import function
from gdcore.ui.uploads import uploader
from gdcore.ui.widgets import control, number_box
from gdcore.visit.snapshot import Snapshot

_SIMULATION_LABELS = frozendict(
    rows="Rows",
    columns="Features",
    noise="Noise (sd)",
    correlation="Correlation",
    data_seed="Seed",
    outlier="Outlier",
)


def data_controls() -> None:
    experiment, sources = state.experiment(), links.sources()
    control(
        st.selectbox, "Data", "data", links.source_name(experiment), _switch,
        options=list(sources), format_func=lambda name: sources[name].label,
    )  # fmt: skip
    with st.container():  # always there, so that the controls below keep their places
        if isinstance(experiment.data, Reading):
            uploader.show()
        elif isinstance(experiment.data, Simulation):
            _simulation_controls(experiment.data)
        elif isinstance(experiment.data, TypedPoints):
            components.points_table()
        elif isinstance(experiment.data, TypedFunction):
            function.controls(experiment.data)


def files() -> None:
    """Draws only the boxes for any files that the run needs."""
    experiment = state.experiment()
    if isinstance(experiment.data, Reading):
        uploader.show()
        if experiment.settings.holdout == SECOND_FILE:
            uploader.second()


def _switch(source: str) -> None:
    """Shows this source as it was left."""

    def switch(now: Snapshot) -> Snapshot:
        now = now.with_source_kept()
        opening = links.change_experiment(Experiment(), "data", [source])
        if isinstance(opening.data, TypedFunction):
            opening = function_runs.with_classic(View(opening), next(iter(CLASSICS))).experiment
        kept = now.earlier.get(source, View(opening))
        pins = () if now.view.lesson else None  # a lesson's pins are not the visitor's own
        return now.with_view(homework.return_to(now.view, kept, pins))

    state.apply(switch)


def _simulation_controls(simulation: Simulation) -> None:
    with st.container(horizontal=True, gap="xsmall", key="simulation"):
        for name, label in _SIMULATION_LABELS.items():
            value, change = getattr(simulation, name), partial(_resimulate, name)
            if isinstance(value, float):
                number_box(label, name, value, change)
            else:
                low, high = SIMULATION_LIMITS[name]
                control(
                    st.number_input, label, name, value, partial(state.act, change),
                    min_value=low, max_value=high, step=1000 if name == "rows" else 1,
                )  # fmt: skip


def _resimulate(name: str, view: View, value: object) -> View:
    return actions.resimulate(view, **{name: value})


def column_controls(dataset: Dataset) -> None:
    experiment = state.experiment()
    target = experiment.target if experiment.target in dataset.targets else None
    options = [name for name in dataset.columns if name != target]
    chosen = dict.fromkeys(dataset.named(experiment.features or ()))
    features = [name for name in chosen if name in options]

    def label(name: str) -> str:
        # page.css cuts a long list of chosen features off within this gap.
        return f"{name}\u2003\u2002{dataset.meanings[name]}" if dataset.meanings else name

    def set_target(name: str) -> None:
        # Choosing the only feature as the target swaps the two.
        rest = [f for f in features if f != name] or ([target] if target and features else None)
        rest = [] if state.experiment().features == () else rest
        loss = state.experiment().settings.loss
        if LOSSES[loss].classifies and not dataset.two_valued(name):
            loss = Settings.loss
        state.change(target=name, features=rest, loss=loss)

    def set_features(names: list[str]) -> None:
        now = state.experiment().target  # which may have changed in the same rerun
        now = now if now in dataset.targets else None
        state.change(target=now, features=[name for name in names if name != now])

    control(
        st.selectbox, "Target", "target", target, set_target,
        options=dataset.targets, format_func=label,
    )  # fmt: skip
    control(
        st.multiselect, "Features", "features", features, set_features,
        options=options, format_func=label,
    )  # fmt: skip
