"""J over two of the θ: as contours, over which the player draws the path, and as a surface."""

import math
from collections.abc import Sequence

import numpy as np

from gdcore.arrays import Floats
from gdcore.charts import figure
from gdcore.charts.figure import Spec, literal
from gdcore.charts.frames import records_near
from gdcore.run import Run
from gdcore.wording import number, subscript

Axes = tuple[int, int]

RINGS = np.array([0.03, 0.07, 0.14, 0.25, 0.4, 0.58, 0.78, 1, 1.3, 1.7, 2.2, 3, 4.2, 6])
FLATTEST = 8  # the longest shape, length to width, that equal axes still show well
_ANGLES = np.linspace(0, 2 * np.pi, 73)
_CIRCLE = np.array([np.cos(_ANGLES), np.sin(_ANGLES)])


def shares_landscape(run: Run, other: Run) -> bool:
    return run.terms == other.terms and run.settings.scale == other.settings.scale


class Slice:
    """The bowl cut through its minimum along two θ, the others held at their best."""

    def __init__(self, run: Run, axes: Axes) -> None:
        self.run, self.pair = run, list(axes)
        self.centre: Floats = run.optimum[self.pair]
        self.matrix: Floats = run.problem.matrix[:, self.pair]
        self.steepness: Floats = np.linalg.norm(self.matrix, axis=0)
        # J is quadratic, so the contour at excess r²/2 is exactly this ellipse, r times over.
        _, sizes, directions = np.linalg.svd(self.matrix / self.steepness, full_matrices=False)
        semi_axes = directions.T / np.maximum(sizes, 1e-7)
        self.ellipse: Floats = semi_axes @ _CIRCLE / self.steepness[:, None]
        typical = math.sqrt(run.model.rows.variance)
        self.start_radius = float(self.radii(self.path(run)[:1])[0]) or typical
        self.start_radius = max(self.start_radius, typical / 100)

    def path(self, run: Run) -> Floats:
        return run.thetas[:, self.pair]

    def radii(self, points: Floats) -> Floats:
        radii: Floats = np.hypot.reduce(self.matrix @ (points - self.centre).T, axis=0)
        return radii

    def near_path(self, run: Run) -> Floats:
        """The path, up to where a diverging one leaves the picture."""
        return self.path(run)[: records_near(run)]

    def title(self, which: int) -> str:
        index = self.pair[which]
        name = literal(self.run.terms[index]) if index else "intercept"
        return f"θ{subscript(index)}: {'scaled ' * (index > 0 and self.run.settings.scale)}{name}"


def landscape_panel(runs: Sequence[Run], axes: Axes) -> Spec:
    run, cut = runs[0], Slice(runs[0], axes)
    sharing = [other for other in runs if shares_landscape(run, other)]
    low, high = _window(cut, sharing)
    width, height = high - low
    equal = max(width / height, height / width) <= FLATTEST

    rings = cut.centre[:, None, None] + cut.ellipse[:, None] * cut.start_radius * RINGS[:, None]
    gaps = np.full((2, len(RINGS), 1), np.nan)
    x, y = np.concatenate([rings, gaps], axis=2).reshape(2, -1)
    start = cut.path(run)[0]

    notes = ["Click to start elsewhere."]
    if run.problem.n > 2:
        notes.append("A slice with the other θ at their best; the path is its shadow on it.")
    if not equal:
        notes.append("The axes differ, so steps do not look perpendicular to the contours.")
    if len(sharing) < len(runs):
        notes.append("Runs with other features or scaling have another landscape.")
    return figure.panel(
        "Landscape",
        " ".join(notes),
        f"Contours of J. The path starts at ({number(start[0])}, {number(start[1])}), and the "
        f"minimum is at ({number(cut.centre[0])}, {number(cut.centre[1])}).",
        [
            figure.line(x, y, {"color": figure.CONTOUR, "width": 1.2, "simplify": False}),
            figure.markers(
                cut.centre[:1],
                cut.centre[1:],
                {"color": figure.INK, "symbol": "x-thin-open", "size": 12, "line": {"width": 2.5}},
                hovertemplate="minimum (%{x:.4~g}, %{y:.4~g})<extra></extra>",
            ),
        ],
        xaxis=figure.axis(cut.title(0), [float(low[0]), float(high[0])], showgrid=False),
        yaxis=figure.axis(cut.title(1), [float(low[1]), float(high[1])], showgrid=False)
        | ({"scaleanchor": "x"} if equal else {}),
    )


