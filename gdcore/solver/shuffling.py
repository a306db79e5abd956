"""The order of the rows in each pass.

It has its own generator so that a seed gives the same run in every release of NumPy and numba,
and so that any pass's order can be found without replaying the passes before it.
"""

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from gdcore.arrays import Ints
from gdcore.solver.speed import compilable, compiled

Order = NDArray[np.uint32]


@compilable
def scramble(bits: uint64) -> uint64:
    """SplitMix64's mixing function: neighbouring inputs give unrelated outputs."""
    bits = (bits ^ (bits >> uint64(30))) * uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> uint64(27))) * uint64(0x94D049BB133111EB)
    return bits ^ (bits >> uint64(31))


@compilable
def shuffle(order: Order, seed: int, epoch: int) -> None:
    """Fill `order` with a random permutation (Fisher–Yates, inside out)."""
    state = scramble(scramble(uint64(seed)) + uint64(epoch))
    for i in range(len(order)):
        state += uint64(0x9E3779B97F4A7C15)
        j = ((scramble(state) >> uint64(32)) * uint64(i + 1)) >> uint64(32)  # from 0 to i
        order[i] = order[j]
        order[j] = i


def batches(steps: Ints, rows: int, size: int, shuffled: bool, seed: int) -> Ints:
    """The rows that the update after each of `steps` uses; −1 pads a pass's short last batch."""
    chosen = np.full((len(steps), size), -1, np.int64)
    _choose(steps, np.arange(rows, dtype=np.uint32), shuffled, seed, chosen)
    return chosen


@compiled
def _choose(steps: Ints, order: Order, shuffled: bool, seed: int, chosen: Ints) -> None:
    size = chosen.shape[1]
    steps_per_pass = (len(order) + size - 1) // size
    for index in range(len(steps)):
        if shuffled:
            shuffle(order, seed, steps[index] // steps_per_pass)
        first = steps[index] % steps_per_pass * size
        for place in range(first, min(first + size, len(order))):
            chosen[index, place - first] = order[place]
