"""One descent: drives the compiled loop, in slices, and keeps its history."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdcore import progress
from gdcore.arrays import Floats, Ints
from gdcore.errors import InputError
from gdcore.solver import work
from gdcore.solver.bowl import Bowl
from gdcore.solver.loop import loop_for
from gdcore.solver.rules import SCHEDULES
from gdcore.solver.settings import Settings

EVERY_STEP_UP_TO = 10_000
THINNING = 1.002  # after that each step kept is this much later than the last: 1,150 per decade
SLICE_SECONDS = 0.03  # between reports of progress
MAX_COST = 1e300


def start_of(bowl: Bowl, settings: Settings) -> Floats:
    if settings.start is None:
        return np.zeros(bowl.n)
    if len(settings.start) != bowl.n:
        raise InputError(
            f"start has {len(settings.start)} numbers, but this model needs {bowl.n}: "
            "the intercept, then one for each term."
        )
    return np.array(settings.start)


def rows_for(bowl: Bowl, settings: Settings) -> Floats:
    """Batch descent needs only the whole gradient, which the reduced rows give exactly."""
    return bowl.rows() if work.is_stochastic(bowl, settings) else bowl.reduced_rows


class Descent:
    """A descent under way. `rows` come from `rows_for`."""

    def __init__(self, bowl: Bowl, settings: Settings, rows: Floats) -> None:
        self.step = 0
        self.state = np.zeros((3, bowl.n))  # θ, v and s
        self.state[0] = start_of(bowl, settings)
        stochastic = work.is_stochastic(bowl, settings)
        step_seconds = work.seconds_per_pass(bowl, settings) / work.steps_per_pass(bowl, settings)
        self._slice = max(1, int(SLICE_SECONDS / step_seconds))
        self._loop = loop_for(settings.rule)
        self._start, self._alpha = self.state.copy(), settings.alpha
        self._arguments = (
            rows,
            np.arange(len(rows), dtype=np.uint32),
            settings.batch_size if stochastic else len(rows),
            settings.shuffle and stochastic,
            settings.seed,
            SCHEDULES.index(settings.schedule),
            settings.decay_rate,
            tuple(settings.hyper),
            self.state,
        )

    def restart(self, alpha: float) -> None:
        self.step, self.state[:], self._alpha = 0, self._start, alpha

    def visit(self, steps: Ints) -> Floats:
        """Go on through `steps`, and return θ at each: at fewer of them if θ overflows."""
        path = np.empty((len(steps) + 1, self.state.shape[1]))
        done, end = 0, int(steps[-1])
        while done < len(steps):
            pause = min(self.step + self._slice, end)
            due = int(steps.searchsorted(pause, side="right"))
            stops = steps[done:] if pause == end else np.append(steps[done:due], pause)
            reached = self._loop(*self._arguments, self._alpha, self.step, stops, path[done:])
            if reached < len(stops):
                return path[: done + reached]
            self.step, done = pause, due
            progress.report(pause / max(end, 1))
        return path[:done]


@dataclass(frozen=True, eq=False)
class Trace:
    """The history of a descent, for as long as its cost was finite."""

    bowl: Bowl
    settings: Settings
    steps: Ints
    thetas: Floats
    excess: Floats  # J − least cost
    overflowed: bool

    @cached_property
    def costs(self) -> Floats:
        return self.excess + self.bowl.problem.least_cost

    @cached_property
    def passes(self) -> Floats:
        return self.steps / work.steps_per_pass(self.bowl, self.settings)

    @property
    def late_excess(self) -> float:
        """The mean over the run's last quarter, which evens out any noise."""
        return float(self.excess[self.steps.searchsorted(self.steps[-1] * 3 // 4) :].mean())


_KEPT = np.concatenate(
    [np.arange(EVERY_STEP_UP_TO), EVERY_STEP_UP_TO * THINNING ** np.arange(12_000)]
).astype(np.int64)  # reaches far past the work limit


def kept_steps(last: int) -> Ints:
    return np.append(_KEPT[: _KEPT.searchsorted(last)], last)


def last_step(bowl: Bowl, settings: Settings) -> int:
    return (settings.iterations or 1) * work.steps_per_pass(bowl, settings)


def record(descent: Descent, bowl: Bowl, settings: Settings) -> Trace:
    """Run `descent` to the end, keeping its history."""
    steps = kept_steps(last_step(bowl, settings))
    thetas = descent.visit(steps)
    excess = bowl.excess(thetas)
    finite = excess < MAX_COST
    kept = len(finite) if finite.all() else int(np.argmin(finite))
    return Trace(bowl, settings, steps[:kept], thetas[:kept], excess[:kept], kept < len(steps))
