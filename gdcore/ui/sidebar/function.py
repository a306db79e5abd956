"""The sidebar's box for a typed function, and its picker of classic ones."""

from functools import partial

import streamlit as st

from gdcore.page import function_runs
from gdcore.page.functions import CLASSICS, TypedFunction, classic_named
from gdcore.solver.formula.parsing import MAX_LENGTH
from gdcore.ui import state
from gdcore.ui.widgets import control


def controls(function: TypedFunction) -> None:
    control(
        st.text_input, "Function J", "function", function.text,
        partial(state.act, function_runs.with_function), max_chars=2 * MAX_LENGTH,
        autocomplete="off",
        help="In one or two variables, as on a blackboard: `(2x + 3)^2`, `x^2 + sin(y)`.",
    )  # fmt: skip
    control(
        st.selectbox, "Or pick a classic", "classic", classic_named(function.text), _pick,
        options=list(CLASSICS), placeholder="Choose one",
    )  # fmt: skip


def _pick(name: str | None) -> None:
    if name is not None:
        state.act(function_runs.with_classic, name)
