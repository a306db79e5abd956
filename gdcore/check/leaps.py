"""A rough θ for a long descent with a small α, from a few hundred longer steps.

k small steps go nearly where one step of k times the length goes. That rules out most mistakes for
a tenth of the work. It never names one: whatever comes near is then run in full.
"""

import math

import numpy as np

from gdcore.arrays import Floats
from gdcore.solver.optimizer import Optimizer

STAGE, GROWTH = 200, 4  # so no leap is longer than a fiftieth of the way so far


def theta_error(thetas: Floats) -> Floats:
    """The error to allow for in each rough θ."""
    largest: Floats = abs(thetas).max(axis=-1, keepdims=True)
    return 0.02 * largest


def cost_error(costs: Floats, first: float) -> Floats:
    """The error to allow for in each rough J. One near its start may have dipped on the way."""
    return 0.03 * (abs(costs - first) + abs(first) / 10)


def leaps_needed(longest: int, steps: float) -> float:
    """About how many leaps of up to `longest` steps go this far."""
    return STAGE * math.log(1 + (GROWTH - 1) * steps / STAGE, GROWTH) + steps / longest


def in_leaps(optimizer: Optimizer, longest: int, stops: Floats) -> Floats:
    """Roughly θ after each of `stops`, for plain batch descent at a constant α."""
    plan, size = optimizer.plan, 1
    steps, path = [np.zeros(1, np.int64)], [optimizer.theta[None].copy()]
    while (left := stops[-1] - steps[-1][-1]) > 0:
        needed = math.ceil(left / size)
        leaps = np.arange(1, 1 + (needed if size == longest else min(needed, STAGE)))
        optimizer.plan = plan._replace(alpha=plan.alpha * size)
        path.append(optimizer.advance(optimizer.step + leaps))
        if len(path[-1]) < len(leaps):
            return np.full((len(stops), len(optimizer.theta)), np.nan)
        steps.append(steps[-1][-1] + size * leaps)
        size = min(GROWTH * size, longest)
    thetas = np.vstack([*path, path[-1][-1:]])
    places = np.interp(stops, np.concatenate(steps), np.arange(len(thetas) - 1))
    before = places.astype(np.int64)
    share = (places - before)[:, None]
    between: Floats = (1 - share) * thetas[before] + share * thetas[before + 1]
    return between
