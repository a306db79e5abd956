"""The cost that a run reaches, over a range of learning rates."""

from typing import Any

import numpy as np

from gdcore import progress
from gdcore.arrays import Floats
from gdcore.solver.formula.optimizer import FormulaOptimizer
from gdcore.solver.formula.problem import FormulaProblem
from gdcore.solver.formula.tuning import natural_alpha
from gdcore.solver.optimizer import BaseOptimizer, Optimizer
from gdcore.solver.problem import Problem
from gdcore.solver.settings import Settings
from gdcore.solver.theory import stability_limit
from gdcore.solver.trajectory import MAX_COST
from gdcore.solver.tuning import largest_useful_alpha
from gdcore.solver.work import check_work

RUNS = 60


def sweep(problem: Problem, settings: Settings) -> tuple[Floats, Floats]:
    """Each α, and the excess cost at the end of its run: infinite where it overflowed."""
    limit = stability_limit(problem, settings)
    top = 2 * limit if limit else 30 * largest_useful_alpha(problem, settings)
    alphas, thetas = last_thetas(Optimizer(problem, settings), top)
    excess = problem.excess(thetas)
    return alphas, np.where(excess < MAX_COST, excess, np.inf)


def sweep_formula(problem: FormulaProblem, settings: Settings) -> tuple[Floats, Floats]:
    """Each α, and J at the end of its run: NaN where it overflowed or has no value."""
    top = (4 if problem.has_constant_curvature else 30) * natural_alpha(problem, settings)
    alphas, thetas = last_thetas(FormulaOptimizer(problem, settings), 2 * top)
    costs = problem.costs(thetas)
    return alphas, np.where((abs(costs) < MAX_COST) & np.isfinite(thetas).all(1), costs, np.nan)


def last_thetas(optimizer: BaseOptimizer[Any], top: float) -> tuple[Floats, Floats]:
    """Values of α up to `top`, and θ at the end of each one's run: infinite if it overflowed."""
    problem, settings = optimizer.problem, optimizer.settings
    assert settings.iterations is not None, "a run's own settings have them"
    check_work(problem, settings, RUNS)
    end = np.array([settings.iterations * optimizer.steps_per_pass])
    decades = min(7, max(4, np.log10(max(end[0], 1)) + 1.5))  # longer runs get by on a smaller α
    # Three digits, so that a click on the chart gives a number that can be typed again.
    alphas = np.array([float(f"{a:.3g}") for a in top * np.logspace(-decades, 0, RUNS)])
    thetas = np.full((RUNS, problem.n), np.inf)
    for index, alpha in enumerate(alphas.tolist()):
        with progress.part(index, RUNS):
            reached = optimizer.begin(alpha, settings.iterations).advance(end)
        if len(reached):
            thetas[index] = reached[0]
    return alphas, thetas
