"""The one row that decides a fit, if there is one: most often a total, a code or a typing slip.

In skewed data the largest row often moves a slope too. So a row is pointed out only if it also
lies several times farther out than any other, which the end of a long tail rarely does.
"""

from dataclasses import dataclass

import numpy as np

from gdcore.arrays import Floats
from gdcore.cache import cached
from gdcore.data.model import Model
from gdcore.solver.losses import LOSSES
from gdcore.solver.rows import Rows
from gdcore.solver.settings import Settings

SHARE = 0.1  # of a slope, by which the row must change it
STANDARD_ERRORS = 2  # likewise, so that a slope of about zero does not count
FARTHER = 5  # times as far out as any other row, and more where a column has a long tail
SPARE_ROWS = 5  # beyond one for each θ: fewer cannot say what is usual


@dataclass(frozen=True)
class DecidingRow:
    position: int  # in the table
    term: str  # whose slope it changes most
    slope: float
    slope_without: float


class _Line:
    """Least squares with an intercept, from the rows' R factor."""

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        terms, y = rows.factor[1:, 1:-1], rows.factor[1:, -1]
        units = np.where(rows.constant, np.inf, rows.spreads)[:-1]
        # Its product with its own transpose is the inverse of the terms' covariance.
        self.root = np.linalg.pinv(terms / units, rcond=1e-12) / units[:, None]
        self.slopes = self.root @ y
        noise = np.linalg.norm(y - terms @ self.slopes) / (rows.m - len(units) - 1) ** 0.5
        self.standard_errors = noise * np.linalg.norm(self.root, axis=1)

    def measure(self, block: Floats) -> tuple[Floats, Floats, Floats]:
        """For a block's rows: their values from the mean, their residuals and their leverages."""
        centred = block[1:] - self.rows.means[:, None]
        whitened = self.root.T @ centred[:-1]
        leverages = (1 + np.einsum("ij,ij->j", whitened, whitened)) / self.rows.m
        return centred, centred[-1] - self.slopes @ centred[:-1], leverages


@cached(key=lambda settings: (settings.loss, settings.intercept, settings.ridge > 0))
def deciding_row(model: Model, settings: Settings) -> DecidingRow | None:
    """The row that decides a least-squares line or plane. Powers always bend to outer rows."""
    rows = model.rows
    is_plane = LOSSES[settings.loss].quadratic and settings.degree == 1 and settings.intercept
    if not (is_plane and rows.names) or settings.ridge or rows.m <= len(rows.names) + SPARE_ROWS:
        return None
    whole = _Line(rows)
    index = _most_influential(whole)
    rest = _Line(rows.without(index))
    change = abs(whole.slopes - rest.slopes)
    decided = change > np.maximum(SHARE * abs(rest.slopes), STANDARD_ERRORS * rest.standard_errors)
    decided &= change * rest.rows.spreads[:-1] > 1e-6 * rest.rows.spreads[-1]  # beyond rounding
    if not decided.any() or not _stands_alone(rows.block(np.array([index]), 1), rest):
        return None
    term = int(np.argmax(decided * change * rest.rows.spreads[:-1]))
    slopes = float(whole.slopes[term]), float(rest.slopes[term])
    return DecidingRow(int(model.positions[index]), rows.names[term], *slopes)


def _most_influential(line: _Line) -> int:
    """The row with the largest Cook's distance."""
    best = (-1.0, 0)
    for first, block in line.rows.blocks():
        _, residuals, leverages = line.measure(block)
        # A level's only row has a leverage of 1, and a residual that is all rounding.
        distances = abs(residuals) * leverages**0.5 / np.maximum(1 - leverages, 1e-10)
        best = max(best, (float(distances.max()), first + int(distances.argmax())))
    return best[1]


def _stands_alone(row: Floats, rest: _Line) -> bool:
    """Whether the row is far beyond all others, in a column or in its distance from their line."""

    def reach(block: Floats) -> Floats:
        centred, residuals, leverages = rest.measure(block)
        return np.append(abs(centred).max(axis=1), (abs(residuals) / (1 + leverages) ** 0.5).max())

    rows, varied = rest.rows, ~rest.rows.constant
    # How much longer a column's upper tail is than its lower: 1 if they are alike.
    skews = np.ones(len(varied))
    np.divide(rows.highs - rows.means, rows.means - rows.lows, out=skews, where=varied)
    skews = np.maximum(skews, 1)
    is_measured = [
        *(name == source for name, source in zip(rows.names, rows.sources, strict=True)),
        True,
    ]
    allowances = FARTHER * np.append(skews**0.5, skews[is_measured].max())
    others = np.max([reach(block) for _, block in rows.blocks()], axis=0)
    return bool((reach(row) > allowances * others)[np.append(varied, True)].any())
