"""A problem is J as a function of θ: rows, a loss, a scaling and a penalty."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from gdcore.arrays import Floats, Ints, Mask
from gdcore.solver import speed
from gdcore.solver.losses import LOSSES, Loss, RowFunction
from gdcore.solver.rows import Rows
from gdcore.solver.scalings import Scaling
from gdcore.solver.settings import Settings

TOLERANCE = 1e-3  # "converged" means that every coefficient is this close to the optimum's
AT_A_TIME = 2**14  # predictions, which then stay in the cache


class Problem(ABC):
    """What descent, its tuning and its verdict may ask of any J: see quadratic.py and convex.py."""

    extra_nanoseconds = 0

    def __init__(self, rows: Rows, settings: Settings, scaling: Scaling) -> None:
        self.rows, self.m, self.scaling = rows, rows.m, scaling
        self._loss, self.scale = settings.loss, settings.scale
        self.loss_parameters = tuple(settings.loss_parameters.values())
        self.intercept, self.ridge = settings.intercept, settings.ridge
        self.quadratic = self.loss.quadratic  # then J costs no pass over the rows, and has theory
        self.compiles = all(map(speed.can_compile, (self.loss.value, self.loss.derivative)))
        self.first_slope = 1 if self.intercept else 0
        self.n = self.first_slope + len(rows.names)
        self.weight = self.loss.weight_over(self.m)  # J is this many times the mean loss
        self.penalty = np.zeros(self.n)  # J has penalty[j]·θⱼ² / 2 in it
        self.penalty[self.first_slope :] = self.weight * self.ridge / self.m

    @property
    def loss(self) -> Loss:
        return LOSSES[self._loss]  # by name, so that a run can be pickled

    @property
    @abstractmethod
    def least_squares(self) -> Problem:
        """Squared error on the same terms, whose shape shows how they are scaled and related."""

    @property
    def separable(self) -> bool:
        """Whether J falls for ever as θ grows, because a boundary separates the classes."""
        return False

    @property
    @abstractmethod
    def resolved(self) -> bool:
        """Whether 16 digits tell the terms apart well enough to find the optimum."""

    @property
    def has_optimum(self) -> bool:
        """Whether there is one, and it is known."""
        return self.resolved and not self.separable

    @property
    def has_many_optima(self) -> bool:
        return bool(len(self.flat_directions)) and self.resolved

    @property
    @abstractmethod
    def optimum(self) -> Floats:
        """The θ at which J is least. Of many, any one. Without `has_optimum`, only a low point."""

    @property
    def optimum_name(self) -> str:
        return "the penalised optimum" if self.ridge else self.loss.optimum

    @property
    @abstractmethod
    def least_cost(self) -> float:
        """The least J, or NaN if that is beyond the arithmetic too."""

    @property
    def floor(self) -> float:
        """What the excess is measured from: the least cost if it is known, and otherwise 0."""
        return 0.0 if math.isnan(least := self.least_cost) else least

    @property
    @abstractmethod
    def typical_cost(self) -> float:
        """The size that J has for a model that knows nothing."""

    @property
    @abstractmethod
    def flat_directions(self) -> Floats:
        """The directions of θ, one to a row, in which collinear terms leave J unchanged."""

    @abstractmethod
    def collinear(self, terms: list[int] | slice) -> Floats:
        """The mixtures of these terms, one to a row, that are zero but for rounding."""

    @property
    @abstractmethod
    def hessian_root(self) -> Floats:
        """A matrix R such that RᵀR is the Hessian at the optimum."""

    @property
    @abstractmethod
    def max_curvature(self) -> float:
        """A bound on J's curvature, at any θ and in any direction."""

    @abstractmethod
    def excess(self, thetas: Floats) -> Floats:
        """J − floor, for each θ."""

    @abstractmethod
    def mean_losses(self, rows: Rows, thetas: Floats) -> Floats:
        """For each θ, the loss's weight times its mean over these rows: fitted, or any others."""

    @abstractmethod
    def batch_rows(self) -> tuple[Floats, float, Floats | None]:
        """For batch descent: bundles of rows, and the weight and penalty that make J of them."""

    @property
    def nbytes(self) -> int:
        """The memory for a few square matrices and, where there is no reduction, the rows."""
        return 8 * (6 * self.n + (0 if self.quadratic else self.m)) * (self.n + 1)

    def costs(self, thetas: Floats) -> Floats:
        """J, for each θ."""
        return self.excess(thetas) + self.floor

    def unpenalised_costs(self, rows: Rows, thetas: Floats) -> Floats:
        """J without its penalty, for each θ, over these rows."""
        with np.errstate(over="ignore"):
            return self.mean_losses(rows, thetas) * (rows.m if self.loss.summed else 1)

    def share(self, rows: int) -> float:
        """The share of J, and so of its penalty, that a batch of so many rows stands for."""
        return rows / self.m if self.loss.summed else 1.0

    def mean_squared_errors(self, rows: Rows, thetas: Floats) -> Floats:
        """The mean of (z − y)² over these rows, for each θ, whatever the loss."""
        squares = self.least_squares
        return 2 / squares.loss.weight * squares.mean_losses(rows, thetas)

    def per_row(self, function: RowFunction, z: Floats, y: Floats) -> Floats:
        """The loss's value, derivative or curvature for arrays of z and y, without its weight."""
        return self.loss.per_row(function, z, y, self.loss_parameters)

    def gradient(self, rows: Floats, theta: Floats) -> Floats:
        """What these rows add to m times J's gradient, apart from the penalty."""
        x, y = rows[:, :-1], rows[:, -1]
        return self.weight * (x.T @ self.per_row(self.loss.derivative, x @ theta, y))

    def gradients(self, thetas: Floats) -> Floats:
        """J's gradient, for each θ."""
        sums = np.zeros(thetas.shape)
        for block in self.blocks():
            x, y, many = block[:, :-1], block[:, -1], max(1, AT_A_TIME // len(block))
            for first in range(0, len(thetas), many):
                some = slice(first, first + many)
                sums[some] += self.per_row(self.loss.derivative, thetas[some] @ x.T, y) @ x
        return self.weight / self.m * sums + self.penalty * thetas

    def blocks(self, rows: Rows | None = None) -> Iterator[Floats]:
        """The fitted rows, or others, in blocks and as descent sees them: each x, then y."""
        return (self.scaling.apply(block) for _, block in (rows or self.rows).blocks())

    def take(self, indices: Ints) -> Floats:
        """These of the fitted rows, as descent sees them."""
        return self.scaling.apply(self.rows.block(indices, len(indices)))

    def every_row(self) -> Floats:
        rows = rest = np.empty((self.m, self.n + 1))
        for block in self.blocks():
            rest[: len(block)], rest = block, rest[len(block) :]
        return rows

    @cached_property
    def max_row_curvature(self) -> float:
        """The same bound as `max_curvature`, for J as any single row would estimate it."""
        longest = max(np.einsum("ij,ij->i", b[:, :-1], b[:, :-1]).max() for b in self.blocks())
        return float(longest) * self.weight * self.loss.max_curvature(*self.loss_parameters)

    @property
    def perfect(self) -> bool:
        """Whether the least cost is 0, but for rounding."""
        return self.least_cost <= 1e-12 * self.typical_cost

    @cached_property
    def near_enough(self) -> float:
        """The excess cost that counts as near the least: 1% of it, unless it is 0."""
        return TOLERANCE**2 * self.typical_cost if self.perfect else 0.01 * self.floor

    def is_converged(self, thetas: Floats, excess: Floats, tolerance: float = TOLERANCE) -> Mask:
        """For each θ and its excess, whether the coefficients and J are both near the optimum's.

        The coefficients do not settle it: 0.1% of an intercept can exceed the target's spread.
        """
        low = excess <= self.near_enough * tolerance / TOLERANCE
        return low & (self.mismatch(thetas) <= tolerance) if low.any() else low

    @cached_property
    def _spectrum(self) -> tuple[Floats, Floats]:
        _, sizes, directions = np.linalg.svd(self.hessian_root)
        rank = self.n - len(self.flat_directions)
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
        """The α that parts converging from diverging, which only a quadratic has."""
        return 2 / self.max_curvature if self.quadratic else None

    @cached_property
    def condition_number(self) -> float:
        if self.has_many_optima or not self.has_optimum:
            return math.inf if self.resolved else math.nan
        # The inverse gives λmin accurately even where it is far below λmax's rounding error.
        inverse = float(np.linalg.norm(np.linalg.inv(self.hessian_root), 2))
        return float(self.curvatures[0]) * inverse * inverse

    def nearest_optimum(self, theta: Floats) -> Floats:
        """The optimum or, where there are many, the one nearest to θ."""
        return self._slid(self.optimum, theta)

    def _slid(self, optimum: Floats, theta: Floats) -> Floats:
        """An optimum, moved along the flat directions to be nearest θ."""
        if not (len(self.flat_directions) and self._can_slide):
            return optimum + np.zeros(theta.shape)
        return optimum + (theta - optimum) @ self.flat_directions.T @ self.flat_directions

    @cached_property
    def _can_slide(self) -> bool:
        """Whether rounding has left the flat directions flat: it may not, for raw high powers."""
        squares, flat = self.least_squares, self.flat_directions
        moved = squares.hessian_root @ (squares.optimum @ flat.T @ flat)
        return bool(moved @ moved <= TOLERANCE * squares.near_enough)

    def mismatch(self, thetas: Floats) -> Floats:
        """For each θ, the largest relative error of a coefficient against the optimum's."""
        if not self.has_optimum:
            return np.full(thetas.shape[:-1], np.inf)
        with np.errstate(over="ignore", invalid="ignore"):
            if self.has_many_optima:
                optima = self.nearest_optimum(thetas)
                errors = (self.scaling.coefficients(thetas - optima) / self._sizes(optima)).T
            else:
                errors = self._relative.T @ (thetas - self.optimum).T
            worst: Floats = abs(errors).max(axis=0)
        return worst

    def _sizes(self, optima: Floats) -> Floats:
        return np.maximum(abs(self.scaling.coefficients(optima)), self._negligible)

    @cached_property
    def _relative(self) -> Floats:
        """The matrix that turns an error in θ into the coefficients' relative errors."""
        return self.scaling.coefficients(np.eye(self.n)) / self._sizes(self.optimum)

    @cached_property
    def _negligible(self) -> Floats:
        """The size that a coefficient of zero is held against, since it has no digits to match."""
        means = abs(self.rows.means)
        deviations = np.where(self.rows.constant, means, self.rows.deviations)
        slopes = (1e-6 * deviations[-1] + 1e-10 * means[-1]) / deviations
        intercept = slopes @ np.append(means[:-1], deviations[-1])
        return np.concatenate([[intercept], slopes[:-1]]) if self.intercept else slopes[:-1]
