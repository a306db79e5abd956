"""A run on the Fit chart: its traces, and what the player needs to move them or let a hand do so.

A *shape* is places on the chart, each with a row of `basis` which, weighted by a frame's
coefficients, gives the prediction there.
"""

import math
from typing import Literal, NamedTuple

import numpy as np

from gdcore.arrays import Floats
from gdcore.charts import figure
from gdcore.charts.figure import Spec, compact, literal, packed
from gdcore.charts.history import History
from gdcore.charts.points import SMALL, Points, points_of
from gdcore.charts.traces import NOTHING, faint, moving
from gdcore.run import BaseRun

Kind = Literal["curve", "boundary", "dots"]
Span = list[float]

CURVE_PLACES, GRID_LINES = 161, 41
LINK_REACH, LINK_PLACES = 12, 801  # a table of probabilities that is right to four places
GRIPS = (0.85, 0.15)  # where along the chart the line has its handles
OUTER_GRIPS = (0.95, 0.05)  # clear of points that can be moved themselves
FAN = 20  # the overshoots that are drawn of a diverging curve
ROW = "row"  # what lies across the chart of a model with no features


def kind_of(run: BaseRun) -> Kind:
    """A curve over one column, the boundary between classes over two, or a dot for each row."""
    columns = len(run.model.terms.names) - len(run.model.terms.products)
    if columns <= 1:
        return "curve"
    return "boundary" if columns == 2 and run.problem.loss.classifies else "dots"


def is_level(run: BaseRun) -> bool:
    """Whether the model is a constant, whose curve is level, over the rows in their order."""
    return not run.model.terms.names


def is_line(run: BaseRun) -> bool:
    return len(run.model.terms.names) == 1 and not run.problem.loss.classifies


def shares_chart(run: BaseRun, other: BaseRun) -> bool:
    """Curves over the same columns can share the chart. Clouds of dots would hide each other."""
    one, two = ((each.model.features, each.problem.loss.classifies) for each in (run, other))
    return other is run or (one == two and kind_of(run) != "dots")


def basis(run: BaseRun, x: Floats) -> Floats:
    return np.column_stack([np.ones(len(x)), x]) if run.problem.intercept else x


def _basis_at(run: BaseRun, *columns: Floats) -> Floats:
    """The terms at places that are given by the values of their one or two columns."""
    x = np.column_stack(columns)
    if is_level(run):
        return np.ones_like(x)
    products = [x[:, factors].prod(axis=1) for factors in run.model.terms.products]
    return basis(run, np.column_stack([x, *products]))


def predictions(run: BaseRun, weights: Floats, coefficients: Floats) -> Floats:
    with np.errstate(all="ignore"):
        predicted: Floats = run.problem.loss.prediction(weights @ coefficients)
    return predicted


def prediction_hover(run: BaseRun, value: str = "y", name: str = "") -> str:
    own, form = ("P", ".3f") if run.problem.loss.classifies else ("ŷ", ",.5~g")
    return f"{name or f'{own} ='} %{{{value}:{form}}}"


def places(run: BaseRun, points: Points) -> tuple[Floats, Floats]:
    """Where rows lie on the chart. Dots of one class are spread out, so that each shows."""
    if kind_of(run) == "curve":
        return points.numbers if is_level(run) else points.x[:, 0], points.y
    if kind_of(run) == "boundary":
        return points.x[:, 0], points.x[:, 1]
    spread = np.arange(len(points.y)) * 0.618034 % 1 * 0.6 - 0.3
    return points.y + spread if run.problem.loss.classifies else points.y, points.y


class Shape(NamedTuple):
    """A boundary's places are a grid. Each term there is its part across times its part up."""

    across: Floats
    basis: Floats
    up: Floats | None = None
    basis_up: Floats | None = None

    def data(self, run: BaseRun, coefficients: Floats) -> Spec:
        """A trace's x and y and, for a boundary, its z."""
        if self.basis_up is None:
            return {"x": self.across, "y": predictions(run, self.basis, coefficients)}
        with np.errstate(all="ignore"):
            z = np.nan_to_num(self.basis_up * coefficients @ self.basis.T)
        return {"x": self.across, "y": self.up, "z": z}


def shape_of(run: BaseRun, across: Span, up: Span) -> Shape:
    if kind_of(run) == "dots":
        points = points_of(run.model)[0]
        return Shape(places(run, points)[0], basis(run, points.x))
    if kind_of(run) == "curve":
        x = np.linspace(across[0], across[1], CURVE_PLACES)
        return Shape(x, _basis_at(run, x))
    ones = np.ones(GRID_LINES if run.model.terms.products else 2)
    x, y = (np.linspace(low, high, len(ones)) for low, high in (across, up))
    return Shape(x, _basis_at(run, x, ones), y, _basis_at(run, ones, y))


def for_player(run: BaseRun, shape: Shape) -> Spec:
    sent: Spec = {"across": packed(shape.across), "basis": packed(shape.basis), "fan": FAN}
    if shape.up is not None and shape.basis_up is not None:
        return sent | {"up": packed(shape.up), "basisUp": packed(shape.basis_up)}
    if kind_of(run) == "dots":
        sent["hurried"] = SMALL  # only these follow quick moves: a dot costs as much as a line
    if run.problem.loss.classifies:
        table = run.problem.loss.prediction(np.linspace(-LINK_REACH, LINK_REACH, LINK_PLACES))
        sent |= {"link": compact(table), "reach": LINK_REACH}
    return sent


