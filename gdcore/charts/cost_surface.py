"""J over two of the θ as a surface, whose mesh is its contours, with the paths on it."""

import html
from collections.abc import Mapping, Sequence

import numpy as np

from gdcore.arrays import Floats
from gdcore.charts import figure, landscape, traces
from gdcore.charts.figure import Spec, packed
from gdcore.charts.frames import frames, records_near
from gdcore.charts.history import History, history
from gdcore.charts.slices import Axes, slice_of
from gdcore.run import BaseRun

BANDS = 14
MOST_STEPS, DOTTED_STEPS = 600, 30
SCENE = {
    "camera": {"eye": {"x": -1.05, "y": -1.75, "z": 0.85}, "center": {"z": -0.2}},
    "aspectratio": {"x": 1.1, "y": 1.1, "z": 0.8},
    "dragmode": "turntable",
}
AXIS = {"gridcolor": figure.GRID, "zeroline": False, "showspikes": False, "nticks": 5}
AXIS |= {"exponentformat": "e", "minexponent": 5}


def surface_panel(runs: Sequence[BaseRun], axes: Axes, answers: bool = True) -> Spec:
    run = runs[0]
    if run.problem.n == 1:
        note = "With one parameter, J is a curve and not a surface."
        curve = landscape.landscape_panel(runs, run, (0,), answers=answers)
        return curve | {"title": "Surface", "note": note}

    cut = slice_of(run, axes)
    records = {
        index: (shown := frames(other, MOST_STEPS))[shown < records_near(other)]
        for index, other in enumerate(runs)
        if landscape.shares_landscape(run, other)
    }
    paths = {index: runs[index].thetas[shown][:, cut.pair] for index, shown in records.items()}
    highest = max(float(cut.radii(path).max()) for path in paths.values())
    radii = np.linspace(0, 1.1 * (highest or landscape.reference_radius(run, cut)), BANDS + 1)
    x, y = cut.contours(radii)
    if not run.problem.has_optimum:  # its contours run off for ever, so they are cut short
        moves = np.stack([x, y], axis=-1) - cut.centre
        reach = 1.5 * max(np.hypot(*(path - cut.centre).T).max() for path in paths.values()) or 1
        moves *= reach / np.maximum(np.linalg.norm(moves, axis=-1, keepdims=True), reach)
        x, y = np.moveaxis(cut.centre + moves, -1, 0)
    z = cut.heights(np.column_stack([x.ravel(), y.ravel()])).reshape(x.shape)

    titles = [*(landscape.axis_title(run, index) for index in axes), "J"]
    drawn = {
        index: (
            history(runs[index], records[index], axes, fitted=False, homework=not answers),
            path,
            cut.heights(path),
        )
        for index, path in paths.items()
    }
    absent = "Runs with another J or scaling are not on it." if len(paths) < len(runs) else ""
    note = figure.sentences(*landscape.slice_notes(run, cut), absent)
    return surface_of((x, y, z), (z.min(), z.max()), titles, drawn, len(runs) > 1, note)


def surface_of(
    grid: tuple[Floats, ...],
    span: tuple[float, float],
    titles: list[str],
    paths: Mapping[int, tuple[History, Floats, Floats]],
    racing: bool,
    note: str,
) -> Spec:
    """The panel for a `grid` of x, y and J, seen within a `span` of J.

    Each of `paths` has a run's frames, and its places and heights at the first of them.
    """
    x, y, z = grid
    data = [_surface(x, y, z, span, titles)]
    for index, (drawn, path, heights) in paths.items():
        said = traces.hover(drawn, index + 1 if racing else None)
        hover = {"customdata": packed(drawn.hovered[: len(path)]), "hovertemplate": said}
        data.append(_path(path, heights, figure.colour(index)) | hover)
    scene = SCENE | {
        f"{name}axis": AXIS
        | {"title": {"text": _painted(title)}, "range": figure.padded(v.min(), v.max(), 0.02)}
        for name, title, v in zip("xyz", titles, (x, y, np.array(span)), strict=True)
    }
    alt = f"J as a surface over {html.unescape(' and '.join(titles[:2]))}, with the path on it."
    panel = figure.panel("Surface", note, alt, data, scene=scene, margin=dict.fromkeys("lrtb", 0))
    return panel | {"hint": "Drag to turn it."}


def _painted(title: str) -> str:
    """A title for 3-D, which knows tags but no entities: a space of no width breaks any tag."""
    return html.unescape(title).replace("<", "<\N{ZERO WIDTH SPACE}")


def _path(places: Floats, heights: Floats, colour: str) -> Spec:
    sizes = [6 * (step < DOTTED_STEPS) for step in range(len(places) - 1)]
    marker = {"color": colour, "size": [*sizes, 12], "opacity": 1, "line": {"width": 0}}
    data = {"x": packed(places[:, 0]), "y": packed(places[:, 1]), "z": packed(heights)}
    return {"type": "scatter3d", **data, "line": {"color": colour, "width": 6}, "marker": marker}


def _surface(x: Floats, y: Floats, z: Floats, span: tuple[float, float], titles: list[str]) -> Spec:
    """J's trace: translucent, so that it hides no path."""
    said = "<br>".join(f"{title} = %{{{a}:,.5~g}}" for title, a in zip(titles, "xyz", strict=True))
    rings: Spec = {"show": True, "color": figure.POINT, "highlightcolor": figure.colour(1)}
    rings |= {"start": float(span[0]), "end": float(span[1]), "size": float(np.ptp(span)) / BANDS}
    return {
        "type": "surface",
        **{"x": packed(x), "y": packed(y), "z": packed(z)},
        "colorscale": [[0, figure.CONTOUR], [1, figure.CONTOUR]],
        "showscale": False,
        "opacity": 0.3,
        "lighting": {"ambient": 0.9, "diffuse": 0.3, "specular": 0},
        "contours": {"x": {"highlight": False}, "y": {"highlight": False}, "z": rings},
        "hovertemplate": f"{said}<extra></extra>",
    }
