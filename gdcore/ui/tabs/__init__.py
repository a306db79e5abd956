"""The tabs under the charts. Only the open one is computed."""

import streamlit as st

from gdcore.page.view import TABS
from gdcore.ui import state
from gdcore.ui.runs import Showing
from gdcore.ui.tabs import arithmetic, check, coefficients, compare, data, download, rates, surface
from gdcore.ui.widgets import control

_MODULES = (coefficients, compare, rates, surface, arithmetic, check, data, download)
_LABELS = [name.replace("-", " ").capitalize() for name in TABS]


def show(showing: Showing) -> None:
    index = TABS.index(state.view().tab)
    tabs = control(
        st.tabs, _LABELS, "tab", _LABELS[index],
        lambda label: state.change_view(tab=TABS[_LABELS.index(label)]),
    )  # fmt: skip
    with tabs[index]:
        _MODULES[index].show(showing)
