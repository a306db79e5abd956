"""The tabs under the charts. Only the open one is computed.

A tab is drawn again whenever the View changes, unless it has a function `depends_on(shown)`, which
returns all that its Streamlit elements are drawn from.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import streamlit as st

from gdcore.page.evaluate import Shown
from gdcore.ui import state
from gdcore.ui.tabs import (
    arithmetic,
    check,
    coefficients,
    compare,
    data,
    download,
    function,
    learning_rate,
    surface,
    task,
)
from gdcore.ui.widgets import control


class Tab(NamedTuple):
    label: str
    show: Callable[[Shown[Any]], None]
    depends_on: Callable[[Shown[Any]], object] = lambda shown: shown.view


_FOR_ROWS = frozendict(
    {
        "coefficients": Tab("Coefficients", coefficients.show, coefficients.depends_on),
        "compare": Tab("Compare", compare.show),
        "learning-rate": Tab("Learning rate", learning_rate.show),
        "surface": Tab("Surface", surface.show),
        "arithmetic": Tab("Arithmetic", arithmetic.show),
        "check": Tab("Check", check.show, check.depends_on),
        "data": Tab("Data", data.show, data.depends_on),
        "download": Tab("Download", download.show),
    }
)
_FOR_FUNCTIONS = {name: tab for name, tab in _FOR_ROWS.items() if name != "data"} | {
    "coefficients": Tab("Result", function.result, lambda shown: None),
    "arithmetic": Tab("Arithmetic", function.worked),
    "download": Tab("Download", function.files),
}
_GIVE_ANSWERS = ("learning-rate", "check")


def show(shown: Shown[Any]) -> None:
    view = shown.view
    if not shown.runs:
        if shown.dataset is not None and shown.dataset.table is not None:
            data.show(shown)  # how the file was read may be why it cannot be fitted
        return
    if view.asking:
        return
    if view.answers == "check":
        task.show(shown)
        return
    offered = _FOR_FUNCTIONS if shown.model is None else _FOR_ROWS
    names = [name for name in offered if not (view.withheld and name in _GIVE_ANSWERS)]
    labels = [offered[name].label for name in names]
    index = names.index(view.tab) if view.tab in names else 0
    tabs = control(
        st.tabs, labels, "tab", labels[index],
        lambda label: state.change_view(tab=names[labels.index(label)]),
    )  # fmt: skip
    tab, kind = offered[names[index]], type(shown.run)
    state.watch(lambda now: kind in map(type, now.shown.runs) and (tab.depends_on(now.shown),))
    with tabs[index]:
        tab.show(shown)
