"""The sidebar's controls for the descent: scaling, α and the iterations, then the method."""

import math
from functools import lru_cache, partial

import streamlit as st

from gdcore.model import Model
from gdcore.page.race import usual_batch_sizes
from gdcore.solver import work
from gdcore.solver.rules import RULES, SCHEDULES
from gdcore.solver.settings import MAX_PAGE_ITERATIONS, MAX_SEED, Settings
from gdcore.ui import state
from gdcore.ui.widgets import action, control, setting
from gdcore.wording import number

_ITERATION_STOPS = [lead * 10**power for power in range(7) for lead in (1, 2, 5)]
_BATCHES = {"batch": "Batch", "mini-batch": "Mini-batch", "stochastic": "Stochastic"}
_HYPER_LABELS = {"momentum": "Momentum μ", "rho": "ρ", "beta1": "β₁", "beta2": "β₂", "epsilon": "ε"}
_stop_label = lru_cache(maxsize=512)(partial(number, digits=10))


def descent_controls(model: Model | None) -> None:
    settings = state.experiment().settings
    control(
        st.toggle, "Scale the features", "scale", settings.scale,
        help="Subtract each feature's mean, and divide by its standard deviation.",
    )  # fmt: skip

    bowl = model.bowl(settings.scale) if model else None
    alpha, limit = settings.alpha or 0.1, 2 / float(bowl.curvatures[0]) if bowl else 1
    # Adaptive rules step about α at a time, so they need an α of the coefficients' size.
    reach = float(abs(bowl.optimum).max()) if bowl and not RULES[settings.rule].limit else 1
    lowest, highest = min(-12, math.log10(limit) - 3), max(1, math.log10(reach or 1))
    powers = range(math.floor(lowest), math.ceil(highest))
    stops = [float(f"{lead}e{power}") for power in powers for lead in (1, 1.5, 2, 3, 5, 7, 10)]
    _box_and_slider("Learning rate α", "alpha", alpha, stops, format="%.10g", step=1e-300)

    noun = work.pass_name(bowl, settings) if bowl else "iteration"
    _box_and_slider(
        f"{noun.capitalize()}s", "iterations", settings.iterations or 1000,
        [*_ITERATION_STOPS, MAX_PAGE_ITERATIONS], min_value=1, max_value=MAX_PAGE_ITERATIONS,
    )  # fmt: skip

    group = st.expander("Method", key="method", on_change=action(lambda: None))
    if group.open:
        with group:
            _method_controls(settings, model.problem.m if model else 32)
    if settings.start is not None:
        st.button("Start from θ = 0 again", on_click=action(state.change, start=None))


def _box_and_slider(label: str, key: str, value: float, stops: list[float], **box: object) -> None:
    control(st.number_input, label, key, value, **box)
    control(
        st.select_slider, f"{label}, on a log scale", f"{key}_slider", value, partial(setting, key),
        options=sorted({*stops, value}), format_func=_stop_label,
        label_visibility="collapsed",
    )  # fmt: skip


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
        options=SCHEDULES, format_func=str.capitalize,
    )  # fmt: skip
    if settings.schedule != "constant":
        law = "α / (1 + decay·t)" if settings.schedule == "inverse-time" else "α·exp(−decay·t)"
        control(
            st.number_input, "Decay", "decay", settings.decay,
            value=None, format="%.10g", step=1e-300, placeholder="To 1% of α by the end",
            help=f"After t passes over the data, the rate is {law}.",
        )  # fmt: skip
    st.button("Find an α that works", on_click=action(state.change, alpha=None))
