"""The learning-rate chart: the cost that each α reaches."""

import math

import numpy as np

from gdcore.arrays import Floats
from gdcore.charts import figure
from gdcore.charts.cost import DECADES, excess_floor
from gdcore.charts.figure import Spec
from gdcore.run import BaseRun
from gdcore.solver.formula.record import FormulaRecord
from gdcore.wording import count, number

LABEL_HEIGHT = 0.09  # of the chart's
TIE = 10  # times the floor: costs that are this close differ only by rounding


def rates_panel(run: BaseRun, alphas: Floats, excess: Floats, racing: bool = False) -> Spec:
    ceiling = 10 * max(float(run.excess[0]), run.problem.typical_cost)
    scale = "J − least cost", run.problem.floor, excess_floor([run]), ceiling
    return _panel(run, alphas, excess, scale, racing) | {"space": figure.space(run, run.terms)}


def function_rates_panel(run: FormulaRecord, alphas: Floats, costs: Floats, racing: bool) -> Spec:
    """J is measured from what it cannot go below or, failing that, from the lowest reached."""
    lowest, name = float(np.nanmin([*costs, run.costs[0]])), "J − lowest J reached"
    if math.isfinite(bound := float(np.fmax(run.problem.lower_bound, run.least_cost))):
        lowest = bound
        name = f"J {'+' if bound < 0 else '−'} {number(abs(bound))}" if bound else "J"
    fall = float(run.costs[0]) - lowest or 1.0
    scale = name, lowest, 10.0**-DECADES * max(fall, abs(lowest)), 10 * fall
    panel = _panel(run, alphas, costs - lowest, scale, racing)
    return panel | {"space": figure.identity(run.problem.text)}


def _panel(
    run: BaseRun | FormulaRecord,
    alphas: Floats,
    excess: Floats,
    scale: tuple[str, float, float, float],
    racing: bool,
) -> Spec:
    """`scale` is the name of `excess`, what it is measured from, and the least and most shown."""
    (name, base, floor, ceiling), now, limit = scale, run.alpha, run.limit
    lost = np.isnan(excess)  # J may have overflowed downwards, so these point nowhere
    excess = np.where(lost, np.inf, excess)
    heights = np.clip(excess, floor, ceiling)
    off = excess >= ceiling
    best = alphas[(heights <= heights.min() + TIE * floor) & ~off].tolist()

    marks = [(now, "now", figure.colour(0))]
    marks += [(best[0], "best tried", figure.INK)] if len(best) == 1 else []
    marks += [] if limit is None else [(limit, "limit", figure.WARN)]
    across = figure.padded(math.log10(min(alphas[0], now)), math.log10(max(alphas[-1], now)), 0.03)
    low, high = figure.padded(math.log10(heights.min()), math.log10(ceiling))
    upright = [low, low + (high - low) / (1 - len(marks) * LABEL_HEIGHT)]  # labels lie above it
    lines, labels = _marked(marks, across)
    length = "at most " * bool(run.settings.stop) + count(run.iterations, run.pass_name)
    costs = np.where(lost, "no value", [number(value + base, 6) for value in excess]).tolist()
    found, lowest = "No α that was tried stays on the chart.", costs[int(excess.argmin())]
    if len(best) == 1:
        found = f"The lowest cost, {lowest}, comes at α = {number(best[0])}."
    elif best:
        span = f"from {number(best[0])} to {number(best[-1])}"
        found = f"{len(best)} values of α, {span}, tie for the lowest cost, {lowest}."
    dots = {
        "color": figure.colour(0),
        "size": 8,
        "symbol": np.select([lost, off], ["x", "triangle-up"], "circle").tolist(),
    }
    return figure.panel(
        f"{"Run 1's" if racing else 'The'} cost after {length}, for each α",
        figure.sentences(
            found if len(best) > 1 else "",
            "Triangles are off the chart." if np.any(off & ~lost) else "",
            "Crosses overflowed or left the domain, and do not count." if lost.any() else "",
            "Theory gives no stability limit for these settings." if limit is None else "",
        ),
        found,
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
        yaxis=figure.axis(name, upright, log=True),
        hovermode="x",
        shapes=lines,
        annotations=labels,
    ) | {"picks": "alpha", "hint": "Click to take that α."}


def _marked(marks: list[tuple[float, str, str]], across: list[float]) -> tuple[list[Spec], ...]:
    """Dashed lines that end at their labels.

    The labels point into the widest gap between the lines, and those further from it stand higher.
    So each passes above the lines that are in its way.
    """
    edges = np.sort([*across, *(math.log10(x) for x, _, _ in marks)])
    gap = edges[np.diff(edges).argmax() :][:2].mean()
    lines, labels = [], []
    for rank, (x, name, colour) in enumerate(
        sorted(marks, key=lambda m: -abs(math.log10(m[0]) - gap))
    ):
        top, side = 1 - rank * LABEL_HEIGHT, 1 if math.log10(x) < gap else -1
        dashed = {"color": colour, "width": 1.5, "dash": "dash"}
        lines.append({"x0": x, "x1": x, "y0": 0, "y1": top, "yref": "paper", "line": dashed})
        place = {"xanchor": "left" if side > 0 else "right", "xshift": 3 * side, "yanchor": "top"}
        text = f"{name} {number(x)}"
        labels.append(figure.label(math.log10(x), top, text, colour, yref="paper", **place))
    return [line | {"type": "line"} for line in lines], labels
