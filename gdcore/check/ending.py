"""How many passes a Program makes, before its stopping rule or its cap ends it."""

from functools import partial
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np

from gdcore.cache import cached
from gdcore.check.program import Program
from gdcore.check.simulator import Jobs, Simulator
from gdcore.solver.stopping import STOPS

MOST_WATCHED = 1_000_000  # passes in which a stopping rule is looked for
WATCHING_SECONDS = 0.02  # for that, beyond twice the length of the right run


class _Watch(NamedTuple):
    met: int | None  # the first pass that meets the rule, if that is soon enough found
    jobs: Jobs  # that finding it took


def length(simulator: Simulator, program: Program) -> int:
    met = _watch(simulator, _watched(program)).met if _has_rule(program) else None
    return program.iterations if met is None else min(met + program.overrun, program.iterations)


def least_jobs(simulator: Simulator, program: Program) -> Jobs:
    """The least work that `length` takes."""
    if not _has_rule(program) or _watched(program) == simulator.asked:
        return {}
    return _jobs(simulator, _watched(program), min(simulator.first_look, MOST_WATCHED))


def all_jobs(simulator: Simulator, program: Program) -> Jobs:
    """The work that `length` takes, which is known only by doing it."""
    return _watch(simulator, _watched(program)).jobs if _has_rule(program) else {}


def _has_rule(program: Program) -> bool:
    return program.stop is not None and not program.exact and program.iterations > 0


def _watched(program: Program) -> Program:
    plain = not (program.overrun or program.intercept_last)
    return program if plain else program._replace(overrun=0, intercept_last=False)


@cached(most=10_000)
def _jobs(simulator: Simulator, program: Program, last: int) -> Jobs:
    jobs = simulator.jobs(program, np.arange(last + 1.0), costs=True)
    jobs["watching", program, last] = jobs.pop(None)
    return jobs


@cached(most=10_000)
def _watch(simulator: Simulator, program: Program) -> _Watch:
    assert program.stop
    if program == simulator.asked:
        return _Watch(simulator.run.passes_made if simulator.run.stopped else None, {})
    seen = SimpleNamespace(
        costs=partial(simulator.costs, program), gradients=partial(simulator.gradients, program)
    )
    last, jobs = simulator.first_look, dict[object, float]()
    while last <= MOST_WATCHED:
        more = _jobs(simulator, program, last)
        if jobs and sum(more.values()) > WATCHING_SECONDS:
            break
        jobs |= more
        thetas = simulator.thetas(program, np.arange(last + 1.0))
        (met,) = np.nonzero(STOPS[program.stop].measure(seen, thetas) < program.tolerance)
        if len(met):
            return _Watch(int(met[0]) + 1, jobs)
        if last == program.iterations or not np.isfinite(thetas[-1]).all():
            break
        last = min(program.iterations, 8 * last)
    return _Watch(None, jobs)
