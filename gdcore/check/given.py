"""Chooses among the readings of what was pasted: a right one if there is one."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from gdcore.check.answer import SEARCHED_COSTS, Answer
from gdcore.check.pasted import Numbers, Reading, read_costs, read_theta
from gdcore.check.simulator import Simulator
from gdcore.data.model import Model
from gdcore.solver.record import Record


class Given(NamedTuple):
    theta: Numbers | None
    costs: Numbers | None

    def each(self, change: Callable[[Numbers], Numbers]) -> Given:
        return Given(*(numbers and change(numbers) for numbers in self))

    def fit(self, simulator: Simulator) -> bool:
        """Whether these are the right numbers."""
        limits: list[int | None] = [None]
        if self.costs and len(self.costs) > SEARCHED_COSTS:
            limits.insert(0, SEARCHED_COSTS)  # a few of a long list are quicker to rule out
        return all(Answer(simulator, *self, most).compare(simulator.asked).fits for most in limits)


def read(model: Model, simulator: Simulator, theta: Any, costs: Any) -> Given:
    """The θ and the costs that were most likely meant."""
    run = simulator.run
    if theta is not None:
        reading = _theta(simulator, read_theta(theta, model, run.problem.intercept))
        theta = _as_right(simulator, Given(reading.theta, None)).theta or reading.theta
        if not np.isfinite(theta.values).any():  # one NaN may stand for them all
            theta = Numbers(np.resize(theta.values, run.problem.n), np.ones(run.problem.n))
        if costs is None:
            return Given(theta, reading.cost and _costs(simulator, [reading.cost]))
    return Given(theta, None if costs is None else _costs(simulator, read_costs(costs)))


def _as_right(simulator: Simulator, given: Given) -> Given:
    """The numbers, rounded or cut off as they must be to be right. None if neither will do."""
    forms = given, given.each(Numbers.shortened)
    return next((form for form in forms if form.fit(simulator)), Given(None, None))


def _theta(simulator: Simulator, readings: list[Reading]) -> Reading:
    if len(readings) == 1:
        return readings[0]
    run, likely = simulator.run, []
    for reading in readings:
        stray = reading.guessed and reading.cost and not _is_its_cost(run, reading)
        if Given(reading.theta.in_single_precision().shortened(), None).fit(simulator):
            return reading._replace(cost=None) if stray else reading
        likely += [] if stray else [reading]
    return min(likely, key=partial(_unlike_theta, run))


def _is_its_cost(run: Record, reading: Reading) -> bool:
    """Whether the number after θ is about J at that θ, or MSE's 2J."""
    assert reading.cost
    theta, cost = reading.theta.values, reading.cost
    if len(theta) != run.problem.n:
        return False
    costs = run.problem.costs(np.array([theta, run.problem.scaling.theta(theta)]))
    off = abs(np.outer(costs, [0.5, 1, 2]) - cost.values[0])
    return bool((off <= 0.01 * abs(cost.values[0]) + cost.halves[0]).any())


def _unlike_theta(run: Record, reading: Reading) -> tuple[bool, bool, int, float]:
    theta, n = reading.theta.values, run.problem.n
    right = np.array([run.theta, run.problem.scaling.coefficients(run.theta)])[:, -len(theta) :]
    off = abs(right - theta[-n:]) / (abs(right) + abs(theta[-n:]))
    usable = len(theta) in (n, n - 1 if run.problem.intercept else n + 1)
    return not usable, reading.guessed, abs(len(theta) - n), float(np.nansum(off, axis=1).min())


def _costs(simulator: Simulator, readings: Iterable[Numbers]) -> Numbers:
    ranked = sorted(readings, key=partial(_unlike_costs, simulator.run))
    right = (_as_right(simulator, Given(None, costs)).costs for costs in ranked)
    return next(filter(None, right), ranked[0])


def _unlike_costs(run: Record, costs: Numbers) -> int:
    """By how many hundredfolds they lie outside the run's own."""
    outside = max(abs(costs.values[0]) / run.costs.max(), run.costs.min() / abs(costs.values[0]), 1)
    return int(np.fmin(np.log10(outside), 300) / 2)
