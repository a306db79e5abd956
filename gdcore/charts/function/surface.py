"""A function of two variables as a surface, with the paths on it."""

from collections.abc import Sequence

import numpy as np

from gdcore.charts import cost_surface
from gdcore.charts.figure import Spec, literal
from gdcore.charts.function.histories import history
from gdcore.charts.function.landscape import height_range, landscape_panel
from gdcore.charts.function.window import heights, records_near, window_of
from gdcore.solver.formula.record import FormulaRecord

GRID = 61


def surface_panel(runs: Sequence[FormulaRecord]) -> Spec:
    problem = runs[0].problem
    if problem.n == 1:
        note = "With one variable, J is a curve and not a surface."
        return landscape_panel(runs, [], asking=False) | {"title": "Surface", "note": note}
    x, y = (np.linspace(*span, GRID) for span in window_of(runs))
    z = heights(problem, x, y)
    paths = {}
    for index, run in enumerate(runs):
        drawn = history(run, cost_surface.MOST_STEPS, np.nan)
        near = drawn.series["steps"] <= run.steps[records_near(run) - 1]
        paths[index] = drawn, drawn.series["coefficients"][near], drawn.series["costs"][near]
    low, high = height_range(z.ravel(), np.concatenate([each[2] for each in paths.values()]))
    titles = [*map(literal, problem.names), "J"]
    grid = *np.meshgrid(x, y), z
    return cost_surface.surface_of(grid, (low, high), titles, paths, len(runs) > 1, "")
