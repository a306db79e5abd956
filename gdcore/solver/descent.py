"""Gradient descent: batch, mini-batch and stochastic, for any loss and under any rule.

numba compiles this very source. With NUMBA_DISABLE_JIT=1 in the environment it runs as plain
Python, so that you can stop on any line. A row holds the x of each θ (1 for the intercept), then y.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from gdcore.arrays import Floats, Ints
from gdcore.solver.losses import RowFunction
from gdcore.solver.rules import Memories, Step, Update
from gdcore.solver.schedules import SCHEDULES
from gdcore.solver.shuffling import Order, shuffle
from gdcore.solver.speed import by_position, compilable, may_stop, note_update, row_at, total

scheduled = by_position(*(schedule.rate for schedule in SCHEDULES.values()))


class Plan(NamedTuple):
    """What stays the same from step to step."""

    alpha: float
    schedule: int  # its position in SCHEDULES
    decay: float
    batch_size: int
    shuffled: bool
    seed: int
    hyperparameters: tuple[float, ...]
    tolerance: float  # of a stopping rule
    screen: int  # these two let the loop go on for as long as that is clearly not met
    watch: Floats
    weight: float = 1.0  # J is this many times the mean loss, plus the penalty
    penalty: Floats | None = None  # ridge adds penalty[j]·θⱼ² / 2 to J
    summed: bool = False  # whether J is a sum, of which a batch has only its own rows' share
    loss_parameters: tuple[float, ...] = ()
    overflow: float = 1e150  # a θ beyond this cannot be squared


class Batch(NamedTuple):
    """The rows of one update: those that have these places in the order."""

    rows: Floats
    order: Order
    places: range
    sums: Floats  # room for a sum over them, for each θ


@compilable
def predict(x: Floats, theta: Floats) -> float:
    """z = θ₀x₀ + θ₁x₁ + …"""
    z = 0.0
    for j in range(len(theta)):
        z += theta[j] * x[j]
    return z


@compilable
def gradient(
    derivative: RowFunction, plan: Plan, batch: Batch, theta: Floats
) -> tuple[float, Floats]:
    """The batch's mean of error·x, as two factors. For squared error, a row's error is z − y."""
    rows, order, places, sums = batch
    n = len(theta)
    if len(places) == 1:  # stochastic descent has nothing to add up
        x = rows[row_at(rows, order, places.start)]
        return derivative(predict(x, theta), x[n], *plan.loss_parameters), x

    for j in range(n):
        sums[j] = 0.0
    for place in places:
        x = rows[row_at(rows, order, place)]
        error = derivative(predict(x, theta), x[n], *plan.loss_parameters)
        for j in range(n):
            sums[j] += error * x[j]
    return 1 / len(places), sums


@compilable
def update(
    derivative: RowFunction,
    rule: Update,
    plan: Plan,
    penalty: Floats | None,
    batch: Batch,
    theta: Floats,
    memories: Memories,
    step: Step,
) -> None:
    """Moves every θⱼ against its gradient, all of which are found before any θ moves."""
    factor, vector = gradient(derivative, plan, batch, theta)
    share = len(batch.places) / len(batch.rows) if plan.summed else 1.0
    for j in range(len(theta)):
        g = total(share * plan.weight * factor * vector[j])
        if penalty is not None:
            g += share * penalty[j] * theta[j]
        note_update(plan.watch, j, theta[j], g)
        theta[j] = rule(theta[j], g, memories[j], step)


@compilable
def descend(
    update: Callable[..., Any],
    derivative: RowFunction,
    rule: Update,
    plan: Plan,
    rows: Floats,
    sums: Floats,
    order: Order,
    theta: Floats,
    memories: Memories,
    done: int,
    stops: Ints,
    path: Floats,
) -> int:
    """Goes on after `done` updates, changing θ in place, and notes it in `path` at each of `stops`.

    Returns how many stops were reached before θ overflowed, or a stopping rule came near.
    """
    steps_per_pass = (len(rows) + plan.batch_size - 1) // plan.batch_size
    epoch, first = done // steps_per_pass, done % steps_per_pass * plan.batch_size

    for reached in range(len(stops)):
        while done < stops[reached]:
            if plan.shuffled and first == 0:
                shuffle(order, plan.seed, epoch)
            end = min(first + plan.batch_size, len(rows))
            batch = Batch(rows, order, range(first, end), sums)
            alpha = scheduled(plan.schedule, plan.alpha, plan.decay, done / steps_per_pass)
            step = Step(alpha, done + 1.0, *plan.hyperparameters)

            update(derivative, rule, plan, plan.penalty, batch, theta, memories, step)

            done, first = done + 1, end
            if first == len(rows):
                epoch, first = epoch + 1, 0
                if may_stop(plan.screen, plan.tolerance, plan.watch, theta, done):
                    return reached

        for j in range(len(theta)):
            if not abs(theta[j]) < plan.overflow:
                return reached
            path[j, reached] = theta[j]
    return len(stops)
