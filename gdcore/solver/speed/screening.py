"""Tells, from numbers that batch descent has anyway, that a stopping rule is not met yet.

The rule itself is measured only where this cannot tell, since measuring J takes a pass over the
rows. A convex J changes over a step by no less than the slope at its start says, and by no more
than the slope at its end does.
"""

import numpy as np

from gdcore.arrays import Floats
from gdcore.solver.speed.compiling import compilable

_SCREENS = ("gradient", "step", "cost", "improvement")
NO_SCREEN = -1
# The rows of a watch, each with a number for each θ. The last has only two numbers.
GRADIENT, THETA, BEFORE, EARLIER, NOTES = range(5)
BOUND, PAUSED_AT = range(2)
MARGIN = 1.001  # for rounding


def screen_for(stop: str | None, convex: bool) -> int:
    return _SCREENS.index(stop) if stop in _SCREENS[: None if convex else 2] else NO_SCREEN


def new_watch(n: int) -> Floats:
    return np.zeros((NOTES + 1, max(n, 2)))


def begin_watch(watch: Floats, before: Floats, theta: Floats, measure: float) -> None:
    """Takes up after a pass from `before` to `theta`, which was measured and missed the rule."""
    watch[BEFORE, : len(theta)], watch[THETA, : len(theta)] = before, theta
    watch[NOTES, :2] = measure, 0


def watched_passes(watch: Floats, n: int) -> Floats:
    """θ before the last two passes, between them and after them."""
    return watch[[EARLIER, BEFORE, THETA], :n]


def paused_at(watch: Floats) -> int:
    """The step after which the loop paused, or 0."""
    return int(watch[NOTES, PAUSED_AT])


@compilable
def note_gradient(watch: Floats, j: int, g: float) -> None:
    watch[GRADIENT, j] = g


@compilable
def may_stop(screen: int, tolerance: float, watch: Floats, theta: Floats, done: int) -> bool:
    """Whether this pass, or the one before it, may have met the rule."""
    if screen == NO_SCREEN:
        return False
    slope = length = least_change = most_last_change = 0.0
    for j in range(len(theta)):
        g, before, earlier = watch[GRADIENT, j], watch[THETA, j], watch[BEFORE, j]
        watch[THETA, j], watch[BEFORE, j], watch[EARLIER, j] = theta[j], before, earlier
        slope += g * g
        length += (theta[j] - before) ** 2
        least_change += g * (theta[j] - before)
        most_last_change += g * (before - earlier)
    if screen < 2:
        near = (length if screen else slope) <= MARGIN * tolerance * tolerance
    elif screen == 2:
        watch[NOTES, BOUND] += least_change
        near = watch[NOTES, BOUND] < tolerance * (1 + 1e-12)
    else:
        near = max(watch[NOTES, BOUND], -most_last_change) < MARGIN * tolerance
        watch[NOTES, BOUND] = least_change
    if near:
        watch[NOTES, PAUSED_AT] = done
    return bool(near)
