"""The descent loop, with room for the mistakes that no other rows or settings can stand for."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from gdcore.arrays import Floats, Ints
from gdcore.solver.descent import Plan, gradient
from gdcore.solver.losses import Derivative
from gdcore.solver.rules import Memories, Step, Update, plain
from gdcore.solver.schedules import scheduled
from gdcore.solver.shuffling import Order, shuffle
from gdcore.solver.speed.compiling import compilable, compiled
from gdcore.solver.speed.lanes import in_lanes, pooled


class Flaws(NamedTuple):
    turns: Ints  # when each θⱼ moves within a step: all at turn 0 is right, and −1 is never
    last_turn: int
    summed: bool  # over a mini-batch
    missing_x: bool
    carry: float  # the share of the last gradient that is still there
    head_start: float  # added to the step's number, which undoes Adam's bias correction


@compilable
def move(
    rule: Update, plan: Plan, flaws: Flaws, turn: int, state: Floats, memories: Any, step: Step
) -> None:
    """Move each θⱼ whose turn it is. `state` is θ, the last gradient, and the mean error × x."""
    for j in range(len(flaws.turns)):
        if flaws.turns[j] == turn:
            slope = state[2, 0] if flaws.missing_x else state[2, j]
            g = plan.weight * slope + flaws.carry * state[1, j]
            if plan.penalty is not None:
                g = g + plan.penalty[j] * state[0, j]
            state[0, j], state[1, j] = rule(state[0, j], g, memories[j], step), g


@compilable
def descend(
    derivative: Derivative,
    rule: Update,
    plan: Plan,
    flaws: Flaws,
    rows: Floats,
    order: Order,
    sums: Floats,
    state: Floats,
    memories: Memories,
    stops: Ints,
    path: Floats,
) -> None:
    """Note θ in `path` at each of `stops`, until it overflows."""
    theta, steps_per_pass = state[0], (len(rows) + plan.batch_size - 1) // plan.batch_size
    done = epoch = first = 0
    for reached in range(len(stops)):
        while done < stops[reached]:
            if plan.shuffled and first == 0:
                shuffle(order, plan.seed, epoch)
            batch = range(first, min(first + plan.batch_size, len(rows)))
            alpha = scheduled(plan.schedule, plan.alpha, plan.decay, done / steps_per_pass)
            step = Step(alpha, done + 1.0 + flaws.head_start, *plan.hyperparameters)
            for turn in range(flaws.last_turn + 1):
                factor, vector = gradient(derivative, rows, order, batch, theta, sums)
                for j in range(len(theta)):
                    state[2, j] = pooled(factor * vector[j]) * (len(batch) if flaws.summed else 1)
                move(rule, plan, flaws, turn, state, memories, step)
            if not abs(theta[-1]) < np.inf:
                return
            done, first = done + 1, batch.stop
            if first == len(rows):
                epoch, first = epoch + 1, 0
        for j in range(len(theta)):
            path[reached, j] = theta[j]


@cache
def loop_for(derivative: Derivative, rule: Update, bundled: bool) -> Callable[..., None]:
    """One compiled loop serves every mistake, since the flaws are only numbers."""

    def by_row(plan: Any, flaws: Any, *rest: Any) -> None:
        descend(derivative, rule, Plan(*plan), Flaws(*flaws), *rest)

    def by_bundle(plan: Any, flaws: Any, rows: Any, order: Any, sums: Any, *rest: Any) -> None:
        rows, sums = in_lanes(rows), in_lanes(sums)
        descend(derivative, rule, Plan(*plan), Flaws(*flaws), rows, order, sums, *rest)

    return compiled(by_bundle if bundled else by_row, f"{derivative.__name__}_{rule.__name__}")


def leap(plan: Plan, flaws: Flaws, reduced: Floats, start: Floats, stops: Ints) -> Floats:
    """θ at each of `stops`, for plain batch descent on squared error at a constant α.

    Such a step is linear in (θ, the last gradient, 1), whatever its flaws. One step from each unit
    vector gives its matrix, and squaring that goes a million steps in twenty, with no compiling.
    """
    n = len(start)
    x, y = reduced[:, :-1], reduced[:, -1:]
    size = 2 * n + 1 if flaws.carry else n + 1
    matrix, state = np.eye(size), np.zeros((3, n, size))
    state.reshape(-1, size)[: size - 1] = matrix[:-1]
    step = Step(plan.alpha, 1.0, *plan.hyperparameters)
    for turn in range(flaws.last_turn + 1):
        state[2] = x.T @ (x @ state[0] - y * matrix[-1])
        move(plain, plan, flaws, turn, state, [None] * n, step)
    matrix[:-1] = state.reshape(-1, size)[: size - 1]

    points = np.zeros((size, len(stops)))
    points[:n], points[-1] = start[:, None], 1
    bits = stops >> np.arange(int(stops[-1]).bit_length())[:, None] & 1 == 1
    for wanted in bits:
        np.copyto(points, matrix.dot(points), where=wanted)
        matrix = matrix.dot(matrix)
    return points[:n].T
