"""Chooses α and the iterations for a formula, where they were left open."""

from collections.abc import Callable

import numpy as np

from gdcore.solver import work
from gdcore.solver.formula.optimizer import FormulaOptimizer
from gdcore.solver.formula.problem import NUDGE, FormulaProblem
from gdcore.solver.formula.record import FormulaRecord
from gdcore.solver.rules import RULES
from gdcore.solver.settings import Settings
from gdcore.wording import round_down, round_up

TRIALS, TRIAL_STEPS = 12, 1000
LENGTHS = (100, 1000, 10_000, 100_000)  # that an open-ended run tries
FEWEST = 20


def solve[Made: FormulaRecord](
    problem: FormulaProblem,
    settings: Settings,
    make: Callable[[FormulaOptimizer, float, int], Made],
) -> Made:
    """The run, as `make` builds it. Its settings repeat it exactly."""
    work.check_work(problem, settings)
    optimizer = FormulaOptimizer(problem, settings)
    alpha = settings.alpha or _gentle_alpha(optimizer)
    if settings.iterations is not None:
        return make(optimizer, alpha, settings.iterations)
    for length in LENGTHS:
        run = make(optimizer, alpha, length)
        waits = settings.stop and not (run.stopped or run.overflowed)
        if run.stopped or not (waits or run.ending == "underway"):
            break
    if run.arrival is None or settings.stop or settings.schedule != "constant":
        return run
    shorter = make(optimizer, alpha, round_up(max(2 * run.arrival, FEWEST)))
    return shorter if shorter.point else run


def natural_alpha(problem: FormulaProblem, settings: Settings) -> float:
    """About the α at which the first step overshoots, or is as long as θ is large."""
    start = problem.start(settings)
    size = max(float(abs(start).max()), 1)
    if RULES[settings.rule].adaptive:  # a step is about α long
        return size / 4
    # At a corner, only the curvature over a wider stretch says anything.
    close, wide = (abs(problem.curvatures(start, nudge)).max() for nudge in (NUDGE, 0.2))
    steepest = min(close, 2 * wide or close)
    if problem.has_constant_curvature and steepest > 1e-150:  # it holds however long the step
        return 1 / float(steepest)
    slope = np.nan_to_num(abs(problem.gradients(start[None])).max())
    return 1 / float(np.clip(max(steepest, slope / size / 2) or 1, 1e-150, 1e150))


def _gentle_alpha(optimizer: FormulaOptimizer) -> float:
    """The first of ever smaller α whose steps stay in the domain and do not overshoot."""
    problem, settings = optimizer.problem, optimizer.settings
    top = natural_alpha(problem, settings) / 2
    optimizer = FormulaOptimizer(problem, settings.but(stop=None))
    for index in range(TRIALS):
        alpha = round_down(top / 3**index)
        run = FormulaRecord(optimizer, alpha, TRIAL_STEPS)
        # Other rules overshoot by design, but need not climb above their start.
        above = run.costs[:-1] if settings.rule == "plain" else run.costs[0]
        calm = np.all(run.costs[1:] <= above + 1e-12 * abs(run.costs).max())
        if calm and run.ending in ("arrived", "falling", "underway"):
            return alpha if run.ending != "underway" or run.last_finite is None else round_down(top)
    return round_down(top)
