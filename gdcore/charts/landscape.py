"""J over θ, as contours or, with one parameter, as a curve; and each run's path on it."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from gdcore.arrays import Floats
from gdcore.cache import cached
from gdcore.charts import figure, traces
from gdcore.charts.figure import Spec, literal, sentences
from gdcore.charts.frames import records_near
from gdcore.charts.history import History
from gdcore.charts.slices import MOST_ROWS, Axes, Slice, slice_of
from gdcore.charts.traces import moving
from gdcore.run import BaseRun
from gdcore.solver.scalings import SCALINGS
from gdcore.wording import number, subscript

RINGS = np.array([0.03, 0.07, 0.14, 0.25, 0.4, 0.58, 0.78, 1, 1.3, 1.7, 2.2, 3, 4.2, 6, 8])
CLOSER = 1.7 ** np.arange(1, 21)  # how many times smaller than the smallest the further rings are
TANGENT = 0.22  # of the chart's width, each way
FLATTEST = 8  # the longest shape, length to width, that equal axes still show well
CONTOUR = {"color": figure.CONTOUR, "width": 1.2, "simplify": False}


def _cost_key(run: BaseRun) -> tuple[object, ...]:
    return run.terms, run.settings.cost_key


def shares_landscape(run: BaseRun, other: BaseRun) -> bool:
    return _cost_key(run) == _cost_key(other) and run.settings.scale == other.settings.scale


def other_scaling(runs: Sequence[BaseRun]) -> BaseRun | None:
    """The first run that descends the same J under another scaling, which gets a chart beside."""
    main = runs[0]
    return next(
        (
            run
            for run in runs
            if _cost_key(run) == _cost_key(main) and not shares_landscape(main, run)
        ),
        None,
    )


def is_drawn(runs: Sequence[BaseRun], run: BaseRun) -> bool:
    """Whether `run` lies on the first run's landscape, or on the one beside it."""
    return any(one and shares_landscape(one, run) for one in (runs[0], other_scaling(runs)))


def theta_name(run: BaseRun, index: int) -> str:
    intercept = run.problem.intercept
    if intercept and index == 0:
        return "θ₀: intercept"
    return f"θ{subscript(index if intercept else index + 1)}: {run.terms[index]}"


def axis_title(run: BaseRun, index: int) -> str:
    name = theta_name(run, index)
    if run.settings.scale and not (run.problem.intercept and index == 0):
        name = name.replace(": ", ": scaled ", 1)
    return literal(name)


def reference_radius(run: BaseRun, cut: Slice) -> float:
    """The radius of the contour through θ = 0, so that moving the start changes nothing."""
    at_zero, at_start = cut.radii(np.array([np.zeros(len(cut.pair)), run.thetas[0, cut.pair]]))
    typical = math.sqrt(2 * run.problem.typical_cost)
    radius = float(at_zero) if at_zero > typical / 100 else typical
    if at_start > RINGS[-1] * radius:
        radius *= 2.0 ** math.ceil(math.log2(at_start / RINGS[-1] / radius) + 1)
    return radius


def landscape_panels(
    runs: Sequence[BaseRun], histories: Sequence[History], axes: Axes, asking: bool, answers: bool
) -> Spec:
    """The first run's landscape, and the one beside it, if there is one."""
    main, beside = runs[0], other_scaling(runs)
    owners = [*runs, *[main] * (len(histories) - len(runs))]  # rivals have the first run's θ
    panels: Spec = {"landscape": None, "beside": None}
    for name, run in zip(panels, [main, beside] if beside else [main], strict=False):
        on_it = {i: histories[i] for i, each in enumerate(owners) if shares_landscape(run, each)}
        panels[name] = landscape_panel(runs, run, axes, asking, answers)
        panels[name]["figure"]["data"] += paths(on_it, len(histories) > 1, panels[name])
        if beside:
            panels[name]["title"] += f", {SCALINGS[run.settings.scale].name}"
    if not all(is_drawn(runs, run) for run in runs):
        note = "Runs with another J are not on it."
        panels["landscape"]["note"] = sentences(panels["landscape"]["note"], note)
    return panels


def paths(histories: Mapping[int, History], racing: bool, panel: Spec) -> list[Spec]:
    made = []
    for index, history in histories.items():
        if history.path is None:
            continue
        meta = {"run": index, "x": history.path[0], "y": history.path[1]}
        x, y = (history.series[name] for name in history.path)
        if "slopes" in history.series:
            reach = TANGENT * float(np.ptp(panel["figure"]["layout"]["xaxis"]["range"]))
            ends, slope = np.array([-reach, reach]), history.series["slopes"][-1]
            line = {"color": figure.colour(index if racing else 1), "width": 2}
            tangent = meta | {"part": "tangent", "reach": reach}
            made.append(moving("slope", tangent, x=x[-1] + ends, y=y[-1] + slope * ends, line=line))
        if not racing:
            frames, feet = history.sent["footprints"], meta | {"part": "footprints"}
            style = {"mode": "markers", "marker": {"color": figure.colour(0), "size": 6}}
            made.append(moving("steps", feet, x=x[frames], y=y[frames], cliponaxis=False, **style))
        made += traces.run_trail("path", meta, history, racing)
    return traces.stacked(made)


