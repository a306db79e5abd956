"""A problem is J as a function of θ: rows, a loss, a scaling and a penalty."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from gdcore.arrays import Floats
from gdcore.errors import InputError
from gdcore.solver.losses import LOSSES
from gdcore.solver.rows import Rows
from gdcore.solver.scalings import Scaling
from gdcore.solver.settings import Settings
from gdcore.wording import quoted

if TYPE_CHECKING:
    from gdcore.solver.quadratic import QuadraticProblem

TOLERANCE = 1e-3  # "converged" means that every coefficient is this close to the optimum's


class Problem(ABC):
    """What descent, its tuning and its verdict may ask of any J. bowl.py and logistic.py answer."""

    def __init__(self, rows: Rows, settings: Settings) -> None:
        _refuse_constants(rows, settings.intercept)
        self.rows, self.m = rows, rows.m
        self.loss, self.scale = LOSSES[settings.loss], settings.scale
        self.intercept, self.ridge = settings.intercept, settings.ridge
        self.logistic = self.loss.logistic
        self.scaling = Scaling.of(rows, self.scale, self.intercept)
        self.first_slope = 1 if self.intercept else 0
        self.n = self.first_slope + len(rows.names)
        self.penalty = np.zeros(self.n)  # J has penalty[j]·θⱼ² / 2 in it
        self.penalty[self.first_slope :] = self.loss.weight * self.ridge / self.m
        self.trials: dict[Any, Any] = {}  # what tuning has already found out about this problem

    @property
    def quadratic(self) -> QuadraticProblem | None:
        """The way to all that holds only for a quadratic J."""
        return None

    @property
    @abstractmethod
    def squares(self) -> QuadraticProblem:
        """Squared error on the same terms, whose shape shows how they are scaled and related."""

    @property
    def has_optimum(self) -> bool:
        return True

    @property
    @abstractmethod
    def optimum(self) -> Floats:
        """The θ at which J is least. Of many, any one."""

    @property
    @abstractmethod
    def least_cost(self) -> float: ...

    @property
    @abstractmethod
    def typical_cost(self) -> float:
        """The size that J has for a model that knows nothing."""

    @property
    @abstractmethod
    def level(self) -> Floats:
        """The directions, one to a row, in which collinear features leave J unchanged."""

    @property
    @abstractmethod
    def matrix(self) -> Floats:
        """A square root of the Hessian at the optimum: H = matrixᵀ·matrix."""

    @property
    @abstractmethod
    def steepest(self) -> float:
        """No curvature of J, at any θ, is above this."""

    @abstractmethod
    def excess(self, thetas: Floats) -> Floats:
        """J − least cost, for each θ."""

    @abstractmethod
    def mean_losses(self, rows: Rows, thetas: Floats) -> Floats:
        """J without its penalty, for each θ, over these rows: the fitted ones or any others."""

    @abstractmethod
    def batch_rows(self) -> tuple[Floats, float, Floats | None]:
        """For batch descent: bundles of rows, and the weight and penalty that make J of them."""

    def costs(self, thetas: Floats) -> Floats:
        return self.excess(thetas) + self.least_cost

    def every_row(self) -> Floats:
        """Each row as descent sees it: the x of each θ, then y."""
        rows = np.empty((self.m, self.n + 1))
        for first, block in self.rows.blocks():
            rows[first : first + block.shape[1]] = self.scaling.seen(block)
        return rows

    @cached_property
    def longest_row(self) -> float:
        """The largest ‖x‖² of any row."""
        blocks = (self.scaling.seen(block)[:, :-1] for _, block in self.rows.blocks())
        return max(float(np.einsum("ij,ij->i", x, x).max()) for x in blocks)

    @property
    def near_enough(self) -> float:
        """The excess cost that counts as within 1% of the least cost, even for a perfect fit."""
        return 0.01 * max(self.least_cost, 1e-12 * self.typical_cost)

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
    def alpha_limit(self) -> float | None:
        """Only a quadratic has one α that parts converging from diverging."""
        return 2 / self.steepest if self.quadratic else None

    @cached_property
    def condition_number(self) -> float:
        if len(self.level) or not self.has_optimum:
            return float("inf")
        # The inverse gives λmin accurately even where it is far below λmax's rounding error.
        inverse = float(np.linalg.norm(np.linalg.inv(self.matrix), 2))
        return float(self.curvatures[0]) * inverse * inverse

    def nearest_optimum(self, theta: Floats) -> Floats:
        """The optimum or, where there are many, the one nearest to θ."""
        return self.optimum + (theta - self.optimum) @ self.level.T @ self.level

    def mismatch(self, thetas: Floats) -> Floats:
        """For each θ, the largest relative error of a coefficient against the optimum's."""
        if not self.has_optimum:
            return np.full(thetas.shape[:-1], np.inf)
        with np.errstate(over="ignore", invalid="ignore"):
            optima = self.nearest_optimum(thetas) if len(self.level) else self.optimum
            errors = abs(self.scaling.coefficients(thetas - optima))
            sizes = np.maximum(abs(self.scaling.coefficients(optima)), self._negligible)
            worst: Floats = np.max(errors / sizes, axis=-1)
        return worst

    @cached_property
    def _negligible(self) -> Floats:
        """A coefficient of zero has no digits to match, so it is held against this size."""
        means = abs(self.rows.means)
        deviations = np.where(self.rows.constant, means, self.rows.deviations)
        slopes = (1e-6 * deviations[-1] + 1e-10 * means[-1]) / deviations
        intercept = slopes @ np.append(means[:-1], deviations[-1])
        return np.concatenate([[intercept], slopes[:-1]]) if self.intercept else slopes[:-1]


def _refuse_constants(rows: Rows, intercept: bool) -> None:
    if not rows.constant.any():
        return
    for name, constant, mean in zip(
        [*rows.names, rows.target], rows.constant, rows.means, strict=True
    ):
        role = "target" if name == rows.target else "feature"
        stands_for_intercept = role == "feature" and mean != 0 and not intercept
        if constant and not stands_for_intercept:
            remedy = "Choose another column."
            if role == "feature" and mean == 1:
                remedy = "The model has an intercept already: drop either that or this column."
            raise InputError(
                f"{quoted(name)} is constant (to 12 digits) in the rows used, so it is of no "
                f"use as a {role}. {remedy}"
            )
