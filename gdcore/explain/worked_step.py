"""One update of a run, laid open so that it can be checked by hand."""

from dataclasses import dataclass

import numpy as np

from gdcore.arrays import Floats, Ints
from gdcore.solver import work
from gdcore.solver.optimizer import Optimizer
from gdcore.solver.record import Record
from gdcore.solver.rules import RULES
from gdcore.solver.schedules import SCHEDULES
from gdcore.solver.shuffling import batches


@dataclass(frozen=True)
class WorkedStep:
    """The update that follows a given step."""

    before: dict[str, Floats]  # "theta", and whatever the rule remembers
    after: dict[str, Floats]
    alpha: float  # after any decay
    gradient: Floats
    from_penalty: Floats  # the part of the gradient that ridge adds
    used: Ints | None  # the batch's rows, or None for all


def worked_step(run: Record, step: int) -> WorkedStep:
    """The update after `step`. The run is replayed, since its history lacks the rule's memory."""
    problem, settings = run.problem, run.settings
    optimizer = Optimizer(problem, settings).begin(run.alpha, run.iterations)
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

    before, after, used = state_at(step), state_at(step + 1), None
    blocks = problem.blocks()
    if run.stochastic:
        size = work.rows_per_step(problem, settings)
        (batch,) = batches(np.array([step]), problem.m, size, settings.shuffle, settings.seed)
        used = batch[batch >= 0]
        blocks = iter([problem.take(used)])
    total = sum(problem.gradient(rows, before["theta"]) for rows in blocks)
    from_penalty = problem.penalty * before["theta"]
    gradient = total / (problem.m if used is None else len(used)) + from_penalty
    alpha = SCHEDULES[settings.schedule].rate(
        run.alpha, optimizer.plan.decay, step / run.steps_per_pass
    )
    return WorkedStep(before, after, alpha, gradient, from_penalty, used)
