"""The cost that a run reaches, over a range of learning rates."""

import numpy as np

from gdcore import progress
from gdcore.arrays import Floats
from gdcore.solver.bowl import Bowl
from gdcore.solver.curvature import stability_limit
from gdcore.solver.descent import MAX_COST, Descent, last_step, rows_for
from gdcore.solver.settings import Settings
from gdcore.solver.tuning import largest_useful_alpha
from gdcore.solver.work import check_work

RUNS = 60


def sweep(bowl: Bowl, settings: Settings) -> tuple[Floats, Floats]:
    """Each α, and the excess cost at the end of its run: infinite where it overflowed."""
    check_work(bowl, settings, RUNS)
    rows = rows_for(bowl, settings)
    limit = stability_limit(bowl, settings)
    top = 2 * limit if limit else 30 * largest_useful_alpha(bowl, settings, rows)
    end = np.array([last_step(bowl, settings)])
    decades = min(7, max(4, np.log10(end[0]) + 1.5))  # longer runs get by on a smaller α
    # Three digits, so that a click on the chart gives a number that can be typed again.
    alphas = np.array([float(f"{a:.3g}") for a in top * np.logspace(-decades, 0, RUNS)])
    thetas, descent = np.full((RUNS, bowl.n), np.inf), Descent(bowl, settings, rows)
    for index, alpha in enumerate(alphas.tolist()):
        descent.restart(alpha)
        with progress.part(index, RUNS):
            reached = descent.visit(end)
        if len(reached):
            thetas[index] = reached[0]
    excess = bowl.excess(thetas)
    return alphas, np.where(excess < MAX_COST, excess, np.inf)
