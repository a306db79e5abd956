"""A student's program, as the choices in which it can differ from the run that was asked for."""

from typing import Any, NamedTuple

import numpy as np

from gdcore.arrays import Floats
from gdcore.solver.optimizer import start_of
from gdcore.solver.record import Record
from gdcore.solver.rows import Rows
from gdcore.solver.scalings import SCALINGS, Convention


class Program(NamedTuple):
    """Its θ always begins with θ₀, which stays 0 if there is no intercept."""

    alpha: float
    iterations: int
    start: tuple[float, ...]
    intercept: bool
    shuffle: bool

    scale: bool | str  # a key of CONVENTIONS
    shifts: bool  # whether scaling subtracts as well as divides
    sigmoid: bool
    weight: float  # of the gradient: 2 for MSE
    ridge: float
    cost_weight: float  # the cost that is printed, in mean losses

    lost_rows: int = 0
    target_scale: bool | str | None = False  # None is as the features are scaled
    turns: tuple[int, ...] = ()  # when each θⱼ moves within a step, if not all at once
    sign: int = 1
    summed: bool = False
    penalty_alike: bool = True  # whether a wrong weight, sign or sum reaches the penalty too
    missing_x: bool = False
    carry: float = 0.0
    penalised_intercept: bool = False
    bias_correction: bool = True

    intercept_last: bool = False
    cost_rows: int = 0  # the power of m that the cost is multiplied by
    cost_has_penalty: bool = True
    cost_sigmoid: bool = True
    naive_log: bool = False

    @classmethod
    def asked_for(cls, run: Record) -> Program:
        problem, weight = run.problem, run.problem.loss.weight
        start = start_of(problem, run.settings).tolist()
        return cls(
            alpha=run.alpha,
            iterations=run.iterations,
            start=tuple(start if problem.intercept else [0.0, *start]),
            intercept=problem.intercept,
            shuffle=run.settings.shuffle and run.stochastic,
            scale=problem.scale,
            shifts=problem.intercept,
            sigmoid=problem.logistic,
            weight=weight,
            ridge=problem.ridge,
            cost_weight=weight,
        )

    @property
    def descent(self) -> Program:
        """Programs that differ only in what they print descend alike."""
        return self._replace(**PRINTING)


PRINTING: dict[str, Any] = {
    "intercept_last": False,
    "cost_weight": 1.0,
    "cost_rows": 0,
    "cost_has_penalty": True,
    "cost_sigmoid": True,
    "naive_log": False,
}


def _whole_matrix(lost_degrees: int) -> Convention:
    def shift_and_unit(rows: Rows) -> tuple[Floats, Floats]:
        means, cells = rows.means[:-1], rows.m * len(rows.names)
        variance = np.mean(rows.spreads[:-1] ** 2) + means.var()
        deviation = np.sqrt(variance * cells / max(cells - lost_degrees, 1))
        shift, unit = np.full(len(means), means.mean()), np.full(len(means), deviation)
        return np.append(shift, rows.means[-1]), np.append(unit, rows.deviations[-1])

    return Convention("scaled all together", shift_and_unit)


CONVENTIONS = SCALINGS | {
    "matrix": _whole_matrix(1),
    "matrix-population": _whole_matrix(0),
    "centred": Convention("centred", lambda rows: (rows.means, np.ones(len(rows.means)))),
    "max": Convention("divided by the largest", lambda rows: (0 * rows.means, rows.highs)),
    "swapped": Convention("taken from 1", lambda rows: (0 * rows.means + 1, 0 * rows.means - 1)),
}
