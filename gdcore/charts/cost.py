"""The Cost chart's axes, for J and for J − least cost. The player draws the curves."""

import math
from collections.abc import Sequence

import numpy as np

from gdcore.charts import figure
from gdcore.charts.figure import Spec
from gdcore.charts.frames import records_shown
from gdcore.run import Run
from gdcore.solver import work
from gdcore.wording import count, number

DECADES = 16  # of J − least cost: below that lies only rounding


def excess_floor(runs: Sequence[Run]) -> float:
    return max(runs[0].model.rows.variance * 10.0**-DECADES, 1e-300)


def cost_panels(runs: Sequence[Run]) -> tuple[Spec, Spec]:
    """The chart of J, and the chart of J − least cost."""
    run = runs[0]
    calm = [each for each in runs if each.status != "diverged"]
    shown = [(each, records_shown(each)) for each in calm or runs]
    end = max(float(each.passes[records - 1]) for each, records in shown) or 1.0
    peak = max(float(each.excess[:records].max()) for each, records in shown)
    start = max(float(each.excess[0]) for each in runs)
    peak = max(peak, start * (3 if calm and len(calm) < len(runs) else 1), excess_floor(runs))
    across = _passes_axis(runs, end)

    least, highest = run.least_cost, max(each.least_cost for each in runs) + peak
    note = f"Dashed: the least cost, {number(least)}."
    leaves = ""
    if records_shown(run) < len(run.steps):
        leaves = f" Only the take-off is played: J goes on to {number(run.cost, 2)}."
    if highest > 100 * (least + start):  # a blow-up would flatten everything before it
        lowest = max(min(each.least_cost for each in runs), (least + start) / 1000, 1e-300)
        upright = figure.axis("J (log axis)", _decades(lowest, highest), log=True)
    else:
        upright = figure.axis("J", [-0.03 * highest, 1.06 * highest])
    alt = (
        f"The cost goes from {number(run.costs[0])} to {number(run.cost)} in "
        f"{count(int(run.steps[-1]), 'step')}. The least possible is {number(least)}."
    )
    ends = np.array(across["range"], dtype=float)
    ends = 10**ends if across["type"] == "log" else ends
    floor = figure.line(ends, [least, least], figure.REFERENCE)

    lowest = max(min(float(each.excess.min()) for each in runs), excess_floor(runs))
    own = " Each run is held against its own least cost." * _least_costs_differ(runs)
    above = figure.axis("J − least cost", _decades(lowest, peak), log=True)
    return (
        figure.panel("Cost", note + leaves, alt, [floor], xaxis=across, yaxis=upright),
        figure.panel(
            "Cost",
            f"A straight line gains digits at a steady rate.{own}{leaves}"
            if across["type"] == "linear"
            else f"Each gridline down is closer by a fixed factor.{own}{leaves}",
            alt,
            [figure.line([], [], figure.REFERENCE)],
            xaxis=across,
            yaxis=above,
        ),
    )


def _least_costs_differ(runs: Sequence[Run]) -> bool:
    return len({frozenset(run.model.features) for run in runs}) > 1


def _decades(low: float, high: float) -> list[float]:
    return [math.floor(math.log10(low)) - 0.2, math.ceil(2 * math.log10(high)) / 2 + 0.2]


def _passes_axis(runs: Sequence[Run], end: float) -> Spec:
    per_pass = [work.steps_per_pass(run.problem, run.settings) for run in runs]
    title = "passes over the data"
    if len(runs) == 1 or max(per_pass) == 1:
        title = work.pass_name(runs[0].problem, runs[0].settings)
    if max(per_pass) >= 30 and end * max(per_pass) > 2000:  # most of it happens in the first pass
        return figure.axis(title, [-math.log10(2 * max(per_pass)), math.log10(2 * end)], log=True)
    ticks = {"dtick": 1} if end <= 6 and max(per_pass) == 1 else {}
    return figure.axis(title, [-0.035 * end, 1.04 * end]) | ticks
