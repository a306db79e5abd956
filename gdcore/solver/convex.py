"""Logistic regression's J. It has no reduction, and its optimum is found by Newton's method."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from gdcore import progress
from gdcore.arrays import Floats
from gdcore.solver.newton import Optimum, newton
from gdcore.solver.problem import Problem
from gdcore.solver.quadratic import QuadraticProblem
from gdcore.solver.rows import Rows
from gdcore.solver.settings import Settings
from gdcore.solver.speed.lanes import LANES, empty_bundles, fill
from gdcore.solver.speed.loops import add_log_losses

REHEARSAL = 2000  # rows of a large table on which Newton's method first gets close
LOSSES_AT_A_TIME = 10_000_000  # between reports of progress


class ConvexProblem(Problem):
    def __init__(self, rows: Rows, settings: Settings) -> None:
        super().__init__(rows, settings)
        # Log loss curves at most a quarter as much as squared error does, so this bowl bounds J.
        self._bound = QuadraticProblem(
            rows, settings.but(loss="half-mse", ridge=min(4 * self.ridge, 1e50))
        )

    @property
    def squares(self) -> QuadraticProblem:
        return self._bound

    @property
    def steepest(self) -> float:
        return self._bound.steepest / 4

    @property
    def level(self) -> Floats:
        return self._bound.level

    @property
    def typical_cost(self) -> float:
        return math.log(2)

    @property
    def has_optimum(self) -> bool:
        return self._optimum.exists

    @property
    def optimum(self) -> Floats:
        """For separable classes, only a far point along the way."""
        return self._optimum.theta

    @property
    def least_cost(self) -> float:
        return self._optimum.cost

    @cached_property
    def matrix(self) -> Floats:
        sizes, directions = np.linalg.eigh(self._optimum.hessian)
        root = (directions * np.sqrt(sizes.clip(min=0))).T @ self._whitening[1]
        return np.vstack([root, np.zeros((self.n - len(root), self.n))])

    def costs(self, thetas: Floats) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            return self.mean_losses(self.rows, thetas) + thetas**2 @ self.penalty / 2

    def excess(self, thetas: Floats) -> Floats:
        return np.maximum(self.costs(thetas) - self.least_cost, 0)

    def mean_losses(self, rows: Rows, thetas: Floats) -> Floats:
        bundles = self.bundles if rows is self.rows else self._bundled(rows)
        thetas, totals = np.array(thetas, dtype=float, order="C"), np.zeros(len(thetas))
        length = max(16, LOSSES_AT_A_TIME // LANES // max(len(thetas), 1))
        for first in range(0, len(bundles), length):
            add_log_losses(bundles[first : first + length], thetas, totals)
            if first:
                progress.report(first / len(bundles))
        spare_lanes = len(bundles) * LANES - rows.m  # each predicts ½, whatever θ is
        return np.maximum(totals - spare_lanes * math.log(2), 0) / rows.m

    def batch_rows(self) -> tuple[Floats, float, Floats | None]:
        return self.bundles, len(self.bundles) / self.m, self.penalty if self.ridge else None

    @cached_property
    def bundles(self) -> Floats:
        return self._bundled(self.rows)

    def _bundled(self, rows: Rows) -> Floats:
        bundles = empty_bundles(rows.m, self.n + 1)
        for first, block in rows.blocks():
            fill(bundles, first, self.scaling.seen(block))
        return bundles

    @cached_property
    def _whitening(self) -> tuple[Floats, Floats]:
        """A basis in which the terms are uncorrelated and of one size, and the way into it."""
        lengths = np.hypot.reduce(self._bound.matrix, axis=0)
        _, sizes, directions = np.linalg.svd(self._bound.matrix / lengths)
        rank = self.n - len(self.level)
        sizes, directions = sizes[:rank, None], directions[:rank]
        return (directions / sizes / lengths).T, directions * sizes * lengths

    @cached_property
    def _optimum(self) -> Optimum:
        start = np.zeros(self.n)
        if self.m > 4 * REHEARSAL:
            size = max(REHEARSAL, self.m // 50)
            some = self.rows.block(np.linspace(0, self.m - 1, size).astype(np.int64), size)
            sample = [self.scaling.seen(some)]
            rehearsal = newton(lambda: sample, self._whitening[0], self.penalty, start)
            if rehearsal.exists and self.costs(rehearsal.theta[None])[0] < self.typical_cost:
                start = rehearsal.theta

        def blocks() -> list[Floats] | Iterator[Floats]:
            return kept or (self.scaling.seen(block) for _, block in self.rows.blocks())

        kept: list[Floats] = []
        if self.m * self.n < 1e6:
            kept = list(blocks())
        return newton(blocks, self._whitening[0], self.penalty, start)
