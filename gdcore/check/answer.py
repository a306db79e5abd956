"""A student's numbers, held against what a Program would print."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gdcore.arrays import Floats, Ints
from gdcore.check import leaps
from gdcore.check.pasted import Numbers
from gdcore.check.program import Program
from gdcore.check.simulator import Simulator
from gdcore.errors import InputError
from gdcore.solver import work

STRIDES = (10, 100, 1000, 10_000, 5, 20, 25, 50, 200, 250, 500)  # between printed costs
SEARCHED_COSTS = 16  # of a long list, against each mistake
HUGE = 1e300  # what is this large may as well have overflowed
PLACING_SECONDS = work.MAX_SECONDS / 4  # for finding the right run's costs
DRIFT = 3e-15  # the relative rounding error that each iteration may add
SINGLE_DRIFT, MOST_DRIFT = 1e-8, 5e-4  # the same in single precision, and its limit
NEAREST = 0.03  # numbers that are only wrong are taken to be spread at least this widely


class Comparison(NamedTuple):
    """How the given numbers compare with one program's.

    `gaps` has a row for each way to read the given θ or, without one, the given costs.
    """

    gaps: Floats  # in tolerances
    theta: Floats  # the program's, in the nearest reading
    costs: Floats
    theta_fits: bool
    costs_fit: bool
    own_units: bool
    passes: Floats  # after which the given costs were printed
    theta_passes: float

    @property
    def fits(self) -> bool:
        return self.theta_fits and self.costs_fit

    @property
    def printed(self) -> Floats:
        return np.concatenate([self.theta, self.costs])


class Target:
    """Numbers, each as the interval of all that could be printed so."""

    def __init__(self, numbers: Numbers, floor: float, iterations: int) -> None:
        self.numbers, self.values = numbers, numbers.values
        self.finite = np.isfinite(self.values)
        self._overflowed = not self.finite.all()
        sizes = np.where(self.finite, abs(self.values), 0)
        drift = min((SINGLE_DRIFT if numbers.single else DRIFT) * iterations, MOST_DRIFT)
        beyond = numbers.cut * numbers.halves / 2  # a cut number may be a whole unit short
        self._middles = self.values + np.copysign(beyond, self.values)
        self.tolerances = numbers.halves + beyond + (numbers.rounding + drift) * (sizes + floor)

    def gaps(self, printed: Floats, which: slice = slice(None)) -> Floats:
        gaps: Floats = (printed - self._middles[which]) / self.tolerances[which]
        if self._overflowed:
            overflows = np.where(abs(printed) < HUGE, np.inf, 0)
            gaps = np.where(self.finite[which], gaps, overflows)
        return np.fmin(gaps, np.inf)  # NaN is as far off as can be

    def reach(self, errors: Floats, which: slice = slice(None)) -> Floats:
        """The widest gaps that these errors of leaps may make."""
        return 1 + errors / self.tolerances[which]

    def chances(self, right: Floats, least_spread: float) -> Floats:
        """For each number, the chance that one as wrong, but made up, would hit a given value."""
        sizes = abs(self.values)
        sizes[sizes <= self.tolerances] = sizes[self.finite].max(initial=0)  # 0 is as exact as any
        off = (abs(right - self.values) / sizes)[self.finite]
        spread = np.clip(np.fmax.reduce(off, initial=0), least_spread, 1)
        return np.where(self.finite, np.fmin(2 * self.tolerances / (spread * sizes), 1), 1)


class Answer:
    """A student's θ and costs. With `most`, only that many of the costs are looked at."""

    def __init__(
        self,
        simulator: Simulator,
        theta: Numbers | None,
        costs: Numbers | None,
        most: int | None = None,
    ) -> None:
        self.simulator, self.theta, self.costs = simulator, None, None
        iterations = simulator.run.passes_made
        if theta is not None:
            largest = abs(theta.values[np.isfinite(theta.values)]).max(initial=0)
            self.theta = Target(theta, 0.01 * largest, iterations)
        if costs is not None:
            self._places = np.array(list(_places(costs, simulator)))
            if len(costs) * simulator.cost_seconds > PLACING_SECONDS / 4:
                most = min(
                    most or len(costs), max(4, int(PLACING_SECONDS / 4 / simulator.cost_seconds))
                )
            if most and len(costs) > most:
                kept = _spread_out(len(costs), most)
                self._places = self._places[:, :, kept]
                costs = replace(costs, values=costs.values[kept], halves=costs.halves[kept])
            self._places = _affordable(self._places, simulator)
            self.costs = Target(costs, 1e-6 * simulator.problem.typical_cost, iterations)
        self._schedules: dict[int, tuple[Floats, Floats, Ints]] = {}

    @property
    def targets(self) -> list[Target]:
        return [target for target in (self.theta, self.costs) if target]

    def passes(self, program: Program) -> Floats:
        """The numbers of passes after which the program's θ is needed."""
        return self._schedule(self.simulator.length(program))[0]

    def _schedule(self, last: int) -> tuple[Floats, Floats, Ints]:
        if last not in self._schedules:
            places = np.empty((1, 0))
            if self.costs:
                places = self._places[:, 0] + last * self._places[:, 1]
                places = places[(places >= 0).all(axis=1) | (np.arange(len(places)) == 0)].clip(0)
            passes = np.unique(np.append(places, [0, *self._moments(last)]))
            self._schedules[last] = passes, places, passes.searchsorted(places)
        return self._schedules[last]

    def _moments(self, last: int) -> list[float]:
        """When θ may have been printed: at the end or, in a log, around the iteration it names."""
        if not self.theta or (labels := self.theta.numbers.labels) is None:
            return [last] if self.theta else []
        return [last, *(min(max(labels[0] + offset, 1), last) for offset in (0, 1, -1))]

    def compare(self, program: Program, leap: int = 1) -> Comparison:
        """How near the program comes. With a `leap`, to fit is only to come near."""
        passes, places, index = self._schedule(self.simulator.length(program))
        thetas = self.simulator.thetas(program, passes, leap)
        theta = costs = np.empty(0)
        theta_fits = costs_fit = True
        moments, reading, place = self._moments(self.simulator.length(program)) or [0], 0, 0
        if self.costs:
            every = self.simulator.costs(program, thetas)
            gaps = self.costs.gaps(printed := every[index])
            reach = 1 if leap == 1 else self.costs.reach(leaps.cost_error(printed, every[0]))
            place, costs_fit = _nearest(gaps, reach)
            costs = printed[place]
        if self.theta:
            printed = self.readings(program, thetas[passes.searchsorted(moments)])
            gaps = self.theta.gaps(printed := printed.reshape(-1, printed.shape[-1]))
            reach = 1 if leap == 1 else self.theta.reach(leaps.theta_error(printed))
            reading, theta_fits = _nearest(gaps, reach)
            theta = printed[reading]
        own_units, moment = divmod(reading, len(moments))
        fits = theta_fits, costs_fit
        return Comparison(gaps, theta, costs, *fits, own_units > 0, places[place], moments[moment])

    def chances(self, right: Comparison, least_spread: float) -> Floats:
        """The chance of hitting each wrong number by luck. Right or repeated ones tell nothing."""
        printed = [each for each in (right.theta, right.costs) if len(each)]
        chances, wrong = [], []
        for target, own in zip(self.targets, printed, strict=True):
            once = np.unique(target.values, return_index=True)[1]
            kept = once if target is self.costs else slice(None)
            chances.append(target.chances(own, least_spread)[kept])
            wrong.append((target.finite & (abs(target.gaps(own)) > 1))[kept])
        telling = np.concatenate(wrong)
        return np.concatenate(chances)[telling if telling.any() else slice(None)]

    def readings(self, program: Program, thetas: Floats) -> Floats:
        """Each θ as it may have been given: as it was descended, and in the data's own units."""
        assert self.theta
        readings, given = thetas[None], len(self.theta.values)
        if program.scale:
            readings = np.array(
                [thetas, self.simulator.problem_of(program).scaling.coefficients(thetas)]
            )
        if given == self.simulator.n - 1 and not program.intercept:
            return readings[..., 1:]
        if given != self.simulator.n:
            return np.full((1, len(thetas), given), HUGE / 2)  # which nothing matches
        return np.roll(readings, -1, axis=-1) if program.intercept_last else readings

    def could_end(self, program: Program, counts: Ints, leap: int = 1) -> Ints:
        """Those numbers of iterations after which the program gives this θ, or this last cost."""
        thetas = self.simulator.thetas(program, np.append(0.0, counts), leap)
        if self.theta:
            printed = self.readings(program, thetas[1:])
            reach = 1 if leap == 1 else self.theta.reach(leaps.theta_error(printed))
            return counts[(abs(self.theta.gaps(printed)) <= reach).all(axis=2).any(axis=0)]
        assert self.costs
        costs, last = self.simulator.costs(program, thetas), slice(-1, None)
        reach = 1 if leap == 1 else self.costs.reach(leaps.cost_error(costs[1:], costs[0]), last)
        return counts[abs(self.costs.gaps(costs[1:], last)) <= reach]


