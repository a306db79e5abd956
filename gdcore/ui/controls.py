"""The sidebar's controls for the descent. α, the iterations and the start are the player's."""

from typing import Any

import streamlit as st

from gdcore.page.catalog import Dataset
from gdcore.page.race import usual_batch_sizes
from gdcore.solver.losses import LOSSES
from gdcore.solver.rules import RULES
from gdcore.solver.scalings import SCALINGS
from gdcore.solver.schedules import SCHEDULES
from gdcore.solver.settings import MAX_DEGREE, MAX_SEED, Settings
from gdcore.ui import state
from gdcore.ui.widgets import action, control

_BATCHES = {"batch": "Batch", "mini-batch": "Mini-batch", "stochastic": "Stochastic"}
_SCALINGS = {
    False: "None",
    True: "(x − mean) / sd, with n − 1",
    "population": "(x − mean) / sd, with n",
    "range": "(x − mean) / (max − min)",
    "min-max": "(x − min) / (max − min)",
}
_ANY_NUMBER: dict[str, Any] = {"format": "%.10g", "step": 1e-300}  # so that nothing is rounded
_HYPER_LABELS = {"momentum": "Momentum μ", "rho": "ρ", "beta1": "β₁", "beta2": "β₂", "epsilon": "ε"}


def descent_controls(dataset: Dataset) -> None:
    settings = state.experiment().settings
    visit = state.visit()
    visit.scaling = settings.scale or visit.scaling
    control(
        st.toggle, "Scale the features", "scale", bool(settings.scale),
        lambda on: state.change(scale=visit.scaling if on else False),
        help="Subtract each feature's mean, and divide by its standard deviation. "
        "Model has other ways.",
    )  # fmt: skip
    group = st.expander("Model", key="model", on_change="rerun")
    if group.open:
        with group:
            target = state.experiment().target
            _model_controls(settings, target in dataset.targets and not dataset.is_numeric(target))
    group = st.expander("Method", key="method", on_change="rerun")
    if group.open:
        with group:
            _method_controls(settings, len(dataset.frame))


def _model_controls(settings: Settings, predicts_text: bool) -> None:
    control(
        st.selectbox, "Cost J", "loss", settings.loss,
        options=list(LOSSES), format_func=lambda name: LOSSES[name].label,
        disabled=predicts_text, help="Only this can predict text." if predicts_text else None,
    )  # fmt: skip
    control(
        st.selectbox, "Scaling", "scaling", settings.scale, lambda way: state.change(scale=way),
        options=list(SCALINGS), format_func=_SCALINGS.get,
    )  # fmt: skip
    with st.container(horizontal=True, gap="xsmall", key="numbers"):
        control(
            st.number_input, "Degree", "degree", settings.degree,
            min_value=1, max_value=MAX_DEGREE,
            help="Adds all products of the numeric features, up to this degree.",
        )  # fmt: skip
        control(
            st.number_input, "Ridge λ", "ridge", settings.ridge, **_ANY_NUMBER,
            help="A penalty on large θ. Above 0, it has a slider over the charts.",
        )  # fmt: skip
        control(
            st.number_input, "Held out", "holdout", settings.holdout, **_ANY_NUMBER,
            help="The share of the rows to set aside, such as 0.25, to test the fit on.",
        )  # fmt: skip
        if settings.holdout:
            control(
                st.number_input, "Its seed", "holdout_seed", settings.holdout_seed,
                min_value=0, max_value=MAX_SEED,
            )  # fmt: skip
    control(st.toggle, "Intercept θ₀", "intercept", settings.intercept)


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
        control(st.number_input, _HYPER_LABELS[name], name, value, **_ANY_NUMBER)

    control(
        st.selectbox, "Schedule for α", "schedule", settings.schedule,
        options=list(SCHEDULES), format_func=str.capitalize,
    )  # fmt: skip
    if settings.schedule != "constant":
        law = "α / (1 + decay·t)" if settings.schedule == "inverse-time" else "α·exp(−decay·t)"
        control(
            st.number_input, "Decay", "decay", settings.decay,
            value=None, placeholder="To 1% of α by the end", **_ANY_NUMBER,
            help=f"After t passes over the data, the rate is {law}.",
        )  # fmt: skip
    if not state.view().withheld:
        st.button("Find an α that works", on_click=action(state.change, alpha=None))
