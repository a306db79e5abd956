"""The Surface tab: the cost as a 3-D chart that can be turned."""

from typing import Any

from gdcore.charts.cost_surface import surface_panel
from gdcore.charts.function import surface
from gdcore.function_run import BaseFunctionRun
from gdcore.page.evaluate import Shown
from gdcore.ui import components


def show(shown: Shown[Any]) -> None:
    if isinstance(shown.run, BaseFunctionRun):
        panel = surface.surface_panel(shown.runs)
    else:
        panel = surface_panel(shown.runs, shown.axes, answers=not shown.withheld)
    components.chart("surface", panel)
