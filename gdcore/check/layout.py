"""What a Program would print in the places where a student gave numbers.

That does not depend on the numbers themselves, so answers that are laid out alike share it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gdcore.arrays import Floats, Ints
from gdcore.cache import cached
from gdcore.check import leaps
from gdcore.check.ending import length
from gdcore.check.pasted import Given
from gdcore.check.places import Listing, places_of
from gdcore.check.program import Program
from gdcore.check.simulator import KEY_BYTES, Simulator

HUGE = 1e300  # what is this large may as well have overflowed
MOST_LAYOUTS, KEPT_BYTES = 40, 3_000_000  # the bytes are of each one's printouts


class Ways(NamedTuple):
    """A row for each way in which some numbers may be printed, by one owner or by several."""

    values: Floats
    errors: Floats  # that leaps may have made in them
    owners: Ints

    @classmethod
    def of(cls, values: Floats, errors: Floats | None = None) -> Ways:
        errors = np.zeros((len(values), 1)) if errors is None else errors
        return cls(values, errors, np.zeros(len(values), np.int64))

    @classmethod
    def stacked(cls, each: Sequence[Ways]) -> Ways:
        """The rows of all, with their place in `each` as their owner."""
        width = max(rows.errors.shape[1] for rows in each)
        return cls(
            np.concatenate([rows.values for rows in each]),
            np.concatenate([rows.errors.repeat(width // rows.errors.shape[1], 1) for rows in each]),
            np.arange(len(each)).repeat([len(rows.values) for rows in each]),
        )


NO_WAYS = Ways.of(np.empty((0, 1)))


class Printout(NamedTuple):
    thetas: Ways = NO_WAYS
    costs: Ways = NO_WAYS


class Placed(NamedTuple):
    printout: Printout
    places: Floats  # the passes before each cost in it
    moments: list[float]  # and before θ, whose rows go through these in each of its readings


class _Schedule(NamedTuple):
    passes: Floats  # all after which θ is needed
    places: Floats
    moments: list[float]
    of_places: Ints  # where those are in `passes`
    of_moments: Ints


class Layout:
    """How many numbers were given for θ, the iteration that a log names for it, and which costs."""

    def __init__(
        self,
        simulator: Simulator,
        theta_size: int,
        label: int | None,
        costs: Listing | None,
        most: int | None,
    ) -> None:
        self.simulator, self.theta_size, self._label = simulator, theta_size, label
        self.has_costs = costs is not None
        self.kept, self._places = np.empty(0, np.int64), np.empty((1, 2, 0))
        if costs:
            self.kept, self._places = places_of(costs, simulator, most)

    def suits(self, program: Program) -> bool:
        """Whether it may print as many numbers for θ: without an intercept, θ₀ may be left out."""
        n = self.simulator.n
        return self.theta_size in (0, n, n - (not program.intercept))

    def passes(self, program: Program) -> Floats:
        """The numbers of passes after which the program's θ is needed."""
        return self._schedule(length(self.simulator, program)).passes

    @cached(most=lambda schedule: 1 + KEPT_BYTES // (4 * (schedule.places.nbytes + KEY_BYTES)))
    def _schedule(self, last: int) -> _Schedule:
        places = self._places[:, 0] + last * self._places[:, 1]
        places[(places < 0).any(axis=1)] = places[0].clip(0)  # so any program has as many ways
        moments = self._moments(last)
        passes = np.unique(np.append(places, [0, *moments]))
        found = passes.searchsorted(places), passes.searchsorted(moments)
        return _Schedule(passes, places, moments, *found)

    def _moments(self, last: int) -> list[float]:
        """When θ may have been printed: at the end or, in a log, around the iteration it names."""
        if self._label is None:
            return [last if self.theta_size else 0]
        return [last, *(min(max(self._label + offset, 1), last) for offset in (0, 1, -1))]

    @cached(most=lambda placed: 1 + KEPT_BYTES // (2 * (placed.places.nbytes + KEY_BYTES)))
    def printout(self, program: Program, leap: int) -> Placed:
        schedule = self._schedule(length(self.simulator, program))
        path = self.simulator.thetas(program, schedule.passes, leap)
        thetas = costs = NO_WAYS
        if self.theta_size:
            thetas = self._thetas(program, path[schedule.of_moments], leap)
        if self.has_costs:
            costs = self._costs(program, path, schedule.of_places, leap)
        return Placed(Printout(thetas, costs), schedule.places, schedule.moments)

    def endings(self, program: Program, counts: Ints, leap: int) -> Printout:
        """θ, or else the last cost, after each count of iterations. Its place is their owner."""
        path, owners = self.simulator.thetas(program, np.append(0.0, counts), leap), len(counts)
        if self.theta_size:
            thetas = self._thetas(program, path[1:], leap)
            return Printout(thetas._replace(owners=np.arange(len(thetas.values)) % owners))
        costs = self._costs(program, path, np.arange(1, len(path))[:, None], leap)
        return Printout(costs=costs._replace(owners=np.arange(owners)))

    def _thetas(self, program: Program, thetas: Floats, leap: int) -> Ways:
        printed = self.readings(program, thetas).reshape(-1, self.theta_size)
        return Ways.of(printed, leaps.theta_error(printed) if leap > 1 else None)

    def _costs(self, program: Program, path: Floats, places: Ints, leap: int) -> Ways:
        every = self.simulator.costs(program, path)
        printed = every[places]
        return Ways.of(printed, leaps.cost_error(printed, every[0]) if leap > 1 else None)

    def readings(self, program: Program, thetas: Floats) -> Floats:
        """Each θ as it may have been given: as it was descended, and in the data's own units."""
        if not self.suits(program):
            return np.full((1, len(thetas), self.theta_size), HUGE / 2)  # which nothing matches
        readings, n = thetas[None], self.simulator.n
        if program.scale:
            scaling = self.simulator.problem_of(program).scaling
            readings = np.array([thetas, scaling.coefficients(thetas)])
        if self.theta_size < n:
            return readings[..., 1:]
        return np.roll(readings, -1, axis=-1) if program.intercept_last else readings


class Layouts:
    """The layouts that a run's answers have had."""

    def __init__(self, simulator: Simulator) -> None:
        self.simulator = simulator

    def of(self, given: Given, most: int | None) -> Layout:
        """The layout of these numbers. With `most`, only that many of the costs are looked at."""
        theta, costs = given.theta, given.costs
        label = None if theta is None or theta.labels is None else int(theta.labels[-1])
        listing = None if costs is None else Listing.of(costs, self.simulator.run)
        most = most if costs and most and len(costs) > most else None
        return self._layout(len(theta or ()), label, listing, most)

    @cached(most=MOST_LAYOUTS)
    def _layout(
        self, size: int, label: int | None, costs: Listing | None, most: int | None
    ) -> Layout:
        return Layout(self.simulator, size, label, costs, most)
