"""The rows that the Fit chart draws: all of them, or always the same sample."""

import numpy as np

from gdcore.arrays import Floats, Ints
from gdcore.cache import cached
from gdcore.charts.figure import literal
from gdcore.data.model import Model
from gdcore.solver.rows import Rows

MOST_POINTS = 1000
MOST_VALUES = 15_000  # points × terms
SMALL = 100  # up to this many rows, residuals and the rows of each step are drawn


def sample(rows: int, wanted: int) -> Ints:
    """Which rows to take: a few in order, and more shuffled, so that the first are a sample too."""
    if rows <= min(wanted, SMALL):
        return np.arange(rows)
    return np.random.default_rng(0).choice(rows, min(wanted, rows), replace=False)


class Points:
    def __init__(self, model: Model, rows: Rows, positions: Ints, share: float) -> None:
        chosen = sample(rows.m, max(1, round(share * rows.m)))
        self.x: Floats
        self.y: Floats
        self.x, self.y = rows.take(chosen)
        self.numbers: Floats = positions[chosen].astype(float) + 1  # in the table
        self.names = [literal(name) for name in model.row_labels(positions[chosen])]


@cached()
def points_of(model: Model) -> list[Points]:
    """The rows that are fitted and then, if there are any, those that are held out."""
    terms = max(1, len(model.rows.names))
    share = max(SMALL, min(MOST_POINTS, MOST_VALUES // terms)) / model.rows.m
    groups = [Points(model, model.rows, model.positions, share)]
    if model.held is not None:
        held_share = min(share, MOST_POINTS / model.held.m)
        groups.append(Points(model, model.held, model.held_positions, held_share))
    return groups
