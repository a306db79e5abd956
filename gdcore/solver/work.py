"""How a run divides into updates, and how much time and memory it takes.

The estimates are formulas, not clocks, so that a link is accepted or refused alike everywhere.
"""

import math
from typing import Any

import numpy as np

from gdcore.arrays import Ints
from gdcore.errors import InputError
from gdcore.solver.objective import Objective
from gdcore.solver.rules import RULES
from gdcore.solver.settings import Settings
from gdcore.wording import count, round_down

MAX_SECONDS = 30  # of estimated work in one run
PLAIN_PYTHON = 1000  # times as slow, for a loss that cannot be compiled
EVERY_STEP_UP_TO = 10_000
THINNING = 1.002  # after that each step kept is this much later than the last: 1,150 per decade


class TooMuchWork(InputError):
    def __init__(self, message: str, iterations: int) -> None:
        super().__init__(message)
        self.iterations = iterations  # how many would fit

    def __reduce__(self) -> tuple[Any, ...]:
        return TooMuchWork, (str(self), self.iterations)


def is_stochastic(problem: Objective, settings: Settings) -> bool:
    return settings.batch_size is not None and settings.batch_size < problem.m


def rows_per_step(problem: Objective, settings: Settings) -> int:
    return problem.m if settings.batch_size is None else min(settings.batch_size, problem.m)


def pass_name(problem: Objective, settings: Settings) -> str:
    return "epoch" if is_stochastic(problem, settings) else "iteration"


def steps_per_pass(problem: Objective, settings: Settings) -> int:
    return math.ceil(problem.m / rows_per_step(problem, settings))


def seconds_per_pass(problem: Objective, settings: Settings) -> float:
    """An estimate, fitted to timings of the loop on a two-core machine."""
    n, stochastic = problem.n, is_stochastic(problem, settings)
    rows = n if problem.quadratic and not stochastic else problem.m
    per_row = 4 + 0.45 * n + problem.extra_nanoseconds
    if rows * n > 2e6:  # beyond the cache
        per_row += 8 + 0.6 * n if stochastic else 0.3 * n
    if stochastic and not problem.quadratic:
        per_row += 20
    if not problem.compiles:
        per_row *= PLAIN_PYTHON
    per_step = 20 + 3 * n if RULES[settings.rule].adaptive else 6 + 0.6 * n
    per_step += 0 if settings.schedule == "constant" else 6
    return 1e-9 * (rows * per_row + steps_per_pass(problem, settings) * per_step)


def seconds(problem: Objective, settings: Settings) -> float:
    """An estimate for the run, or for one pass if its length is still open."""
    passes = 1 if settings.iterations is None else settings.iterations
    return passes * seconds_per_pass(problem, settings)


def bytes_needed(problem: Objective, settings: Settings) -> int:
    """The memory to make a run: its history, and a copy of the rows if it takes them singly."""
    steps = MAX_SECONDS * 10**9 if settings.iterations is None else settings.iterations
    records = int(_KEPT.searchsorted(steps * steps_per_pass(problem, settings)))
    rows = problem.m if is_stochastic(problem, settings) else 0
    return 8 * (problem.n + 2) * (rows + 3 * records)


def most_iterations(problem: Objective, settings: Settings, runs: int = 1) -> int:
    return int(round_down(MAX_SECONDS / seconds_per_pass(problem, settings) / runs))


def check_work(problem: Objective, settings: Settings, runs: int = 1) -> None:
    if runs * seconds(problem, settings) < MAX_SECONDS / 2:
        return
    most = most_iterations(problem, settings, runs)
    iterations = 1 if settings.iterations is None else settings.iterations
    if iterations > most:
        noun = pass_name(problem, settings)
        what = count(iterations, noun)
        what = what if runs == 1 else f"{runs} runs of {what}"
        remedy = f"At most {count(most, noun)} would fit." if most else "Use less data."
        raise TooMuchWork(f"{what} would take over {MAX_SECONDS} seconds. {remedy}", most)


def most_costs(problem: Objective, passes: float) -> int:
    """How often J may be found. Without a reduction each time is a pass, if a quick one."""
    if problem.quadratic:
        return len(_KEPT)
    return max(int(4 * passes), 16, 400_000 // problem.m)


_KEPT = np.concatenate(
    [np.arange(EVERY_STEP_UP_TO), EVERY_STEP_UP_TO * THINNING ** np.arange(12_000)]
).astype(np.int64)  # reaches far past the work limit


def kept_steps(last: int, most: int) -> Ints:
    """The steps that a history keeps: all at first, then fewer and fewer, and the last."""
    steps = _KEPT[: _KEPT.searchsorted(last) + 1].copy()
    steps[-1] = last
    if len(steps) <= most:
        return steps
    early, evenly = np.geomspace(1, last, most // 2), np.linspace(0, last, most // 2)
    return np.unique(np.concatenate([early, evenly]).round().astype(np.int64))
