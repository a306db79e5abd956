"""The cost that each learning rate reaches."""

from typing import Any

import streamlit as st

from gdcore.arrays import Floats
from gdcore.cache import cached
from gdcore.charts.rates import function_rates_panel, rates_panel
from gdcore.errors import InputError
from gdcore.page import limits
from gdcore.page.evaluate import Shown
from gdcore.solver import work
from gdcore.solver.formula.problem import FormulaProblem
from gdcore.solver.problem import Problem
from gdcore.solver.settings import Settings
from gdcore.solver.sweep import RUNS, sweep, sweep_formula
from gdcore.ui import components
from gdcore.ui.widgets import busy, plain

MOST_KEPT = 32  # sweeps for each problem, which a whole class may share


def show(shown: Shown[Any]) -> None:
    run = shown.run
    try:
        alphas, costs = _sweep(run.problem, run.settings.but(alpha=None))  # the same for any α
    except InputError as error:
        st.info(plain(f"This chart is not drawn: {error}"))
    else:
        panel = function_rates_panel if isinstance(run.problem, FormulaProblem) else rates_panel
        components.chart("rates", panel(run, alphas, costs, len(shown.runs) > 1))


@cached(MOST_KEPT)
def _sweep(problem: Problem | FormulaProblem, settings: Settings) -> tuple[Floats, Floats]:
    work.check_work(problem, settings, RUNS)  # a refusal need not wait for its turn
    seconds, nbytes = work.seconds(problem, settings), work.bytes_needed(problem, settings)
    with busy("Trying each α…"), limits.turn(RUNS * seconds, nbytes):
        if isinstance(problem, FormulaProblem):
            return sweep_formula(problem, settings)
        return sweep(problem, settings)
