"""The usual mistakes in descending a typed function, and the path that each gives."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from gdcore.arrays import Floats, Ints
from gdcore.cache import cached
from gdcore.check.mistake import Mistake
from gdcore.solver import work
from gdcore.solver.formula.optimizer import FormulaOptimizer
from gdcore.solver.formula.record import FormulaRecord
from gdcore.wording import count, number

MOST_SECONDS = 0.3  # of estimated work, for each other program that is tried
MOST_IN_TURN = 5000  # steps of the one that runs as plain Python
MOST_KEPT, TAIL = 2000, 20  # steps that a path has in any case: from its start, and before its end


class Path(NamedTuple):
    """What a program goes through. θ is NaN from where it overflows."""

    steps: Ints
    thetas: Floats
    costs: Floats
    last: int

    @property
    def theta(self) -> Floats:
        theta: Floats = self.thetas[self.steps.searchsorted(self.last)]
        return theta


class Wanted(NamedTuple):
    """The steps that an answer needs, beyond those that any path has."""

    steps: tuple[int, ...] = ()
    tail: int = TAIL  # how many before the last


def path_of(run: FormulaRecord, wanted: Wanted, factor: float = 1) -> Path:
    """The run with α multiplied by `factor`."""
    optimizer, last = FormulaOptimizer(run.problem, run.settings), run.iterations
    if run.settings.stop:
        optimizer.begin(factor * run.alpha, last).advance(np.array([last]))
        last = optimizer.stopped_at or last
        optimizer = FormulaOptimizer(run.problem, run.settings.but(stop=None))
    ending = np.arange(last - wanted.tail, last + 2)
    steps = np.union1d(np.r_[usual_steps(run), ending], np.array(wanted.steps, np.int64))
    steps = np.union1d(steps[(steps >= 0) & (steps <= last + 1)], work.kept_steps(last, MOST_KEPT))
    thetas = np.full((len(steps), run.problem.n), np.nan)
    reached = optimizer.begin(factor * run.alpha, run.iterations).advance(steps)
    thetas[: len(reached)] = reached
    return Path(steps, thetas, run.problem.costs(thetas), last)


def usual_steps(run: FormulaRecord) -> Ints:
    """The steps that any path has, if it goes so far."""
    return np.union1d(np.arange(MOST_KEPT), run.last_step + np.arange(-TAIL, 2))


@cached(most=2)
def _in_turn(run: FormulaRecord, order: tuple[int, ...]) -> Path:
    """Plain descent in which each variable's slope is found after the one before has moved."""
    thetas = np.tile(run.thetas[0], (run.last_step + 2, 1))
    for step in range(1, len(thetas)):
        thetas[step] = thetas[step - 1]
        for j in order:
            thetas[step, j] -= run.alpha * run.problem.gradients(thetas[step : step + 1])[0, j]
    return Path(np.arange(len(thetas)), thetas, run.problem.costs(thetas), run.last_step)


def mistakes(run: FormulaRecord, right: Path, wanted: Wanted) -> Iterator[tuple[Mistake, Path]]:
    def mistake(cause: str, when: str, remedy: str, **adopt: Any) -> Mistake:
        return Mistake(cause, {}, when, remedy, convention=bool(adopt), adopt=adopt)

    for last in (right.last - 1, right.last + 1)[right.last == 0 :]:
        when = f"{count(last, 'step')} are made, and not {right.last:,}"
        if run.settings.stop:  # where the rule ends it is for the student to find
            when = f"the loop ends one step too {'soon' if last < right.last else 'late'}"
        adopt = {} if run.settings.stop else {"iterations": last}
        yield mistake("iterations", when, "Count the updates.", **adopt), right._replace(last=last)
    if run.problem.n == 2:
        when = f"{run.problem.names[1]} comes before {run.problem.names[0]}"
        yield (
            mistake("order", when, "Give them in alphabetical order."),
            right._replace(thetas=right.thetas[:, ::-1]),
        )
    if work.seconds(run.problem, run.settings) > MOST_SECONDS:
        return
    when, remedy = "the gradient is added", "Subtract it: descent goes against the slope."
    yield mistake("wrong-sign", when, remedy), path_of(run, wanted, -1)
    for factor in (0.5, 2, 0.1, 10):
        when = (
            f"α is {number(factor * run.alpha, 6)}, or the gradient is {factor} times the true one"
        )
        yield (
            mistake("alpha", when, "Check α, and each slope's factors."),
            path_of(run, wanted, factor),
        )
    plain = (run.settings.rule, run.settings.schedule) == ("plain", "constant")
    if run.problem.n == 2 and plain and run.last_step <= MOST_IN_TURN:
        for order in ((0, 1), (1, 0)):
            first, second = (run.problem.names[j] for j in order)
            when = f"the slope for {second} is found with the new {first}"
            remedy = "Find both slopes before either variable moves."
            yield mistake("sequential-update", when, remedy), _in_turn(run, order)
