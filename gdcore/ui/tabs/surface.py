"""The Surface tab: the cost as a 3-D chart that can be turned."""

from gdcore.charts.cost_surface import surface_panel
from gdcore.page.evaluate import Shown
from gdcore.ui import components


def show(shown: Shown) -> None:
    components.chart("surface", surface_panel(shown.runs, shown.axes, answers=not shown.withheld))
