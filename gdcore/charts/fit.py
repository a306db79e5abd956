"""The Fit chart: the points and least squares' answer. The player adds what moves."""

from collections.abc import Iterable
from weakref import WeakKeyDictionary

import numpy as np

from gdcore.arrays import Floats
from gdcore.charts import figure
from gdcore.charts.figure import Spec, literal
from gdcore.data.model import Model
from gdcore.run import Run
from gdcore.wording import number

MOST_POINTS = 1000
MOST_VALUES = 20_000  # points × terms
SMALL = 100  # up to this many rows, residuals and the rows of each step are drawn


class Points:
    """The rows that are drawn: all of them, or always the same sample."""

    def __init__(self, model: Model) -> None:
        problem = model.rows
        most = min(MOST_POINTS, MOST_VALUES // len(problem.names))
        rows = np.sort(np.random.default_rng(0).choice(problem.m, min(most, problem.m), False))
        values = problem.block(rows, len(rows))[1:]
        self.x: Floats = values[:-1].T
        self.y: Floats = values[-1]
        names: Iterable[object] = (
            model.row_names[model.positions[rows]] if model.has_row_names else []
        )
        self.names = [literal(name) for name in names]


_points: WeakKeyDictionary[Model, Points] = WeakKeyDictionary()


def points_of(model: Model) -> Points:
    return _points.get(model) or _points.setdefault(model, Points(model))


def fit_panel(run: Run) -> Spec:
    problem, scaling, points = run.model.rows, run.problem.scaling, points_of(run.model)
    x, y = points.x, points.y
    exact, start = scaling.coefficients(np.array([run.optimum, run.thetas[0]]))
    span = _vertical_span(y, start[0] + x @ start[1:])
    if run.status == "diverged":  # room to see the line overshoot
        reach = min(3.5 * (2 * run.costs[0]) ** 0.5, 4 * (span[1] - span[0]))
        span = [min(span[0], float(y.mean()) - reach), max(span[1], float(y.mean()) + reach)]
    target, small = literal(problem.target), problem.m <= SMALL
    names = {"text": points.names} if points.names else {}
    hover = "%{text}<br>" * len(names)
    style = {"color": figure.POINT, "size": 8 if small else 4, "opacity": 1 if small else 0.6}
    drawn = "" if len(y) == problem.m else f" A sample of {len(y):,} rows is drawn."

    if len(problem.names) == 1:
        across = figure.padded(x.min(), x.max())
        feature = literal(problem.names[0])
        hover += f"{feature}: %{{x}}<br>{target}: %{{y}}<extra></extra>"
        return figure.panel(
            "Fit",
            f"Dashed: the least-squares line.{drawn}",
            f"{problem.target} against {problem.names[0]}, with the line of each step. Least "
            f"squares has intercept {number(exact[0])} and slope {number(exact[1])}.",
            [
                figure.markers(x[:, 0], y, style, hovertemplate=hover, **names),
                figure.line(across, exact[0] + exact[1] * np.array(across), figure.REFERENCE),
            ],
            xaxis=figure.axis(feature, across),
            yaxis=figure.axis(target, span),
        )

    across = figure.padded(y.min(), y.max())
    hover += "actual: %{x}<br>least squares: %{y:.4~g}<extra></extra>"
    best = exact[0] + x @ exact[1:]
    return figure.panel(
        "Fit",
        f"Rings: least squares' predictions. Dashed: a perfect fit.{drawn}",
        f"Predicted against actual {problem.target} at each step. At the end R² is "
        f"{number(run.r_squared or 0, 3)}.",
        [
            figure.markers(
                y, best, style | {"symbol": "circle-open"}, hovertemplate=hover, **names
            ),
            figure.line(across, across, figure.REFERENCE),
        ],
        xaxis=figure.axis(f"actual {target}", across),
        yaxis=figure.axis(f"predicted {target}", span),
    )


def _vertical_span(y: Floats, first_predictions: Floats) -> list[float]:
    """The data, and the starting line too unless that would squash the data."""
    low, high = y.min(), y.max()
    middle, reach = float(first_predictions.mean()), 1.2 * (high - low)
    if low - reach <= middle <= high + reach:
        low, high = min(low, middle), max(high, middle)
    return figure.padded(low, high)
