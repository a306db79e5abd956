"""One update of a run, laid open so that it can be checked by hand."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from gdcore.arrays import Floats, Ints
from gdcore.solver import work
from gdcore.solver.optimizer import BaseOptimizer, Optimizer
from gdcore.solver.problem import Problem
from gdcore.solver.record import Record
from gdcore.solver.rules import RULES
from gdcore.solver.shuffling import batches
from gdcore.solver.trajectory import BaseTrajectory

ROUNDING = 8 * np.finfo(float).eps  # of the size of the numbers in a sum
UNSEEN = 1e-12  # a share of θ that is far beyond the digits shown


@dataclass(frozen=True)
class WorkedStep:
    """The update that follows a given step."""

    before: dict[str, Floats]  # "theta", and whatever the rule remembers
    after: dict[str, Floats]
    alpha: float  # after any decay
    gradient: Floats
    penalty: Floats  # ridge adds this times θ to the gradient
    used: Ints | None  # the batch's rows, or None for all
    follows_rounding: bool  # whether the rule makes a step of a gradient that is only rounding

    @property
    def from_penalty(self) -> Floats:
        return self.penalty * self.before["theta"]


def states_around(
    run: BaseTrajectory[Any], optimizer: BaseOptimizer[Any], step: int
) -> tuple[dict[str, Floats], dict[str, Floats]]:
    """θ and the rule's memory, before and after an update. A history lacks that, so it replays."""
    settings = run.settings
    optimizer.begin(run.alpha, run.iterations)
    if not RULES[settings.rule].remembers:  # then the start of any pass on record will do
        starts = (run.steps <= step) & (run.steps % run.steps_per_pass == 0)
        latest = np.flatnonzero(starts)[-1]
        optimizer.step, optimizer.theta = int(run.steps[latest]), run.thetas[latest].copy()

    def state_at(step: int) -> dict[str, Floats]:
        optimizer.advance(np.array([step]))
        memory = {
            name: np.array(optimizer.memories[name]) for name in RULES[settings.rule].remembers
        }
        return {"theta": optimizer.theta.copy(), **memory}

    return state_at(step), state_at(step + 1)


def worked_step(run: Record, step: int) -> WorkedStep:
    """The update after `step`."""
    problem, settings = run.problem, run.settings.but(stop=None)  # to go beyond the last step
    (before, after), used = states_around(run, Optimizer(problem, settings), step), None
    blocks = problem.blocks()
    if run.stochastic:
        size = work.rows_per_step(problem, settings)
        (batch,) = batches(np.array([step]), problem.m, size, settings.shuffle, settings.seed)
        used = batch[batch >= 0]
        blocks = iter([problem.take(used)])
    theta = before["theta"]
    size = problem.m if used is None else len(used)
    gradient, sizes = _gradient_and_sizes(problem, blocks, size, theta)
    alpha = run.alpha_after(step / run.steps_per_pass)
    # Where the rows cancel, a student gets 0 by hand, and a computer gets about 1e-16.
    is_noise, move = abs(gradient) < ROUNDING * sizes, abs(after["theta"] - theta)
    # A rule that divides by the gradient's size can make a real step of that, which must be shown.
    follows = is_noise & RULES[settings.rule].adaptive & (move > UNSEEN * abs(theta))
    noise = np.where(is_noise & ~follows, ROUNDING * sizes, 0)
    gradient[noise > 0] = 0
    for name, values in [*before.items(), *after.items()]:
        gathered = min(step + 1, 100) * noise * (run.alpha if name == "theta" else 1)
        values[abs(values) < gathered] = 0
    after["theta"] = np.where((noise > 0) & (move < UNSEEN * abs(theta)), theta, after["theta"])
    penalty, follows_rounding = problem.share(size) * problem.penalty, bool(gradient[follows].any())
    return WorkedStep(before, after, alpha, gradient, penalty, used, follows_rounding)


@np.errstate(all="ignore")
def gradient_by_hand(problem: Problem, theta: Floats) -> Floats:
    """J's gradient, with 0 for an entry that is only rounding."""
    gradient, sizes = _gradient_and_sizes(problem, problem.blocks(), problem.m, theta)
    return np.where(abs(gradient) < ROUNDING * sizes, 0.0, gradient)


def _gradient_and_sizes(
    problem: Problem, blocks: Iterable[Floats], size: int, theta: Floats
) -> tuple[Floats, Floats]:
    """The gradient of a batch of `size` rows, and the size of the numbers that make it."""
    sums = sum(np.array([problem.gradient(b, theta), _sizes(problem, b, theta)]) for b in blocks)
    gradient, sizes = np.divide(sums, size / problem.share(size))
    return gradient + problem.share(size) * problem.penalty * theta, sizes


def _sizes(problem: Problem, rows: Floats, theta: Floats) -> Floats:
    """The size of the numbers that these rows' gradient is made from, were none to cancel."""
    x, y, loss = rows[:, :-1], rows[:, -1], problem.loss
    errors, bends = (problem.per_row(f, x @ theta, y) for f in (loss.derivative, loss.curvature))
    return problem.weight * (abs(errors) + bends * (abs(x) @ abs(theta))) @ abs(x)
