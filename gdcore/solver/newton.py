"""Newton's method for a convex loss: the exact answer that descent is held against."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from gdcore import progress
from gdcore.arrays import Floats
from gdcore.solver.problem import Problem

MOST_STEPS = 1000
MOST_KEPT = 1e6  # values; the rows of a larger table are prepared again for each pass
ARRIVED = 1e-5  # of a typical error: a step this short leaves about its square
LEAST_DAMPING = 1e-12
ROUNDING = 1e-15


class Optimum(NamedTuple):
    theta: Floats
    cost: float
    hessian: Floats  # in the basis given
    exists: bool = True
    flat: bool = False  # whether J has no curvature there in some direction, and so may tie
    found: bool = True  # or else J is too level in some direction to tell where it leads


class _Expansion(NamedTuple):
    """J and its first two derivatives at one point."""

    cost: float
    gradient: Floats
    hessian: Floats
    error: float  # the root mean square of the rows' derivatives
    noise: float  # what rounding z leaves in the gradient
    separates: bool  # whether every row is on its own class's side


class Newton:
    """Looks at θ = basis·point. In that basis the terms are uncorrelated and of size 1."""

    def __init__(self, problem: Problem, blocks: Callable[[], Iterable[Floats]], basis: Floats):
        self.problem, self.basis = problem, basis
        self._blocks = blocks  # gives all the rows: the x of each θ, then y
        self._kept: list[tuple[Floats, Floats]] = []
        if problem.m * problem.n < MOST_KEPT:
            self._kept = list(self._rows())

    def _rows(self) -> Iterable[tuple[Floats, Floats]]:
        """For each block: its x in the basis, a row to a column, and its y."""
        return self._kept or ((self.basis.T @ b[:, :-1].T, b[:, -1]) for b in self._blocks())

    def minimise(self, point: Floats) -> Optimum:
        problem, loss = self.problem, self.problem.loss
        unbounded = loss.classifies and not problem.ridge  # only then can θ grow for ever
        steepest = problem.weight * loss.max_curvature(*problem.loss_parameters)
        damping = LEAST_DAMPING
        here = self._expand(point, damping)
        for index in range(MOST_STEPS):
            progress.report(1 - 0.7**index)
            if unbounded and here.separates:
                return Optimum(self.basis @ point, 0.0, here.hessian, exists=False)
            sizes, directions = np.linalg.eigh(here.hessian)
            step = directions @ (here.gradient @ directions / sizes.clip(ROUNDING * sizes[-1]))
            length, fall = float(np.linalg.norm(step)), float(step @ here.gradient)
            # Long steps that gain nothing: some rows can be made ever surer, at no cost to others.
            endless = unbounded and fall < 2e-13 and length > 1e-3 and self._harmless(step)
            if endless or (damping < 1e-6 and length < ARRIVED * here.error / steepest):
                point, here = point - step, here._replace(cost=max(here.cost - fall / 2, 0))
                if endless:
                    return Optimum(self.basis @ point, here.cost, here.hessian, exists=False)
                break
            if np.linalg.norm(here.gradient) <= 100 * ROUNDING * here.error + here.noise:
                break
            there = self._expand(point - step, damping := max(damping / 10, LEAST_DAMPING))
            levelled = -fall / 10 <= step @ there.gradient <= fall / 2
            if not (levelled or here.cost - there.cost > fall / 4 + 100 * ROUNDING * here.cost):
                share = self._line_search(point, step, fall)
                damping = damping if share >= 0.5 else min(1, max(100 * damping, 0.01))
                there = self._expand(point - (step := share * step), damping)
            point, here = point - step, there
            if np.linalg.norm(step) <= ROUNDING * np.linalg.norm(point):
                break
        if loss.classifies:
            sizes = np.linalg.eigvalsh(here.hessian)
            found = not unbounded or sizes[0] > 1e-11 * sizes[-1]
            return Optimum(self.basis @ point, here.cost, here.hessian, found=bool(found))
        # A row on the very edge of the loss's curved part does not hold θ in place.
        hessian = self._expand(point, LEAST_DAMPING, beyond=1e-4).hessian
        flat = np.linalg.eigvalsh(hessian)[0] < 1e-11 * steepest
        return Optimum(self.basis @ point, here.cost, hessian, flat=bool(flat))

    def _harmless(self, step: Floats) -> bool:
        """Whether the step moves no row towards the wrong class."""
        gains = np.hstack([-step @ x * (2 * y - 1) for x, y in self._rows()])
        return bool(gains.min() >= -1e-11 * gains.max())

    def _expand(self, point: Floats, damping: float, beyond: float = 0) -> _Expansion:
        problem, loss, basis, theta = (
            self.problem,
            self.problem.loss,
            self.basis,
            self.basis @ point,
        )
        cost, squares, noise, separates, m = 0.0, 0.0, 0.0, loss.classifies, 0
        gradient, hessian = np.zeros(len(point)), np.zeros((len(point), len(point)))
        for x, y in self._rows():
            z = point @ x
            errors = problem.per_row(loss.derivative, z, y)
            curvatures = self._curvatures(z + beyond * (z - y) if beyond else z, y, errors, damping)
            cost += float(problem.per_row(loss.value, z, y).sum())
            squares += float(errors @ errors)
            noise += float(curvatures @ abs(z))
            gradient += x @ errors
            weighted = x * np.sqrt(curvatures)
            hessian += weighted @ weighted.T
            separates = separates and bool(np.all((2 * y - 1) * z > 1e-9))
            m += len(y)
        share, penalty = problem.weight / m, problem.penalty
        return _Expansion(
            share * cost + float(penalty @ theta**2) / 2,
            share * gradient + basis.T @ (penalty * theta),
            share * hessian + (basis.T * penalty) @ basis,
            problem.weight * (squares / m) ** 0.5,
            ROUNDING * share * noise,
            separates,
        )

    def _curvatures(self, z: Floats, y: Floats, errors: Floats, damping: float) -> Floats:
        """Each row's weight in the Hessian.

        Where a loss is straight, as Huber's is far out, Newton's step has no end. So a share is
        taken from the slope between z and y, which by itself is reweighted least squares.
        """
        problem = self.problem
        if problem.loss.classifies:
            return problem.per_row(problem.loss.curvature, z, y)
        gaps = z - y
        own = problem.per_row(problem.loss.curvature, z, y)
        return own + damping * (np.divide(errors, gaps, out=own.copy(), where=gaps != 0) - own)

    def _line_search(self, point: Floats, step: Floats, fall: float) -> float:
        """The share of `step` after which J's slope along it is a tenth of `fall`, or less.

        Slopes, unlike costs, keep their digits beside a huge outlier.
        """
        problem, theta, move = self.problem, self.basis @ point, self.basis @ step
        z, along, y = np.hstack([[point @ x, step @ x, y] for x, y in self._rows()])
        low, high, share = 0.0, np.inf, 1.0
        for _ in range(200):
            errors = problem.per_row(problem.loss.derivative, z - share * along, y)
            slope = problem.weight * float(errors @ along) / len(y)
            slope += float(problem.penalty * (theta - share * move) @ move)
            if abs(slope) <= fall / 10 or high - low < ROUNDING * high:
                break
            low, high = (share, high) if slope > 0 else (low, share)
            share = min(4 * low, (low + high) / 2) if low else high / 4
        return share
