"""The tabs under the charts. Only the open one is computed.

A tab is a module with `show(shown)`. It is drawn again whenever the View changes, unless it has a
function `depends_on(shown)`, which returns all that its Streamlit elements are drawn from.
"""

import streamlit as st

from gdcore.page.evaluate import Shown
from gdcore.page.view import TABS
from gdcore.ui import state
from gdcore.ui.tabs import (
    arithmetic,
    check,
    coefficients,
    compare,
    data,
    download,
    learning_rate,
    surface,
)
from gdcore.ui.widgets import control

_MODULES = (coefficients, compare, learning_rate, surface, arithmetic, check, data, download)
_TABS = dict(zip(TABS, _MODULES, strict=True))
_GIVE_ANSWERS = ("learning-rate", "check")


def show(shown: Shown) -> None:
    view = shown.view
    if not shown.runs:
        if shown.dataset is not None and shown.dataset.table is not None:
            data.show(shown)  # how the file was read may be why it cannot be fitted
        return
    if view.asking:
        return
    names = [name for name in TABS if not (view.withheld and name in _GIVE_ANSWERS)]
    labels = [name.replace("-", " ").capitalize() for name in names]
    index = names.index(view.tab) if view.tab in names else 0
    tabs = control(
        st.tabs, labels, "tab", labels[index],
        lambda label: state.change_view(tab=names[labels.index(label)]),
    )  # fmt: skip
    tab = _TABS[names[index]]
    depends_on = getattr(tab, "depends_on", lambda now: now.view)
    state.watch(lambda now: bool(now.shown.runs) and depends_on(now.shown))
    with tabs[index]:
        tab.show(shown)