def _nearest(gaps: Floats, reach: Floats | int) -> tuple[int, bool]:
    """The first row that fits or, if none does, the one that is nearest for longest."""
    fitting = (abs(gaps) <= reach).all(axis=1)
    first = int(fitting.argmax())
    if fitting[first] or len(gaps) == 1:
        return first, bool(fitting[first])
    return int(np.log1p(np.fmin(abs(gaps), HUGE)).sum(axis=1).argmin()), False


def _spread_out(length: int, most: int) -> Ints:
    early = np.geomspace(1, length, most - 2).astype(np.int64) - 1
    return np.unique(np.append(early, [length - 2, length - 1]))


def _affordable(places: Floats, simulator: Simulator) -> Floats:
    """A very long run is not made again: then only the ways that its history has are kept."""
    passes = places[:, 0] + simulator.run.passes_made * places[:, 1]
    recorded = np.flatnonzero(simulator.recorded(passes).all(axis=1))
    for kept in (np.arange(len(places)), recorded, recorded[:4]):
        needed = np.unique(passes[kept])
        if (
            len(needed)
            and simulator.seconds(simulator.asked, needed, costs=True) <= PLACING_SECONDS
        ):
            return places[kept]
    raise InputError("Finding the costs that far into a run would take too long. Paste early ones.")


