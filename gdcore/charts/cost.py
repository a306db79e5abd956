"""The Cost chart, of J and of J − least cost."""

import math
from collections.abc import Sequence

import numpy as np

from gdcore.arrays import Floats
from gdcore.charts import figure, traces
from gdcore.charts.figure import Spec, sentences
from gdcore.charts.frames import records_shown
from gdcore.charts.history import History
from gdcore.page.measure import Measure
from gdcore.run import BaseRun
from gdcore.wording import count, number

DECADES = 16  # of J − least cost: below that lies only rounding
UNKNOWN_DECADES = 6  # shown while a lesson asks how far J will fall
ROOM = 1.5  # the axes grow by this factor at a time, so that they seldom move during a drag


def excess_floor(runs: Sequence[BaseRun]) -> float:
    return max(runs[0].problem.typical_cost * 10.0**-DECADES, 1e-300)


def cost_panels(
    runs: Sequence[BaseRun], histories: Sequence[History], measure: Measure, asking: bool,
    answers: bool,
) -> tuple[Spec, Spec]:  # fmt: skip
    """The charts of the `measure`, which is J wherever the runs share that, and of J − least."""
    run, own, name, floor = runs[0], histories[: len(runs)], measure.name, excess_floor(runs)
    start = max(*(float(_plotted(each, "curve")[0]) for each in own), floor)
    whose = "Run 1's cost" if len(runs) > 1 else "The cost"
    if asking:
        end, peak = max(float(each.iterations or 1) for each in runs), start
        alt = f"{whose} starts at {number(run.costs[0])}."
    else:
        end, peak = _reach(runs, histories, "curve", start)
        steps = count(int(run.steps[-1]), "step")
        alt = f"{whose} goes from {number(run.costs[0])} to {number(run.cost)} in {steps}."
    across = _passes_axis(runs, end)

    held_out = run.held_out_costs is not None  # those that race share their rows
    if peak > 100 * start:  # a blow-up would flatten everything before it
        bottom = max(min(map(measure.at_optimum, runs)), start / 1000)
        upright = figure.axis(f"{name} (log axis)", decades(bottom, peak), log=True)
    elif held_out and not asking and start > 20 * (best := _best(own)):
        # The two curves part far below where they start.
        span = [math.log10(max(best, start / 1e4)) - 0.1, math.log10(peak) + 0.1]
        upright = figure.axis(f"{name} (log axis)", span, log=True)
    else:
        upright = figure.axis(name, [-0.03 * peak, 1.06 * peak])

    gap, gap_floor = "J − least cost", floor
    if not measure.one_least:
        gap, gap_floor = "share of J − least cost", 10.0**-DECADES
        start = max(*(float(_plotted(each, "gap")[0]) for each in own), gap_floor)
        peak = _reach(runs, histories, "gap", start)[1]
    lowest = min(float(_plotted(each, "gap").min()) for each in own)
    lowest = start * 10.0**-UNKNOWN_DECADES if asking else max(lowest, gap_floor)
    above = figure.axis(gap, decades(min(lowest, peak / 10), peak), log=True)

    still, least = _least_lines(runs, measure, across) if answers else ([], "")
    turned = answers and measure.is_loss and run.verdict.cause == "overfit"
    still += [_turning_point(run)] if turned else []
    remarks = []
    if not asking and records_shown(run) < len(run.steps):
        j = "run 1's J" if len(runs) > 1 else "J"
        remarks.append(f"Only the take-off is shown: {j} goes on to {number(run.cost, 2)}.")
    if not all(each.theta_hover for each in histories):
        remarks.append("Pasted costs are drawn as they are, whichever J they are of.")
    held = _held_out_note(runs, turned) if held_out else ""
    note = sentences(measure.reason, held, least, *remarks)
    if any(math.isnan(each.least_cost) for each in runs):
        log_note = sentences("An unknown least cost is taken as 0.", *remarks)
    else:
        log_note = sentences(_log_note(measure, across), *remarks)
    first = 0.5 / max(each.steps_per_pass for each in runs)
    plain, logged = _curves(histories, measure, {"x": first, "y": floor}, gap_floor)
    space = run.settings.loss, run.problem.loss_parameters, across["title"]
    return (
        figure.panel(
            "Cost", note, sentences(alt, least), still + plain, xaxis=across, yaxis=upright
        )
        | {"space": figure.space(run, name, *space)},
        figure.panel("Cost", log_note, alt, logged, xaxis=across, yaxis=above)
        | {"space": figure.space(run, gap, *space)},
    )


def _plotted(history: History, name: str) -> Floats:
    values: Floats = history.series[history.plotted[name]]
    return values


