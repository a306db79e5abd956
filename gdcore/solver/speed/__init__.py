"""All that is only for speed. Nothing here changes a result, and a reader may skip it.

The rest of the package imports these names, and none of the modules behind them.
"""

from gdcore.solver.speed.compiling import COMPILING, by_position, compilable, compiled
from gdcore.solver.speed.costs import mean_losses
from gdcore.solver.speed.lanes import as_lanes, bundled, total
from gdcore.solver.speed.shortcuts import power, row_at
from gdcore.solver.speed.tracing import can_compile, on_arrays

__all__ = [
    "COMPILING",
    "as_lanes",
    "bundled",
    "by_position",
    "can_compile",
    "compilable",
    "compiled",
    "mean_losses",
    "on_arrays",
    "power",
    "row_at",
    "total",
]
