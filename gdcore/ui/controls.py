"""The sidebar's controls for the descent. α, the iterations and the start are the player's."""

import streamlit as st

from gdcore.page.evaluate import Shown
from gdcore.page.race import usual_batch_sizes
from gdcore.solver.rules import RULES
from gdcore.solver.schedules import SCHEDULES
from gdcore.solver.settings import MAX_SEED, Settings
from gdcore.ui import state
from gdcore.ui.widgets import action, control

_BATCHES = {"batch": "Batch", "mini-batch": "Mini-batch", "stochastic": "Stochastic"}
_HYPER_LABELS = {"momentum": "Momentum μ", "rho": "ρ", "beta1": "β₁", "beta2": "β₂", "epsilon": "ε"}


def descent_controls(shown: Shown) -> None:
    settings = shown.view.experiment.settings
    control(
        st.toggle, "Scale the features", "scale", bool(settings.scale),
        help="Subtract each feature's mean, and divide by its standard deviation.",
    )  # fmt: skip
    group = st.expander("Method", key="method", on_change="rerun")
    if group.open:
        with group:
            _method_controls(settings, len(shown.model.positions) if shown.model else 32)


def _method_controls(settings: Settings, rows: int) -> None:
    size = settings.batch_size
    sizes = dict(zip(_BATCHES, usual_batch_sizes(rows), strict=True))
    kind = "batch" if size is None else "stochastic" if size == 1 else "mini-batch"
    control(
        st.selectbox, "Rows per update", "batching", kind,
        lambda chosen: state.change(batch_size=sizes[chosen]),
        options=list(_BATCHES), format_func=_BATCHES.get,
    )  # fmt: skip
    if kind == "mini-batch":
        control(st.number_input, "Batch size", "batch_size", size, min_value=1)
    if size is not None:
        control(st.toggle, "Shuffle the rows each epoch", "shuffle", settings.shuffle)
    if size is not None and settings.shuffle:
        control(st.number_input, "Seed", "seed", settings.seed, min_value=0, max_value=MAX_SEED)

    control(
        st.selectbox, "Update rule", "rule", settings.rule,
        options=list(RULES), format_func=lambda name: RULES[name].label,
    )  # fmt: skip
    for name in RULES[settings.rule].hyperparameters:
        value = getattr(settings.hyper, name)
        control(st.number_input, _HYPER_LABELS[name], name, value, format="%.10g", step=1e-300)

    control(
        st.selectbox, "Schedule for α", "schedule", settings.schedule,
        options=list(SCHEDULES), format_func=str.capitalize,
    )  # fmt: skip
    if settings.schedule != "constant":
        law = "α / (1 + decay·t)" if settings.schedule == "inverse-time" else "α·exp(−decay·t)"
        control(
            st.number_input, "Decay", "decay", settings.decay,
            value=None, format="%.10g", step=1e-300, placeholder="To 1% of α by the end",
            help=f"After t passes over the data, the rate is {law}.",
        )  # fmt: skip
    if not state.view().withheld:
        st.button("Find an α that works", on_click=action(state.change, alpha=None))
