"""The frames of a function's runs, for the player."""

import math
from collections.abc import Sequence

import numpy as np

from gdcore.arrays import Floats, Ints
from gdcore.charts.frames import thinned
from gdcore.charts.function.window import gentle_run, records_shown
from gdcore.charts.history import LARGEST, History, Rival
from gdcore.errors import InputError
from gdcore.solver.formula.record import FormulaRecord


def least_cost(runs: Sequence[FormulaRecord]) -> float:
    """The function's least J, if some run has shown what that is. Otherwise NaN."""
    try:
        found = [gentle_run(runs[0].problem, None), *runs]
    except InputError:  # it is not defined at the usual start
        found = [*runs]
    return next((run.least_cost for run in found if not math.isnan(run.least_cost)), math.nan)


def history(run: FormulaRecord, most: int, least: float) -> History:
    records = thinned(run.steps[: records_shown(run)], most)
    return _history(run, run.steps[records], run.thetas[records], least)


def rival_history(rival: Rival, run: FormulaRecord, least: float) -> History | None:
    if rival.thetas is None:
        return None
    sane = (abs(run.problem.costs(rival.thetas)) < LARGEST) & (abs(rival.thetas) < LARGEST).all(1)
    end = len(sane) if sane.all() else int(sane.argmin())
    return _history(run, rival.steps[:end], rival.thetas[:end], least) if end else None


def _history(run: FormulaRecord, steps: Ints, thetas: Floats, least: float) -> History:
    problem, least = run.problem, 0 if math.isnan(least) else least
    costs, axes = problem.costs(thetas), tuple(range(problem.n))
    frames = History(run, steps, costs - least, least)
    frames.add("excess", costs - least, "f8")  # J may be far from 0, and vary little
    frames.add_thetas(problem.names, thetas, axes)
    if problem.n == 1:
        frames.add("heights", costs, "f8")
        frames.add("slopes", np.nan_to_num(problem.gradients(thetas)[:, 0]).clip(-LARGEST, LARGEST))
    frames.add_path(axes)
    frames.add("coefficients", thetas, "f8")
    return frames
