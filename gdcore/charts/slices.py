"""J over two of the θ, with the others held still: its contours, and heights on it.

A *radius* r names the contour on which J is r²/2 above its value at the centre.
"""

import numpy as np

from gdcore.arrays import Floats
from gdcore.cache import cached
from gdcore.charts.points import sample
from gdcore.run import BaseRun
from gdcore.solver.losses import RowFunction
from gdcore.solver.problem import Problem

Axes = tuple[int, ...]  # which θ are shown: two, unless there is only one

FAR = 100  # times J at θ = 0: a slice that is higher there passes nowhere near the path
MOST_ROWS = 1000  # of a J whose contours have to be searched for
FURTHEST = 1e5  # times the expected distance: where J never rises enough, a contour is cut off
_ANGLES = np.linspace(0, 2 * np.pi, 73)
_CIRCLE = np.array([np.cos(_ANGLES), np.sin(_ANGLES)])


class Slice:
    """A quadratic J, whose contours are exactly ellipses."""

    searched = sampled = False

    def __init__(
        self, theta: Floats, pair: list[int], matrix: Floats, least: float, at_minimum: bool
    ) -> None:
        """`matrix` has a column for each of the pair: J = least + ‖matrix·(point − centre)‖²/2."""
        self.pair, self.matrix, self.least = pair, matrix, least
        self.centre: Floats = theta[pair]
        self.at_minimum = at_minimum  # whether the centre is the minimum of all of J
        self.steepness: Floats = np.maximum(np.linalg.norm(matrix, axis=0), 1e-150)
        _, sizes, directions = np.linalg.svd(matrix / self.steepness, full_matrices=False)
        semi_axes = directions.T / np.maximum(sizes, 1e-7) / self.steepness[:, None]
        self.ellipse: Floats = semi_axes @ _CIRCLE[: len(pair)]

    def radii(self, points: Floats) -> Floats:
        radii: Floats = np.hypot.reduce(self.matrix @ (points - self.centre).T, axis=0, initial=0)
        return radii

    def heights(self, points: Floats) -> Floats:
        return self.least + self.radii(points) ** 2 / 2

    def slopes(self, points: Floats) -> Floats:
        """J's slope along the first θ."""
        return (points - self.centre) @ (self.matrix.T @ self.matrix[:, 0])

    def contours(self, radii: Floats) -> Floats:
        """Points, indexed by across or up, by contour, and by place along it."""
        return self.centre[:, None, None] + self.ellipse[:, None] * radii[:, None]


class SearchedSlice(Slice):
    """A slice of any convex J, whose contours are searched for along rays from the centre."""

    searched = True

    def __init__(self, problem: Problem, theta: Floats, pair: list[int], at_minimum: bool) -> None:
        rows, loss = problem.take(sample(problem.m, MOST_ROWS)), problem.loss
        x, self.y = rows[:, :-1], rows[:, -1]
        self.columns, self.at_centre = x[:, pair], x @ theta
        self.loss, self.weight, self.penalty = loss, problem.weight, problem.penalty[pair]
        self.parameters = problem.loss_parameters
        bends = self.weighted(loss.curvature, self.at_centre)
        weights = np.maximum(bends, 1e-4) / len(x)
        matrix = np.vstack([self.columns * np.sqrt(weights)[:, None], np.diag(self.penalty**0.5)])
        super().__init__(theta, pair, matrix, float(problem.costs(theta[None])[0]), at_minimum)
        # A sample's own minimum lies a little aside. Taking off its slope puts that right.
        self.sampled = len(x) < problem.m
        self.tilt = self.penalty * self.centre
        if self.sampled and at_minimum:
            self.tilt = -self.columns.T @ self.errors(self.at_centre) / len(x)
        self.base = float(self.weighted(loss.value, self.at_centre).mean())

    def weighted(self, function: RowFunction, z: Floats) -> Floats:
        return self.weight * self.loss.per_row(function, z, self.y, self.parameters)

    def errors(self, z: Floats) -> Floats:
        return self.weighted(self.loss.derivative, z)

    def rises(self, moves: Floats) -> Floats:
        """How far J is above the centre's after each move, one to a row."""
        values = self.weighted(self.loss.value, self.at_centre + moves @ self.columns.T)
        penalties = moves @ self.tilt + moves**2 @ self.penalty / 2
        rises: Floats = values.mean(axis=1) - self.base + penalties
        return rises

    def heights(self, points: Floats) -> Floats:
        return self.least + self.rises(points - self.centre)

    def radii(self, points: Floats) -> Floats:
        radii: Floats = np.sqrt(2 * np.maximum(self.rises(points - self.centre), 0))
        return radii

    def slopes(self, points: Floats) -> Floats:
        moves = points - self.centre
        errors = self.errors(self.at_centre + moves @ self.columns.T)
        slopes: Floats = errors @ self.columns[:, 0] / len(self.y)
        return slopes + (self.tilt + self.penalty * moves)[:, 0]

    def contours(self, radii: Floats) -> Floats:
        """The same, by Newton's method along each ray. J is convex, so it converges."""
        rays = np.tile(self.ellipse.T, (len(radii), 1))
        guesses = np.repeat(radii, len(_ANGLES))
        lengths, wanted, along = guesses.copy(), guesses**2 / 2, rays @ self.columns.T
        unsettled = np.flatnonzero(wanted)
        for _ in range(30):
            ray, length = rays[unsettled], lengths[unsettled]
            moves = ray * length[:, None]
            gaps = self.rises(moves) - wanted[unsettled]
            errors = self.errors(self.at_centre + length[:, None] * along[unsettled])
            slopes = (errors * along[unsettled]).mean(axis=1)
            slopes += (ray * (self.tilt + self.penalty * moves)).sum(axis=1)
            with np.errstate(all="ignore"):
                stepped = np.where(slopes > 0, length - gaps / slopes, np.inf)
            lengths[unsettled] = np.minimum(stepped.clip(0, 20 * length), FURTHEST * radii.max())
            unsettled = unsettled[abs(lengths[unsettled] - length) > 0.01 * length]
            if not len(unsettled):
                break
        points = self.centre + rays * lengths[:, None]
        return points.T.reshape(2, len(radii), -1)


def slice_of(run: BaseRun, axes: Axes) -> Slice:
    """The slice through the minimum or, if there is none or it is far, through the run's best θ."""
    problem = run.problem
    if problem.has_optimum:
        cut = _through(problem, run.optimum, axes, True)
        if cut.heights(np.zeros((1, len(axes))))[0] <= FAR * _cost_at_zero(problem):
            return cut
    return _through(problem, run.thetas[np.argmin(run.costs)], axes, False)


@cached()
def _cost_at_zero(problem: Problem) -> float:
    return float(problem.costs(np.zeros((1, problem.n)))[0])


@cached(most=2, key=lambda theta, *rest: (theta.tobytes(), *rest))
def _through(problem: Problem, theta: Floats, axes: Axes, at_minimum: bool) -> Slice:
    pair = list(axes)
    if not problem.quadratic:
        return SearchedSlice(problem, theta, pair, at_minimum)
    root, centre = problem.hessian_root, theta.copy()
    if not at_minimum:  # the slice has a lowest point of its own
        centre[pair] -= np.linalg.lstsq(root[:, pair], root @ (theta - problem.optimum))[0]
    return Slice(centre, pair, root[:, pair], float(problem.costs(centre[None])[0]), at_minimum)
