"""All that is only for speed. Nothing here changes a result, and a reader may skip it.

The rest of the package imports these names, and none of the modules behind them.
"""

from gdcore.solver.speed.compiling import COMPILING, by_position, compilable, compiled
from gdcore.solver.speed.costs import mean_losses
from gdcore.solver.speed.lanes import as_lanes, bundled, total
from gdcore.solver.speed.screening import (
    NO_SCREEN,
    begin_watch,
    may_stop,
    new_watch,
    note_cost,
    note_update,
    paused_at,
    screen_for,
    watched_passes,
)
from gdcore.solver.speed.shortcuts import power, row_at
from gdcore.solver.speed.tracing import can_compile, on_arrays

__all__ = [
    "COMPILING",
    "NO_SCREEN",
    "as_lanes",
    "begin_watch",
    "bundled",
    "by_position",
    "can_compile",
    "compilable",
    "compiled",
    "may_stop",
    "mean_losses",
    "new_watch",
    "note_cost",
    "note_update",
    "on_arrays",
    "paused_at",
    "power",
    "row_at",
    "screen_for",
    "total",
    "watched_passes",
]
