"""Holds a student's θ and costs against a run on a typed function."""

from collections.abc import Iterator
from functools import cached_property, partial
from itertools import product
from typing import Any

import numpy as np

from gdcore.arrays import Floats, Ints
from gdcore.cache import cached
from gdcore.check import advice
from gdcore.check.answer import ENOUGH_DIGITS, FEW_DIGITS, Target
from gdcore.check.finding import Finding, Part, StudentRun, either, named, vector
from gdcore.check.formula.functions import check_function
from gdcore.check.formula.mistakes import TAIL, Path, Wanted, mistakes, path_of, usual_steps
from gdcore.check.formula.reading import read_theta
from gdcore.check.mistake import Mistake
from gdcore.check.pasted import Given, Numbers, read_costs
from gdcore.check.places import STRIDES, reaches_end
from gdcore.errors import InputError
from gdcore.solver.formula.optimizer import FormulaOptimizer
from gdcore.solver.formula.record import FormulaRecord
from gdcore.wording import count

type Found = list[tuple[Mistake, Path]]


class FormulaChecker:
    """It keeps the paths that it has run for one answer, so that the next need not wait."""

    def __init__(self, run: FormulaRecord) -> None:
        self._run = run
        self.right_thetas, self.right_costs = run.theta[None], run.costs

    def check_function(self, kind: str, function: Any) -> Finding:
        return check_function(self._run, kind, function)

    def read(self, theta: Any, costs: Any) -> Given:
        """A right reading if there is one, and otherwise the plainest."""
        given, problem = Given(None, None), self._run.problem
        if theta is not None:
            readings = read_theta(theta, problem.variables)
            readings.sort(key=lambda each: (len(each.theta or ()) != problem.n, each.guessed))
            right = (each for each in readings if self.are_right(each._replace(costs=None)))
            given = next(right, readings[0])
        if costs is None:
            return given
        lists = read_costs(costs)
        right_costs = (each for each in lists if self.are_right(Given(None, each)))
        return given._replace(costs=next(right_costs, lists[0]))

    def are_right(self, numbers: Given) -> bool:
        return _Answer(self._run, numbers).fits(self._right(self._wanted(numbers)))

    def judge(self, numbers: Given) -> Finding:
        problem = self._run.problem
        if numbers.theta and len(numbers.theta) != problem.n:
            names = " and ".join(problem.names)
            raise InputError(f"θ needs {count(problem.n, 'number')} here: {names}.")
        answer, wanted = _Answer(self._run, numbers), self._wanted(numbers)
        right = self._right(wanted)
        fits = answer.fits(right)
        if fits and answer.tell(right):
            parts = [Part("Right: your numbers match this run's.")]
            return Finding(True, [], parts, ends_early=not answer.reach_the_end(right))
        found = [(mistake, path) for mistake, path in self._mistakes(wanted) if answer.fits(path)]
        causes = [[mistake.cause] for mistake, _ in found]
        if fits and not found:
            parts = [Part("Right, to the digits that you gave.")]
            return Finding(True, [], parts, ends_early=not answer.reach_the_end(right))
        if fits:
            words = "These may be right, but a wrong program would print the same."
            parts = [Part(f"{words} Give more digits.")]
            return Finding(False, [], parts, unclear=True, candidates=causes)
        return _explained(answer, found) if found else self._unexplained(answer)

    def _wanted(self, numbers: Given) -> Wanted:
        last, steps = self._run.last_step, _moments(numbers.theta, self._run.last_step)
        if numbers.costs:
            steps = np.append(steps, _placings(numbers.costs, last))
        unusual = steps[(steps >= 0) & (steps <= last + 1)]
        unusual = unusual[
            self._usual.take(self._usual.searchsorted(unusual), mode="clip") != unusual
        ]
        return Wanted(tuple(np.unique(unusual).tolist()), max(TAIL, len(numbers.costs or ()) + 1))

    @cached_property
    def _usual(self) -> Ints:
        return usual_steps(self._run)

    @cached(most=8)
    def _right(self, wanted: Wanted) -> Path:
        return path_of(self._run, wanted)

    @cached(most=8)
    def _mistakes(self, wanted: Wanted) -> Found:
        return list(mistakes(self._run, self._right(wanted), wanted))

    @cached_property
    def _level_point(self) -> Floats | None:
        run = self._run
        optimizer = FormulaOptimizer(run.problem, run.settings.but(stop=None))
        point = FormulaRecord(optimizer, run.alpha, 10_000).point
        return point.theta if point else None

    def _unexplained(self, answer: _Answer) -> Finding:
        run, theta = self._run, answer.given.theta
        if theta and (level := self._level_point) is not None:
            at_once = Path(np.zeros(1, np.int64), level[None], run.problem.costs(level[None]), 0)
            if answer.fits(at_once) and answer.tell(at_once):
                words = "This is where the slope is 0, which this run has not reached."
                return Finding(False, ["exact-fit"], [Part(f"{words} Give its last θ.")])
        parts = [Part("These are not this run's numbers, and no usual mistake gives them.")]
        if len(run.steps) > 1:
            slope, first = run.problem.gradients(run.thetas[:1])[0], run.thetas[1]
            words = f"Compare your first step: the gradient is {vector(slope)}, and θ becomes"
            parts.append(Part(f"{words} {vector(first)}.", hint=advice.BY_HAND))
        return Finding(False, [], parts)


