"""What the player needs to draw any frame of a run on the Fit chart, and to let a hand move it.

A *shape* is places on the chart, each with a row of `basis` which, weighted by a frame's
coefficients, gives the prediction there.
"""

import math
from typing import Literal

import numpy as np

from gdcore.arrays import Floats
from gdcore.charts.figure import Spec, compact, packed
from gdcore.charts.points import Points, points_of
from gdcore.run import Run

Kind = Literal["curve", "boundary", "dots"]
Span = list[float]

CURVE_PLACES = 161
MOST_GRID_VALUES = 24_000  # places × coefficients, for a curved boundary
LINK_REACH = 12  # beyond this, a probability is within a hundredth of a pixel of 0 or 1
GRIPS = (0.85, 0.15)  # where along the chart the line has its handles


def kind_of(run: Run) -> Kind:
    """A curve over one column, the boundary between classes over two, or a dot for each row."""
    columns = len(run.model.terms.names) - len(run.model.terms.products)
    if columns == 1:
        return "curve"
    return "boundary" if columns == 2 and run.problem.logistic else "dots"


def is_line(run: Run) -> bool:
    return len(run.model.terms.names) == 1 and not run.problem.logistic


def shares_chart(run: Run, other: Run) -> bool:
    """Curves over the same columns can share the chart. Clouds of dots would hide each other."""
    one, two = ((each.model.features, each.problem.logistic) for each in (run, other))
    return other is run or (one == two and kind_of(run) != "dots")


def basis(run: Run, x: Floats) -> Floats:
    return np.column_stack([np.ones(len(x)), x]) if run.problem.intercept else x


def _basis_at(run: Run, columns: Floats) -> Floats:
    """For places that are given by the values of their one or two columns."""
    products = [columns[:, factors].prod(axis=1) for factors in run.model.terms.products]
    return basis(run, np.column_stack([columns, *products]))


def places(run: Run, points: Points) -> tuple[Floats, Floats]:
    """Where rows lie on the chart. Dots of one class are spread out, so that each shows."""
    if kind_of(run) == "curve":
        return points.x[:, 0], points.y
    if kind_of(run) == "boundary":
        return points.x[:, 0], points.x[:, 1]
    spread = np.arange(len(points.y)) * 0.618034 % 1 * 0.6 - 0.3
    return points.y + spread if run.problem.logistic else points.y, points.y


def curve(run: Run, across: Span) -> tuple[Floats, Floats]:
    """Places across the chart, and the basis there."""
    x = np.linspace(across[0], across[1], 2 if is_line(run) else CURVE_PLACES)
    return x, _basis_at(run, x[:, None])


def grid(run: Run, across: Span, up: Span) -> tuple[Floats, Floats, Floats]:
    """The lines of a grid over the chart, and the basis where they cross, row by row."""
    curved = bool(run.model.terms.products)
    side = min(41, math.isqrt(MOST_GRID_VALUES // run.problem.n)) if curved else 2
    x, y = (np.linspace(low, high, side) for low, high in (across, up))
    return x, y, _basis_at(run, np.column_stack([np.tile(x, side), np.repeat(y, side)]))


def shape(run: Run, across: Span, up: Span) -> Spec:
    kind, points = kind_of(run), points_of(run.model)[0]
    told: Spec = {"kind": kind, "link": None}
    if run.problem.logistic:
        table = run.problem.loss.link(np.linspace(-LINK_REACH, LINK_REACH, 241))
        told["link"] = {"reach": LINK_REACH, "table": compact(table)}
    if kind == "dots":
        x, weights = places(run, points)[0], basis(run, points.x)
    elif kind == "curve":
        x, weights = curve(run, across)
    else:
        x, y, weights = grid(run, across, up)
        told["up"] = packed(y)
    return told | {"across": packed(x), "basis": packed(weights)}


def rows(run: Run) -> Spec:
    """For drawing residuals, and for circling the rows of a step."""
    points = points_of(run.model)[0]
    across, up = places(run, points)
    told = {"across": packed(across), "up": packed(up), "basis": packed(basis(run, points.x))}
    return told | {"residuals": kind_of(run) != "boundary"}


def grip(run: Run, across: Span) -> Spec | None:
    """Where a straight line can be held, and how θ follows from its heights there."""
    if not is_line(run):
        return None
    low, high = across
    x = low + (high - low) * np.array(GRIPS)
    if not run.problem.intercept:
        x = x[[np.argmax(abs(x))]]
    to_heights = basis(run, x[:, None]) @ run.problem.scaling.coefficients(np.eye(len(x))).T
    # Far from 0, an intercept and a slope nearly cancel, and so need more digits.
    digits = 4 + round(math.log10(max(abs(low), abs(high)) / (high - low)))
    to_theta = np.linalg.inv(to_heights).ravel().tolist()
    return {"places": x.tolist(), "toTheta": to_theta, "digits": digits}
