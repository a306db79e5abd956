"""What stands in for the player and the tabs when the student is to write the program."""

from typing import Any

import streamlit as st

from gdcore.data.model import Model
from gdcore.errors import InputError
from gdcore.explain import formula_step, formulas, task
from gdcore.export import html_tables, script_data
from gdcore.page import limits
from gdcore.page.evaluate import Shown
from gdcore.ui import state
from gdcore.ui.tabs import arithmetic, check, download
from gdcore.ui.widgets import plain, row
from gdcore.wording import count, quoted


def show(shown: Shown[Any]) -> None:
    run, model = shown.run, shown.model
    state.watch(lambda now: now.view)
    settings, maths = st.container(key="task").columns([2, 3], gap="medium")
    with settings:
        rows = task.settings_of(run).items()
        st.html(html_tables.table("The settings", ["Run", run.title], rows))
    with maths:
        cost = formulas.cost_lines(run) if model else formula_step.model_lines(run)[:1]
        arithmetic.lines(cost + formulas.rule_lines(run))
        st.caption(task.symbols_of(run))
        if model:
            _data(model)
    check.show(shown)


def _data(model: Model) -> None:
    nbytes = script_data.terms_bytes(model)

    def make() -> bytes:
        with limits.turn(seconds=1e-8 * nbytes, nbytes=nbytes):
            return script_data.terms_file(model)

    try:
        limits.check_visitor(nbytes)
    except InputError:
        st.caption("The data is too large to download.")
        return
    said = f"{count(model.rows.m, 'row')} to fit, with {quoted(model.target)} last."
    with row("task-data"):
        download.offer("Data (CSV)", "gdcore-data.csv", make)
        st.caption(plain(" ".join([said, *model.notes])))
