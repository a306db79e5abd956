"""The cost that a run reaches, over a range of learning rates."""

import numpy as np

from gdcore import progress
from gdcore.arrays import Floats
from gdcore.solver.optimizer import Optimizer
from gdcore.solver.problem import Problem
from gdcore.solver.settings import Settings
from gdcore.solver.theory import stability_limit
from gdcore.solver.trajectory import MAX_COST
from gdcore.solver.tuning import largest_useful_alpha
from gdcore.solver.work import check_work

RUNS = 60


def sweep(problem: Problem, settings: Settings) -> tuple[Floats, Floats]:
    """Each α, and the excess cost at the end of its run: infinite where it overflowed."""
    assert settings.iterations is not None, "a run's own settings have them"
    check_work(problem, settings, RUNS)
    optimizer, limit = Optimizer(problem, settings), stability_limit(problem, settings)
    top = 2 * limit if limit else 30 * largest_useful_alpha(optimizer.problem, optimizer.settings)
    end = np.array([settings.iterations * optimizer.steps_per_pass])
    decades = min(7, max(4, np.log10(end[0]) + 1.5))  # longer runs get by on a smaller α
    # Three digits, so that a click on the chart gives a number that can be typed again.
    alphas = np.array([float(f"{a:.3g}") for a in top * np.logspace(-decades, 0, RUNS)])
    thetas = np.full((RUNS, problem.n), np.inf)
    for index, alpha in enumerate(alphas.tolist()):
        with progress.part(index, RUNS):
            reached = optimizer.begin(alpha, settings.iterations).advance(end)
        if len(reached):
            thetas[index] = reached[0]
    excess = problem.excess(thetas)
    return alphas, np.where(excess < MAX_COST, excess, np.inf)