def landscape_panel(
    runs: Sequence[BaseRun], run: BaseRun, axes: Axes, asking: bool = False, answers: bool = True
) -> Spec:
    """The landscape of `run`, with room for the paths of those `runs` that share it."""
    cut = slice_of(run, axes)
    radius = reference_radius(run, cut)
    near = [
        other.thetas[: 1 if asking else records_near(other), cut.pair]
        for other in runs
        if shares_landscape(run, other)
    ]
    low, high = _window(cut, radius, near)
    notes = ["J has no minimum."] if answers and run.problem.separable else []
    if len(axes) == 1:
        still, layout = _curve(run, cut, low, high)
        notes.append("The straight line is J's slope.")
    else:
        still, layout = _contours(run, cut, radius, low, high)
        notes += slice_notes(run, cut)
        if "scaleanchor" not in layout["yaxis"]:
            notes.append("The axes differ in scale, which distorts angles.")

    alt = f"J over {' and '.join(theta_name(run, index) for index in axes)}."
    alt += f" The path starts at {_in_words(run.thetas[0, cut.pair])}."
    if answers and cut.at_minimum:
        which = "One" if run.problem.has_many_optima else "The"
        alt += f" {which} minimum is at {_in_words(cut.centre)}."
        x, y = cut.centre if len(axes) == 2 else (cut.centre[0], cut.least)
        hover = "minimum (%{x:,.5~g}, %{y:,.5~g})<extra></extra>"
        still.append(figure.markers([x], [y], figure.MINIMUM, name="minimum", hovertemplate=hover))
    panel = figure.panel("Landscape", sentences(*notes), alt, still, **layout)
    return panel | {"space": figure.space(run, run.terms, run.settings.scale, axes)}


def slice_notes(run: BaseRun, cut: Slice) -> list[str]:
    notes = [f"J is estimated from {MOST_ROWS:,} rows."] if cut.sampled else []
    if run.problem.n > 2:
        where = "at their best" if cut.at_minimum else "where the run's J is lowest"
        notes.append(f"A slice with the other θ {where}; the path is its shadow on it.")
    return notes


def _in_words(point: Floats) -> str:
    return f"({', '.join(number(value) for value in point)})"


def _curve(run: BaseRun, cut: Slice, low: Floats, high: Floats) -> tuple[list[Spec], Spec]:
    reach = max(cut.centre[0] - low[0], high[0] - cut.centre[0])  # both walls, for an overshoot
    thetas = cut.centre + np.linspace(-reach, reach, 161)[:, None]
    heights = cut.heights(thetas)
    rise = np.ptp(heights) or 1.0
    return [figure.line(thetas[:, 0], heights, CONTOUR | {"color": figure.POINT, "width": 2})], {
        "xaxis": figure.axis(axis_title(run, 0), [float(thetas[0, 0]), float(thetas[-1, 0])]),
        "yaxis": figure.axis(
            "J", [float(heights.min() - 0.15 * rise), float(heights.max() + 0.03 * rise)]
        ),
    }


def _contours(
    run: BaseRun, cut: Slice, radius: float, low: Floats, high: Floats
) -> tuple[list[Spec], Spec]:
    across, up = (
        figure.axis(axis_title(run, index), [float(start), float(end)], showgrid=False)
        for index, start, end in zip(cut.pair, low, high, strict=True)
    )
    width, height = high - low
    if max(width / height, height / width) <= FLATTEST:
        up["scaleanchor"] = "x"
    return [*_contour_lines(cut, radius)], {"xaxis": across, "yaxis": up}


@cached()  # a slice outlives many runs
def _contour_lines(cut: Slice, radius: float) -> list[Spec]:
    radii = radius * (RINGS[2:] if cut.searched and not cut.at_minimum else RINGS)
    closer = CLOSER if cut.at_minimum else CLOSER[:0]
    rings = cut.contours(np.concatenate([radii, radii[0] / closer]))
    rings = np.concatenate([rings, np.full((*rings.shape[:2], 1), np.nan)], axis=2)  # the gaps
    outer, inner = (part.reshape(2, -1) for part in np.split(rings, [len(radii)], axis=1))
    lines = [figure.line(outer[0], outer[1], CONTOUR, name="contours")]
    if len(closer):  # the player shows each once the chart is magnified this much
        zooms = {"part": "closer", "zooms": (1.5 * closer).round(1).tolist()}
        lines.append(figure.line(inner[0], inner[1], CONTOUR, name="closer contours", meta=zooms))
    return lines


def _window(cut: Slice, radius: float, paths: Sequence[Floats]) -> tuple[Floats, Floats]:
    """Corners around θ = 0, the minimum and the paths. They move in coarse steps, and so seldom."""
    across = radius / cut.steepness
    if cut.searched:  # the slope at the centre says little of how far J reaches
        across = np.minimum(across, 2 * abs(cut.centre).max()) if cut.centre.any() else across
    unit = np.maximum(abs(cut.centre), across)
    low = np.minimum(np.minimum(cut.centre, 0) - unit / 6, cut.centre - across / 2)
    high = np.maximum(np.maximum(cut.centre, 0) + unit / 6, cut.centre + across / 2)
    points = np.ascontiguousarray(np.concatenate(paths).T)
    below, above = low - points.min(axis=1), points.max(axis=1) - high
    low = low - unit / 3 * np.maximum(0, np.ceil(3 * below / unit + 0.1))
    high = high + unit / 3 * np.maximum(0, np.ceil(3 * above / unit + 0.1))
    return low, high
