"""One update of a run, laid open so that it can be checked by hand."""

from dataclasses import dataclass

import numpy as np

from gdcore.arrays import Floats, Ints
from gdcore.solver import work
from gdcore.solver.descent import Descent, Trace, rows_for
from gdcore.solver.rules import SCHEDULES, scheduled
from gdcore.solver.shuffling import batches


@dataclass(frozen=True)
class Update:
    """The update that follows a given step."""

    before: Floats  # θ, v and s
    after: Floats
    alpha: float  # after any decay
    gradient: Floats
    used: Ints | None  # the batch's rows, or None for all


def update_after(trace: Trace, step: int) -> Update:
    """Replays the run as far as `step`, since history keeps θ but not v and s."""
    bowl, settings = trace.bowl, trace.settings
    rows, used = rows_for(bowl, settings), None
    descent = Descent(bowl, settings, rows)
    descent.visit(np.array([step]))
    before = descent.state.copy()
    descent.visit(np.array([step + 1]))

    if work.is_stochastic(bowl, settings):
        size = settings.batch_size or 1
        (batch,) = batches(np.array([step]), len(rows), size, settings.shuffle, settings.seed)
        used = batch[batch >= 0]
        rows = rows[used]
    x, y = rows[:, :-1], rows[:, -1]
    per_pass = work.steps_per_pass(bowl, settings)
    schedule = SCHEDULES.index(settings.schedule)
    alpha = scheduled(settings.alpha or 0, schedule, settings.decay_rate, step, per_pass)
    return Update(before, descent.state, alpha, x.T @ (x @ before[0] - y) / len(y), used)
