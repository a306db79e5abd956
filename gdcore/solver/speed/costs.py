"""A loss's mean over bundles of rows, for many θ in one pass."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from gdcore import progress
from gdcore.arrays import Floats
from gdcore.solver.speed.compiling import compiled
from gdcore.solver.speed.lanes import LANES, as_lanes, total

TOGETHER = 16  # bundles that stay in the nearest cache while every θ is tried on them
LOSSES_AT_A_TIME = 10_000_000  # between reports of progress

_FIRST_LANES = np.tri(LANES)[:, None]  # each has 1 in one more lane


def mean_losses(
    predict: Any, loss: Any, parameters: tuple[float, ...], bundles: Floats, m: int, thetas: Floats
) -> Floats:
    """For each θ, the mean of `loss(predict(x, θ), y, *parameters)` over the m rows."""
    thetas, totals = np.array(thetas, dtype=float, order="C"), np.zeros(len(thetas))
    add, (whole, odd) = _adder(predict, loss), divmod(m, LANES)
    length = max(TOGETHER, LOSSES_AT_A_TIME // LANES // max(len(thetas), 1))
    for first in range(0, whole, length):
        add(bundles[:whole][first : first + length], _FIRST_LANES[-1], parameters, thetas, totals)
        if first:
            progress.report(first / whole)
    if odd:
        add(bundles[whole:], _FIRST_LANES[odd - 1], parameters, thetas, totals)
    return totals / m


@cache
def _adder(predict: Any, loss: Any) -> Callable[..., None]:
    def add(bundles: Floats, used: Floats, parameters: Any, thetas: Floats, totals: Floats) -> None:
        rows, used = as_lanes(bundles, used)
        for first in range(0, len(rows), TOGETHER):
            for k in range(len(thetas)):
                losses = 0.0
                for i in range(first, min(first + TOGETHER, len(rows))):
                    losses += loss(predict(rows[i], thetas[k]), rows[i, -1], *parameters)
                totals[k] += total(losses * used[0])

    return compiled(add, predict, loss)
