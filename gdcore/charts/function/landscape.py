"""A function as a curve or as contours, with each run's path on it."""

from collections.abc import Sequence

import numpy as np

from gdcore.arrays import Floats
from gdcore.cache import cached
from gdcore.charts import figure, landscape
from gdcore.charts.figure import Spec, literal, packed
from gdcore.charts.function.window import Window, heights, places, records_near, window_of
from gdcore.charts.history import History
from gdcore.solver.formula.problem import FormulaProblem
from gdcore.solver.formula.record import FormulaRecord
from gdcore.wording import joined

CURVE, CURVE_BEYOND = 401, 500  # places within the window, and on each side of it
GRID, GRID_BEYOND = 81, 30
CONTOURS, MOST_CONTOURS = 13, 40  # within the window, and up or down in all
OFF_THE_CHART = 1000  # times its height: a browser is slow to draw a line that goes much further


def landscape_panel(
    runs: Sequence[FormulaRecord], histories: Sequence[History], asking: bool
) -> Spec:
    problem, window = runs[0].problem, window_of(runs, asking)
    axes = [
        figure.axis(literal(name), list(span), showgrid=problem.n == 1)
        for name, span in zip(problem.names, window, strict=True)
    ]
    if problem.n == 1:
        x, y = _curve(problem, window)
        seen = np.concatenate([run.costs[: 1 if asking else records_near(run)] for run in runs])
        low, high = height_range(y[(x >= window[0][0]) & (x <= window[0][1])], seen)
        y = np.clip(y, low - OFF_THE_CHART * (high - low), high + OFF_THE_CHART * (high - low))
        still = [figure.line(x, y, {"color": figure.POINT, "width": 2}, name="J")]
        axes.append(figure.axis("J", [low - 0.12 * (high - low), high + 0.06 * (high - low)]))
        notes = ["The straight line is the tangent: J's slope."]
    else:
        contours, has_gaps = _contours(problem, window)
        still, notes = [contours], ["Blue is low.", "Where it is blank, J has no value." * has_gaps]
        width, height = np.ptp(window, axis=1)
        if max(width / height, height / width) <= landscape.FLATTEST:
            axes[1]["scaleanchor"] = "x"
        else:
            notes.append("The axes differ in scale, which distorts angles.")
    alt = f"J over {joined(problem.names)}. The path starts at {problem.place(runs[0].thetas[0])}."
    panel = figure.panel(
        "Function", figure.sentences(*notes), alt, still, xaxis=axes[0], yaxis=axes[1]
    )
    panel["figure"]["data"] += landscape.paths(
        dict(enumerate(histories)), len(histories) > 1, panel
    )
    return panel | {"space": figure.identity(problem.text)}


def height_range(costs: Floats, seen: Floats) -> tuple[float, float]:
    """The heights to show: all that the runs have `seen`, and J's own but for steep walls."""
    costs = np.append(costs[np.isfinite(costs)], seen[:1])
    least, low, usual, high = np.quantile(costs, [0, 0.1, 0.7, 0.9])
    # Beside a pole J has no bottom.
    bottom = min(max(least, low - 3 * (high - low)), seen.min())
    top = max(min(costs.max(), max(usual, seen.max()) * 1.3 - bottom * 0.3), seen.max())
    return (float(bottom), float(top)) if top > bottom else (float(bottom) - 1, float(top) + 1)


@cached(most=2)
def _curve(problem: FormulaProblem, window: Window) -> tuple[Floats, Floats]:
    x = places(window[0], CURVE, CURVE_BEYOND)
    y, slopes = heights(problem, x), np.sign(problem.gradients(x[:, None])[:, 0])
    # Across a pole, J changes against the slope on both sides.
    poles = np.flatnonzero((slopes[1:] == slopes[:-1]) & (np.sign(np.diff(y)) * slopes[1:] < 0)) + 1
    return np.insert(x, poles, x[poles]), np.insert(y, poles, np.nan)


@cached(most=2)
def _contours(problem: FormulaProblem, window: Window) -> tuple[Spec, bool]:
    """The trace, and whether J is undefined anywhere in the window."""
    x, y = (places(span, GRID, GRID_BEYOND) for span in window)
    within = (slice(GRID_BEYOND, -GRID_BEYOND),) * 2
    z = _evened(heights(problem, x, y), within)
    low, high = np.nanquantile(np.append(z[within], 0), [0.01, 0.99])
    z = (z / ((high - low) / CONTOURS or 1)).clip(-MOST_CONTOURS, MOST_CONTOURS)
    low, high = np.nanquantile(np.append(z[within], 0), [0, 0.9])
    first, last = np.nanquantile(np.append(z, 0), [0, 1]).round()
    return {
        "type": "contour",
        **{"x": packed(x), "y": packed(y), "z": packed(z, "f4")},
        "name": "contours",
        "contours": {"start": first + 0.5, "end": max(last - 0.5, first + 1.5), "size": 1},
        "line": {"color": figure.CONTOUR, "width": 1},
        "colorscale": [[0, figure.LOW], [1, figure.PAPER]],
        **{"zmin": float(low), "zmax": float(high) + 1e-6, "showscale": False},
        "connectgaps": False,
        "hoverinfo": "skip",
    }, bool(np.isnan(z[within]).any())


@np.errstate(all="ignore")
def _evened(z: Floats, within: tuple[slice, ...]) -> Floats:
    """J on a scale on which Plotly's evenly spaced contours show both a valley and its walls."""
    inner = z[within]
    slopes = np.hypot(*np.gradient(inner))
    if not np.isfinite(slopes).any():
        return 0 * z
    is_level = np.nanmin(slopes) < 0.1 * np.nanmedian(slopes)
    rise = z - (inner.flat[np.nanargmin(slopes)] if is_level else np.nanmedian(inner))
    shares = abs(rise) / (np.nanmedian(abs(rise[within])) or np.nanmax(abs(rise[within])) or 1)
    # Around a level point, roots give evenly spaced rings.
    evened: Floats = np.sign(rise) * np.arcsinh(np.sqrt(shares) if is_level else shares / 2)
    return evened
