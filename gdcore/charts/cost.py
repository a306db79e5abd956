"""The Cost chart, of J and of J − least cost."""

import math
from collections.abc import Sequence

import numpy as np

from gdcore.charts import figure, traces
from gdcore.charts.figure import Spec, sentences
from gdcore.charts.frames import records_shown
from gdcore.charts.history import History
from gdcore.run import BaseRun
from gdcore.wording import count, number

DECADES = 16  # of J − least cost: below that lies only rounding
UNKNOWN_DECADES = 6  # shown while a lesson asks how far J will fall
ROOM = 1.5  # the axes grow by this factor at a time, so that they seldom move during a drag


def excess_floor(runs: Sequence[BaseRun]) -> float:
    return max(runs[0].problem.typical_cost * 10.0**-DECADES, 1e-300)


def cost_panels(
    runs: Sequence[BaseRun], histories: Sequence[History], asking: bool, answers: bool
) -> tuple[Spec, Spec]:
    """The charts of J and of J − least cost."""
    run, floor = runs[0], excess_floor(runs)
    start = max(max(float(each.costs[0]) for each in runs), floor)
    if asking:
        end, peak = max(float(each.iterations) for each in runs), start
        lowest = start * 10.0**-UNKNOWN_DECADES
        alt = f"The cost starts at {number(run.costs[0])}."
    else:
        end, peak = _reach(runs, histories[len(runs) :], start)
        lowest = max(min(float(each.excess.min()) for each in runs), floor)
        steps = count(int(run.steps[-1]), "step")
        alt = f"The cost goes from {number(run.costs[0])} to {number(run.cost)} in {steps}."
    across = _passes_axis(runs, end)

    held_out = [each for each in runs if each.held_out_costs is not None]
    if peak > 100 * start:  # a blow-up would flatten everything before it
        bottom = max(min(each.least_cost for each in runs), start / 1000)
        upright = figure.axis("J (log axis)", _decades(bottom, peak), log=True)
    elif held_out and not asking and start > 20 * (best := _best(held_out)):
        # The two curves part far below where they start.
        span = [math.log10(max(best, start / 1e4)) - 0.1, math.log10(peak) + 0.1]
        upright = figure.axis("J (log axis)", span, log=True)
    else:
        upright = figure.axis("J", [-0.03 * peak, 1.06 * peak])
    above = figure.axis("J − least cost", _decades(min(lowest, peak / 10), peak), log=True)

    least, still = "", []
    if answers and run.problem.has_optimum:
        least = f"Dashed: the least cost, {number(run.least_cost)}."
        alt += f" The least possible is {number(run.least_cost)}."
        ends = np.array(across["range"])
        ends = 10**ends if across["type"] == "log" else ends
        still = [figure.line(ends, [run.least_cost] * 2, figure.REFERENCE, name="least cost")]
    turns = [_turning_point(run)] if answers and run.verdict.cause == "overfit" else []
    leaves = ""
    if not asking and records_shown(run) < len(run.steps):
        leaves = f"Only the take-off is shown: J goes on to {number(run.cost, 2)}."
    note = sentences(_held_out_note(runs, bool(turns)) if held_out else "", least, leaves)
    log_note = sentences(_log_note(runs, across), leaves)
    lowest_places = {"x": 0.5 / max(each.steps_per_pass for each in runs), "y": floor}
    plain, logged = _curves(histories, lowest_places)
    return (
        figure.panel("Cost", note, alt, still + turns + plain, xaxis=across, yaxis=upright)
        | {
            "space": figure.space(
                run, "J", run.settings.loss, run.problem.loss_parameters, across["title"]
            )
        },
        figure.panel("Cost", log_note, alt, logged, xaxis=across, yaxis=above)
        | {
            "space": figure.space(
                run, "excess", run.settings.loss, run.problem.loss_parameters, across["title"]
            )
        },
    )


def _curves(histories: Sequence[History], lowest: Spec) -> tuple[list[Spec], list[Spec]]:
    """The moving traces of the two charts."""
    racing, plain, logged = len(histories) > 1, [], []
    gap = "J = %{customdata[1]:,.5~g}<br>J − least = %{customdata[2]:,.3~g}"
    for index, history in enumerate(histories):
        meta = {"run": index, "x": "passes", "lowest": lowest}
        if "heldOut" in history.series:
            plain += _held_out_curve(meta | {"y": "heldOut"}, history, racing)
        plain += traces.run_trail("J", meta | {"y": "costs"}, history, racing)
        logged += traces.run_trail(
            "J − least cost", meta | {"y": "excess"}, history, racing, cost=gap
        )
    return traces.stacked(plain), traces.stacked(logged)


