"""A student's program, as the choices in which it can differ from the run that was asked for."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from gdcore.arrays import Floats
from gdcore.solver.losses import LOSSES
from gdcore.solver.optimizer import start_of
from gdcore.solver.record import Record
from gdcore.solver.rows import Rows
from gdcore.solver.scalings import MEAN, ONE, SCALINGS, ZERO, Convention, Statistic


class Program(NamedTuple):
    """What a program does. Its θ always begins with θ₀, which stays 0 if there is no intercept."""

    alpha: float
    start: tuple[float, ...]
    intercept: bool
    shuffle: bool

    scale: bool | str  # a key of CONVENTIONS
    shifts: bool  # whether scaling subtracts as well as divides
    loss: str  # that is descended, apart from its weight
    weight: float  # of the gradient: 2 for MSE
    ridge: float

    lost_rows: int = 0
    target_scale: bool | str | None = False  # None is as the features are scaled
    turns: tuple[int, ...] = ()  # when each θⱼ moves within a step, if not all at once
    sign: int = 1
    summed: bool = False
    penalty_alike: bool = True  # whether a wrong weight, sign or sum reaches the penalty too
    whole_penalty: bool = False  # whether each batch of a summed loss adds all of it
    missing_x: bool = False
    carry: float = 0.0
    penalised_intercept: bool = False
    bias_correction: bool = True
    exact: bool = False  # whether it solves for the optimum, and does not descend

    # The fields from here on leave the descent as it is.
    iterations: int = 0  # with a stopping rule, the cap
    stop: str | None = None
    tolerance: float = 0.0
    overrun: int = 0  # passes after the one that meets the rule: −1 leaves that one unmade
    intercept_last: bool = False
    cost_weight: float = 1.0  # the cost that is printed, in mean losses
    cost_rows: int = 0  # the power of m that the cost is multiplied by
    cost_ridge: float = 0.0
    cost_penalises_intercept: bool = False
    cost_sigmoid: bool = True
    naive_log: bool = False

    @classmethod
    def asked_for(cls, run: Record) -> Program:
        problem, weight = run.problem, run.problem.loss.weight
        start = start_of(problem, run.settings).tolist()
        return cls(
            alpha=run.alpha,
            iterations=run.iterations,
            stop=run.settings.stop,
            tolerance=run.settings.tolerance,
            start=tuple(start if problem.intercept else [0.0, *start]),
            intercept=problem.intercept,
            shuffle=run.settings.shuffle and run.stochastic,
            scale=problem.scale,
            shifts=problem.intercept,
            loss=run.settings.loss,
            weight=weight,
            ridge=problem.ridge,
            summed=problem.loss.summed,
            cost_weight=weight,
            cost_rows=int(problem.loss.summed),
            cost_ridge=problem.ridge,
        )

    @property
    def descent(self) -> tuple[object, ...]:
        """The fields that are equal for programs that take the same steps."""
        return self[:_ITERATIONS]

    @property
    def ending(self) -> tuple[object, ...]:
        """The fields that are equal for programs whose loops end on the same condition."""
        return self.iterations, self.stop and (self.stop, self.tolerance, self.overrun)

    @property
    def watches_cost(self) -> bool:
        """Whether its cost decides where it stops."""
        return self.stop in ("cost", "improvement")

    @property
    def costing(self) -> tuple[object, ...]:
        """The fields that are equal for programs that find a cost in the same way."""
        return self[_COSTING:]


_ITERATIONS, _COSTING = map(Program._fields.index, ("iterations", "cost_weight"))
COSTING = frozenset(Program._fields[_COSTING:])
STEPPING = frozenset(  # the fields that only an update reads
    ("alpha", "shuffle", "weight", "turns", "sign", "summed", "whole_penalty", "missing_x", "carry")
)


def squared_loss(weight: float, rows: int) -> str | None:
    """The loss whose J is `weight` × m ** `rows` half mean squared errors, if `fit` has it."""
    squared = (name for name, loss in LOSSES.items() if loss.quadratic)
    return next(
        (n for n in squared if (LOSSES[n].weight, LOSSES[n].summed) == (weight, rows)), None
    )


def _matrix_mean(rows: Rows) -> Floats:
    return np.append(np.full(len(rows.names), rows.means[:-1].mean()), rows.means[-1])


def _matrix_deviation(lost_degrees: int, rows: Rows) -> Floats:
    cells = rows.m * len(rows.names)
    variance = np.mean(rows.spreads[:-1] ** 2) + rows.means[:-1].var()
    deviation = np.sqrt(variance * cells / max(cells - lost_degrees, 1))
    return np.append(np.full(len(rows.names), deviation), rows.deviations[-1])


def _other(shift: Statistic, unit: Callable[[Rows], Floats]) -> Convention:
    return Convention("", "", shift, Statistic("", unit))


# The ways in which students scale, of which `fit` offers only some.
CONVENTIONS = SCALINGS | {
    "matrix": _other(Statistic("", _matrix_mean), partial(_matrix_deviation, 1)),
    "matrix-population": _other(Statistic("", _matrix_mean), partial(_matrix_deviation, 0)),
    "centred": _other(MEAN, ONE.of),
    "max": _other(ZERO, lambda rows: rows.highs),
    "swapped": _other(ONE, lambda rows: -ONE.of(rows)),
}
