"""The part of a function that is in view, and how much of each run."""

from collections.abc import Sequence

import numpy as np

from gdcore.arrays import Floats
from gdcore.cache import cached
from gdcore.charts.frames import FEWEST_STEPS
from gdcore.page.functions import CLASSICS, classic_named
from gdcore.solver.formula.problem import FormulaProblem
from gdcore.solver.formula.record import FormulaRecord
from gdcore.solver.formula.tuning import solve
from gdcore.solver.settings import Settings

type Window = tuple[tuple[float, float], ...]  # each variable's range

REACH = 4  # times the start's size: a run that does not come back is followed this far
SQUAREST = 0.6  # the least that one side is of the other, unless their scales are unlike
UNLIKE = 20


def records_near(run: FormulaRecord) -> int:
    """How many records come before a run that never settles is out of any picture."""
    start = run.thetas[0]
    far = abs(run.thetas - start).max(axis=1) > REACH * max(abs(start).max(), 1)
    return int(far.argmax()) if run.status == "diverged" and far.any() else len(far)


def records_shown(run: FormulaRecord) -> int:
    return min(len(run.steps), max(records_near(run), FEWEST_STEPS + 1))


@cached(most=4)
def gentle_run(problem: FormulaProblem, start: tuple[float, ...] | None) -> FormulaRecord:
    """Where a start leads, whatever the run's own α and rule."""
    return solve(problem, Settings(start=start, iterations=1000), FormulaRecord)


def window_of(runs: Sequence[FormulaRecord], asking: bool = False) -> Window:
    """The function's usual window, grown to hold the paths. It grows in coarse steps, so seldom."""
    low, high = np.transpose(_usual_window(runs[0]))
    points = np.vstack([run.thetas[: 1 if asking else records_near(run)] for run in runs])
    unit = (high - low) / 4
    low = low - unit * np.maximum(0, np.ceil((low - points.min(axis=0)) / unit + 0.1))
    high = high + unit * np.maximum(0, np.ceil((points.max(axis=0) - high) / unit + 0.1))
    return tuple(zip(low.tolist(), high.tolist(), strict=True))


def _usual_window(run: FormulaRecord) -> Window:
    if name := classic_named(run.problem.text):
        return CLASSICS[name].window
    gentle = gentle_run(run.problem, run.settings.start)
    start, end = gentle.thetas[[0, records_near(gentle) - 1]]
    # As much again beyond a minimum shows its other wall.
    points = [start, end, 2 * end - start if gentle.status != "diverged" else 1.5 * start - end / 2]
    if abs(start).max() <= UNLIKE * max(abs(end - start).max(), 1):
        points.append(0 * start)
    low, high = np.min(points, axis=0), np.max(points, axis=0)
    widest = (high - low).max()
    widest = widest if widest > 1e-6 * abs(start).max() else 4 * max(1e-3 * abs(start).max(), 1)
    own = (high - low > 1e-3 * widest) & (high - low < widest / UNLIKE)
    halves = 0.6 * np.where(own, high - low, np.maximum(high - low, SQUAREST * widest))
    middle = (low + high) / 2
    return tuple(zip((middle - halves).tolist(), (middle + halves).tolist(), strict=True))


def places(span: tuple[float, float], inside: int, beyond: int) -> Floats:
    """Places evenly across a range, and ever sparser on each side, for zooming out."""
    low, high = span
    outer = (high - low) * (np.geomspace(0.1, 12, beyond + 1)[1:] - 0.1)
    return np.concatenate([low - outer[::-1], np.linspace(low, high, inside), high + outer])


def heights(problem: FormulaProblem, *axes: Floats) -> Floats:
    """J on a grid with a row for each place up, and NaN where it cannot be drawn."""
    grid = np.meshgrid(*axes)
    costs = problem.costs(np.column_stack([each.ravel() for each in grid]))
    return np.where(abs(costs) < 1e300, costs, np.nan).reshape(grid[0].shape)