def _least_lines(runs: Sequence[BaseRun], measure: Measure, across: Spec) -> tuple[list[Spec], str]:
    """Dashed lines for where the runs are heading, and a note that says so."""
    ends = np.array(across["range"])
    ends = 10**ends if across["type"] == "log" else ends
    lines = [
        figure.line(
            ends,
            [measure.at_optimum(run)] * 2,
            figure.REFERENCE | ({} if measure.one_least else {"color": figure.colour(index)}),
            name="least cost" if measure.one_least else "exact fit",
        )
        for index, run in enumerate(runs[:1] if measure.one_least else runs)
        if run.problem.has_optimum
    ]
    what = "each run's exact fit"
    if measure.one_least:
        what = f"the least cost, {number(runs[0].least_cost)}"
    return lines, f"Dashed: {what}." if lines else ""


def _curves(
    histories: Sequence[History], measure: Measure, lowest: Spec, gap_floor: float
) -> tuple[list[Spec], list[Spec]]:
    """The moving traces of the two charts."""
    racing, plain, logged = len(histories) > 1, [], []
    said = {} if measure.is_j else {"cost": f"{measure.name} = %{{y:,.5~g}}"}
    gap = "J = %{customdata[1]:,.5~g}<br>J − least = %{customdata[2]:,.3~g}"
    for index, history in enumerate(histories):
        meta = {"run": index, "x": "passes", "lowest": lowest}
        metas = {name: meta | {"y": series} for name, series in history.plotted.items()}
        if "held" in metas:
            plain += _held_out_curve(metas["held"], history, measure, racing)
        if "curve" in metas:
            plain += traces.run_trail("J", metas["curve"], history, racing, **said)
        metas["gap"]["lowest"] = lowest | {"y": gap_floor}
        logged += traces.run_trail("J − least cost", metas["gap"], history, racing, cost=gap)
    return traces.stacked(plain), traces.stacked(logged)


def _held_out_curve(meta: Spec, history: History, measure: Measure, racing: bool) -> list[Spec]:
    colour = figure.colour(meta["run"] if racing else 1)
    line = {"color": colour} | ({"width": 2, "dash": "dot"} if racing else {"width": 2.5})
    ring = {"color": figure.PAPER, "size": 9, "line": {"color": colour, "width": 2}}
    value = f"held-out {'J' if measure.is_loss else measure.name} = %{{y:,.5~g}}"
    said = traces.hover(history, meta["run"] + 1 if racing else None, value)
    return traces.trail("held out", meta, history, line, {"mode": "markers", "marker": ring}, said)


def _reach(
    runs: Sequence[BaseRun], histories: Sequence[History], name: str, start: float
) -> tuple[float, float]:
    """The passes and the height that the axes must reach. Calm runs come before diverging ones."""
    calm = [index for index, run in enumerate(runs) if run.status != "diverged"]
    end, peak = 0.0, start * (3 if 0 < len(calm) < len(runs) else 1)
    for index in [*(calm or range(len(runs))), *range(len(runs), len(histories))]:
        history = histories[index]
        end = max(end, float(history.series["passes"][-1]))
        for drawn in history.plotted.keys() & ({name} if name == "gap" else {name, "held"}):
            highest = float(_plotted(history, drawn).max())
            in_full = drawn == name and index < len(runs)
            peak = max(peak, highest if in_full else min(highest, 3 * start))
    if not calm and end > 10:
        end = min(_in_steps(end, 10), float(max(run.iterations for run in runs)))
    return end or 1.0, _in_steps(peak, start)


def _best(histories: Sequence[History]) -> float:
    """About the lowest that the curves get: a power of two, so that the axis seldom moves."""
    curves = [_plotted(each, name) for each in histories for name in ("curve", "held")]
    return 2.0 ** math.floor(math.log2(max(min(curve.min() for curve in curves), 1e-300)))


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
    look, least = ("Orange", "least") if len(runs) == 1 else ("Dotted", "run 1's least")
    return f"{look}: the held-out rows{f', {least} at ×' * turned}."


def _log_note(measure: Measure, across: Spec) -> str:
    if not measure.one_least:
        return "Each run's gap to its own least cost, as a share of its gap at θ = 0."
    if across["type"] == "linear":
        return "Where it is straight, the gap changes by a fixed factor at each step."
    return "Each gridline down divides the gap by the same factor."


def decades(low: float, high: float) -> list[float]:
    return [math.floor(math.log10(low)) - 0.2, math.ceil(2 * math.log10(high)) / 2 + 0.2]


def _passes_axis(runs: Sequence[BaseRun], end: float) -> Spec:
    per_pass = max(run.steps_per_pass for run in runs)
    title = runs[0].pass_name if len(runs) == 1 or per_pass == 1 else "passes over the data"
    # Most of it happens in the first pass; or held-out rows do best long before the end.
    held_out = any(run.held_out_costs is not None for run in runs)
    if (per_pass >= 30 and end * per_pass > 2000) or (held_out and end > 300):
        return figure.axis(title, [-math.log10(2.5 * per_pass), math.log10(2 * end)], log=True)
    return counting_axis(title, end, whole=per_pass == 1)


def counting_axis(title: str, end: float, whole: bool) -> Spec:
    ticks = {"dtick": 1} if end <= 6 and whole else {}
    return figure.axis(title, [-0.035 * end, 1.04 * end]) | ticks
