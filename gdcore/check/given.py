"""Chooses among the readings of what was pasted: a right one if there is one."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np

from gdcore.arrays import Floats
from gdcore.check.answer import SEARCHED_COSTS, Answer
from gdcore.check.layout import Layouts
from gdcore.check.pasted import Given, Numbers, read_costs, read_theta
from gdcore.data.model import Model
from gdcore.solver.record import Record


def are_right(layouts: Layouts, given: Given) -> bool:
    limits: list[int | None] = [None]
    if given.costs and len(given.costs) > SEARCHED_COSTS:
        limits.insert(0, SEARCHED_COSTS)  # a few of a long list are quicker to rule out
    asked = layouts.simulator.asked
    return all(Answer(layouts, given, most).compare(asked).fits for most in limits)


def read(model: Model, layouts: Layouts, theta: Any, costs: Any) -> Given:
    """The θ and the costs that were most likely meant."""
    problem, guessed = layouts.simulator.problem, False
    if theta is not None:
        theta, beside, guessed = _theta(layouts, read_theta(theta, model, problem.intercept))
        theta = _as_right(layouts, Given(theta, None)).theta or theta
        if not np.isfinite(theta.values).any():  # one NaN may stand for them all
            theta = Numbers(np.resize(theta.values, problem.n), np.ones(problem.n))
        if costs is None:
            return Given(theta, beside and _costs(layouts, [beside]), guessed)
    return Given(theta, None if costs is None else _costs(layouts, read_costs(costs)), guessed)


def _as_right(layouts: Layouts, given: Given) -> Given:
    """The numbers, rounded or cut off as they must be to be right. None if neither will do."""
    if are_right(layouts, given) or are_right(layouts, given := given.each(Numbers.shortened)):
        return given
    return Given(None, None)


def _theta(layouts: Layouts, readings: list[Given]) -> Given:
    if len(readings) == 1:
        return readings[0]
    run, likely = layouts.simulator.run, []
    for reading in readings:
        stray = reading.guessed and reading.costs and not _is_its_cost(run, reading)
        loosely = Given(reading.theta, None).each(Numbers.loosened)
        if are_right(layouts, loosely):
            return reading._replace(costs=None) if stray else reading
        likely += [] if stray else [reading]
    return min(likely or readings, key=partial(_unlike_theta, run))


def _is_its_cost(run: Record, reading: Given) -> bool:
    """Whether the number after θ is about J at that θ, or MSE's 2J."""
    assert reading.theta
    assert reading.costs
    theta, cost = reading.theta.values, reading.costs
    if len(theta) != run.problem.n:
        return False
    costs = run.problem.costs(np.array([theta, run.problem.scaling.theta(theta)]))
    off = abs(np.outer(costs, [0.5, 1, 2]) - cost.values[0])
    return bool((off <= 0.01 * abs(cost.values[0]) + cost.halves[0]).any())


def _unlike_theta(run: Record, reading: Given) -> tuple[bool, bool, int, float]:
    assert reading.theta
    theta, n = reading.theta.values, run.problem.n
    right = right_thetas(run)[:, -len(theta) :]
    off = abs(right - theta[-n:]) / (abs(right) + abs(theta[-n:]))
    usable = len(theta) in (n, n - 1 if run.problem.intercept else n + 1)
    return not usable, reading.guessed, abs(len(theta) - n), float(np.nansum(off, axis=1).min())


def right_thetas(run: Record) -> Floats:
    """The last θ, as it was descended and in the data's own units."""
    return np.array([run.theta, run.problem.scaling.coefficients(run.theta)])


def _costs(layouts: Layouts, readings: Iterable[Numbers]) -> Numbers:
    ranked = sorted(readings, key=partial(_unlike_costs, layouts.simulator.run))
    right = (_as_right(layouts, Given(None, costs)).costs for costs in ranked)
    return next(filter(None, right), ranked[0])


def _unlike_costs(run: Record, costs: Numbers) -> int:
    """By how many hundredfolds they lie outside the run's own."""
    outside = max(abs(costs.values[0]) / run.costs.max(), run.costs.min() / abs(costs.values[0]), 1)
    return int(np.fmin(np.log10(outside), 300) / 2)
