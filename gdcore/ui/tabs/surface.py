"""The cost as a bowl that can be turned."""

from gdcore.charts.landscape import surface_panel
from gdcore.ui import stage
from gdcore.ui.runs import Showing


def show(showing: Showing) -> None:
    stage.chart("surface", surface_panel(showing.runs, showing.axes))
