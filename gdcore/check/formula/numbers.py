"""Holds a student's θ and costs against a run on a typed function."""

import re
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from gdcore.arrays import Floats, Ints
from gdcore.check.advice import BY_HAND
from gdcore.check.answer import STRIDES, Target
from gdcore.check.finding import Finding, Part, StudentRun, either, named, vector
from gdcore.check.formula.mistakes import Path, mistakes, path_of
from gdcore.check.pasted import Numbers, read_costs
from gdcore.check.pasted.numbers import from_tokens, from_values
from gdcore.check.pasted.text import COUNTED, FLAGS, NUMBER, cleaned, lines_of, styles
from gdcore.errors import InputError
from gdcore.solver.formula.optimizer import FormulaOptimizer
from gdcore.solver.formula.record import FormulaRecord
from gdcore.wording import count

FEW_DIGITS = 2  # numbers with no more can be hit by luck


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

    right = path_of(run, wanted)
    few = max(each.digits for each in [*thetas[:1], *cost_readings[:1]]) <= FEW_DIGITS
    exact = thetas and np.allclose(thetas[0].values, run.theta, 1e-3, 1e-12)
    if fits(right) and (exact or not few or not thetas):
        return Finding(True, [], [Part("Right: your numbers match this run's.")])
    found = [(mistake, path) for mistake, path in mistakes(run, right, wanted) if fits(path)]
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
        parts.append(Part(f"{words} {vector(first)}.", hint=BY_HAND))
    return Finding(False, [], parts, candidates=causes)
