"""descent.py compiled with one loss and one rule built in, so that no step has to choose."""

from collections.abc import Callable
from functools import cache
from typing import Any

from gdcore.arrays import Floats
from gdcore.solver.descent import Plan, descend, predict
from gdcore.solver.losses import Derivative, log_loss
from gdcore.solver.rules import Update
from gdcore.solver.speed.compiling import compiled
from gdcore.solver.speed.lanes import in_lanes, pooled

TOGETHER = 16  # bundles that stay in the nearest cache while every θ is tried on them


@cache
def loop_for(derivative: Derivative, rule: Update, bundled: bool) -> Callable[..., int]:
    """The plan comes as a plain tuple, which numba takes in far sooner than a named one."""

    def by_row(plan: Any, rows: Floats, order: Any, sums: Floats, *state: Any) -> int:
        return descend(derivative, rule, Plan(*plan), rows, order, sums, *state)

    def by_bundle(plan: Any, rows: Floats, order: Any, sums: Floats, *state: Any) -> int:
        return descend(derivative, rule, Plan(*plan), in_lanes(rows), order, in_lanes(sums), *state)

    return compiled(by_bundle if bundled else by_row, f"{derivative.__name__}_{rule.__name__}")


@compiled
def add_log_losses(bundles: Floats, thetas: Floats, totals: Floats) -> None:
    rows, n = in_lanes(bundles), thetas.shape[1]
    for first in range(0, len(rows), TOGETHER):
        for k in range(len(thetas)):
            total = 0.0
            for i in range(first, min(first + TOGETHER, len(rows))):
                total += log_loss(predict(rows[i], thetas[k]), rows[i, n])
            totals[k] += pooled(total)
