"""Check for a run on rows of data."""

from typing import Any

from gdcore.check import functions, given, results
from gdcore.check.finding import Finding
from gdcore.check.layout import Layouts
from gdcore.check.pasted import Given
from gdcore.check.simulator import Simulator
from gdcore.data.model import Model
from gdcore.solver.record import Record


class RowsChecker:
    """It keeps the mistakes that it has run for one answer, so that the next need not wait."""

    def __init__(self, model: Model, run: Record) -> None:
        self._model, self._run, self._layouts = model, run, Layouts(Simulator(run))
        self.right_thetas, self.right_costs = given.right_thetas(run), run.costs

    def read(self, theta: Any, costs: Any) -> Given:
        return given.read(self._model, self._layouts, theta, costs)

    def are_right(self, numbers: Given) -> bool:
        return given.are_right(self._layouts, numbers)

    def judge(self, numbers: Given) -> Finding:
        return results.judge(self._model, self._layouts, numbers)

    def check_function(self, kind: str, function: Any) -> Finding:
        return functions.check_function(self._run, kind, function)
