"""Where along a run the given costs may lie."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gdcore.arrays import Floats, Ints
from gdcore.check.pasted import Numbers
from gdcore.check.simulator import Simulator
from gdcore.errors import InputError
from gdcore.solver import work
from gdcore.solver.record import Record

STRIDES = (10, 100, 1000, 10_000, 5, 20, 25, 50, 200, 250, 500)  # between printed costs
PLACING_SECONDS = work.MAX_SECONDS / 4  # for finding the right run's costs


class Listing(NamedTuple):
    """All that decides where some costs may lie. Many answers have the same."""

    length: int
    labels: tuple[int, ...] | None
    gap: int | None
    middle: int | None  # the step of the run that has the first of them, if any has

    @classmethod
    def of(cls, costs: Numbers, run: Record) -> Listing:
        if costs.labels is not None:
            return cls(len(costs), tuple(costs.labels.tolist()), costs.gap, None)
        off = abs(run.costs - costs.values[0])
        found = len(costs) > 1 and off.min() <= costs.halves[0] + 1e-9 * costs.values[0]
        return cls(len(costs), None, costs.gap, int(run.steps[off.argmin()]) if found else None)


def places_of(costs: Listing, simulator: Simulator, most: int | None) -> tuple[Ints, Floats]:
    """Which of the costs to look at, which are `most` or fewer, and the ways that those may lie."""
    length = costs.length
    if length * simulator.cost_seconds > PLACING_SECONDS / 4:
        most = min(most or length, max(4, int(PLACING_SECONDS / 4 / simulator.cost_seconds)))
    kept = _spread_out(length, most) if most and length > most else np.arange(length)
    places = np.array([place[:, kept] for place in _places(costs, simulator.run)])
    return kept, _affordable(places, simulator)


def reaches_end(latest: float, log: Floats | Ints | None, last: int) -> bool:
    """Whether the `latest` pass shown is the `last`, or as near as the log's next line would be."""
    stride = 0 if log is None or len(log) < 2 else log[-1] - log[-2]
    return bool(latest + stride >= last)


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


def _places(costs: Listing, run: Record) -> Iterator[Floats]:
    """Each way in which the given costs may lie along a run, likeliest first.

    A way is two rows: the passes before each cost, and 1 where those count from the run's end.
    A cost may be printed before its update or after it, and counted from 0 or from 1.
    """
    length = costs.length
    units = [1.0, 1 / run.steps_per_pass] if run.stochastic else [1.0]

    def place(head: Floats, unit: float, short: int = 0) -> Floats:
        tail = np.arange(len(head) + 1 - length, 1) - short
        return np.array([np.append(head, tail) * unit, np.arange(length) >= len(head)])

    for unit in units:
        last = round(run.passes_made / unit)
        if costs.labels is not None:
            if unit == units[-1] or max(costs.labels) <= 10 * last:
                for offset in (0, 1, -1):
                    yield place(np.array(costs.labels, float) + offset, unit)
                    yield place(np.array(costs.labels, float) + offset, unit, short=1)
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
        if costs.middle is not None:
            for unit in units:
                begins = costs.middle / run.steps_per_pass / unit
                if (begins + length - 1) * unit <= run.passes_made:
                    yield place(begins + np.arange(length, dtype=float), unit)
