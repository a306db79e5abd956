"""The ways to scale features, and converting θ to coefficients in the data's own units."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gdcore.arrays import Floats
from gdcore.solver.rows import Rows


class Statistic(NamedTuple):
    """A number for each column: its name, how it is found, and how a script finds it in X."""

    word: str
    of: Callable[[Rows], Floats]
    numpy: str = ""
    r: str = ""


ZERO = Statistic("0", lambda rows: np.zeros(len(rows.means)))
ONE = Statistic("1", lambda rows: np.ones(len(rows.means)))
MEAN = Statistic("mean", lambda rows: rows.means, "X.mean(axis=0)", "colMeans(X)")
MIN = Statistic("min", lambda rows: rows.lows, "X.min(axis=0)", "apply(X, 2, min)")
SD = Statistic("sd", lambda rows: rows.deviations, "X.std(axis=0, ddof=1)", "apply(X, 2, sd)")
SD_WITH_N = Statistic(
    "sd", lambda rows: rows.spreads, "X.std(axis=0, ddof=0)", "apply(X, 2, sd) * sqrt((m - 1) / m)"
)
RANGE = Statistic(
    "range",
    lambda rows: rows.highs - rows.lows,
    "np.ptp(X, axis=0)",
    "apply(X, 2, max) - apply(X, 2, min)",
)


class Convention(NamedTuple):
    """One way to scale: (x − shift) / unit."""

    name: str  # in a sentence
    label: str  # in the page's picker
    shift: Statistic
    unit: Statistic


SCALINGS: frozendict[bool | str, Convention] = frozendict(
    {
        False: Convention("raw", "None", ZERO, ONE),
        True: Convention("scaled", "(x − mean) / sd, with n − 1", MEAN, SD),
        "population": Convention("scaled with n", "(x − mean) / sd, with n", MEAN, SD_WITH_N),
        "range": Convention("scaled by range", "(x − mean) / (max − min)", MEAN, RANGE),
        "min-max": Convention("min-max scaled", "(x − min) / (max − min)", MIN, RANGE),
    }
)


@dataclass(frozen=True, eq=False)
class Scaling:
    """Descent sees each term as (x − shift) / unit. The target is never scaled."""

    shift: Floats
    unit: Floats
    intercept: bool

    @classmethod
    def of(cls, rows: Rows, convention: Convention, intercept: bool) -> Scaling:
        shift, unit = convention.shift.of(rows), convention.unit.of(rows)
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
        """The reverse of `coefficients`."""
        if not self.intercept:
            return coefficients * self.unit
        slopes = coefficients[..., 1:]
        intercept = coefficients[..., :1] + slopes @ self.shift[:, None]
        return np.concatenate([intercept, slopes * self.unit], axis=-1)

    def apply(self, block: Floats) -> Floats:
        """One of Rows' blocks, changed in place, as rows for descent: the x of each θ, then y."""
        block[1:-1] -= self.shift[:, None]
        block[1:-1] /= self.unit[:, None]
        return block.T if self.intercept else block[1:].T

    def reduced(self, rows: Rows) -> Floats:
        """A few rows for descent, whose summed squared error is the mean over all of `rows`."""
        factor = rows.factor.copy()
        factor[0, 1:-1] += factor[0, 0] * (rows.means[:-1] - self.shift)
        factor[0, -1] += factor[0, 0] * rows.means[-1]
        factor[:, 1:-1] /= self.unit
        return factor if self.intercept else factor[:, 1:]
