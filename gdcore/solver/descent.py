"""Gradient descent: batch, mini-batch and stochastic, for any loss and under any rule.

numba compiles this very source. With NUMBA_DISABLE_JIT=1 in the environment it runs as plain
Python, so that you can stop on any line. A row holds the x of each θ (1 for the intercept), then y.
"""

from typing import NamedTuple

from gdcore.arrays import Floats, Ints
from gdcore.solver.losses import Derivative
from gdcore.solver.rules import Memories, Step, Update
from gdcore.solver.schedules import scheduled
from gdcore.solver.shuffling import Order, shuffle
from gdcore.solver.speed.compiling import compilable, look_ahead
from gdcore.solver.speed.lanes import pooled

OVERFLOW = 1e150  # a θ beyond this cannot be squared


class Plan(NamedTuple):
    """What stays the same from step to step."""

    alpha: float
    schedule: int
    decay: float
    batch_size: int
    shuffled: bool
    seed: int
    weight: float  # J is this many times the mean loss, plus the penalty
    penalty: Floats | None  # ridge adds penalty[j]·θⱼ² / 2 to J
    hyperparameters: tuple[float, float, float, float, float]


@compilable
def predict(x: Floats, theta: Floats) -> float:
    """ŷ = θ₀x₀ + θ₁x₁ + …"""
    prediction = 0.0
    for j in range(len(theta)):
        prediction += theta[j] * x[j]
    return prediction


@compilable
def gradient(
    derivative: Derivative, rows: Floats, order: Order, batch: range, theta: Floats, sums: Floats
) -> tuple[float, Floats]:
    """The batch's mean of error × x, as a number and the vector that it multiplies."""
    n = len(theta)
    if len(batch) == 1:  # stochastic descent has nothing to add up
        look_ahead(rows, order, batch.start)
        x = rows[order[batch.start]]
        return derivative(predict(x, theta), x[n]), x

    for j in range(n):
        sums[j] = 0.0
    for place in batch:
        look_ahead(rows, order, place)
        x = rows[order[place]]
        error = derivative(predict(x, theta), x[n])
        for j in range(n):
            sums[j] += error * x[j]
    return 1 / len(batch), sums


@compilable
def update(
    rule: Update,
    theta: Floats,
    factor: float,
    vector: Floats,
    penalty: Floats | None,
    memories: Memories,
    step: Step,
) -> None:
    """Move every θⱼ against its gradient, all of which were found before any θ moved."""
    for j in range(len(theta)):
        g = pooled(factor * vector[j])
        if penalty is not None:
            g += penalty[j] * theta[j]
        theta[j] = rule(theta[j], g, memories[j], step)


@compilable
def descend(
    derivative: Derivative,
    rule: Update,
    plan: Plan,
    rows: Floats,
    order: Order,
    sums: Floats,
    theta: Floats,
    memories: Memories,
    done: int,
    stops: Ints,
    path: Floats,
) -> int:
    """Go on after `done` updates, changing θ in place, and note it in `path` at each of `stops`.

    Returns how many stops were reached before θ overflowed.
    """
    steps_per_pass = (len(rows) + plan.batch_size - 1) // plan.batch_size
    epoch, first = done // steps_per_pass, done % steps_per_pass * plan.batch_size

    for reached in range(len(stops)):
        while done < stops[reached]:
            if plan.shuffled and first == 0:
                shuffle(order, plan.seed, epoch)
            batch = range(first, min(first + plan.batch_size, len(rows)))
            alpha = scheduled(plan.schedule, plan.alpha, plan.decay, done / steps_per_pass)
            step = Step(alpha, done + 1.0, *plan.hyperparameters)

            factor, vector = gradient(derivative, rows, order, batch, theta, sums)
            update(rule, theta, plan.weight * factor, vector, plan.penalty, memories, step)

            done, first = done + 1, batch.stop
            if first == len(rows):
                epoch, first = epoch + 1, 0

        for j in range(len(theta)):
            if not abs(theta[j]) < OVERFLOW:
                return reached
            path[j, reached] = theta[j]
    return len(stops)
