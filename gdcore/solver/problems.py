"""The problems that can be set on one set of rows, with the recent ones kept."""

import threading

from gdcore.solver.convex import ConvexProblem
from gdcore.solver.losses import LOSSES
from gdcore.solver.problem import Problem
from gdcore.solver.quadratic import QuadraticProblem
from gdcore.solver.rows import Rows
from gdcore.solver.settings import Settings

MOST = 32
MOST_BYTES = 20_000_000  # beyond the latest two, which a race or a verdict compares

_lock = threading.Lock()  # visitors share the built-in data's models


class Problems:
    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self._recent: dict[tuple[object, ...], Problem] = {}

    def __call__(self, settings: Settings) -> Problem:
        key = (settings.loss, settings.scale, settings.ridge, settings.intercept)
        with _lock:
            problem = self._recent.pop(key, None)
            if problem is not None:
                self._recent[key] = problem
                return problem
        problem = (ConvexProblem if LOSSES[settings.loss].logistic else QuadraticProblem)(
            self.rows, settings
        )
        most = max(2, min(MOST, MOST_BYTES // bytes_of(problem)))
        with _lock:
            self._recent = dict([*self._recent.items(), (key, problem)][-most:])
        return problem

    @property
    def nbytes(self) -> int:
        with _lock:
            return sum(map(bytes_of, self._recent.values()))


def bytes_of(problem: Problem) -> int:
    """A few square matrices and, where there is no reduction, the rows."""
    rows = 6 * problem.n + (problem.m if problem.logistic else 0)
    return 8 * rows * (problem.n + 1)
