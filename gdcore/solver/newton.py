"""Newton's method for a convex loss: the exact answer that descent is held against."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gdcore import progress
from gdcore.arrays import Floats
from gdcore.solver.problem import Problem

MOST_STEPS = 1000
ARRIVED = 1e-5  # of a typical error: a step this short leaves about its square
LEAST_DAMPING = 1e-12


class Optimum(NamedTuple):
    theta: Floats
    cost: float
    hessian: Floats  # in the basis given
    exists: bool = True
    flat: bool = False  # whether J has no curvature there in some direction, and so may tie


class _Expansion(NamedTuple):
    """J and its first two derivatives at one θ."""

    cost: float
    gradient: Floats
    hessian: Floats
    error: float  # the root mean square of the rows' derivatives
    separates: bool  # whether every row is on its own class's side


@dataclass
class Newton:
    problem: Problem
    blocks: Callable[[], Iterable[Floats]]  # gives all the rows: the x of each θ, then y
    basis: Floats  # θ moves along its columns, in which the terms are uncorrelated and of size 1

    def minimise(self, theta: Floats) -> Optimum:
        problem, loss, damping = self.problem, self.problem.loss, LEAST_DAMPING
        unbounded = loss.classifies and not problem.ridge  # only then can θ grow for ever
        steepest = loss.weight * loss.max_curvature(*problem.loss_parameters)
        here = self._expand(theta, damping)
        for index in range(MOST_STEPS):
            progress.report(1 - 0.7**index)
            if unbounded and here.separates:
                return Optimum(theta, 0.0, here.hessian, exists=False)
            step = np.linalg.lstsq(here.hessian, here.gradient, rcond=1e-15)[0]
            length, fall = float(np.linalg.norm(step)), float(step @ here.gradient)
            move = self.basis @ step
            # Long steps that gain nothing: some rows can be made ever surer, at no cost to others.
            if unbounded and fall < 2e-13 and length > 1e-3:
                return Optimum(theta - move, here.cost - fall / 2, here.hessian, exists=False)
            if np.linalg.norm(here.gradient) <= 1e-13 * here.error:
                break
            short = ARRIVED * here.error / steepest + 1e-15 * abs(problem.rows.means[-1])
            if damping < 1e-6 and length < short:
                theta, here = theta - move, here._replace(cost=max(here.cost - fall / 2, 0))
                break
            there = self._expand(theta - move, damping := max(damping / 10, LEAST_DAMPING))
            levelled = -fall / 10 <= step @ there.gradient <= fall / 2
            if not (levelled or here.cost - there.cost > fall / 4 + 1e-13 * here.cost):
                share = self._line_search(theta, move, fall)
                damping = damping if share >= 0.5 else min(1, max(100 * damping, 0.01))
                there = self._expand(theta - (move := share * move), damping)
            theta, here = theta - move, there
        hessian = (here if damping == LEAST_DAMPING else self._expand(theta, LEAST_DAMPING)).hessian
        flat = not loss.classifies and np.linalg.eigvalsh(hessian)[0] < 1e-11 * steepest
        return Optimum(theta, here.cost, hessian, flat=bool(flat))

    def _expand(self, theta: Floats, damping: float) -> _Expansion:
        problem, loss, basis = self.problem, self.problem.loss, self.basis
        cost, squares, separates, m = 0.0, 0.0, loss.classifies, 0
        gradient, hessian = np.zeros(basis.shape[1]), np.zeros((basis.shape[1],) * 2)
        for block in self.blocks():
            x, y, z = basis.T @ block[:, :-1].T, block[:, -1], block[:, :-1] @ theta
            errors = problem.per_row(loss.derivative, z, y)
            cost += float(problem.per_row(loss.value, z, y).sum())
            squares += float(errors @ errors)
            gradient += x @ errors
            x *= np.sqrt(self._curvatures(z, y, errors, damping))
            hessian += x @ x.T
            separates = separates and bool(np.all((2 * y - 1) * z > 1e-9))
            m += len(y)
        share, penalty = loss.weight / m, problem.penalty
        return _Expansion(
            share * cost + float(penalty @ theta**2) / 2,
            share * gradient + basis.T @ (penalty * theta),
            share * hessian + (basis.T * penalty) @ basis,
            loss.weight * (squares / m) ** 0.5,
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
        own = problem.per_row(problem.loss.curvature, z + 1e-6 * gaps, y)  # an edge is outside
        return own + damping * (np.divide(errors, gaps, out=own.copy(), where=gaps != 0) - own)

    def _line_search(self, theta: Floats, move: Floats, fall: float) -> float:
        """The share of `move` after which J's slope along it is a tenth of `fall`, or less.

        Slopes, unlike costs, keep their digits beside a huge outlier.
        """
        problem, both = self.problem, np.array([theta, move])
        parts = [np.vstack([both @ block[:, :-1].T, block[:, -1]]) for block in self.blocks()]
        z, along, y = np.hstack(parts)
        low, high, share = 0.0, np.inf, 1.0
        for _ in range(200):
            errors = problem.per_row(problem.loss.derivative, z - share * along, y)
            slope = problem.loss.weight * float(errors @ along) / len(y)
            slope += float(problem.penalty * (theta - share * move) @ move)
            if abs(slope) <= fall / 10 or high - low < 1e-15 * high:
                break
            low, high = (share, high) if slope > 0 else (low, share)
            share = min(4 * low, (low + high) / 2) if low else high / 4
        return share
