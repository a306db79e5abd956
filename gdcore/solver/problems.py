"""The problems that can be set on one set of rows, with the recent ones kept."""

from gdcore.cache import cached
from gdcore.errors import InputError
from gdcore.solver.convex import ConvexProblem
from gdcore.solver.losses import LOSSES
from gdcore.solver.problem import Problem
from gdcore.solver.quadratic import QuadraticProblem
from gdcore.solver.rows import Rows
from gdcore.solver.scalings import SCALINGS, Scaling
from gdcore.solver.settings import Settings
from gdcore.wording import quoted

MOST = 32
MOST_BYTES = 20_000_000  # beyond the latest two, which a race or a verdict compares


class Problems:
    def __init__(self, rows: Rows) -> None:
        self.rows = rows

    @cached(
        most=lambda problem: max(2, min(MOST, MOST_BYTES // problem.nbytes)),
        key=lambda settings: (settings.scale, settings.cost_key),
    )
    def __call__(self, settings: Settings) -> Problem:
        _refuse_constants(self.rows, settings.intercept)
        scaling = Scaling.of(self.rows, SCALINGS[settings.scale], settings.intercept)
        return problem_of(self.rows, settings, scaling)


def problem_of(rows: Rows, settings: Settings, scaling: Scaling) -> Problem:
    kind = QuadraticProblem if LOSSES[settings.loss].quadratic else ConvexProblem
    return kind(rows, settings, scaling)


def _refuse_constants(rows: Rows, intercept: bool) -> None:
    if not rows.constant.any():
        return
    for name, constant, mean in zip(
        [*rows.names, rows.target], rows.constant, rows.means, strict=True
    ):
        role = "target" if name == rows.target else "feature"
        stands_for_intercept = role == "feature" and mean != 0 and not intercept
        if constant and not stands_for_intercept:
            remedy = "Choose another column."
            if role == "feature" and mean == 1:
                remedy = "The model has an intercept already: drop either that or this column."
            raise InputError(
                f"{quoted(name)} is constant (to 12 digits) in the rows used, so it is of no "
                f"use as a {role}. {remedy}"
            )
