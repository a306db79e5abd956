"""A least-squares problem, reduced once from m rows to a few, and its exact answer."""

from collections.abc import Iterator, Sequence

import numpy as np

from gdcore import progress
from gdcore.arrays import Floats
from gdcore.errors import InputError
from gdcore.solver.settings import MAX_SIZE
from gdcore.wording import quoted

BLOCK = 25_000  # rows handled at a time, so that they stay in the processor's cache


class Problem:
    """The columns of X and y, with R from the QR factorisation of [1, X − mean, y − mean] / √m.

    Q is orthogonal, so R's few rows give the same J and the same gradient as all m rows.
    """

    def __init__(
        self, columns: Sequence[Floats], terms: Sequence[str], sources: Sequence[str], target: str
    ) -> None:
        self.columns = columns  # one for each term, then the target
        self.terms, self.target = list(terms), target
        self.sources = list(sources)  # the feature that each term comes from
        self.m = len(columns[-1])
        with np.errstate(all="ignore"):  # values that overflow here are refused just below
            self.means = np.array([column.sum() for column in columns]) / self.m
            self.factor = self._factorise()
            spreads = np.hypot.reduce(self.factor[1:, 1:], axis=0)
            self.deviations: Floats = spreads * np.sqrt(self.m / (self.m - 1))
        self._check_sizes()
        self.exact, self.free, self.least_cost = self._solve()

    def blocks(self, shift: Floats) -> Iterator[Floats]:
        """[1, X, y] minus `shift`, a block of rows at a time."""
        for first in range(0, self.m, BLOCK):
            block = np.empty((len(self.columns) + 1, min(BLOCK, self.m - first)))
            block[0] = 1
            for row, column, offset in zip(block[1:], self.columns, shift, strict=True):
                np.subtract(column[first : first + BLOCK], offset, out=row)
            yield block.T

    def _factorise(self) -> Floats:
        width = len(self.columns) + 1
        factors = []
        for index, block in enumerate(self.blocks(self.means)):
            factors.append(np.linalg.qr(block, mode="r"))
            if len(factors) * width > 2000:
                factors = [np.linalg.qr(np.vstack(factors), mode="r")]
            progress.report(index * BLOCK / self.m)
        merged = factors[0] if len(factors) == 1 else np.linalg.qr(np.vstack(factors), mode="r")
        square = np.zeros((width, width))  # rows of zeros make up for having too few rows
        square[: len(merged)] = merged / np.sqrt(self.m)
        return square

    def _check_sizes(self) -> None:
        names = [*self.terms, self.target]
        for name, mean, deviation in zip(names, abs(self.means), self.deviations, strict=True):
            size = max(deviation, mean)
            if size != 0 and not 1 / MAX_SIZE <= size <= MAX_SIZE:
                raise InputError(
                    f"The values of {quoted(name)} are too {'small' if size < 1 else 'large'} to "
                    f"work with. Change their unit so that they lie between {1 / MAX_SIZE:g} and "
                    f"{MAX_SIZE:g}."
                )
            if deviation <= 1e-12 * mean:
                role = "target" if name == self.target else "feature"
                raise InputError(
                    f"{quoted(name)} is constant (to 12 digits) in the rows used, so it is of no "
                    f"use as a {role}. Choose another column."
                )

    def standardised(self, terms: Sequence[int] | slice = slice(None)) -> Floats:
        """The part of R that belongs to these terms, as if they were scaled."""
        scaled: Floats = self.factor[1:-1, 1:-1] / self.deviations[:-1]
        return scaled[:, terms]

    def flat_directions(self, terms: Sequence[int] | slice = slice(None)) -> Floats:
        """The mixtures of these scaled terms, one to a row, that are zero but for rounding."""
        _, sizes, directions = np.linalg.svd(self.standardised(terms))
        rounding = 1e-13 * (1 + abs(self.means) / self.deviations)[:-1][terms]
        flat: Floats = directions[sizes < np.minimum(abs(directions) @ rounding, 1e-3)]
        return flat

    def _solve(self) -> tuple[Floats, Floats, float]:
        """Least-squares coefficients, the changes to them that cost nothing, and their J."""
        target, deviations = self.factor[1:-1, -1], self.deviations[:-1]
        # With columns of length at most 1, no singular value is below the determinant / √e.
        clearly_independent = abs((self.factor.diagonal()[1:-1] / deviations).prod()) > 0.002
        flat = np.empty((0, 0)) if clearly_independent else self.flat_directions()
        if len(flat):  # asking for no part along a flat direction picks one of the many answers
            system = np.vstack([self.standardised(), flat])
            slopes = np.linalg.lstsq(system, np.r_[target, np.zeros(len(flat))])[0] / deviations
            unexplained = float(np.sum((self.factor[1:-1, 1:-1] @ slopes - target) ** 2))
            free = np.where(abs(flat) > 1e-9, flat, 0) / deviations
            free = np.hstack([-free @ self.means[:-1, None], free])
        else:
            slopes, unexplained = np.linalg.solve(self.factor[1:-1, 1:-1], target), 0.0
            free = np.empty((0, len(slopes) + 1))
        # R's first row holds what rounding left of the means.
        leftover = (self.factor[0, -1] - self.factor[0, 1:-1] @ slopes) / self.factor[0, 0]
        intercept = self.means[-1] - self.means[:-1] @ slopes + leftover
        least_cost = float(self.factor[-1, -1] ** 2 + unexplained) / 2
        return np.concatenate([[intercept], slopes]), free, least_cost

    @property
    def variance(self) -> float:
        """The mean squared error of predicting the target's mean."""
        return float(self.deviations[-1] ** 2 * (self.m - 1) / self.m)

    @property
    def near_enough(self) -> float:
        """The excess cost that counts as within 1% of the least cost, even for a perfect fit."""
        return 0.01 * max(self.least_cost, 1e-12 * self.variance)