def _explained(answer: _Answer, found: Found) -> Finding:
    (mistake, path), *others = found
    causes = [[each.cause] for each, _ in found]
    told_apart = any(
        other.cause != mistake.cause and not np.allclose(its.theta, path.theta, 1e-9, 0)
        for other, its in others
    )
    if not answer.tell(path) or (
        told_apart and answer.digits < ENOUGH_DIGITS and not answer.are(path)
    ):
        parts = advice.undecided([(each,) for each, _ in found])
        return Finding(False, [], parts, candidates=causes)
    parts = named((mistake,))
    if others:
        parts.append(Part(f"The same numbers come out if {either((m,) for m, _ in others)}."))
    kept = path.steps <= path.last
    shown = partial(StudentRun, path.steps[kept], path.thetas[kept], None)
    return Finding(
        False, [mistake.cause], parts, mistake.convention, mistake.adopt,
        candidates=causes, student_run=shown,
    )  # fmt: skip


class _Answer:
    """The given numbers, to hold against a path."""

    def __init__(self, run: FormulaRecord, given: Given) -> None:
        def targets(numbers: Numbers | None, size: float) -> list[Target]:
            forms = (numbers, numbers.shortened()) if numbers else ()
            return [Target(form, 1e-6 * size, run.last_step) for form in forms]

        self.given = given
        self.digits = max(each.digits for each in (given.theta, given.costs) if each)
        self._theta = targets(given.theta, abs(run.thetas[0]).max())
        self._costs = targets(given.costs, abs(run.costs[0]))

    def fits(self, path: Path) -> bool:
        if self.given.theta and not len(self._theta_steps(path)):
            return False
        return not self.given.costs or len(self._cost_steps(path)) > 0

    def _theta_steps(self, path: Path) -> Ints:
        """The steps at which the path has the given θ."""
        steps = _moments(self.given.theta, path.last)
        if len(self._theta[0].values) != path.thetas.shape[1]:
            return steps[:0]
        return _near(self._theta, path, path.thetas, steps)

    def _cost_steps(self, path: Path) -> Ints:
        """A row of steps for each way in which the path has the given costs."""
        assert self.given.costs
        return _near(self._costs, path, path.costs, _placings(self.given.costs, path.last))

    def are(self, path: Path) -> bool:
        """Whether the path ends on the very θ that was given, however short that is."""
        theta = self.given.theta
        return theta is not None and np.allclose(theta.values, path.theta, 1e-9, 1e-12)

    def tell(self, path: Path) -> bool:
        """Whether they say enough that to fit this path is no luck."""
        theta = self.given.theta
        if self.digits > FEW_DIGITS or (self.given.costs and len(self.given.costs) > 2):
            return True
        if theta is None:
            return bool(np.isclose(self._costs[0].values[:, None], path.costs, 1e-3).any(1).all())
        return np.allclose(theta.values, path.theta, 1e-3, 1e-6)

    def reach_the_end(self, path: Path) -> bool:
        if theta := self.given.theta:
            return reaches_end(int(self._theta_steps(path).max()), theta.labels, path.last)
        return any(reaches_end(each.max(), each, path.last) for each in self._cost_steps(path))


def _near(targets: list[Target], path: Path, values: Floats, steps: Ints) -> Ints:
    """Those of `steps`, or those rows of them, at which the path has the numbers."""
    places = path.steps.searchsorted(steps).clip(max=len(path.steps) - 1)
    on_it = (path.steps[places] == steps).reshape(len(steps), -1).all(axis=1)
    near = [(abs(target.gaps(values[places])) <= 1).all(axis=1) for target in targets]
    found: Ints = steps[on_it & np.any(near, axis=0)]
    return found


def _moments(theta: Numbers | None, last: int) -> Ints:
    """When θ may have been printed: at the end or, in a log, around the iteration it names."""
    if theta is None or theta.labels is None:
        return np.array([last])
    return np.append(last, (theta.labels[-1] + np.array([0, 1, -1])).clip(min(1, last), last))


def _placings(costs: Numbers, last: int) -> Ints:
    """A row for each way in which the costs may lie along a run: before or after an update."""
    return np.array(
        [
            np.append(head, np.arange(len(head) + 1 - len(costs), 1) + last - short)
            for head, short in product(_heads(costs, last), (0, 1))
        ]
    )


def _heads(costs: Numbers, last: int) -> Iterator[Ints]:
    """The steps of those costs that count from the start, which is 0 or 1."""
    counting = np.arange(len(costs))
    if costs.labels is not None:
        yield from (costs.labels + offset for offset in (0, 1, -1))
    elif costs.gap is not None:
        yield from (counting[: costs.gap] + first for first in (0, 1))
    else:
        yield from (counting, counting + 1, counting[:0], counting[:-1][:1])
        for stride in STRIDES:
            if len(costs) > 2 and stride * (len(costs) - 1) <= last:
                yield from (counting * stride + first for first in (0, 1, stride))
