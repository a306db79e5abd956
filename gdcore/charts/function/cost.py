"""The Cost chart of a function, whose J may be negative and need have no least."""

import math
from collections.abc import Sequence

import numpy as np

from gdcore.charts import cost, figure, traces
from gdcore.charts.figure import Spec
from gdcore.charts.function.window import gentle_run, records_near, records_shown
from gdcore.charts.history import History
from gdcore.solver.formula.record import FormulaRecord
from gdcore.wording import count, number


def cost_panels(
    runs: Sequence[FormulaRecord], histories: Sequence[History], least: float, asking: bool
) -> tuple[Spec, Spec]:
    """The charts of J and of J − `least`, which are the same if that is NaN."""
    run = runs[0]
    whose, note = "Run 1's cost" if len(runs) > 1 else "The cost", ""
    if asking:  # the axes must not tell how it ends
        end = max(each.iterations for each in runs)
        gentle = gentle_run(run.problem, run.settings.start)
        fall = 2 * float(np.ptp(gentle.costs[: records_near(gentle)]))
        seen, alt = run.costs[0] - np.array([0, fall]), f"{whose} starts at {number(run.costs[0])}."
    else:
        calm = [each for each in runs if each.status != "diverged"] or runs
        end = max(int(each.steps[records_shown(each) - 1]) for each in calm)
        seen = np.concatenate([each.costs[: max(records_near(each), 2)] for each in calm])
        steps = count(int(run.steps[-1]), "step")
        alt = f"{whose} goes from {number(run.costs[0])} to {number(run.cost)} in {steps}."
        if records_shown(run) < len(run.steps):
            j = "run 1's J" if len(runs) > 1 else "J"
            note = f"Only the first steps are shown: {j} goes on to {number(run.cost, 2)}."
    end = max(end, 1)
    across = cost.counting_axis("iteration", end, whole=True)

    def panel(name: str, series: str, upright: Spec, floor: float, still: list[Spec]) -> Spec:
        moved = []
        for index, history in enumerate(histories):
            meta = {"run": index, "x": "passes", "y": series, "lowest": {"y": floor}}
            moved += traces.run_trail(name, meta, history, len(histories) > 1)
        notes = figure.sentences(f"Dashed: the least cost, {number(least)}." * bool(still), note)
        data = still + traces.stacked(moved)
        made = figure.panel("Cost", notes, alt, data, xaxis=across, yaxis=upright)
        return made | {"space": figure.identity(run.problem.text, name)}

    known = not (math.isnan(least) or asking)
    low, high = min(seen.min(), least if known else math.inf), seen.max()
    still = [figure.line(across["range"], [least] * 2, figure.REFERENCE)] if known else []
    plain = panel("J", "costs", figure.axis("J", figure.padded(low, high)), 0, still)
    if not known:
        return plain, plain
    floor = max(10.0**-cost.DECADES * max(high - least, abs(least)), 1e-300)
    lowest, peak = np.maximum([seen.min() - least, high - least], floor)
    upright = figure.axis("J − least cost", cost.decades(min(lowest, peak / 10), peak), log=True)
    return plain, panel("J − least cost", "excess", upright, floor, [])
