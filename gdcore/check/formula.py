"""Holds a student's numbers, or functions, against a run on a typed function."""

import inspect
import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from gdcore.arrays import Floats, Ints
from gdcore.check.answer import STRIDES, Target
from gdcore.check.finding import Finding, Part, StudentRun, either, figure, named, vector
from gdcore.check.mistake import Mistake
from gdcore.check.pasted import Numbers, read_costs
from gdcore.check.pasted.numbers import from_tokens, from_values
from gdcore.check.pasted.text import COUNTED, FLAGS, NUMBER, cleaned, lines_of, styles
from gdcore.errors import InputError
from gdcore.solver import work
from gdcore.solver.formula.optimizer import FormulaOptimizer
from gdcore.solver.formula.record import FormulaRecord
from gdcore.wording import count, number

FEW_DIGITS = 2  # numbers with no more can be hit by luck
MOST_SECONDS = 0.3  # of estimated work, for each other program that is tried
MOST_IN_TURN = 5000  # steps of the one that runs as plain Python


class Path(NamedTuple):
    """What a program goes through. θ is NaN from where it overflows."""

    steps: Ints
    thetas: Floats
    last: int


def _read_theta(run: FormulaRecord, given: Any) -> list[Numbers]:
    """The possible readings: named values in any order, a vector, or a log's last line."""
    problem = run.problem
    if isinstance(given, Mapping | pd.Series):
        given = "\n".join(f"{name}: {value!s}" for name, value in given.items())
    if not isinstance(given, str):
        return [from_values(given, "theta")]
    readings = []
    for text in styles(COUNTED.sub(" ", cleaned(given, "θ"))):
        names = [re.sub(r"(?<=\D)(?=\d)", "_?", name) for name in problem.variables]
        found = [re.findall(rf"\b{name} *[:=≈] *({NUMBER})", text, FLAGS) for name in names]
        lines = [[token for token in line if token != "..."] for line in lines_of(text)]
        tokens = [token for line in lines for token in line]
        if all(found):
            tokens = [each[-1] for each in found]
        elif lines and len(tokens) > problem.n == len(lines[-1]):
            tokens = lines[-1]
        readings.append(from_tokens(tokens, given, text, "θ"))
    return readings


def _path(run: FormulaRecord, wanted: Ints, factor: float = 1) -> Path:
    """The run with α multiplied by `factor`, at the `wanted` steps and around its last."""
    optimizer, last = FormulaOptimizer(run.problem, run.settings), run.iterations
    if run.settings.stop:
        optimizer.begin(factor * run.alpha, last).advance(np.array([last]))
        last = optimizer.stopped_at or last
        optimizer = FormulaOptimizer(run.problem, run.settings.but(stop=None))
    steps = _steps(wanted, last)
    thetas = np.full((len(steps), run.problem.n), np.nan)
    reached = optimizer.begin(factor * run.alpha, run.iterations).advance(steps)
    thetas[: len(reached)] = reached
    return Path(steps, thetas, last)


def _steps(wanted: Ints, last: int) -> Ints:
    ending = np.arange(max(last - len(wanted), 0), last + 2)
    steps: Ints = np.unique(np.concatenate([work.kept_steps(last, 2000), wanted, ending]))
    return steps[(steps >= 0) & (steps <= last + 1)]


def _in_turn(run: FormulaRecord, order: tuple[int, ...]) -> Path:
    """Plain descent in which each variable's slope is found after the one before has moved."""
    thetas = np.tile(run.thetas[0], (run.last_step + 2, 1))
    for step in range(1, len(thetas)):
        thetas[step] = thetas[step - 1]
        for j in order:
            thetas[step, j] -= run.alpha * run.problem.gradients(thetas[step : step + 1])[0, j]
    return Path(np.arange(len(thetas)), thetas, run.last_step)


def _mistakes(run: FormulaRecord, right: Path, wanted: Ints) -> Iterator[tuple[Mistake, Path]]:
    def mistake(cause: str, when: str, remedy: str, **adopt: Any) -> Mistake:
        return Mistake(cause, {}, when, remedy, convention=bool(adopt), adopt=adopt)

    for last in (right.last - 1, right.last + 1)[right.last == 0 :]:
        when = f"{count(last, 'step')} are made, and not {right.last:,}"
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
    yield mistake("wrong-sign", when, remedy), _path(run, wanted, -1)
    for factor in (0.5, 2, 0.1, 10):
        when = (
            f"α is {number(factor * run.alpha, 6)}, or the gradient is {factor} times the true one"
        )
        yield (
            mistake("alpha", when, "Check α, and each slope's factors."),
            _path(run, wanted, factor),
        )
    plain = (run.settings.rule, run.settings.schedule) == ("plain", "constant")
    if run.problem.n == 2 and plain and run.last_step <= MOST_IN_TURN:
        for order in ((0, 1), (1, 0)):
            first, second = (run.problem.names[j] for j in order)
            when = f"the slope for {second} is found with the new {first}"
            remedy = "Find both slopes before either variable moves."
            yield mistake("sequential-update", when, remedy), _in_turn(run, order)


def _placings(costs: Numbers, last: int) -> Iterator[Ints]:
    """Each way in which the costs may lie along a run: before or after an update, from 0 or 1."""
    counting = np.arange(len(costs))
    if costs.labels is not None:
        heads = [costs.labels + offset for offset in (0, 1, -1)]
    elif costs.gap is not None:
        heads = [counting[: costs.gap] + first for first in (0, 1)]
    else:
        heads = [counting + first for first in (0, 1)] + [counting[:0], counting[:-1][:1]]
        strides = [each for each in STRIDES if len(costs) > 2 and each * (len(costs) - 1) <= last]
        heads += [counting * stride + first for stride in strides for first in (0, 1, stride)]
    for head in heads:
        for short in (0, 1):
            yield np.append(head, np.arange(len(head) + 1 - len(costs), 1) + last - short)


