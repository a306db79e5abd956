"""J as a function of θ, on scaled or on raw features: a bowl, since J is quadratic."""

from functools import cached_property

import numpy as np

from gdcore.arrays import Floats
from gdcore.solver.compiling import compiled
from gdcore.solver.problem import BLOCK, Problem
from gdcore.solver.scaling import Scaling

TOLERANCE = 1e-3  # "converged" means that every coefficient is this close to least squares


@compiled
def _half_squared_lengths(matrix: Floats, optimum: Floats, thetas: Floats) -> Floats:
    """‖R(θ − optimum)‖² / 2 for each θ. Compiled, since a history has thousands."""
    n, halves = len(optimum), np.zeros(len(thetas))
    for k in range(len(thetas)):
        for i in range(n):
            along = 0.0
            for j in range(np.uint64(i), np.uint64(n)):  # R is upper triangular
                along += matrix[i, j] * (thetas[k, j] - optimum[j])
            halves[k] += along * along / 2
    return halves


class Bowl:
    """J(θ) = least cost + ‖R(θ − optimum)‖² / 2, and RᵀR = XᵀX/m is its Hessian."""

    def __init__(self, problem: Problem, scale: bool) -> None:
        self.problem, self.scale = problem, scale
        means, deviations = problem.means[:-1], problem.deviations[:-1]
        raw = Scaling(np.zeros(len(means)), np.ones(len(means)))
        self.scaling = Scaling(means, deviations) if scale else raw
        self.n = len(means) + 1

        factor = problem.factor[:-1].copy()
        factor[0, 1:] += factor[0, 0] * (problem.means - self._shifts)
        factor[:, 1:-1] /= self.scaling.unit
        self.matrix: Floats = factor[:, :-1].copy()
        self.reduced_rows: Floats = factor * np.sqrt(self.n)  # their mean gradient is the data's
        self.optimum = self.scaling.theta(problem.exact)

        # Collinear features leave directions in which the floor of the bowl is level.
        free = self.scaling.theta(problem.free)
        self.level: Floats = np.linalg.qr(free.T).Q.T if len(free) else free

    @cached_property
    def _spectrum(self) -> tuple[Floats, Floats]:
        _, sizes, directions = np.linalg.svd(self.matrix)
        rank = self.n - len(self.level)
        return sizes[:rank] ** 2, directions[:rank]

    @property
    def curvatures(self) -> Floats:
        """The Hessian's eigenvalues, largest first, leaving out those that are zero."""
        return self._spectrum[0]

    @property
    def directions(self) -> Floats:
        """The eigenvector of each curvature, one to a row."""
        return self._spectrum[1]

    @property
    def _shifts(self) -> Floats:
        return np.append(self.scaling.shift, 0)  # the target is never scaled

    @property
    def scaled(self) -> "Bowl":
        return self if self.scale else self._scaled

    @cached_property
    def _scaled(self) -> "Bowl":
        return Bowl(self.problem, scale=True)

    def rows(self) -> Floats:
        """Every row as descent sees it: 1, the features, then y."""
        rows = np.empty((self.problem.m, self.n + 1))
        units = np.concatenate([[1], self.scaling.unit, [1]])
        for index, block in enumerate(self.problem.blocks(self._shifts)):
            block /= units
            rows[index * BLOCK : (index + 1) * BLOCK] = block
        return rows

    @cached_property
    def condition_number(self) -> float:
        if len(self.level):
            return float("inf")
        # The inverse gives λmin accurately even where it is far below λmax's rounding error.
        return float(self.curvatures[0] * np.linalg.norm(np.linalg.inv(self.matrix), 2) ** 2)

    def excess(self, thetas: Floats) -> Floats:
        """J − least cost for each θ, free of the rounding that subtracting them would bring."""
        return _half_squared_lengths(self.matrix, self.optimum, thetas)

    def nearest_optimum(self, theta: Floats) -> Floats:
        """The optimum or, where there are many, the one nearest to θ."""
        return self.optimum + (theta - self.optimum) @ self.level.T @ self.level

    def mismatch(self, thetas: Floats) -> Floats:
        """For each θ, the largest relative error of a coefficient against least squares."""
        with np.errstate(over="ignore", invalid="ignore"):
            optima = self.nearest_optimum(thetas) if len(self.level) else self.optimum
            errors = abs(self.scaling.coefficients(thetas - optima))
            sizes = np.maximum(abs(self.scaling.coefficients(optima)), self._negligible)
            worst: Floats = np.max(errors / sizes, axis=-1)
        return worst

    @cached_property
    def _negligible(self) -> Floats:
        """A coefficient of zero has no digits to match, so it is held against this size."""
        means, deviations = abs(self.problem.means), self.problem.deviations
        slopes = (1e-6 * deviations[-1] + 1e-10 * means[-1]) / deviations
        return np.concatenate([[slopes @ np.append(means[:-1], deviations[-1])], slopes[:-1]])
