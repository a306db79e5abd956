"""J over two of the θ as a surface, whose mesh is its contours, with the paths on it."""

from collections.abc import Sequence

import numpy as np

from gdcore.charts import figure, landscape
from gdcore.charts.figure import Spec, packed
from gdcore.charts.frames import frames, records_near
from gdcore.run import Run

BANDS = 14
MOST_STEPS = 600


def surface_panel(runs: Sequence[Run], axes: landscape.Axes, answers: bool = True) -> Spec:
    run = runs[0]
    if run.problem.n == 1:
        note = "With one parameter, J is a curve and not a surface."
        curve = landscape.landscape_panel(runs, run, (0,), answers=answers)
        return curve | {"title": "Surface", "note": note}

    cut, paths = landscape.cut_of(run, axes), {}
    for index, other in enumerate(runs):
        if landscape.shares_landscape(run, other):
            records = frames(other, MOST_STEPS)
            paths[index] = other.thetas[records[records < records_near(other)]][:, cut.pair]
    highest = max(float(cut.radii(path).max()) for path in paths.values())
    radii = np.linspace(0, 1.1 * (highest or landscape.reference_radius(run, cut)), BANDS + 1)
    x, y = cut.contours(radii)
    if not run.problem.has_optimum:  # its contours run off for ever, so they are cut short
        moves = np.stack([x, y], axis=-1) - cut.centre
        reach = 1.5 * max(np.hypot(*(path - cut.centre).T).max() for path in paths.values()) or 1
        moves *= reach / np.maximum(np.linalg.norm(moves, axis=-1, keepdims=True), reach)
        x, y = np.moveaxis(cut.centre + moves, -1, 0)
    z = cut.heights(np.column_stack([x.ravel(), y.ravel()])).reshape(x.shape)

    traces: list[Spec] = [{"type": "surface", "x": packed(x), "y": packed(y), "z": packed(z)}]
    for index, path in paths.items():
        places = {"x": packed(path[:, 0]), "y": packed(path[:, 1]), "z": packed(cut.heights(path))}
        traces.append({"type": "scatter3d", **places, "line": {"color": figure.colour(index)}})
    titles = [*(landscape.axis_title(run, index) for index in axes), "J"]
    return figure.panel(
        "Surface",
        figure.sentences(*landscape.slice_notes(run, cut)),
        "J as a bowl over two of the θ, with the path on it.",
        traces,
        scene={
            f"{name}axis": {
                "title": {"text": title},
                "range": figure.padded(v.min(), v.max(), 0.02),
            }
            for name, title, v in zip("xyz", titles, (x, y, z), strict=True)
        },
    ) | {"hint": "Drag to turn it."}
