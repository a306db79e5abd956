"""The sidebar's controls for the descent. α, the iterations and the start are the player's."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from gdcore.explain import notation
from gdcore.page import actions
from gdcore.page.catalog import Dataset
from gdcore.page.race import usual_batch_sizes
from gdcore.page.view import View
from gdcore.solver.schedules import SCHEDULES
from gdcore.solver.setting import Choice, Number, Whole
from gdcore.solver.settings import SETTINGS, Settings
from gdcore.solver.stopping import STOPS
from gdcore.ui import state
from gdcore.ui.sidebar import held_out
from gdcore.ui.widgets import action, control, number_box, plain

_BATCHES = ("batch", "mini-batch", "stochastic")


def setting_control(name: str, value: Any = None, key: str = "", **options: Any) -> None:
    """Draws the control that a setting's declaration calls for. `value` stands for an open one."""
    setting, given = SETTINGS[name], getattr(state.experiment().settings, name)
    value, options = value if given is None else given, {"help": setting.help} | options

    def change(view: View, new: object) -> View:
        checked = setting.default if new == "" else setting.check(setting.label, new)
        return actions.change(view, **{name: checked})

    widget: Callable[..., object] = st.toggle
    match setting.check:
        case Number():
            number_box(setting.label, name, value, change, **options)
            return
        case Choice(table):
            widget = st.selectbox
            labels = {each: entry.label for each, entry in table.items()}
            if setting.default is None:  # which a selectbox would show as no choice at all
                labels, value = {"": setting.unset} | labels, value or ""
            options |= {"options": list(labels), "format_func": labels.__getitem__}
        case Whole(low, high):
            widget = st.number_input
            options |= {"min_value": low, "max_value": high}
    control(widget, setting.label, key or name, value, partial(state.act, change), **options)


def descent_controls(dataset: Dataset) -> None:
    settings = state.experiment().settings
    session = state.session()
    session.scaling = settings.scale or session.scaling
    control(
        st.toggle, "Scale the features", "scale", bool(settings.scale),
        lambda on: state.change(scale=session.scaling if on else False),
        help="Divide each feature by its standard deviation, after subtracting its mean if there "
        "is an intercept. Model has other ways.",
    )  # fmt: skip
    group = st.expander("Model", key="model", on_change="rerun")
    if group.open:
        with group:
            _model_controls(settings, dataset)
    method_controls(dataset)


def method_controls(dataset: Dataset | None) -> None:
    """Draws the Method group. A function has no `dataset`, and so no batches."""
    settings = state.experiment().settings
    group = st.expander("Method", key="method", on_change="rerun")
    if group.open:
        with group:
            if dataset is not None:
                _batch_controls(settings, len(dataset.frame))
            _rule_controls(settings)


def _model_controls(settings: Settings, dataset: Dataset) -> None:
    target = state.experiment().target
    predicts_text = target in dataset.targets and not dataset.is_numeric(target)
    why = "Only this can predict text." if predicts_text else None
    setting_control("loss", disabled=predicts_text, help=why)
    with st.container():  # always there, so that the controls below keep their places
        for name in settings.loss_parameters:
            setting_control(name)
    setting_control("scale", key="scaling")
    with st.container(horizontal=True, gap="xsmall", key="numbers"):
        for name in ("degree", "ridge"):
            setting_control(name)
    held_out.controls(dataset, setting_control)
    setting_control("intercept")


def _batch_controls(settings: Settings, rows: int) -> None:
    size = settings.batch_size
    sizes = dict(zip(_BATCHES, usual_batch_sizes(rows), strict=True))
    kind = "batch" if size is None else "stochastic" if size == 1 else "mini-batch"
    control(
        st.selectbox, "Rows per update", "batching", kind,
        lambda chosen: state.change(batch_size=sizes[chosen]),
        options=_BATCHES, format_func=str.capitalize,
    )  # fmt: skip
    if kind == "mini-batch":
        setting_control("batch_size")
    if size is not None:
        setting_control("shuffle")
    if size is not None and settings.shuffle:
        setting_control("seed")


def _rule_controls(settings: Settings) -> None:
    setting_control("rule")
    for name, value in settings.hyperparameters.items():
        if name != "momentum":  # which has a slider in the player
            setting_control(name, value)

    setting_control("schedule")
    if settings.schedule != "constant":
        law = notation.plain(SCHEDULES[settings.schedule].formula, {"alpha": "α", "passes": "t"})
        why = plain(f"After t iterations or epochs, the rate is {law}.")
        setting_control("decay", placeholder="To 1% of α by the end", help=why)

    setting_control("stop")
    if settings.stop is not None:
        symbol = STOPS[settings.stop].symbol
        why = f"The run ends after the first pass for which {symbol} is below this."
        setting_control("tolerance", help=plain(why))
    if not state.view().withheld:
        st.button("Find an α that works", on_click=action(state.change, alpha=None))
