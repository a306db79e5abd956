"""Tells, from numbers that batch descent has anyway, that a stopping rule is not met yet.

The rule itself is measured only where this cannot tell, since measuring J takes a pass over the
rows. A convex J changes over a step by no less than the slope at its start says, and by no more
than the slope at its end does. A formula need not be convex, but its J comes with its gradient.
"""

import math

import numpy as np

from gdcore.arrays import Floats
from gdcore.solver.speed.compiling import compilable

NO_SCREEN, GRADIENT, STEP, COST, IMPROVEMENT, KNOWN_COST, KNOWN_IMPROVEMENT = range(7)
_SCREENS = frozendict(
    gradient=(GRADIENT, GRADIENT),
    step=(STEP, STEP),
    cost=(COST, KNOWN_COST),
    improvement=(IMPROVEMENT, KNOWN_IMPROVEMENT),
)
# The rows of a watch, each with a number for each θ, and the places in its last row.
SLOPE, BEFORE, EARLIER, LAST_BEFORE, NOTES = range(5)
CARRIED, PAUSED_AT, COST_BEFORE = range(3)
MARGIN = 1.001  # for rounding


def screen_for(stop: str | None, cost_is_known: bool) -> int:
    return _SCREENS[stop][cost_is_known] if stop in _SCREENS else NO_SCREEN


def new_watch(n: int) -> Floats:
    return np.zeros((NOTES + 1, max(n, 3)))


def begin_watch(watch: Floats, before: Floats, measure: float) -> None:
    """Takes up after a pass from `before`, which was measured and missed the rule."""
    watch[LAST_BEFORE, : len(before)], watch[NOTES, :2] = before, (measure, 0)


def watched_passes(screen: int, watch: Floats, theta: Floats) -> Floats:
    """θ before each of the last passes that the screen has not cleared, and after them."""
    rows = [EARLIER, BEFORE] if screen >= IMPROVEMENT else [BEFORE]
    return np.vstack([watch[rows, : len(theta)], theta])


def paused_at(watch: Floats) -> int:
    """The step after which the loop paused, or 0."""
    return int(watch[NOTES, PAUSED_AT])


@compilable
def note_update(watch: Floats, j: int, theta: float, g: float) -> None:
    watch[BEFORE, j], watch[SLOPE, j] = theta, g


@compilable
def note_cost(watch: Floats, cost: float) -> None:
    watch[NOTES, COST_BEFORE] = cost


@compilable
def may_stop(screen: int, tolerance: float, watch: Floats, theta: Floats, done: int) -> bool:
    """Whether this pass, or the one before it, may have met the rule."""
    if screen == NO_SCREEN:
        return False
    if screen <= STEP:
        near = _is_short(screen, MARGIN * tolerance * tolerance, watch, theta)
    else:
        near = _cost_bound(screen, watch, theta) < tolerance * (1 + 1e-9)
    if near:
        watch[NOTES, PAUSED_AT] = done
    return near


@compilable
def _is_short(screen: int, most_squared: float, watch: Floats, theta: Floats) -> bool:
    squares = 0.0
    for j in range(len(theta)):
        squares += (theta[j] - watch[BEFORE, j] if screen == STEP else watch[SLOPE, j]) ** 2
        if not squares <= most_squared:
            return False
    return True


@compilable
def _cost_bound(screen: int, watch: Floats, theta: Floats) -> float:
    """The least that J can be, or its change. Some screens know it only for the pass before."""
    carried, least_change, most_last_change = watch[NOTES, CARRIED], 0.0, 0.0
    for j in range(len(theta)):
        g, before = watch[SLOPE, j], watch[BEFORE, j]
        least_change += g * (theta[j] - before)
        if screen >= IMPROVEMENT:
            most_last_change += g * (before - watch[LAST_BEFORE, j])
            watch[EARLIER, j], watch[LAST_BEFORE, j] = watch[LAST_BEFORE, j], before
        if math.isnan(g):  # which also keeps the loop from lanes: they only slow so short a one
            break
    if screen == COST:
        watch[NOTES, CARRIED] = bound = carried + least_change
    elif screen == IMPROVEMENT:
        watch[NOTES, CARRIED], bound = least_change, max(carried, -most_last_change)
    else:
        watch[NOTES, CARRIED] = cost = watch[NOTES, COST_BEFORE]
        bound = cost if screen == KNOWN_COST else abs(cost - carried)
    return float(bound)
