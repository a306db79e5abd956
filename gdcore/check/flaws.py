"""An update with room for the mistakes that no other rows or settings can stand for."""

from typing import Any, NamedTuple

import numpy as np

from gdcore.arrays import Floats, Ints
from gdcore.solver.descent import Batch, Plan, gradient
from gdcore.solver.losses import RowFunction
from gdcore.solver.rules import HYPERPARAMETERS, Step, Update, plain
from gdcore.solver.speed import compilable, total


class Flaws(NamedTuple):
    """A program's mistakes as numbers, so that one compiled loop serves them all."""

    turns: Ints  # when each θⱼ moves within a step: all at turn 0 is right, and −1 is never
    last_turn: int
    weight: float  # of the mean error × x
    summed: bool  # over a mini-batch
    missing_x: bool
    carry: float  # the share of the last gradient that is still there
    penalty: Floats
    penalty_summed: bool  # whether it is added once for each row of a mini-batch
    head_start: float  # added to the step's number, which undoes Adam's bias correction


@compilable
def move(
    rule: Update,
    flaws: Flaws,
    turn: int,
    theta: Floats,
    state: Floats,
    memories: Any,
    step: Step,
    rows: int,
) -> None:
    """Moves each θⱼ whose turn it is. `state` is the last gradient, and the mean error × x."""
    times = rows if flaws.penalty_summed else 1
    for j in range(len(theta)):
        if flaws.turns[j] == turn:
            mean = state[1, 0 if flaws.missing_x else j]
            g = (
                flaws.weight * mean
                + flaws.carry * state[0, j]
                + times * flaws.penalty[j] * theta[j]
            )
            theta[j], state[0, j] = rule(theta[j], g, memories[j], step), g


@compilable
def flawed_update(
    derivative: RowFunction,
    rule: Update,
    plan: Plan,
    penalty: None,
    batch: Batch,
    theta: Floats,
    kept: Any,
    step: Step,
) -> None:
    """Stands in for `descent.update`. `kept` is the flaws, their state and the rule's memories."""
    flaws, state, memories = Flaws(*kept[0]), kept[1], kept[2]
    step = Step(step.alpha, step.t + flaws.head_start, *plan.hyperparameters)
    weight = plan.weight * (len(batch.places) if flaws.summed else 1)
    for turn in range(flaws.last_turn + 1):
        factor, vector = gradient(derivative, plan, batch, theta)
        for j in range(len(theta)):
            state[1, j] = weight * total(factor * vector[j])
        move(rule, flaws, turn, theta, state, memories, step, len(batch.places))


def move_plainly(alpha: float, flaws: Flaws, turn: int, thetas: Floats, state: Floats) -> None:
    """`move` under the plain rule, for a column of `thetas` each."""
    step = Step(alpha, 1.0, **dict.fromkeys(HYPERPARAMETERS, 0.0))
    move(plain, flaws, turn, thetas, state, [None] * len(thetas), step, 1)


def by_matrix_powers(
    alpha: float, flaws: Flaws, rows: Floats, start: Floats, stops: Ints
) -> Floats:
    """θ at each of `stops`, for plain batch descent on squared error at a constant α.

    Such a step is linear in (θ, the last gradient, 1), whatever its flaws. One step from each unit
    vector gives its matrix, and squaring that goes a million steps in twenty, with no compiling.
    """
    n = len(start)
    x, y = rows[:, :-1], rows[:, -1:]
    size = 2 * n + 1 if flaws.carry else n + 1
    matrix, state = np.eye(size), np.zeros((3, n, size))
    state.reshape(-1, size)[: size - 1] = matrix[:-1]
    for turn in range(flaws.last_turn + 1):
        state[2] = x.T @ (x @ state[0] - y * matrix[-1])
        move_plainly(alpha, flaws, turn, state[0], state[1:])
    matrix[:-1] = state.reshape(-1, size)[: size - 1]

    first = np.zeros((size, 1))
    first[:n, 0], first[-1] = start, 1
    if stops[-1] < 4 * len(stops):  # then it is quicker to find θ after every step
        points = first
        while points.shape[1] <= stops[-1]:
            points, matrix = np.concatenate([points, matrix.dot(points)], 1), matrix.dot(matrix)
        return points[:n, stops].T
    points = first.repeat(len(stops), axis=1)
    bits = stops >> np.arange(int(stops[-1]).bit_length())[:, None] & 1 == 1
    for wanted in bits:
        np.copyto(points, matrix.dot(points), where=wanted)
        matrix = matrix.dot(matrix)
    return points[:n].T
