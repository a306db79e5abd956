"""What the Hessian's spectrum says about a run before it is made."""

from collections.abc import Callable

import numpy as np

from gdcore.arrays import Floats, Mask
from gdcore.cache import cached
from gdcore.solver.optimizer import start_of
from gdcore.solver.problem import TOLERANCE, Problem
from gdcore.solver.rules import RULES
from gdcore.solver.settings import Settings
from gdcore.solver.stopping import STOPS
from gdcore.solver.work import is_stochastic
from gdcore.wording import round_down

MAX_PREDICTION = 10**12  # beyond this, rounding decides more than the spectrum does


def _is_steady(problem: Problem, settings: Settings) -> bool:
    """Whether it is batch descent on a quadratic, at a constant α."""
    constant = settings.schedule == "constant"
    return problem.quadratic and constant and not is_stochastic(problem, settings)


def stable_product(problem: Problem, settings: Settings) -> float | None:
    """The α·λmax above which this method must diverge, or None where the theory gives none."""
    limit = RULES[settings.rule].limit
    if limit is None or not _is_steady(problem, settings):
        return None
    return limit(**settings.hyperparameters)


def stability_limit(problem: Problem, settings: Settings) -> float | None:
    product = stable_product(problem, settings)
    return None if product is None else product / problem.max_curvature


def is_unstable(problem: Problem, alpha: float, product: float) -> bool:
    """Whether α·λmax is above `product`. Exactly at it, θ bounces for ever, which is stable."""
    total = float(
        np.vdot(problem.hessian_root, problem.hessian_root)
    )  # of all the curvatures: quick to find
    return alpha * total > product and alpha * problem.max_curvature > product * (1 + 1e-13)


def safe_alpha(problem: Problem, settings: Settings) -> float:
    """An α for batch descent: at most half the limit, and overshooting in no direction."""
    limit = RULES[settings.rule].limit
    share = 1.0 if limit is None else min(1.0, limit(**settings.hyperparameters) / 2)
    return round_down(share / problem.max_curvature)


def batch_alpha(problem: Problem, settings: Settings) -> float:
    """The α that was given, or else a safe one."""
    return safe_alpha(problem, settings) if settings.alpha is None else settings.alpha


def is_predictable(problem: Problem, settings: Settings) -> bool:
    """Whether every step has a formula: plain batch descent on a quadratic, at a constant α.

    The formula knows nothing of a stopping rule.
    """
    return settings.rule == "plain" and settings.stop is None and _is_steady(problem, settings)


def is_plain_batch(problem: Problem, settings: Settings) -> bool:
    """Whether each step follows J's own gradient, with no memory and no sampling."""
    return settings.rule == "plain" and not is_stochastic(problem, settings)


def only_descends(problem: Problem, settings: Settings, alpha: float) -> bool:
    """Whether J is certain never to rise."""
    return is_plain_batch(problem, settings) and alpha * problem.max_curvature <= 2


def rule_is_out_of_reach(problem: Problem, settings: Settings) -> bool:
    """Whether the stopping rule asks for a J below the least."""
    if settings.stop is None or STOPS[settings.stop].vanishes:
        return False
    return settings.tolerance < problem.floor and not problem.perfect


def closed_form(problem: Problem, settings: Settings, alpha: float) -> Callable[[Floats], Floats]:
    """The function from iterations to θ after them, for a predictable run at a stable α.

    Along each eigenvector, an iteration multiplies the error by 1 − αλ.
    """
    optimum, errors = _errors_by_axis(problem, settings)
    rates = alpha * problem.curvatures
    shrinkage = np.log1p(np.maximum(np.maximum(-rates, rates - 2), 1e-16 - 1))  # log |1 − αλ|

    def thetas_after(iterations: Floats) -> Floats:
        factors = np.exp(np.maximum(shrinkage[:, None] * iterations, -200))  # underflow is slow
        if rates[0] > 1:
            factors[rates > 1] *= 1 - 2 * (iterations % 2)
        thetas: Floats = (errors.T @ factors + optimum[:, None]).T
        return thetas

    return thetas_after


@cached(key=lambda settings: settings.start)
def _errors_by_axis(problem: Problem, settings: Settings) -> tuple[Floats, Floats]:
    """The optimum, and the start's error along each eigenvector, one to a row."""
    start = start_of(problem, settings)
    optimum = problem.nearest_optimum(start)
    return optimum, (problem.directions @ (start - optimum))[:, None] * problem.directions


def iterations_needed(
    problem: Problem, settings: Settings, alpha: float, tolerance: float = TOLERANCE
) -> int | None:
    """The iteration from which a predictable run stays converged.

    The answer is None for other methods, for an unstable α, and beyond MAX_PREDICTION.
    """
    if not is_predictable(problem, settings) or alpha * problem.max_curvature >= 2:
        return None
    thetas_after = closed_form(problem, settings, alpha)

    def far(iterations: Floats) -> Mask:
        thetas = thetas_after(iterations)
        return ~problem.is_converged(thetas, problem.excess(thetas), tolerance)

    def unconverged(iterations: Floats) -> Mask:
        if alpha * problem.max_curvature <= 1:
            return far(iterations)
        both = far(np.concatenate([iterations, iterations + 1]))  # a zigzag has two sides
        return both[: len(iterations)] | both[len(iterations) :]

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