def fit_traces(
    run: BaseRun, shape: Shape, history: History, index: int, racing: bool, exact: Floats | None
) -> list[Spec]:
    """The line, curve, boundary or dots, and where they will end or how they will overshoot."""
    frames, colour = history.series["coefficients"], figure.colour(index)
    data, meta = shape.data(run, frames[-1]), {"run": index, "part": "fit"}
    line, ahead = {"color": colour, "width": 2.5 if racing else 3.3}, meta | {"part": "goal"}
    if kind_of(run) == "boundary":
        shading = figure.SHADED if index == 0 else {}
        return [
            moving("descent ahead", ahead, **data, **figure.ZERO_LINE, line=faint(line)),
            moving("descent", meta, **data, **figure.ZERO_LINE | shading, line=line),
        ]
    value = prediction_hover(run)
    if kind_of(run) == "dots":
        return [moving("descent", meta, **data, **_dots(run, shape, value, exact))]
    fan = NOTHING
    if index == 0 and history.sent["diverged"]:
        curves = [shape.data(run, frame) for frame in frames[:FAN]]
        fan = {a: np.ravel([np.append(curve[a], np.nan) for curve in curves]) for a in "xy"}
    where = "" if is_level(run) else f"{literal(run.problem.rows.names[0])} = %{{x:,.5~g}}<br>"
    said = f"{f'run {index + 1}<br>' * racing}{where}{value}<extra></extra>"
    return [
        moving("descent ahead", ahead, **fan, line=faint(line)),
        moving("descent", meta, **data, line=line, hovertemplate=said),
    ]


def _dots(run: BaseRun, shape: Shape, value: str, exact: Floats | None) -> Spec:
    """The style of descent's dots. Their hover gives the exact fit too, as they cover its rings."""
    actual = "" if run.problem.loss.classifies else f"<br>{literal(run.model.target)} = %{{x}}"
    dots: Spec = {"mode": "markers", "text": points_of(run.model)[0].names}
    dots["marker"] = {"color": figure.colour(0), "size": 7 if run.problem.m <= SMALL else 3.5}
    if exact is not None:
        value += f"<br>{prediction_hover(run, 'customdata', 'exact fit:')}"
        dots["customdata"] = compact(predictions(run, shape.basis, exact))
    return dots | {"hovertemplate": f"%{{text}}{actual}<br>{value}<extra></extra>"}


def predicting(points: Spec, run: BaseRun, history: History) -> Spec:
    """The fitted rows' trace, whose hover now gives descent's prediction too."""
    weights = basis(run, points_of(run.model)[0].x)
    said = f"<br>{prediction_hover(run, 'customdata')}<extra>"
    return points | {
        "name": "rows",
        "meta": {"run": 0, "part": "rows"},
        "customdata": predictions(run, weights, history.series["coefficients"][-1]),
        "hovertemplate": points["hovertemplate"].replace("<extra>", said),
    }


def row_traces(run: BaseRun, history: History) -> tuple[list[Spec], Spec]:
    """The residuals and the circles round the next update's rows; and the rows, for the player."""
    kind, points = kind_of(run), points_of(run.model)[0]
    (across, up), weights = places(run, points), basis(run, points.x)
    predicted, traces = predictions(run, weights, history.series["coefficients"][-1]), []
    if kind != "boundary":
        y = np.column_stack([up, predicted, np.full(len(up), np.nan)]).ravel()
        style: Spec = {"line": {"color": figure.faded(figure.colour(0), 60), "width": 1.1}}
        meta = {"run": 0, "part": "residuals"}
        traces.append(moving("residuals", meta, x=np.repeat(across, 3), y=y, **style))
    if "batches" in history.series:
        used = [row for row in history.series["batches"][-1] if row >= 0]
        x, y = across[used], (predicted if kind == "dots" else up)[used]
        ring = {"color": figure.colour(1), "size": 18, "symbol": "circle-open"}
        style = {"mode": "markers", "marker": ring | {"line": {"width": 2.5}}}
        traces.append(moving("next update", {"run": 0, "part": "batch"}, x=x, y=y, **style))
    own = {"basis": packed(weights)} if kind == "curve" else {}  # dots are the rows themselves
    return traces, {"kind": kind, "across": packed(across), "up": packed(up)} | own


def grip(run: BaseRun, across: Span, outer: bool) -> Spec | None:
    """Where a straight line can be held, and how θ follows from its heights there."""
    low, high = across
    x = low + (high - low) * np.array(OUTER_GRIPS if outer else GRIPS)
    if is_level(run) and not run.problem.loss.classifies:
        return {"places": [x[0]], "toTheta": [[1]], "digits": 4, "level": True}
    if not is_line(run):
        return None
    if not run.problem.intercept:
        x = x[[np.argmax(abs(x))]]
    to_heights = basis(run, x[:, None]) @ run.problem.scaling.coefficients(np.eye(len(x))).T
    # Far from 0, an intercept and a slope nearly cancel, and so need more digits.
    digits = 4 + round(math.log10(max(abs(low), abs(high)) / (high - low)))
    return {"places": x.tolist(), "toTheta": np.linalg.inv(to_heights).tolist(), "digits": digits}