def check_numbers(run: FormulaRecord, theta: Any, costs: Any) -> Finding:
    problem = run.problem
    thetas = [] if theta is None else _read_theta(run, theta)
    if thetas and not (thetas := [each for each in thetas if len(each) == problem.n]):
        names = " and ".join(problem.names)
        raise InputError(f"θ needs {count(problem.n, 'number')} here: {names}.")
    cost_readings = [] if costs is None else read_costs(costs)
    wanted = np.concatenate([[0], *(p for c in cost_readings for p in _placings(c, run.last_step))])

    def near(numbers: Numbers, printed: Floats, size: float) -> bool:
        forms = numbers, numbers.shortened()
        return any((abs(Target(f, size, run.last_step).gaps(printed)) <= 1).all() for f in forms)

    def theta_fits(printed: Floats) -> bool:
        size = 1e-6 * float(abs(run.thetas[0]).max())
        return not thetas or any(near(each, printed, size) for each in thetas)

    def costs_fit(path: Path) -> bool:
        every, size = problem.costs(path.thetas), 1e-6 * abs(float(run.costs[0]))
        return not cost_readings or any(
            np.isin(steps, path.steps).all()
            and near(each, every[path.steps.searchsorted(steps)], size)
            for each in cost_readings
            for steps in _placings(each, path.last)
        )

    def fits(path: Path) -> bool:
        return theta_fits(path.thetas[path.steps.searchsorted(path.last)]) and costs_fit(path)

    right = _path(run, wanted)
    few = max(each.digits for each in [*thetas[:1], *cost_readings[:1]]) <= FEW_DIGITS
    exact = thetas and np.allclose(thetas[0].values, run.theta, 1e-3, 1e-12)
    if fits(right) and (exact or not few or not thetas):
        return Finding(True, [], [Part("Right: your numbers match this run's.")])
    found = [(mistake, path) for mistake, path in _mistakes(run, right, wanted) if fits(path)]
    causes = [[mistake.cause] for mistake, _ in found]
    if fits(right):
        if not found:
            return Finding(True, [], [Part("Right, to the digits that you gave.")])
        words = "These may be right, but a wrong program would print the same. Give more digits."
        return Finding(False, [], [Part(words)], unclear=True, candidates=causes)
    if found and not (few and len(found) > 1):
        (mistake, path), *others = found
        parts = named((mistake,))
        if others:
            parts.append(Part(f"The same numbers come out if {either((m,) for m, _ in others)}."))
        kept = path.steps <= path.last
        shown = partial(StudentRun, path.steps[kept], path.thetas[kept], None)
        return Finding(
            False, [mistake.cause], parts, mistake.convention, mistake.adopt,
            candidates=causes, student_run=shown,
        )  # fmt: skip
    end = FormulaRecord(FormulaOptimizer(problem, run.settings.but(stop=None)), run.alpha, 10_000)
    if thetas and not cost_readings and end.point and theta_fits(end.point.theta):
        words = "This is where the slope is 0, which this run has not reached. Give its last θ."
        return Finding(False, ["exact-fit"], [Part(words)])
    parts = [Part("These are not this run's numbers, and no usual mistake gives them.")]
    if len(run.steps) > 1:
        slope, first = problem.gradients(run.thetas[:1])[0], run.thetas[1]
        words = f"Compare your first step: the gradient is {vector(slope)}, and θ becomes"
        parts.append(Part(f"{words} {vector(first)}."))
    return Finding(False, [], parts, candidates=causes)


def check_function(run: FormulaRecord, kind: str, function: Callable[..., Any]) -> Finding:
    """Calls a function of the variables, or of a vector of them, at some points on the path."""
    problem = run.problem
    if not callable(function):
        raise InputError(f"{kind} must be a function of {', '.join(problem.variables)}.")
    exact = problem.gradients if kind == "gradient" else problem.costs
    size = np.maximum(abs(run.thetas[0]), 1)
    probes = run.thetas[0] + size * np.array([[0, 0], [0.13, -0.07], [-0.05, 0.21]])[:, : problem.n]
    takes_each = len(inspect.signature(function).parameters) >= problem.n
    for probe, wanted in zip(probes, exact(probes), strict=True):
        if not np.isfinite(wanted).all():
            continue
        at = problem.place(probe, 6)
        try:
            got = np.array(
                function(*probe) if takes_each else function(probe.copy()), float
            ).ravel()
        except Exception as error:  # the student's own, which is the finding
            return Finding(False, [], [Part(f"Your {kind} fails at {at}: {error!r}")])
        tolerance = 1e-6 * abs(wanted).max() + 1e-12
        if got.size != wanted.size or not np.all(abs(got - wanted) <= tolerance):
            both = (
                vector(each) if each.size > 1 else figure(each.item()) for each in (got, wanted)
            )
            words = "At {}, your {} gives {}, and should give {}.".format(at, kind, *both)
            negated = got.size == wanted.size and np.all(abs(got + wanted) <= tolerance)
            return Finding(False, ["wrong-sign"] if negated else [], [Part(words)])
    return Finding(True, [], [Part(f"Your {kind} is right at each point that was tried.")])
