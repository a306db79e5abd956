"""Which of a run's records are drawn and played."""

from typing import Any

import numpy as np

from gdcore.arrays import Ints
from gdcore.run import BaseRun
from gdcore.solver.trajectory import BaseTrajectory

MOST_FRAMES, MOST_VALUES = 1600, 15_000  # the values are frames × coefficients
DRAGGED_FRAMES, DRAGGED_VALUES = 400, 2000  # while a hand moves, sixty scenes are sent each second
FEWEST_FRAMES = 60
FEWEST_STEPS = 5  # of a diverging run


def records_near(run: BaseRun) -> int:
    """How many records come before J passes 30 times its start, which is out of any picture."""
    far = run.costs > 30 * max(run.costs[0], run.problem.typical_cost)
    return int(far.argmax()) if far.any() else len(far)


def records_shown(run: BaseRun) -> int:
    """How many records are drawn: all, but of a diverging run only its take-off."""
    if run.status != "diverged":
        return len(run.steps)
    return min(len(run.steps), max(records_near(run), FEWEST_STEPS + 1))


def most_frames(run: BaseTrajectory[Any], dragged: bool) -> int:
    most, values = (DRAGGED_FRAMES, DRAGGED_VALUES) if dragged else (MOST_FRAMES, MOST_VALUES)
    return max(FEWEST_FRAMES, min(most, values // run.problem.n))


def frames(run: BaseRun, most: int | None = None) -> Ints:
    """The records that are played: every early one, then fewer and fewer."""
    most = most_frames(run, dragged=False) if most is None else most
    return thinned(run.steps[: records_shown(run)], most)


def thinned(steps: Ints, most: int) -> Ints:
    """The places of at most so many of these steps."""
    if len(steps) <= most or most == 1:
        return np.arange(min(len(steps), most))
    early = most * 5 // 8
    wanted = early * (steps[-1] / early) ** (np.arange(most - early) / (most - early - 1))
    return np.concatenate([np.arange(early), np.unique(steps.searchsorted(wanted.round()))])
