"""J over θ, on which the player draws the path: contours or, with one parameter, a curve."""

import math
from collections.abc import Sequence

import numpy as np

from gdcore.arrays import Floats
from gdcore.charts import figure
from gdcore.charts.figure import Spec, literal, sentences
from gdcore.charts.frames import records_near
from gdcore.charts.slices import MOST_ROWS, Slice, slice_of
from gdcore.run import Run
from gdcore.solver.scaling import SCALINGS
from gdcore.wording import number, subscript

Axes = tuple[int, ...]  # which θ are shown: two, unless there is only one

RINGS = np.array([0.03, 0.07, 0.14, 0.25, 0.4, 0.58, 0.78, 1, 1.3, 1.7, 2.2, 3, 4.2, 6, 8])
FAR = 100  # times J at θ = 0: a slice that is higher there passes nowhere near the path
FLATTEST = 8  # the longest shape, length to width, that equal axes still show well
CONTOUR = {"color": figure.CONTOUR, "width": 1.2, "simplify": False}


def _j(run: Run) -> tuple[object, ...]:
    settings = run.settings
    return run.terms, settings.loss, settings.ridge


def shares_landscape(run: Run, other: Run) -> bool:
    return _j(run) == _j(other) and run.settings.scale == other.settings.scale


def other_scaling(runs: Sequence[Run]) -> Run | None:
    """The first run that descends the same J under another scaling, which gets a chart beside."""
    main = runs[0]
    return next(
        (run for run in runs if _j(run) == _j(main) and not shares_landscape(main, run)), None
    )


def theta_name(run: Run, index: int) -> str:
    intercept = run.problem.intercept
    if intercept and index == 0:
        return "θ₀: intercept"
    return f"θ{subscript(index if intercept else index + 1)}: {run.terms[index]}"


def axis_title(run: Run, index: int) -> str:
    name = theta_name(run, index)
    if run.settings.scale and not (run.problem.intercept and index == 0):
        name = name.replace(": ", ": scaled ", 1)
    return literal(name)


def cut_of(run: Run, axes: Axes) -> Slice:
    """Through the minimum. If there is none, or it is far from all, through the run's best θ."""
    problem, pair = run.problem, list(axes)
    if problem.has_optimum:
        cut = slice_of(problem, run.optimum, pair, at_minimum=True)
        at_zero = problem.costs(np.zeros((1, problem.n)))[0] if problem.bowl else math.log(2)
        if cut.heights(np.zeros((1, len(pair))))[0] <= FAR * at_zero:
            return cut
    return slice_of(problem, run.thetas[np.argmin(run.costs)], pair, at_minimum=False)


def reference_radius(run: Run, cut: Slice) -> float:
    """That of the contour through θ = 0, so that the picture stays when the start is moved."""
    at_zero, at_start = cut.radii(np.array([np.zeros(len(cut.pair)), run.thetas[0, cut.pair]]))
    typical = math.sqrt(2 * run.problem.typical_cost)
    radius = float(at_zero) if at_zero > typical / 100 else typical
    if at_start > RINGS[-1] * radius:
        radius *= 2.0 ** math.ceil(math.log2(at_start / RINGS[-1] / radius) + 1)
    return radius


def places(run: Run, thetas: Floats, axes: Axes) -> dict[str, Floats]:
    """Where these θ lie on the landscape and, with one parameter, J's slope at each."""
    if len(axes) == 2:
        return {"across": thetas[:, axes[0]], "up": thetas[:, axes[1]]}
    cut = cut_of(run, axes)
    return {"across": thetas[:, 0], "up": cut.heights(thetas), "slopes": cut.slopes(thetas)}


def landscape_panels(runs: Sequence[Run], axes: Axes, asking: bool, answers: bool) -> Spec:
    """The first run's landscape, and the one beside it, if there is one."""
    main, beside = runs[0], other_scaling(runs)
    panels: Spec = {"landscape": landscape_panel(runs, main, axes, asking, answers), "beside": None}
    if beside:
        panels["beside"] = landscape_panel(runs, beside, axes, asking, answers)
        for name, run in (("landscape", main), ("beside", beside)):
            panels[name]["title"] += f", {SCALINGS[run.settings.scale].label}"
    drawn = [main, beside or main]
    if not all(any(shares_landscape(one, run) for one in drawn) for run in runs):
        note = "Runs with another J are not on it."
        panels["landscape"]["note"] = sentences(panels["landscape"]["note"], note)
    return panels


def landscape_panel(
    runs: Sequence[Run], run: Run, axes: Axes, asking: bool = False, answers: bool = True
) -> Spec:
    """The landscape of `run`, with room for the paths of those `runs` that share it."""
    cut = cut_of(run, axes)
    radius = reference_radius(run, cut)
    paths = [
        other.thetas[: 1 if asking else records_near(other), cut.pair]
        for other in runs
        if shares_landscape(run, other)
    ]
    low, high = _window(cut, radius, paths)
    notes = [] if run.problem.has_optimum or not answers else ["J has no minimum."]
    if len(axes) == 1:
        traces, layout = _curve(run, cut, low, high)
        notes.append("The straight line is J's slope.")
    else:
        traces, layout = _contours(run, cut, radius, low, high)
        notes += slice_notes(run, cut)
        if "scaleanchor" not in layout["yaxis"]:
            notes.append("The axes differ, so steps do not look perpendicular to the contours.")

    alt = f"J over {' and '.join(theta_name(run, index) for index in axes)}."
    alt += f" The path starts at {_in_words(run.thetas[0, cut.pair])}."
    if answers and cut.at_minimum:
        alt += f" The minimum is at {_in_words(cut.centre)}."
        x, y = cut.centre if len(axes) == 2 else (cut.centre[0], cut.least)
        hover = "minimum (%{x:.4~g}, %{y:.4~g})<extra></extra>"
        traces.append(figure.markers([x], [y], figure.MINIMUM, hovertemplate=hover))
    panel = figure.panel("Landscape", sentences(*notes), alt, traces, **layout)
    return panel | {"space": ascii((run.terms, run.settings.scale, axes))}


def slice_notes(run: Run, cut: Slice) -> list[str]:
    notes = [f"J is estimated from {MOST_ROWS:,} rows."] if cut.sampled else []
    if run.problem.n > 2:
        where = "at their best" if cut.at_minimum else "where the run ends"
        notes.append(f"A slice with the other θ {where}; the path is its shadow on it.")
    return notes


def _in_words(point: Floats) -> str:
    return f"({', '.join(number(value) for value in point)})"


def _curve(run: Run, cut: Slice, low: Floats, high: Floats) -> tuple[list[Spec], Spec]:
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
    run: Run, cut: Slice, radius: float, low: Floats, high: Floats
) -> tuple[list[Spec], Spec]:
    across, up = (
        figure.axis(axis_title(run, index), [float(start), float(end)], showgrid=False)
        for index, start, end in zip(cut.pair, low, high, strict=True)
    )
    width, height = high - low
    if max(width / height, height / width) <= FLATTEST:
        up["scaleanchor"] = "x"
    radii = radius * (RINGS[2:] if cut.searched and not cut.at_minimum else RINGS)
    rings = zip(*cut.contours(radii), strict=True)
    return [figure.line(x, y, CONTOUR) for x, y in rings], {"xaxis": across, "yaxis": up}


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
