"""A descent under way: drives the loop in short slices, so that it can report and be stopped."""

import numpy as np

from gdcore import progress
from gdcore.arrays import Floats, Ints
from gdcore.errors import InputError
from gdcore.solver import work
from gdcore.solver.descent import Plan
from gdcore.solver.problem import Problem
from gdcore.solver.rules import RULES, Update
from gdcore.solver.schedules import SCHEDULES
from gdcore.solver.settings import Settings
from gdcore.solver.speed.compiling import COMPILING
from gdcore.solver.speed.lanes import empty_bundles
from gdcore.solver.speed.loops import loop_for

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


class Optimizer:
    """The settings give the method. `begin` gives α and the length, and may be called again."""

    def __init__(self, problem: Problem, settings: Settings) -> None:
        self.problem, self.settings = problem, settings
        self.start = start_of(problem, settings)
        self.steps_per_pass = work.steps_per_pass(problem, settings)
        self._stochastic = work.is_stochastic(problem, settings)
        bundled = COMPILING and not self._stochastic  # in a debugger, the real rows say more
        if bundled:
            self._rows, self._weight, self._penalty = problem.batch_rows()
            self._size = len(self._rows)
        else:
            self._rows, self._weight = problem.every_row(), problem.loss.weight
            self._penalty = problem.penalty if problem.ridge else None
            self._size = work.rows_per_step(problem, settings)
        self._sums = empty_bundles(1, problem.n)[0] if bundled else np.zeros(problem.n)
        self._order = np.arange(len(self._rows), dtype=np.uint32)
        rule: Update = RULES[settings.rule].update
        self._loop = loop_for(problem.loss.derivative, rule, bundled)
        step_seconds = work.seconds_per_pass(problem, settings) / self.steps_per_pass
        self._slice = max(1, int(SLICE_SECONDS / step_seconds))

    def begin(self, alpha: float, iterations: int) -> Optimizer:
        settings = self.settings
        self.step, self.theta = 0, self.start.copy()
        self.memories = np.zeros(self.problem.n, RULES[settings.rule].memory_type)
        self.plan = Plan(
            alpha,
            list(SCHEDULES).index(settings.schedule),
            settings.decay_over(iterations),
            self._size,
            settings.shuffle and self._stochastic,
            settings.seed,
            self._weight,
            self._penalty,
            tuple(settings.hyper),  # type: ignore[arg-type]
        )
        return self

    def advance(self, steps: Ints) -> Floats:
        """Go on through `steps`, and return θ at each: at fewer of them if θ overflows."""
        pieces, done, end = [], 0, int(steps[-1])
        arguments = tuple(self.plan), self._rows, self._order, self._sums, self.theta, self.memories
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
