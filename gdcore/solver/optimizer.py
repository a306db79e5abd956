"""Runs the descent loop in short slices, so that it can report its progress and be stopped."""

from collections.abc import Callable
from functools import cache
from typing import Any, Self

import numpy as np

from gdcore import progress
from gdcore.arrays import Floats, Ints
from gdcore.errors import InputError
from gdcore.solver import descent, speed, work
from gdcore.solver.descent import Plan, descend
from gdcore.solver.early_stopping import advance_until_met
from gdcore.solver.losses import RowFunction
from gdcore.solver.objective import Objective
from gdcore.solver.problem import Problem
from gdcore.solver.rules import HYPERPARAMETERS, RULES, Update
from gdcore.solver.schedules import SCHEDULES
from gdcore.solver.settings import Settings
from gdcore.solver.speed import as_lanes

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


class BaseOptimizer[P: Objective]:
    """A descent under way, on any J. `begin` gives its α and length, and may be called again."""

    notes_cost = False  # whether its updates find J too

    def __init__(
        self,
        problem: P,
        settings: Settings,
        start: Floats,
        functions: tuple[Any, RowFunction],  # `update` and `derivative`, as descent.py has them
        arrays: tuple[Any, Floats],  # and its `rows` and `sums`
        **plan: Any,
    ) -> None:
        self.problem, self.settings, self.start = problem, settings, start
        self.steps_per_pass = work.steps_per_pass(problem, settings)
        self._arrays, self._plan = arrays, plan
        self._loop = _loop(*functions, RULES[settings.rule].update, problem.compiles)
        self._hyperparameters = dict.fromkeys(HYPERPARAMETERS, 0.0) | settings.hyperparameters
        step_seconds = work.seconds_per_pass(problem, settings) / self.steps_per_pass
        self.steps_per_slice = max(1, int(SLICE_SECONDS / step_seconds))

    def begin(self, alpha: float, iterations: int) -> Self:
        settings = self.settings
        self.step, self.theta = 0, self.start.copy()
        self.stopped_at: int | None = None  # the step at which the stopping rule was met
        self._order = np.arange(len(self._arrays[0]), dtype=np.uint32)
        self.memories: Any = np.zeros(self.problem.n, RULES[settings.rule].memory_type)
        self.plan = Plan(
            alpha,
            list(SCHEDULES).index(settings.schedule),
            settings.decay_over(iterations),
            shuffled=settings.shuffle and self.steps_per_pass > 1,
            seed=settings.seed,
            hyperparameters=tuple(self._hyperparameters.values()),
            tolerance=settings.tolerance,
            screen=speed.NO_SCREEN,
            watch=speed.new_watch(self.problem.n),
            **self._plan,
        )
        return self

    def advance(self, steps: Ints) -> Floats:
        """Goes on through `steps`, and returns θ at each: at fewer of them if θ overflows.

        Once the stopping rule has been met, θ stays where it is.
        """
        if self.settings.stop is None:
            return self.follow(steps, self.plan)
        return advance_until_met(self, steps)

    def follow(self, steps: Ints, plan: Plan) -> Floats:
        """`advance`, with no regard to a stopping rule but to pause where `plan` screens for it."""
        pieces, done, end = [], 0, int(steps[-1])
        arguments = tuple(plan), *self._arrays, self._order, self.theta, self.memories
        while done < len(steps):
            pause = min(self.step + self.steps_per_slice, end)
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


class Optimizer(BaseOptimizer[Problem]):
    """A descent over rows."""

    def __init__(self, problem: Problem, settings: Settings, update: Any = descent.update) -> None:
        start, loss = start_of(problem, settings), problem.loss
        if speed.COMPILING and problem.compiles and not work.is_stochastic(problem, settings):
            rows, weight, penalty = problem.batch_rows()
            size = len(rows)
        else:
            rows, weight = problem.every_row(), problem.weight
            penalty = problem.penalty if problem.ridge else None
            size = work.rows_per_step(problem, settings)
        super().__init__(
            problem,
            settings,
            start,
            (update, loss.derivative),
            (rows, np.zeros((problem.n, *rows.shape[2:]))),
            batch_size=size,
            weight=weight,
            penalty=penalty,
            summed=loss.summed,
            loss_parameters=problem.loss_parameters,
        )
