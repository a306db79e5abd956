"""The cost that each learning rate reaches."""

from weakref import WeakKeyDictionary

import streamlit as st

from gdcore.arrays import Floats
from gdcore.charts.rates import rates_panel
from gdcore.errors import InputError
from gdcore.page import limits
from gdcore.page.evaluate import Shown
from gdcore.run import Run
from gdcore.solver import work
from gdcore.solver.problem import Problem
from gdcore.solver.settings import Settings
from gdcore.solver.sweep import RUNS, sweep
from gdcore.ui import stage
from gdcore.ui.widgets import busy, plain

MOST_KEPT = 32  # sweeps for each problem, which a whole class may share

_sweeps: WeakKeyDictionary[Problem, dict[Settings, tuple[Floats, Floats]]] = WeakKeyDictionary()


def show(shown: Shown) -> None:
    try:
        alphas, excess = _sweep(shown.run)
    except InputError as error:
        st.info(plain(f"This chart is not drawn: {error}"))
    else:
        stage.chart("rates", rates_panel(shown.run, alphas, excess))


def _sweep(run: Run) -> tuple[Floats, Floats]:
    problem, settings = run.problem, run.settings.but(alpha=None)  # a new α keeps the answer
    known = _sweeps.get(problem, {})
    if settings not in known:
        work.check_work(problem, settings, RUNS)  # a refusal need not wait for its turn
        seconds, nbytes = work.seconds(problem, settings), work.bytes_needed(problem, settings)
        with busy("Trying each α…"), limits.turn(RUNS * seconds, nbytes):
            known = dict([*known.items(), (settings, sweep(problem, settings))][-MOST_KEPT:])
        _sweeps[problem] = known
    return known[settings]
