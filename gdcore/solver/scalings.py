"""Feature scaling, and the way between θ and coefficients in the data's own units."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gdcore.arrays import Floats
from gdcore.solver.rows import Rows


class Convention(NamedTuple):
    label: str
    shift_and_unit: Callable[[Rows], tuple[Floats, Floats]]


SCALINGS: dict[bool | str, Convention] = {
    False: Convention("raw", lambda rows: (np.zeros(len(rows.means)), np.ones(len(rows.means)))),
    True: Convention("scaled", lambda rows: (rows.means, rows.deviations)),
    "population": Convention("scaled with n", lambda rows: (rows.means, rows.spreads)),
    "range": Convention("scaled by range", lambda rows: (rows.means, rows.highs - rows.lows)),
    "min-max": Convention("min-max scaled", lambda rows: (rows.lows, rows.highs - rows.lows)),
}


@dataclass(frozen=True, eq=False)
class Scaling:
    """Descent sees each term as (x − shift) / unit. The target is never scaled."""

    shift: Floats
    unit: Floats
    intercept: bool

    @classmethod
    def of(cls, rows: Rows, scale: bool | str, intercept: bool) -> Scaling:
        shift, unit = SCALINGS[scale].shift_and_unit(rows)
        if not intercept:  # a shift would bring one back in; and a column of ones may stand for it
            shift, unit = np.zeros(len(shift)), np.where(rows.constant, 1, unit)
        return cls(shift[:-1], unit[:-1], intercept)

    def coefficients(self, theta: Floats) -> Floats:
        """bⱼ = θⱼ / unitⱼ and b₀ = θ₀ − Σ bⱼ·shiftⱼ, for one θ or for a row of each."""
        if not self.intercept:
            return theta / self.unit
        slopes = theta[..., 1:] / self.unit
        return np.concatenate([theta[..., :1] - slopes @ self.shift[:, None], slopes], axis=-1)

    def theta(self, coefficients: Floats) -> Floats:
        if not self.intercept:
            return coefficients * self.unit
        slopes = coefficients[..., 1:]
        intercept = coefficients[..., :1] + slopes @ self.shift[:, None]
        return np.concatenate([intercept, slopes * self.unit], axis=-1)

    def seen(self, block: Floats) -> Floats:
        """One of Rows' blocks, changed in place, as rows for descent: the x of each θ, then y."""
        block[1:-1] -= self.shift[:, None]
        block[1:-1] /= self.unit[:, None]
        return block.T if self.intercept else block[1:].T

    def reduced(self, rows: Rows) -> Floats:
        """A few such rows whose summed squared error is the mean over all of `rows`."""
        factor = rows.factor.copy()
        factor[0, 1:-1] += factor[0, 0] * (rows.means[:-1] - self.shift)
        factor[0, -1] += factor[0, 0] * rows.means[-1]
        factor[:, 1:-1] /= self.unit
        return factor if self.intercept else factor[:, 1:]