def _held_out_curve(meta: Spec, history: History, racing: bool) -> list[Spec]:
    colour = figure.colour(meta["run"] if racing else 1)
    line = {"color": colour} | ({"width": 2, "dash": "dot"} if racing else {"width": 2.5})
    ring = {"color": figure.PAPER, "size": 9, "line": {"color": colour, "width": 2}}
    said = traces.hover(history, meta["run"] + 1 if racing else None, "held-out J = %{y:,.5~g}")
    return traces.trail("held out", meta, history, line, {"mode": "markers", "marker": ring}, said)


def _reach(runs: Sequence[BaseRun], rivals: Sequence[History], start: float) -> tuple[float, float]:
    """The passes and the cost that the axes must reach. Calm runs come before diverging ones."""
    calm = [run for run in runs if run.status != "diverged"]
    end, peak = 0.0, start * (3 if 0 < len(calm) < len(runs) else 1)
    for run in calm or runs:
        records = records_shown(run)
        end = max(end, float(run.passes[records - 1]))
        peak = max(peak, float(run.costs[:records].max()))
        if run.held_out_costs is not None:
            peak = max(peak, min(float(run.held_out_costs[:records].max()), 3 * start))
    for rival in rivals:
        end = max(end, float(rival.series["passes"][-1]))
        peak = max(peak, min(float(rival.series["costs"].max()), 3 * start))
    if not calm and end > 10:
        end = min(_in_steps(end, 10), float(max(run.iterations for run in runs)))
    return end or 1.0, _in_steps(peak, start)


def _best(runs: Sequence[BaseRun]) -> float:
    """About the lowest that the curves get: a power of two, so that the axis seldom moves."""
    curves = [curve for run in runs for curve in (run.costs, run.held_out_costs)]
    lowest = min(float(curve.min()) for curve in curves if curve is not None)
    return 2.0 ** math.floor(math.log2(max(lowest, 1e-300)))


def _in_steps(value: float, first: float) -> float:
    steps = math.ceil((math.log(value) - math.log(first)) / math.log(ROOM) - 1e-9)
    return first * ROOM**steps if steps < 100 else value


def _turning_point(run: BaseRun) -> Spec:
    assert run.held_out_costs is not None
    best = [int(run.held_out_costs.argmin())]
    hover = f"least held-out cost, %{{y:.4~g}}, at {run.pass_name} %{{x:.4~g}}<extra></extra>"
    x, y = run.passes[best], run.held_out_costs[best]
    return figure.markers(x, y, figure.MINIMUM, hovertemplate=hover)


def _held_out_note(runs: Sequence[BaseRun], turned: bool) -> str:
    look = "Orange" if len(runs) == 1 else "Dotted"
    return f"{look}: the held-out rows, least at ×." if turned else f"{look}: the held-out rows."


def _log_note(runs: Sequence[BaseRun], across: Spec) -> str:
    note = "Each gridline down divides the gap by the same factor."
    if across["type"] == "linear":
        note = "Where it is straight, the gap shrinks by a fixed factor at each step."
    if not all(math.isclose(run.least_cost, runs[0].least_cost) for run in runs):
        note += " Each run is held against its own least cost."
    return note


def _decades(low: float, high: float) -> list[float]:
    return [math.floor(math.log10(low)) - 0.2, math.ceil(2 * math.log10(high)) / 2 + 0.2]


def _passes_axis(runs: Sequence[BaseRun], end: float) -> Spec:
    per_pass = max(run.steps_per_pass for run in runs)
    title = runs[0].pass_name if len(runs) == 1 or per_pass == 1 else "passes over the data"
    # Most of it happens in the first pass; or held-out rows do best long before the end.
    held_out = any(run.held_out_costs is not None for run in runs)
    if (per_pass >= 30 and end * per_pass > 2000) or (held_out and end > 300):
        return figure.axis(title, [-math.log10(2.5 * per_pass), math.log10(2 * end)], log=True)
    ticks = {"dtick": 1} if end <= 6 and per_pass == 1 else {}
    return figure.axis(title, [-0.035 * end, 1.04 * end]) | ticks
