"""Ways to take a run away. A file is made only when it is asked for."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from gdcore.export import scripts, tables
from gdcore.export.standalone import contents, standalone_html
from gdcore.page.evaluate import Shown
from gdcore.solver.theory import is_predictable
from gdcore.ui import state
from gdcore.ui.widgets import plain


def show(shown: Shown) -> None:
    run, view = shown.run, state.view()
    name = shown.dataset.name if shown.dataset else ""
    page = partial(standalone_html, shown.runs, name, shown.axes, view.log_cost)
    with st.container(horizontal=True, gap="xsmall"):
        _offer("Player (HTML)", "gdcore-run.html", page)
        _offer("History (CSV)", "gdcore-history.csv", partial(tables.history_csv, run))
        _offer(
            "Coefficients (CSV)", "gdcore-coefficients.csv", partial(tables.coefficients_csv, run)
        )
        if is_predictable(run.problem, run.settings):
            _offer("NumPy script", "descent.py", partial(scripts.numpy_script, run))
            _offer("R script", "descent.R", partial(scripts.r_script, run))
            if scripts.needs_data_file(run):
                _offer("Data for the scripts", scripts.DATA_FILE, partial(tables.data_csv, run))
    st.caption(
        plain(f"The player works offline. {contents(run, name)}")
        + " To share the page itself, copy the address bar."
    )
    st.code(scripts.fit_call(run, view.experiment.data, name), wrap_lines=True)


def _offer(label: str, file_name: str, make: Callable[[], str | bytes]) -> None:
    st.download_button(label, make, file_name, on_click="ignore")
