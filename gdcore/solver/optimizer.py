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
from gdcore.solver.losses import RowFunction
from gdcore.solver.objective import Objective
from gdcore.solver.problem import Problem
from gdcore.solver.rules import HYPERPARAMETERS, RULES, Update
from gdcore.solver.schedules import SCHEDULES
from gdcore.solver.settings import Settings
from gdcore.solver.speed import as_lanes
from gdcore.solver.stopping import STOPS

SLICE_SECONDS = 0.03  # between reports of progress
MOST_MEASURED = 20_000  # passes that are held against a stopping rule at a time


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
        self._slice = max(1, int(SLICE_SECONDS / step_seconds))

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
            return self._advance(steps, self.plan)
        batch = self.steps_per_pass == 1
        screen = speed.screen_for(self.settings.stop if batch else None, self.notes_cost)
        pieces, passes, screening, finite = [], 1, False, True
        while len(steps) and finite and self.stopped_at is None:
            if screening:
                thetas, finite = self._screened(steps, screen)
            else:
                thetas, finite = self._measured(steps, passes)
                most = min(self._slice // self.steps_per_pass, MOST_MEASURED)
                passes = max(1, min(4 * passes, most, self._spare_passes()))
            if self.stopped_at is not None:
                thetas = thetas[: steps.searchsorted(self.stopped_at, side="right")]
            pieces.append(thetas)
            steps, screening = steps[len(thetas) :], screen != speed.NO_SCREEN and not screening
        if self.stopped_at is not None:
            pieces.append(np.tile(self.theta, (len(steps), 1)))
        return np.vstack(pieces)

    def _spare_passes(self) -> int:
        """How many may be made in vain, beyond the one that meets the rule."""
        return (self.step + self._slice // 4) // self.steps_per_pass // 16

    def _measured(self, steps: Ints, passes: int) -> tuple[Floats, bool]:
        """Makes up to so many passes. Returns θ at the steps passed, and whether it is finite."""
        per_pass = self.steps_per_pass
        last = min(self.step + per_pass * passes, int(steps[-1]))
        ends, due = np.arange(self.step + per_pass, last + 1, per_pass), steps[steps <= last]
        wanted, before = np.sort(np.append(due, ends), kind="stable"), self.theta.copy()
        thetas = self._advance(wanted, self.plan)

        def at(these: Ints) -> Floats:
            places = wanted.searchsorted(these)
            return thetas[places[places < len(thetas)]]

        self._hold_against_rule(ends, np.vstack([before, at(ends)]))
        return at(due), len(thetas) == len(wanted)

    def _screened(self, steps: Ints, screen: int) -> tuple[Floats, bool]:
        """The same, but it goes on until the rule comes near, and measures only its last passes."""
        watch = self.plan.watch
        thetas = self._advance(steps, self.plan._replace(screen=screen))
        self.step = speed.paused_at(watch) or self.step
        finite = len(thetas) == len(steps) or speed.paused_at(watch) > 0
        if finite:
            passed = speed.watched_passes(screen, watch, self.theta)
            self._hold_against_rule(self.step + np.arange(2 - len(passed), 1), passed)
        return thetas, finite

    def _hold_against_rule(self, ends: Ints, thetas: Floats) -> None:
        """Stops at the first of these passes to meet the rule. `thetas` begins before them."""
        assert self.settings.stop is not None
        if len(thetas) < 2:
            return
        with np.errstate(all="ignore"):
            measures = STOPS[self.settings.stop].measure(self.problem, thetas)
        (met,) = np.nonzero(measures < self.settings.tolerance)
        if len(met):
            self.stopped_at, self.theta = int(ends[met[0]]), thetas[met[0] + 1]
        speed.begin_watch(self.plan.watch, thetas[-2], measures[-1])

    def _advance(self, steps: Ints, plan: Plan) -> Floats:
        pieces, done, end = [], 0, int(steps[-1])
        arguments = tuple(plan), *self._arrays, self._order, self.theta, self.memories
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
