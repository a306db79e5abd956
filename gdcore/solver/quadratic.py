"""J for squared error: a quadratic, with an exact optimum and exact contours."""

import math
from functools import cached_property

import numpy as np

from gdcore.arrays import Floats
from gdcore.solver import speed
from gdcore.solver.problem import Problem
from gdcore.solver.rows import Rows, triangle
from gdcore.solver.scalings import Scaling
from gdcore.solver.settings import Settings


class QuadraticProblem(Problem):
    """J(θ) = least cost + ‖hessian_root·(θ − optimum)‖² / 2, all from the rows' reduction."""

    def __init__(self, rows: Rows, settings: Settings, scaling: Scaling) -> None:
        super().__init__(rows, settings, scaling)
        reduced = self.scaling.reduced(rows) * self.weight**0.5
        if self.ridge:  # the penalty is the squared error of one more row for each slope
            extra = np.eye(self.n, self.n + 1) * np.sqrt(self.penalty)[:, None]
            reduced = np.vstack([reduced, extra[self.first_slope :]])
        if self.ridge or not self.intercept:
            reduced = triangle(reduced)
        self.reduced: Floats = reduced  # upper triangular: the x of each θ, then y

    @property
    def least_squares(self) -> QuadraticProblem:
        return self

    @cached_property
    def hessian_root(self) -> Floats:
        return self.reduced[:-1, :-1].copy()

    @cached_property
    def max_curvature(self) -> float:
        return float(self.curvatures[0])

    @property
    def typical_cost(self) -> float:
        return self.weight * self.rows.variance

    def excess(self, thetas: Floats) -> Floats:
        """J − floor, free of the rounding that subtracting would bring."""
        with np.errstate(over="ignore", invalid="ignore"):
            along = self.hessian_root @ thetas.T
            along -= self._reachable[:, None]
            along *= along
            excess: Floats = np.full(self.n, 0.5) @ along
        return excess + self._residual if math.isnan(self.least_cost) else excess

    def gradients(self, thetas: Floats) -> Floats:
        return (thetas @ self.hessian_root.T - self.reduced[:-1, -1]) @ self.hessian_root

    @cached_property
    def _reachable(self) -> Floats:
        """The part of the reduced y that the optimum fits."""
        return self.hessian_root @ self.optimum if self.has_many_optima else self.reduced[:-1, -1]

    @property
    def _residual(self) -> float:
        """The part of J that no θ can change."""
        return float(self.reduced[-1, -1]) ** 2 / 2

    def mean_losses(self, rows: Rows, thetas: Floats) -> Floats:
        reduced = self.scaling.reduced(rows)
        with np.errstate(over="ignore", invalid="ignore"):
            values = self.loss.value(reduced[:, :-1] @ thetas.T, reduced[:, -1:])
            losses: Floats = self.loss.weight * values.sum(axis=0)
        return losses

    def batch_rows(self) -> tuple[Floats, float, Floats | None]:
        return self._bundles, float(len(self._bundles)), None

    @cached_property
    def _bundles(self) -> Floats:
        """The reduced rows, with as much rounding in their gradient as real rows leave.

        So few rows can give a gradient of exactly 0. RMSProp would rest there, though it cannot on
        real rows. So the last row, which has no x, gives way to one that adds a little.
        """
        rows = self.reduced.copy()
        rows[-1] = 1e-8 * np.hypot.reduce(rows, axis=0)
        return speed.bundled([rows], *rows.shape)

    @cached_property
    def optimum(self) -> Floats:
        return self._with_intercept(self._solution[0], self.reduced[0, -1])

    @cached_property
    def resolved(self) -> bool:
        # With a penalty there is only ever one optimum, however flat J may seem.
        return len(self._collinear) <= (0 if self.ridge else self.rows.dependencies or 0)

    @cached_property
    def least_cost(self) -> float:
        if self.resolved:
            return self._solution[1]
        return self._residual if self.rows.dependencies == 0 else math.nan

    @cached_property
    def flat_directions(self) -> Floats:
        if not len(self._collinear):
            return np.empty((0, self.n))
        slopes = np.where(abs(self._collinear) > 1e-9, self._collinear, 0) / self._lengths
        return np.linalg.qr(np.array([self._with_intercept(each, 0) for each in slopes]).T).Q.T

    def _with_intercept(self, slopes: Floats, height: float) -> Floats:
        """θ for these slopes. Only the first reduced row has the intercept, and is met exactly."""
        if not self.intercept:
            return slopes
        first = self.reduced[0]
        return np.concatenate([[(height - first[1:-1] @ slopes) / first[0]], slopes])

    @property
    def _slope_rows(self) -> Floats:
        return self.reduced[self.first_slope : -1, self.first_slope : -1]

    @cached_property
    def _lengths(self) -> Floats:
        lengths: Floats = np.hypot.reduce(self._slope_rows, axis=0)
        return lengths

    @cached_property
    def _collinear(self) -> Floats:
        """`collinear` for all the terms, without its factorisation where that is clear."""
        # With columns of length 1, no singular value is below the determinant / √e.
        determinant = abs(math.prod((self._slope_rows.diagonal() / self._lengths).tolist()))
        clearly_independent = determinant > 2 * sum(self._rounding.tolist())
        return np.empty((0, 0)) if clearly_independent else self.collinear(slice(None))

    @property
    def _rounding(self) -> Floats:
        """The rounding error of each term, at length 1: more for one that lies far from 0."""
        return 1e-13 * (1 + abs(self.rows.means[:-1]) / self.scaling.unit / self._lengths)

    def collinear(self, terms: list[int] | slice) -> Floats:
        _, sizes, directions = np.linalg.svd((self._slope_rows / self._lengths)[:, terms])
        flat: Floats = directions[sizes < np.minimum(abs(directions) @ self._rounding[terms], 1e-3)]
        return flat

    @cached_property
    def _solution(self) -> tuple[Floats, float]:
        """The best slopes, and their J."""
        target = self.reduced[self.first_slope : -1, -1]
        if not len(self._collinear):
            return np.linalg.solve(self._slope_rows, target), self._residual
        # Asking for no part along a flat direction picks one of many answers.
        system = np.vstack([self._slope_rows / self._lengths, self._collinear])
        wanted = np.concatenate([target, np.zeros(len(self._collinear))])
        slopes = np.linalg.lstsq(system, wanted)[0] / self._lengths
        missed = self._slope_rows @ slopes - target
        return slopes, self._residual + float(missed @ missed) / 2
