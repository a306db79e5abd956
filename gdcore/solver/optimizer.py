"""Runs the descent loop in short slices, so that it can report its progress and be stopped."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from gdcore import progress
from gdcore.arrays import Floats, Ints
from gdcore.errors import InputError
from gdcore.solver import descent, speed, work
from gdcore.solver.descent import Plan, descend
from gdcore.solver.losses import RowFunction
from gdcore.solver.problem import Problem
from gdcore.solver.rules import HYPERPARAMETERS, RULES, Update
from gdcore.solver.schedules import SCHEDULES
from gdcore.solver.settings import Settings
from gdcore.solver.speed import as_lanes
from gdcore.solver.stopping import STOPS

SLICE_SECONDS = 0.03  # between reports of progress


def start_of(problem: Problem, settings: Settings) -> Floats:
    if settings.start is None:
        return np.zeros(problem.n)
    if len(settings.start) != problem.n:
        order = (
            "the intercept, then one for each term" if problem.intercept else "one for each term"
        )
        raise InputError(
            f"start has {len(settings.start)} numbers, but this model needs {problem.n}: {order}."
        )
    return np.array(settings.start)


@cache
def _loop(update: Any, derivative: RowFunction, rule: Update, compiles: bool) -> Callable[..., int]:
    """`descend` with these functions built in, so that no step has to choose."""

    def loop(plan: Any, rows: Floats, sums: Floats, *state: Any) -> int:
        # The plan comes as a plain tuple, which numba takes in far sooner than a named one.
        rows, sums = as_lanes(rows, sums)
        return descend(update, derivative, rule, Plan(*plan), rows, sums, *state)

    if compiles:
        return speed.compiled(loop, update, derivative, rule)
    return np.errstate(all="ignore")(loop)


class Optimizer:
    """A descent under way. `begin` gives its α and length, and may be called again."""

    def __init__(self, problem: Problem, settings: Settings, update: Any = descent.update) -> None:
        self.problem, self.settings = problem, settings
        self.start = start_of(problem, settings)
        self.steps_per_pass = work.steps_per_pass(problem, settings)
        self._stochastic = work.is_stochastic(problem, settings)
        if speed.COMPILING and problem.compiles and not self._stochastic:
            self._rows, self._weight, self._penalty = problem.batch_rows()
            self._size = len(self._rows)
        else:
            self._rows, self._weight = problem.every_row(), problem.weight
            self._penalty = problem.penalty if problem.ridge else None
            self._size = work.rows_per_step(problem, settings)
        self._sums = np.zeros((problem.n, *self._rows.shape[2:]))
        rule = RULES[settings.rule].update
        self._loop = _loop(update, problem.loss.derivative, rule, problem.compiles)
        self._hyperparameters = dict.fromkeys(HYPERPARAMETERS, 0.0) | settings.hyperparameters
        step_seconds = work.seconds_per_pass(problem, settings) / self.steps_per_pass
        self._slice = max(1, int(SLICE_SECONDS / step_seconds))

    def begin(self, alpha: float, iterations: int) -> Optimizer:
        settings = self.settings
        self.step, self.theta = 0, self.start.copy()
        self.stopped_at: int | None = None  # the step at which the stopping rule was met
        self._order = np.arange(len(self._rows), dtype=np.uint32)
        self.memories: Any = np.zeros(self.problem.n, RULES[settings.rule].memory_type)
        self.plan = Plan(
            alpha,
            list(SCHEDULES).index(settings.schedule),
            settings.decay_over(iterations),
            self._size,
            settings.shuffle and self._stochastic,
            settings.seed,
            self._weight,
            self._penalty,
            self.problem.loss.summed,
            self.problem.loss_parameters,
            tuple(self._hyperparameters.values()),
        )
        return self

    def advance(self, steps: Ints) -> Floats:
        """Goes on through `steps`, and returns θ at each: at fewer of them if θ overflows.

        Once the stopping rule has been met, θ stays where it is.
        """
        if self.settings.stop is None:
            return self._advance(steps)
        stop, per_pass, pieces = STOPS[self.settings.stop], self.steps_per_pass, []
        while len(steps) and self.stopped_at is None:
            last = min(self.step + per_pass * max(8, self.step // per_pass // 8), int(steps[-1]))
            ends = np.arange(self.step + per_pass, last + 1, per_pass)
            due, steps = np.split(steps, [steps.searchsorted(last, side="right")])
            wanted, before = np.union1d(due, ends), self.theta.copy()
            thetas = self._advance(wanted)
            passed = np.vstack([before, thetas[np.isin(wanted, ends)[: len(thetas)]]])
            with np.errstate(all="ignore"):
                (met,) = np.nonzero(stop.measure(self.problem, passed) < self.settings.tolerance)
            if len(met):
                self.stopped_at, self.theta = int(ends[met[0]]), passed[met[0] + 1]
                steps, due = (
                    np.append(due[due > self.stopped_at], steps),
                    due[due <= self.stopped_at],
                )
            pieces.append(thetas[np.isin(wanted, due)[: len(thetas)]])
            if len(thetas) < len(wanted) and not len(met):
                return np.vstack(pieces)
        return np.vstack([*pieces, np.tile(self.theta, (len(steps), 1))])

    def _advance(self, steps: Ints) -> Floats:
        pieces, done, end = [], 0, int(steps[-1])
        arguments = tuple(self.plan), self._rows, self._sums, self._order, self.theta, self.memories
        while done < len(steps):
            pause = min(self.step + self._slice, end)
            due = len(steps) if pause == end else int(steps.searchsorted(pause, side="right"))
            stops = steps[done:] if pause == end else np.append(steps[done:due], pause)
            path = np.empty((self.problem.n, len(stops)))
            reached = self._loop(*arguments, self.step, stops, path)
            pieces.append(path[:, : min(reached, due - done)])
            if reached < len(stops):
                break
            self.step, done = pause, due
            progress.report(pause / max(end, 1))
        return (pieces[0] if len(pieces) == 1 else np.hstack(pieces)).T
