"""J for any convex loss. A cost takes a pass over the rows, and the optimum Newton's method."""

from collections.abc import Callable, Iterable
from functools import cached_property

import numpy as np

from gdcore.arrays import Floats
from gdcore.cache import cached
from gdcore.errors import InputError
from gdcore.solver import speed
from gdcore.solver.descent import predict
from gdcore.solver.newton import Newton, Optimum
from gdcore.solver.problem import Problem
from gdcore.solver.quadratic import QuadraticProblem
from gdcore.solver.rows import Rows
from gdcore.solver.scalings import Scaling
from gdcore.solver.settings import MAX_RIDGE, SETTINGS, Settings
from gdcore.wording import quoted

SAMPLE = 2000  # rows of a large table on which Newton's method first gets close
RESOLUTION = 1e-13  # of the target's size: a loss must be smooth over this distance


class ConvexProblem(Problem):
    def __init__(self, rows: Rows, settings: Settings, scaling: Scaling) -> None:
        super().__init__(rows, settings, scaling)
        # The loss curves at most this many times as much as squared error does.
        self._ratio = self.loss.max_curvature(*self.loss_parameters)
        ridge = min(self.ridge / self._ratio, MAX_RIDGE)
        self._bound = QuadraticProblem(rows, settings.but(loss="half-mse", ridge=ridge), scaling)
        self._check_resolution()

    def _check_resolution(self) -> None:
        y = np.hypot(self.rows.means[-1:], self.rows.spreads[-1:])
        if not self.per_row(self.loss.curvature, y * (1 + RESOLUTION), y)[0] > 0:
            raise InputError(
                f"The {self.loss.name} loss bends too sharply for a computer to follow, beside "
                f"values as large as those of {quoted(self.rows.target)}. Change "
                f"{''.join(f'{SETTINGS[name].symbol}, or ' for name in self.loss.parameters)}"
                "their unit."
            )

    @property
    def least_squares(self) -> Problem:
        return self._bound

    @cached_property
    def max_curvature(self) -> float:
        return self._bound.max_curvature * self._ratio * self.weight

    @property
    def flat_directions(self) -> Floats:
        return self._bound.flat_directions

    def collinear(self, terms: list[int] | slice) -> Floats:
        return self._bound.collinear(terms)

    @cached_property
    def typical_cost(self) -> float:
        y = self.rows.means[-1:]
        z = 0 * y if self.loss.classifies else y + self.rows.spreads[-1]
        return self.weight * float(self.per_row(self.loss.value, z, y)[0])

    @property
    def resolved(self) -> bool:
        return self._bound.resolved and (not self.loss.classifies or self._optimum.found)

    @property
    def separable(self) -> bool:
        # Every row on its own side is proof, whatever the terms. Less needs all their digits.
        endless = self.loss.classifies and not self._optimum.exists
        return endless and (self.resolved or self._optimum.cost == 0)

    @property
    def has_many_optima(self) -> bool:
        return super().has_many_optima or (self.resolved and self._optimum.flat)

    @property
    def optimum(self) -> Floats:
        return self._optimum.theta

    def nearest_optimum(self, theta: Floats) -> Floats:
        """An optimum near θ. On a flat bottom, Newton's method goes on from the last θ."""
        last, optimum = theta.reshape(-1, self.n)[-1:], self.optimum
        if self._optimum.flat and self.excess(last)[0] <= self.near_enough:
            optimum = self._optimum_from(*last[0].tolist())
        return self._slid(optimum, theta)

    @cached(most=8)
    def _optimum_from(self, *theta: float) -> Floats:
        return self._newton(self.blocks, np.array(theta)).theta

    @property
    def least_cost(self) -> float:
        return self._optimum.cost if self.resolved or self.separable else np.nan

    @cached_property
    def hessian_root(self) -> Floats:
        sizes, directions = np.linalg.eigh(self._optimum.hessian)
        root = (directions * np.sqrt(sizes.clip(min=0))).T @ self._whitening[1]
        return np.vstack([root, np.zeros((self.n - len(root), self.n))])

    def costs(self, thetas: Floats) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            return self.unpenalised_costs(self.rows, thetas) + thetas**2 @ self.penalty / 2

    def excess(self, thetas: Floats) -> Floats:
        return np.maximum(self.costs(thetas) - self.floor, 0)

    def mean_losses(self, rows: Rows, thetas: Floats) -> Floats:
        loss = self.loss
        if self.compiles and speed.COMPILING:
            bundles = self._bundles if rows is self.rows else self._bundled(rows)
            parameters = self.loss_parameters
            means = speed.mean_losses(predict, loss.value, parameters, bundles, rows.m, thetas)
            return loss.weight * means
        totals = np.zeros(len(thetas))
        for block in self.blocks(rows):
            x, y = block[:, :-1], block[:, -1]
            totals += [self.per_row(loss.value, x @ theta, y).sum() for theta in thetas]
        return loss.weight * totals / rows.m

    def batch_rows(self) -> tuple[Floats, float, Floats | None]:
        weight = self.weight * len(self._bundles) / self.m
        return self._bundles, weight, self.penalty if self.ridge else None

    @cached_property
    def _bundles(self) -> Floats:
        return self._bundled(self.rows)

    def _bundled(self, rows: Rows) -> Floats:
        return speed.bundled(self.blocks(rows), rows.m, self.n + 1)

    @cached_property
    def _whitening(self) -> tuple[Floats, Floats]:
        """A basis in which the terms are uncorrelated and of one size, and its inverse."""
        lengths = np.hypot.reduce(self._bound.hessian_root, axis=0)
        _, sizes, directions = np.linalg.svd(self._bound.hessian_root / lengths)
        rank = self.n - len(self.flat_directions)
        sizes, directions = sizes[:rank, None], directions[:rank]
        return (directions / sizes / lengths).T, directions * sizes * lengths

    @cached_property
    def _optimum(self) -> Optimum:
        start = np.zeros(self.n) if self.loss.classifies else self._bound.optimum
        if self.m > 4 * SAMPLE:
            indices = np.linspace(0, self.m - 1, max(SAMPLE, self.m // 50)).astype(np.int64)
            sample = [self.take(indices)]
            rough = self._newton(lambda: sample, start)
            if rough.exists and self.costs(np.array([start, rough.theta])).argmin():
                start = rough.theta
        return self._newton(self.blocks, start)

    def _newton(self, blocks: Callable[[], Iterable[Floats]], start: Floats) -> Optimum:
        basis, inverse = self._whitening
        return Newton(self, blocks, basis).minimise(inverse @ start)
