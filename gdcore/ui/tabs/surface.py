"""The Surface tab: the cost as a 3-D chart that can be turned."""

from gdcore.charts.cost_surface import surface_panel
from gdcore.page.evaluate import Shown
from gdcore.ui import stage


def show(shown: Shown) -> None:
    stage.chart("surface", surface_panel(shown.runs, shown.axes, answers=not shown.withheld))