def _places(costs: Numbers, simulator: Simulator) -> Iterator[Floats]:
    """Each way in which the given costs may lie along a run, likeliest first.

    A way is two rows: the passes before each cost, and 1 where those count from the run's end.
    A cost may be printed before its update or after it, and counted from 0 or from 1.
    """
    run, length = simulator.run, len(costs)
    units = [1.0, 1 / run.steps_per_pass] if run.stochastic else [1.0]

    def place(head: Floats, unit: float, short: int = 0) -> Floats:
        tail = np.arange(len(head) + 1 - length, 1) - short
        return np.array([np.append(head, tail) * unit, np.arange(length) >= len(head)])

    for unit in units:
        last = round(run.passes_made / unit)
        if costs.labels is not None:
            if unit == units[-1] or costs.labels.max() <= 10 * last:
                for offset in (0, 1, -1):
                    yield place(costs.labels.astype(float) + offset, unit)
                    yield place(costs.labels.astype(float) + offset, unit, short=1)
            continue
        if unit != units[-1] and length > 10 * last:
            continue
        if costs.gap is not None:
            for first, short in ((0, 0), (1, 0), (0, 1)):
                yield place(np.arange(first, first + costs.gap, dtype=float), unit, short)
            continue
        counting = np.arange(length, dtype=float)
        if length == 1 and not last:  # J at the start was asked for, so a later one is not right
            yield place(counting[:0], unit)
            continue
        yield from (place(counting + first, unit) for first in (0, 1))
        yield from (place(counting[:0], unit, short) for short in (0, 1))
        if length == 1:
            continue
        for first, short in ((0, 0), (1, 0), (0, 1)):  # the first ones, and then the last
            yield place(counting[:-1] + first, unit, short)
        shares = (last // 10, -(-last // 10), last // length, last // (length - 1))
        for stride in dict.fromkeys((*shares, *STRIDES)):
            if stride > 1 and stride * (length - 2) < last:
                for first in (0, 1, stride - 1, stride):
                    if first + stride * (length - 1) <= last + 1:
                        yield place(counting * stride + first, unit)
                    if first < 2 and length > 2 and stride * (length - 1) >= last:
                        yield place(counting[:-1] * stride + first, unit, short=1 - first)

    if costs.labels is None and length > 1:
        if length == len(run.steps):
            yield place(run.passes, 1.0)
        middle = run.steps[np.argmin(abs(run.costs - costs.values[0]))]
        if abs(run.costs - costs.values[0]).min() <= costs.halves[0] + 1e-9 * costs.values[0]:
            for unit in units:
                first = middle / run.steps_per_pass / unit
                if (first + length - 1) * unit <= run.passes_made:
                    yield place(first + np.arange(length), unit)
