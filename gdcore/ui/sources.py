"""The sidebar's choice of data, and of the target and features in it."""

from dataclasses import replace
from functools import partial

import streamlit as st

from gdcore.data.datasets import SIMULATION_LIMITS, Simulation
from gdcore.data.reading import Reading
from gdcore.errors import InputError
from gdcore.page.links import sources
from gdcore.page.view import Experiment
from gdcore.ui import state, upload
from gdcore.ui.dataset import Dataset, mtcars, simulated
from gdcore.ui.widgets import busy, control
from gdcore.wording import listed, quoted

_SOURCE_LABELS = {"mtcars": "mtcars", "upload": "Upload", "simulated": "Simulated"}
_SIMULATION_CONTROLS = {
    "rows": ("Rows", 1000),
    "columns": ("Features", 1),
    "noise": ("Noise (sd)", 0.5),
    "correlation": ("Correlation", 0.1),
    "data_seed": ("Seed", 1),
}


def data_controls() -> Dataset | None:
    experiment = state.experiment()
    control(
        st.segmented_control, "Data", "data", experiment.source, _switch,
        options=list(sources()), format_func=_SOURCE_LABELS.get, required=True, width="stretch",
        wrap=False,
    )  # fmt: skip
    with st.container():  # always there, so that the controls below keep their places
        if isinstance(experiment.data, Reading):
            return upload.uploader(experiment.data)
        if isinstance(experiment.data, Simulation):
            _simulation_controls(experiment.data)
            with busy("Simulating…", experiment.data.rows * experiment.data.columns > 5e6):
                return simulated(experiment.data)
    return mtcars()


def _switch(source: str) -> None:
    """Each source comes back as it was left."""
    earlier, now = state.visitor().earlier, state.experiment()
    earlier[now.source] = now
    pins = () if state.view().lesson else None  # a lesson's pins are not the visitor's own
    state.show(earlier.get(source, Experiment(sources()[source])), pins)


def _simulation_controls(simulation: Simulation) -> None:
    with st.container(horizontal=True, gap="xsmall"):
        for name, (label, step) in _SIMULATION_CONTROLS.items():
            low, high = SIMULATION_LIMITS[name]
            control(
                st.number_input, label, name, type(low)(getattr(simulation, name)),
                partial(_resimulate, name),
                min_value=low, max_value=high, step=step, width=80,
                format="%d" if isinstance(low, int) else "%g",
            )  # fmt: skip


def _resimulate(name: str, value: float) -> None:
    experiment = state.experiment()
    if not isinstance(experiment.data, Simulation):
        return
    data = replace(experiment.data, **{name: value})  # type: ignore[arg-type]
    if name == "columns":
        state.show(Experiment(data))
    else:
        state.change(data=data)


def choose_columns(dataset: Dataset) -> None:
    """Makes the target and features ones that this table has, or raises InputError."""
    me, experiment = state.visitor(), state.experiment()
    if experiment.features is not None:
        experiment = experiment.but(features=dataset.named(experiment.features))
    named = [experiment.target, *(experiment.features or ())]
    absent = [name for name in named if name is not None and name not in dataset.columns]
    reread, me.reread, me.misfit = me.reread, False, False

    if reread and (absent or experiment.target not in dataset.targets):
        experiment = Experiment(experiment.data)
    elif absent:
        me.misfit = True
        raise InputError(
            f"The link names {listed(absent)}, which {quoted(dataset.name)} does not have. "
            + ("Upload the file it was made for, or choose" if dataset.table else "Choose")
            + " other columns."
        )
    if isinstance(data := experiment.data, Simulation) and experiment.target in (None, "y"):
        features = data.features if experiment.features is None else experiment.features
        if experiment.target is None or experiment.features is None:
            experiment = dataset.gentle(experiment.but(target="y", features=features))
    elif experiment.target is None or experiment.features is None:
        state.show(experiment)
        with busy("Choosing a first model…", dataset.frame.size > 5e6):
            experiment = dataset.suggest(experiment)
    state.show(experiment)


def column_controls(dataset: Dataset) -> None:
    experiment = state.experiment()
    target = experiment.target if experiment.target in dataset.targets else None
    options = [name for name in dataset.columns if name != target]
    features = [name for name in dict.fromkeys(experiment.features or ()) if name in options]

    def label(name: str) -> str:
        # page.css cuts a long list of chosen features off within this gap.
        return f"{name}\u2003\u2002{dataset.meanings[name]}" if dataset.meanings else name

    def set_target(name: str) -> None:
        # Choosing the only feature as the target swaps the two.
        rest = [f for f in features if f != name] or ([target] if target and features else None)
        state.change(target=name, features=rest)

    control(
        st.selectbox, "Target", "target", target, set_target,
        options=dataset.targets, format_func=label,
    )  # fmt: skip
    control(
        st.multiselect, "Features", "features", features,
        lambda names: state.change(target=target, features=names),
        options=options, format_func=label,
    )  # fmt: skip
