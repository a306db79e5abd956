"""The rows that are fitted, and their reduction from m rows to a few."""

import copy
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from gdcore import progress
from gdcore.arrays import Floats, Ints
from gdcore.errors import InputError
from gdcore.solver import powers
from gdcore.wording import number, quoted

BLOCK, BLOCK_ROWS = 2**20, 25_000  # the most values and rows at a time: they stay in the cache
LONG_QR, PART = 10**6, 8000  # above these rows × columns², a QR is made in parts of so many values
NARROW = 40  # columns
MAX_SIZE = 1e50  # of any value in the data, so that fourth powers stay finite

Reader = Callable[[slice | Ints], Iterable[Floats]]  # for these rows: each term's values, then y


class Rows:
    """X and y, read a block at a time, so that indicators and powers are never all in memory.

    `factor` is R from the QR factorisation of [1, X − mean, y − mean] / √m. Q is orthogonal, so
    R's few rows have the same squared error and the same gradient as all m rows.
    """

    def __init__(
        self,
        read: Reader,
        m: int,
        names: Sequence[str],
        sources: Sequence[str],
        target: str,
        products: powers.Products = (),
    ) -> None:
        self.read, self.m = read, m
        self.names, self.target, self.products = list(names), target, products
        self.sources = list(sources)  # the feature that each term comes from
        with np.errstate(all="ignore"):  # values that overflow here are refused just below
            self.means, self.factor = self._reduce()  # of each term, then of y
            self.spreads: Floats = np.hypot.reduce(self.factor[1:, 1:], axis=0)  # dividing by m
        self.deviations: Floats = self.spreads * (m / max(m - 1, 1)) ** 0.5
        self._check_sizes()
        self.constant = self.deviations <= 1e-12 * abs(self.means)
        # At most so many terms follow from the others. More than that only seem to, by rounding.
        self.dependencies: int | None = len(names)
        usable = products and not self.constant.any()
        if usable and powers.singular_values(self.factor)[-1] < powers.ALIKE:
            self._reduce_centred()

    def block(self, which: slice | Ints, size: int) -> Floats:
        """1, the terms and y for `size` rows, with one column of the data in each row of this."""
        block = np.empty((len(self.names) + 2, size))
        block[0] = 1
        for index, values in enumerate(self.read(which), start=1):
            block[index] = values
        return block

    def blocks(self) -> Iterator[tuple[int, Floats]]:
        """Each block, after the number of its first row. Their lengths are multiples of 64."""
        length = 64 * max(64, min(BLOCK_ROWS, BLOCK // (len(self.names) + 2)) // 64)
        for first in range(0, self.m, length):
            size = min(length, self.m - first)
            yield first, self.block(slice(first, first + size), size)

    def take(self, indices: Ints) -> tuple[Floats, Floats]:
        """X and y for these rows, in the data's own units."""
        block = self.block(indices, len(indices))
        return block[1:-1].T, block[-1]

    def _reduce(self) -> tuple[Floats, Floats]:
        width = len(self.names) + 2
        factors, centre = [], np.zeros(width - 1)
        for first, block in self.blocks():
            if first == 0:  # centring keeps the digits, and needs only a rough mean
                centre = block[1:].sum(axis=1) / block.shape[1]
            block[1:] -= centre[:, None]
            factors.append(triangle(block.T))
            if len(factors) * width > 2000:
                factors = [triangle(np.vstack(factors))]
            progress.report(first / self.m)
        factor = factors[0] if len(factors) == 1 else triangle(np.vstack(factors))
        factor /= self.m**0.5
        means = centre + factor[0, 1:] / factor[0, 0]
        factor[0, 1:] -= factor[0, 0] * (means - centre)  # what rounding leaves of the means
        return means, factor

    def _reduce_centred(self) -> None:
        """Finds the factor again, with the digits that powers.py keeps."""
        first = slice(len(self.names) - len(self.products))
        # Beyond the middle of the range, the binomial theorem's terms would cancel.
        middles = (self.lows[first] + self.highs[first]) / 2
        centres = np.median([self.means[first], middles, 0 * middles], axis=0)
        other, read = copy.copy(self), self.read
        other.read = lambda which: powers.centred(read(which), centres, self.products)
        _, factor = other._reduce()
        self.dependencies = powers.dependencies(factor)
        self.factor[1:, 1:] = factor[1:, 1:] @ powers.expansion(centres, self.products)[1:, 1:]

    def _check_sizes(self) -> None:
        sizes = np.maximum(self.deviations, abs(self.means)).tolist()
        for name, size in zip([*self.names, self.target], sizes, strict=True):
            if size != 0 and not 1 / MAX_SIZE <= size <= MAX_SIZE:
                raise InputError(
                    f"The values of {quoted(name)} are too {'small' if size < 1 else 'large'} to "
                    "work with. Change their unit so that they lie between "
                    f"{number(1 / MAX_SIZE)} and {number(MAX_SIZE)}."
                )

    def transformed(self, change: Callable[[Floats], Floats], shift: Floats) -> Rows:
        """The same rows, after `shift` is taken from the terms and y, and a linear `change` made.

        `change` takes and returns an array with a row for each term, and one for y.
        """
        other, read = copy.copy(self), self.read
        vars(other).pop("_extremes", None)
        other.read = lambda which: change(np.array(list(read(which)), float) - shift[:, None])
        other.means = change((self.means - shift)[:, None])[:, 0]
        other.factor = np.column_stack([self.factor[:, 0], change(self.factor[:, 1:].T).T])
        other.spreads = np.hypot.reduce(other.factor[1:, 1:], axis=0)
        other.deviations = other.spreads * (self.m / max(self.m - 1, 1)) ** 0.5
        return other

    def without(self, index: int) -> Rows:
        """All the rows but one, reduced afresh, which keeps the digits even if that one is huge."""

        def read(which: slice | Ints) -> Iterable[Floats]:
            if isinstance(which, slice) and which.start >= index:
                return self.read(slice(which.start + 1, which.stop + 1))
            indices = np.arange(which.start, which.stop) if isinstance(which, slice) else which
            return self.read(indices + (indices >= index))

        return Rows(read, self.m - 1, self.names, self.sources, self.target, self.products)

    @cached_property
    def _extremes(self) -> Floats:
        each = np.array([(b[1:].min(axis=1), b[1:].max(axis=1)) for _, b in self.blocks()])
        return np.array([each[:, 0].min(axis=0), each[:, 1].max(axis=0)])

    @property
    def lows(self) -> Floats:
        """The least value of each term, then of y."""
        return self._extremes[0, :]

    @property
    def highs(self) -> Floats:
        return self._extremes[1, :]

    @property
    def variance(self) -> float:
        """The mean squared error of predicting the target's mean."""
        return float(self.spreads[-1] ** 2)


def triangle(matrix: Floats) -> Floats:
    """R from the QR factorisation. Rows of zeros make up for having too few rows."""
    height, width = matrix.shape
    # NumPy lets other threads run only during a QR of over 500 columns, or of a stack with as many.
    # Parts are quicker too if they are narrow, since they then stay in the cache.
    worth_it = height * width**2 > LONG_QR and (width <= NARROW or threading.active_count() > 1)
    parts = max(500 // width + 1, height // max(PART // width, 8 * width))
    if worth_it and height > 2 * parts * width:
        stack = matrix[height % parts :].reshape(parts, -1, width)
        return triangle(np.vstack([matrix[: height % parts], *np.linalg.qr(stack, mode="r")]))
    square, packed = np.zeros((width, width)), np.linalg.qr(matrix, mode="raw")[0].T[:width]
    np.copyto(square[: len(packed)], packed, where=_upper(width)[: len(packed)])
    return square


@cache
def _upper(width: int) -> NDArray[np.bool_]:
    """A mask of the upper triangle. It is kept, since making it takes as long as a small QR."""
    return ~np.tri(width, k=-1, dtype=bool)
