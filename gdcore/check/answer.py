"""A student's numbers, held against what a Program would print."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gdcore.arrays import Floats, Ints
from gdcore.check.layout import HUGE, Layouts, Printout, Ways
from gdcore.check.pasted import Given, Numbers
from gdcore.check.program import Program

SEARCHED_COSTS = 16  # of a long list, against each mistake
ENOUGH_DIGITS = 8  # NumPy prints this many, so more are not asked for
FEW_DIGITS = 2  # numbers with no more can be hit by luck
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

    def near(self, rows: Ways) -> Ints:
        """The rows that come within reach. A short one is held against the last numbers."""
        last, which = slice(-1, None), slice(-rows.values.shape[1], None)
        # One number rules out nearly all of them, and far sooner than a whole row does.
        gaps = self.gaps(rows.values[:, -1], last)
        (found,) = (abs(gaps) <= self.reach(rows.errors[:, -1], last)).nonzero()
        if not len(found):
            return found
        gaps = self.gaps(rows.values[found], which)
        return found[(abs(gaps) <= self.reach(rows.errors[found], which)).all(axis=1)]

    def chances(self, right: Floats, least_spread: float) -> Floats:
        """For each number, the chance that one as wrong, but made up, would hit a given value."""
        sizes = abs(self.values)
        sizes[sizes <= self.tolerances] = sizes[self.finite].max(initial=0)  # 0 is as exact as any
        off = (abs(right - self.values) / sizes)[self.finite]
        spread = np.clip(np.fmax.reduce(off, initial=0), least_spread, 1)
        return np.where(self.finite, np.fmin(2 * self.tolerances / (spread * sizes), 1), 1)


class Answer:
    """A student's θ and costs. With `most`, only that many of the costs are looked at."""

    def __init__(self, layouts: Layouts, given: Given, most: int | None = None) -> None:
        self.layouts, self.layout = layouts, layouts.of(given, most)
        self.simulator, self.theta, self.costs = layouts.simulator, None, None
        simulator, theta, costs = layouts.simulator, given.theta, given.costs
        iterations = simulator.run.passes_made
        if theta is not None:
            largest = abs(theta.values[np.isfinite(theta.values)]).max(initial=0)
            self.theta = Target(theta, 0.01 * largest, iterations)
        if costs is not None:
            kept = self.layout.kept
            costs = replace(costs, values=costs.values[kept], halves=costs.halves[kept])
            self.costs = Target(costs, 1e-6 * simulator.problem.typical_cost, iterations)

    @property
    def targets(self) -> list[Target]:
        return [target for target in (self.theta, self.costs) if target]

    def compare(self, program: Program, leap: int = 1) -> Comparison:
        """How near the program comes. With a `leap`, to fit is only to come near."""
        printout, places, moments = self.layout.printout(program, leap)
        theta = costs = np.empty(0)
        theta_fits = costs_fit = True
        reading = place = 0
        if self.costs:
            gaps = self.costs.gaps(printout.costs.values)
            place, costs_fit = _nearest(gaps, self.costs.reach(printout.costs.errors))
            costs = printout.costs.values[place]
        if self.theta:
            gaps = self.theta.gaps(printout.thetas.values)
            reading, theta_fits = _nearest(gaps, self.theta.reach(printout.thetas.errors))
            theta = printout.thetas.values[reading]
        own_units, moment = divmod(reading, len(moments))
        fits = theta_fits, costs_fit
        return Comparison(gaps, theta, costs, *fits, own_units > 0, places[place], moments[moment])

    def near(self, printout: Printout) -> Ints:
        """The owners that have a row near the given θ, and one near the given costs."""
        found = [
            rows.owners[target.near(rows)]
            for target, rows in zip((self.theta, self.costs), printout, strict=True)
            if target and len(rows.values)
        ]
        return np.intersect1d(found[0], found[-1]) if len(found[0]) else found[0]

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


def _nearest(gaps: Floats, reach: Floats) -> tuple[int, bool]:
    """The first row that fits or, if none does, the one that is nearest for longest."""
    fitting = (abs(gaps) <= reach).all(axis=1)
    first = int(fitting.argmax())
    if fitting[first] or len(gaps) == 1:
        return first, bool(fitting[first])
    return int(np.log1p(np.fmin(abs(gaps), HUGE)).sum(axis=1).argmin()), False
