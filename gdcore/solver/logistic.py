"""Logistic regression's J. It has no reduction, and its optimum is found by Newton's method."""

import math
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gdcore import progress
from gdcore.arrays import Floats
from gdcore.solver.bowl import Bowl
from gdcore.solver.problem import Problem
from gdcore.solver.rows import Rows
from gdcore.solver.settings import Settings
from gdcore.solver.speed.lanes import LANES, empty_bundles, fill
from gdcore.solver.speed.loops import add_log_losses

NEWTON_STEPS = 100
REHEARSAL = 20_000  # rows of a large table on which Newton's method first gets close
LOSSES_AT_A_TIME = 10_000_000  # between reports of progress


class _Optimum(NamedTuple):
    theta: Floats
    cost: float
    hessian: Floats  # in the basis of _whitening
    exists: bool


class Logistic(Problem):
    def __init__(self, rows: Rows, settings: Settings) -> None:
        super().__init__(rows, settings)
        # Log loss curves at most a quarter as much as squared error does, so this bowl bounds J.
        self._bound = Bowl(rows, settings.but(loss="half-mse", ridge=min(4 * self.ridge, 1e50)))

    @property
    def squares(self) -> Bowl:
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
    def _optimum(self) -> _Optimum:
        basis, start = self._whitening[0], np.zeros(self.n)
        if self.m > 4 * REHEARSAL:
            some = np.linspace(0, self.m - 1, REHEARSAL).astype(np.int64)
            rehearsal = self._newton(start, self.scaling.seen(self.rows.block(some, REHEARSAL)))
            if rehearsal.exists and self.costs(rehearsal.theta[None])[0] < self.typical_cost:
                start = rehearsal.theta
        small = self.m * basis.shape[1] < 1e6
        return self._newton(start, self.every_row() if small else None)

    def _newton(self, theta: Floats, rows: Floats | None) -> _Optimum:
        """Over `rows` or, without them, over all the rows a block at a time."""
        basis = self._whitening[0]
        here = self._expand(theta, rows)
        for index in range(NEWTON_STEPS):
            progress.report(1 - 0.7**index)
            if here.all_right and not self.ridge:  # doubling θ would lower J, for ever
                return _Optimum(theta, 0.0, here.hessian, exists=False)
            move = np.linalg.lstsq(here.hessian, here.gradient, rcond=1e-15)[0]
            length, gain = float(np.linalg.norm(move)), float(move @ here.gradient) / 2
            if length < 1e-7 or (gain < 1e-13 and length > 1e-4 and not self.ridge):
                # Long steps that gain nothing: some rows can be made ever surer at no cost.
                return _Optimum(theta - basis @ move, here.cost - gain, here.hessian, length < 1e-7)
            for share in 0.5 ** np.arange(30):
                there = self._expand(theta - share * basis @ move, rows)
                if there.cost <= here.cost * (1 + 1e-13):
                    break
            theta, here = theta - share * basis @ move, there
        return _Optimum(theta, here.cost, here.hessian, exists=bool(self.ridge or gain < 1e-13))

    def _expand(self, theta: Floats, rows: Floats | None) -> "_Expansion":
        basis = self._whitening[0]
        blocks: Iterable[Floats] = (
            (self.scaling.seen(block) for _, block in self.rows.blocks())
            if rows is None
            else [rows]
        )
        cost, all_right, m = 0.0, True, 0
        gradient, hessian = np.zeros(basis.shape[1]), np.zeros((basis.shape[1],) * 2)
        for block in blocks:
            x, y, z = basis.T @ block[:, :-1].T, block[:, -1], block[:, :-1] @ theta
            p = self.loss.link(z)
            cost += float(self.loss.value(z, y).sum())
            gradient += x @ (p - y)
            hessian += (x * (p * (1 - p))) @ x.T
            all_right = all_right and bool(np.all((2 * y - 1) * z > 1e-9))
            m += len(y)
        return _Expansion(
            cost / m + float(self.penalty @ theta**2) / 2,
            gradient / m + basis.T @ (self.penalty * theta),
            hessian / m + (basis.T * self.penalty) @ basis,
            all_right,
        )


class _Expansion(NamedTuple):
    """J and its first two derivatives at one θ, and whether that θ has every row on its side."""

    cost: float
    gradient: Floats
    hessian: Floats
    all_right: bool
