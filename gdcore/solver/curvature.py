"""What the Hessian's spectrum says about a run before it is made."""

import numpy as np

from gdcore.arrays import Floats
from gdcore.solver.bowl import TOLERANCE, Bowl
from gdcore.solver.descent import start_of
from gdcore.solver.rules import RULES
from gdcore.solver.settings import Settings
from gdcore.solver.work import is_stochastic

MAX_PREDICTION = 10**12  # beyond this, rounding decides more than the spectrum does


def stability_limit(bowl: Bowl, settings: Settings) -> float | None:
    """The α above which this method must diverge, or None where the theory gives none."""
    limit = RULES[settings.rule].limit
    if limit is None or is_stochastic(bowl, settings) or settings.schedule != "constant":
        return None
    return limit(settings.hyper) / float(bowl.curvatures[0])


def is_plain_batch(bowl: Bowl, settings: Settings) -> bool:
    return settings.rule == "plain" and stability_limit(bowl, settings) is not None


def iterations_needed(bowl: Bowl, settings: Settings, tolerance: float = TOLERANCE) -> int | None:
    """The iteration from which plain batch descent stays converged.

    Along each eigenvector, an iteration multiplies the error by 1 − αλ. The answer is None for
    other methods, for an unstable α, and beyond MAX_PREDICTION.
    """
    alpha = settings.alpha or 0
    if not is_plain_batch(bowl, settings) or alpha * float(bowl.curvatures[0]) >= 2:
        return None
    rates = alpha * bowl.curvatures
    start = start_of(bowl, settings)
    optimum = bowl.nearest_optimum(start)
    errors = bowl.directions @ (start - optimum)
    shrinkage = np.log1p(np.maximum(np.maximum(-rates, rates - 2), 1e-16 - 1))  # log |1 − αλ|
    signs = np.where(rates > 1, -1.0, 1.0)

    def unconverged(iterations: Floats) -> np.ndarray:
        both = np.concatenate([iterations, iterations + 1])[:, None]  # a zigzag has two sides
        factors = np.exp(both * shrinkage) * np.where(both % 2, signs, 1)
        far = bowl.mismatch(optimum + (errors * factors) @ bowl.directions) > tolerance
        return far[: len(iterations)] | far[len(iterations) :]

    # The error need not fall steadily, so close in on the last time that it is too large.
    grid = _FIRST_GRID
    while True:
        (late,) = np.nonzero(unconverged(grid))
        if not len(late):
            return int(grid[0])
        if late[-1] == len(grid) - 1:
            return None
        low, high = grid[late[-1]], grid[late[-1] + 1]
        if high - low <= 1:
            return int(high)
        grid = low + np.round((high - low) * _FRACTIONS)


_FIRST_GRID = np.unique(np.round(np.geomspace(0.4, MAX_PREDICTION, 120)))
_FRACTIONS = np.linspace(0, 1, 65)
