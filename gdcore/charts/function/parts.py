"""The parts of the player's scene that are a typed function's own."""

import math
from collections.abc import Sequence

from gdcore.charts.figure import Spec
from gdcore.charts.function.cost import cost_panels
from gdcore.charts.function.histories import history, least_cost, rival_history
from gdcore.charts.function.landscape import landscape_panel
from gdcore.charts.history import History, Rival
from gdcore.function_run import BaseFunctionRun


def function_parts(
    runs: Sequence[BaseFunctionRun],
    frames: Sequence[int],
    rivals: Sequence[Rival],
    asking: bool,
    answers: bool,
    whole: bool,
) -> tuple[Spec, list[History], list[str]]:
    """The parts, the history of each run and rival, and the labels of the rivals that have one."""
    run, least = runs[0], least_cost(runs) if answers else math.nan
    histories = [history(each, most, least) for each, most in zip(runs, frames, strict=True)]
    others = [
        (rival.label, drawn) for rival in rivals if (drawn := rival_history(rival, run, least))
    ]
    histories += [drawn for _, drawn in others]
    cost, excess = cost_panels(runs, histories, least, asking)
    parts: Spec = {"cost": cost, "excess": excess, "ridge": None}
    if math.isnan(least):
        parts["logCost"] = None
    if whole:
        parts |= dict.fromkeys(("fit", "beside", "rows", "grip", "axes"))
        parts |= {"shapes": [], "equation": {"names": run.problem.names, "formula": run.title}}
        parts["landscape"] = landscape_panel(runs, histories, asking)
    return parts, histories, [label for label, _ in others]
