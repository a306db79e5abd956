"""Which of a run's records are drawn and played."""

import numpy as np

from gdcore.arrays import Ints
from gdcore.run import Run

MOST_FRAMES = 1600
MOST_VALUES = 20_000  # frames × coefficients
FEWEST_STEPS = 5  # of a diverging run


def records_near(run: Run) -> int:
    """How many records come before J passes 30 times its start, which is out of any picture."""
    costs = run.costs
    far = costs > 30 * max(costs[0], run.model.rows.variance)
    return int(far.argmax()) if far.any() else len(costs)


def records_shown(run: Run) -> int:
    """All of a run, but of a diverging one only enough to see it take off."""
    records = len(run.steps)
    if run.status != "diverged":
        return records
    return min(records, max(records_near(run), FEWEST_STEPS + 1))


def frames(run: Run) -> Ints:
    """The records that are played: every early one, then fewer and fewer."""
    steps = run.steps[: records_shown(run)]
    most = min(MOST_FRAMES, MOST_VALUES // run.problem.n)
    if len(steps) <= most:
        return np.arange(len(steps))
    early = most * 5 // 8
    wanted = np.geomspace(early, steps[-1], most - early).round()
    return np.concatenate([np.arange(early), np.unique(steps.searchsorted(wanted))])
