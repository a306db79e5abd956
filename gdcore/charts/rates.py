"""The learning-rate chart: the cost that each α reaches."""

import math

import numpy as np

from gdcore.arrays import Floats
from gdcore.charts import figure
from gdcore.charts.cost import excess_floor
from gdcore.charts.figure import Spec
from gdcore.run import Run
from gdcore.wording import count, number


def rates_panel(run: Run, alphas: Floats, excess: Floats) -> Spec:
    floor, now, limit = excess_floor([run]), run.alpha, run.limit
    ceiling = 10 * max(float(run.excess[0]), run.problem.typical_cost)
    heights = np.clip(excess, floor, ceiling)
    (tied,) = np.nonzero(heights == heights.min())
    best, off = tied[len(tied) // 2], excess >= ceiling

    marks = [(now, "now", figure.colour(0), 0.42), (float(alphas[best]), "best", figure.INK, 0.31)]
    marks += [] if limit is None else [(limit, "limit", figure.WARN, 0.2)]
    across = figure.padded(math.log10(min(alphas[0], now)), math.log10(max(alphas[-1], now)), 0.03)
    upright = figure.padded(math.log10(heights.min()), math.log10(ceiling))
    length = count(run.iterations, run.pass_name)
    costs = [number(value + run.least_cost, 6) for value in excess]
    dots = {
        "color": figure.colour(0),
        "size": 8,
        "symbol": np.where(off, "triangle-up", "circle").tolist(),
    }
    return figure.panel(
        f"The cost after {length}, for each α",
        figure.sentences(
            "Triangles are off the chart." if off.any() else "",
            "Theory gives no stability limit for this method." if limit is None else "",
        ),
        f"The lowest cost, {costs[best]}, comes at α = {number(alphas[best])}.",
        [
            figure.line(alphas, heights, {"color": figure.colour(0), "width": 2}),
            figure.markers(
                alphas,
                heights,
                dots,
                text=costs,
                hovertemplate="α = %{x:.3~g}<br>J = %{text}<extra></extra>",
            ),
        ],
        xaxis=figure.axis("learning rate α", across, log=True),
        yaxis=figure.axis("J − least cost", upright, log=True),
        hovermode="x",
        shapes=[
            {"type": "line", "x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper"}
            | {"line": {"color": colour, "width": 1.5, "dash": "dash"}}
            for x, _, colour, _ in marks
        ],
        annotations=[
            figure.label(math.log10(x), y, f"{name} {number(x)}", colour, yref="paper")
            for x, name, colour, y in marks
        ],
    ) | {"picks": "alpha", "hint": "Click to take that α."}
