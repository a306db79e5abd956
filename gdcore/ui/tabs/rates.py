"""The cost that each learning rate reaches."""

from dataclasses import replace

import streamlit as st

from gdcore.charts.rates import rates_panel
from gdcore.page.evaluate import Shown
from gdcore.solver.sweep import sweep
from gdcore.solver.work import TooMuchWork
from gdcore.ui import stage
from gdcore.ui.widgets import busy


def show(shown: Shown) -> None:
    run = shown.run
    question = (run.problem, replace(run.settings, alpha=None))  # a new α keeps the answer
    asked, answer = st.session_state.get("sweep", (None, None))
    if asked != question:
        try:
            with busy("Trying each α…"):
                answer = sweep(*question)
        except TooMuchWork as error:
            st.info(f"This chart is not drawn: {error}")
            return
        st.session_state["sweep"] = (question, answer)
    alphas, excess = answer
    stage.chart("rates", rates_panel(run, alphas, excess))
