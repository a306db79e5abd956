"""What can be found of a formula near a point: a level place, or a slope that never ends."""

from typing import Literal, NamedTuple

import numpy as np

from gdcore.arrays import Floats
from gdcore.solver.formula.problem import NUDGE, FormulaProblem

NEWTON_STEPS = 150  # enough for a root as flat as that of x⁶
NEAR = 0.01  # of θ's size, within which a level point is looked for
_ANGLES = np.linspace(0, 2 * np.pi, 720, endpoint=False)
_RING = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]).round(15)
_FURTHER = np.geomspace(1e-9, 1e100, 2700)


class LevelPoint(NamedTuple):
    """A point where the gradient is 0. At a "level" one no lower J was found, nor a sure rise."""

    theta: Floats
    cost: float
    kind: Literal["minimum", "maximum", "saddle", "inflection", "level"]
    is_least: bool  # whether J is known to be nowhere lower


def level_point(problem: FormulaProblem, theta: Floats) -> LevelPoint | None:
    """The point close to θ at which the gradient is 0, by Newton's method, if there is one."""
    size, here = np.maximum(abs(theta), 1), theta
    for _ in range(NEWTON_STEPS):
        slope, hessian = problem.gradients(here[None])[0], problem.hessian(here)
        if not np.all(abs(slope) < 1e150):
            return None
        move = np.linalg.lstsq(hessian, slope, rcond=1e-9)[0]
        here = here - move
        if not np.all(abs(here - theta) <= NEAR * size):
            return None
        if np.all(abs(move) <= 1e-12 * size):
            break
    # Where J has no curvature, Newton's method stands still on a slope.
    around = problem.gradients(here + np.vstack([steps := np.diag(1e-9 * size), -steps]))
    slope = problem.gradients(here[None])[0]
    if not np.all(abs(slope) <= abs(around - slope).max(axis=0)):
        return None
    # Newton's method only nears a flat point, such as that of x⁴. If 0 is as level, it is that.
    rounded = np.where(abs(here) < 1e-7 * size, 0.0, here)
    level = abs(problem.gradients(rounded[None])).max() <= 10 * abs(slope).max()
    return _classified(problem, rounded if level else here)


def _classified(problem: FormulaProblem, theta: Floats) -> LevelPoint:
    cost = float(problem.costs(theta[None])[0])
    rises = _rises(problem, theta, cost)
    cost = 0.0 if abs(cost) < 1e-8 * abs(rises).max() else cost  # what rounding leaves
    bent = problem.curvatures(theta)
    convex = problem.has_constant_curvature and bent[0] >= -1e-14 * bent[-1]
    is_least = bool(convex or abs(cost - problem.lower_bound) <= 1e-15 * abs(cost))

    # At a corner, or a point as flat as that of x³, curvature depends on where it is measured.
    beside = theta + 1e-7 * np.maximum(abs(theta), 1) * [1, 0.7][: problem.n]
    others = np.array([problem.curvatures(theta, 10 * NUDGE), problem.curvatures(beside)])
    if np.all(abs(bent) > 1e-7 * abs(bent).max() + 10 * abs(bent - others)):
        up, down = bent[-1] > 0, bent[0] < 0
    else:
        up, down = np.any(rises > 0), np.any(rises < 0) and not is_least
        if not (down or (up and (is_least or (problem.n == 1 and rises.min() > 0)))):
            return LevelPoint(theta, cost, "level", False)
    if up and down:
        return LevelPoint(theta, cost, "saddle" if problem.n == 2 else "inflection", False)
    return LevelPoint(theta, cost, "minimum" if up else "maximum", is_least and bool(up))


def _rises(problem: FormulaProblem, theta: Floats, cost: float) -> Floats:
    """In each direction, the nearest change in J that is more than rounding, or else 0."""
    directions = np.maximum(abs(theta), 1) * (_RING if problem.n == 2 else [[1.0], [-1.0]])
    tiny = np.multiply.outer(np.geomspace(1e-11, 1e-9, 8), directions[:: len(directions) // 2])
    rounding = np.nan_to_num(
        problem.costs(theta + tiny.reshape(-1, problem.n)) - cost, posinf=0, neginf=0
    )
    noise = 1e-13 * abs(cost) + 10 * abs(rounding).max()
    rises = np.zeros(len(directions))
    for distance in (1e-5, 1e-4, 1e-3, 1e-2, 1e-1):
        unknown = np.flatnonzero(rises == 0)
        changes = problem.costs(theta + distance * directions[unknown]) - cost
        rises[unknown] = np.where(abs(changes) > noise, changes, 0)
    return rises


def endless_fall(problem: FormulaProblem, theta: Floats, move: Floats) -> Floats | None:
    """A direction, that of `move` or of its largest part, in which J never stops falling."""
    if not (move.any() and np.isfinite(move).all()):
        return None
    along = move / abs(move).max()
    for direction in (np.trunc(along), along):
        ray = theta + np.outer(_FURTHER * max(abs(theta).max(), 1), direction)
        with np.errstate(all="ignore"):
            steepness = -problem.gradients(ray) @ direction
            # Where it all but levels out on the way, as x³ does, descent may never get past.
            slightest = np.minimum.accumulate(steepness)
            passes = (slightest > 0.1 * steepness[0]) | (steepness <= 10 * slightest)
            falls = (steepness > 0) & passes
            costs = problem.costs(ray)
            end = len(ray) if falls.all() else int(falls.argmin())
            drops = -np.diff(costs[:end])
        if end == len(ray) or (end and costs[end] < -1e150):
            ended_well = True
        else:  # the slope may only have become too slight to compute, as that of 1/x does
            level = np.all(costs[end:] == costs[-1]) or not np.any(costs[end:] > costs[end - 1])
            ended_well = end > 2 and level and drops[-1] <= 1e-9 * drops.max()
        if ended_well and not np.any(drops < -1e-12 * abs(costs[1:end])):
            return direction
    return None