def _window(cut: Slice, runs: Sequence[Run]) -> tuple[Floats, Floats]:
    """Corners around the paths. They move in coarse steps, so most changes of α keep them."""
    ends = np.array([cut.centre, *(cut.path(run)[0] for run in runs)])
    unit = np.maximum(np.ptp(ends, axis=0), cut.start_radius / cut.steepness)
    low, high = ends.min(axis=0) - unit / 6, ends.max(axis=0) + unit / 6
    across = cut.start_radius / cut.steepness
    low, high = np.minimum(low, cut.centre - across / 2), np.maximum(high, cut.centre + across / 2)
    for run in runs:
        path = np.ascontiguousarray(cut.near_path(run).T)
        below, above = low - path.min(axis=1), path.max(axis=1) - high
        low = low - unit / 3 * np.maximum(0, np.ceil(3 * below / unit + 0.1))
        high = high + unit / 3 * np.maximum(0, np.ceil(3 * above / unit + 0.1))
    return low, high


def surface_panel(runs: Sequence[Run], axes: Axes) -> Spec:
    run, cut = runs[0], Slice(runs[0], axes)
    paths = {
        index: cut.near_path(other)[:3000]
        for index, other in enumerate(runs)
        if shares_landscape(run, other)
    }
    rim = 1.1 * max(cut.start_radius, *(float(cut.radii(path).max()) for path in paths.values()))
    radii = np.linspace(0, rim, 25)
    x, y = cut.centre[:, None, None] + cut.ellipse[:, None] * radii[:, None]
    z = run.least_cost + np.broadcast_to(radii[:, None] ** 2 / 2, x.shape)
    hover = "(%{x:.4~g}, %{y:.4~g})<br>J = %{z:.4~g}<extra></extra>"
    traces: list[Spec] = [
        {
            "type": "surface",
            **{"x": figure.packed(x), "y": figure.packed(y), "z": figure.packed(z)},
            "colorscale": [[0, "#5c6f85"], [1, "#c9d3de"]],
            "opacity": 0.6,
            "showscale": False,
            "hovertemplate": hover,
            "contours": {"z": {"show": True, "color": "#7b8794", "highlight": False}},
        }
    ]
    for index, path in paths.items():
        heights = run.least_cost + cut.radii(path) ** 2 / 2
        traces.append(
            {
                "type": "scatter3d",
                **dict(zip("xyz", map(figure.packed, (*path.T, heights)), strict=True)),
                "line": {"color": figure.colour(index), "width": 6},
                "marker": {"color": figure.colour(index), "size": 2.5},
                "hovertemplate": hover,
            }
        )
    titles = {"xaxis": cut.title(0), "yaxis": cut.title(1), "zaxis": "J"}
    note = "Drag to turn it."
    if run.problem.n > 2:
        note += " A slice with the other θ at their best; the path is its shadow, laid on it."
    return figure.panel(
        "Surface",
        note,
        f"J as a bowl whose lowest point is {number(run.least_cost)}, with the path on it.",
        traces,
        scene={
            **{
                name: {"title": {"text": title}, "gridcolor": figure.CONTOUR, "zeroline": False}
                for name, title in titles.items()
            },
            "aspectratio": {"x": 1.35, "y": 1.35, "z": 0.85},
            "camera": {"eye": {"x": -1.05, "y": -1.85, "z": 1.15}, "center": {"z": -0.25}},
        },
        margin={"l": 0, "r": 0, "t": 0, "b": 0},
        dragmode="turntable",
        uirevision="kept",  # a new run does not undo the visitor's turning
    )
