"""Everything that the player needs, sent once: three figures and each run's history."""

import zlib
from collections.abc import Sequence

from gdcore.arrays import Ints
from gdcore.charts import fit
from gdcore.charts.cost import cost_panels, excess_floor
from gdcore.charts.figure import Spec, packed
from gdcore.charts.frames import frames
from gdcore.charts.landscape import Axes, landscape_panel, shares_landscape
from gdcore.page import race
from gdcore.run import Run
from gdcore.solver import work
from gdcore.solver.shuffling import batches


def scene_of(runs: Sequence[Run], axes: Axes, log_cost: bool) -> Spec:
    """The first run is the one in the controls, and any others race it."""
    run, problem = runs[0], runs[0].model.rows
    points = fit.points_of(run.model)
    cost, excess = cost_panels(runs)
    fitted = fit.fit_panel(run)
    played = [frames(each) for each in runs]
    small, stochastic = problem.m <= fit.SMALL, work.is_stochastic(run.problem, run.settings)

    used = None
    if small and stochastic:
        settings, steps = run.settings, run.steps[played[0]]
        size = settings.batch_size or 1
        used = packed(batches(steps, problem.m, size, settings.shuffle, settings.seed), "i1")
        fitted["note"] += " Circled: the rows of the next update."
    if not all(_on_fit_chart(run, other) for other in runs):
        fitted["note"] += (
            f" Drawn for {'run 1' if len(problem.names) > 1 else 'this feature'} only."
        )

    identity = [(each.terms, each.settings, each.cost) for each in runs]
    return {
        "id": zlib.crc32(ascii(identity).encode()),
        "panels": {
            "fit": fitted,
            "cost": cost,
            "excess": excess,
            "landscape": landscape_panel(runs, axes),
        },
        "logCost": log_cost,
        "target": problem.target,
        "terms": problem.names,
        "x": packed(points.x),
        "y": packed(points.y),
        "residuals": small,
        "batches": used,
        "excessFloor": excess_floor(runs),
        "runs": [
            _history(runs, each, records, axes) | {"label": label}
            for each, records, label in zip(runs, played, race.labels(runs), strict=True)
        ],
    }


def _on_fit_chart(run: Run, other: Run) -> bool:
    """Lines over one feature can share the chart. Clouds of predictions would hide each other."""
    return other is run or (len(run.terms) == 2 and other.terms == run.terms)


def _history(runs: Sequence[Run], run: Run, records: Ints, axes: Axes) -> Spec:
    trace = run
    thetas = trace.thetas[records]
    coefficients = run.problem.scaling.coefficients(thetas)
    return {
        "stepsPerPass": work.steps_per_pass(run.problem, run.settings),
        "lastStep": run.last_step,
        "diverged": run.status == "diverged",
        "steps": packed(trace.steps[records]),
        "leastCost": run.least_cost,
        "excess": packed(trace.excess[records]),
        "coefficients": packed(coefficients) if _on_fit_chart(runs[0], run) else None,
        "path": packed(thetas[:, list(axes)]) if shares_landscape(runs[0], run) else None,
    }
