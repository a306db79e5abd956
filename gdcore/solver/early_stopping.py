"""Ends a descent at the first pass that meets its stopping rule, at little cost for each pass."""

from typing import Protocol

import numpy as np

from gdcore.arrays import Floats, Ints
from gdcore.solver import speed
from gdcore.solver.descent import Plan
from gdcore.solver.objective import Objective
from gdcore.solver.settings import Settings
from gdcore.solver.stopping import STOPS

MOST_MEASURED = 20_000  # passes at a time


class Optimizer(Protocol):
    """What this uses of optimizer.py's."""

    settings: Settings
    plan: Plan
    theta: Floats
    step: int
    stopped_at: int | None
    steps_per_pass: int
    steps_per_slice: int
    notes_cost: bool

    @property
    def problem(self) -> Objective: ...
    def follow(self, steps: Ints, plan: Plan) -> Floats: ...


def advance_until_met(optimizer: Optimizer, steps: Ints) -> Floats:
    """θ at each of `steps`. It measures some passes, then skips those that a screen can clear."""
    per_pass, stop = optimizer.steps_per_pass, optimizer.settings.stop
    screen = speed.screen_for(stop if per_pass == 1 else None, optimizer.notes_cost)
    pieces, passes, screening, finite = [], 1, False, True
    while len(steps) and finite and optimizer.stopped_at is None:
        if screening:
            thetas, finite = _screened(optimizer, steps, screen)
        else:
            thetas, finite = _measured(optimizer, steps, passes)
            # The passes beyond the one that meets the rule are made in vain, so they stay few.
            spare = (optimizer.step + optimizer.steps_per_slice // 4) // 16
            most = min(spare, optimizer.steps_per_slice) // per_pass
            passes = max(1, min(4 * passes, most, MOST_MEASURED))
        if optimizer.stopped_at is not None:
            thetas = thetas[: steps.searchsorted(optimizer.stopped_at, side="right")]
        pieces.append(thetas)
        steps, screening = steps[len(thetas) :], screen != speed.NO_SCREEN and not screening
    if optimizer.stopped_at is not None:
        pieces.append(np.tile(optimizer.theta, (len(steps), 1)))
    return np.vstack(pieces)


def _measured(optimizer: Optimizer, steps: Ints, passes: int) -> tuple[Floats, bool]:
    """Makes up to so many passes. Returns θ at the steps passed, and whether it stayed finite."""
    per_pass = optimizer.steps_per_pass
    last = min(optimizer.step + per_pass * passes, int(steps[-1]))
    ends, due = np.arange(optimizer.step + per_pass, last + 1, per_pass), steps[steps <= last]
    wanted, before = np.sort(np.append(due, ends), kind="stable"), optimizer.theta.copy()
    thetas = optimizer.follow(wanted, optimizer.plan)

    def at(these: Ints) -> Floats:
        places = wanted.searchsorted(these)
        return thetas[places[places < len(thetas)]]

    _hold_against_rule(optimizer, ends, np.vstack([before, at(ends)]))
    return at(due), len(thetas) == len(wanted)


def _screened(optimizer: Optimizer, steps: Ints, screen: int) -> tuple[Floats, bool]:
    """The same, but it goes on until the rule comes near, and measures only its last passes."""
    watch = optimizer.plan.watch
    thetas = optimizer.follow(steps, optimizer.plan._replace(screen=screen))
    optimizer.step = speed.paused_at(watch) or optimizer.step
    finite = len(thetas) == len(steps) or speed.paused_at(watch) > 0
    if finite:
        passed = speed.watched_passes(screen, watch, optimizer.theta)
        _hold_against_rule(optimizer, optimizer.step + np.arange(2 - len(passed), 1), passed)
    return thetas, finite


def _hold_against_rule(optimizer: Optimizer, ends: Ints, thetas: Floats) -> None:
    """Stops at the first of these passes to meet the rule. `thetas` begins before them."""
    if len(thetas) < 2 or optimizer.settings.stop is None:
        return
    with np.errstate(all="ignore"):
        measures = STOPS[optimizer.settings.stop].measure(optimizer.problem, thetas)
    (met,) = np.nonzero(measures < optimizer.settings.tolerance)
    if len(met):
        optimizer.stopped_at, optimizer.theta = int(ends[met[0]]), thetas[met[0] + 1]
    speed.begin_watch(optimizer.plan.watch, thetas[-2], measures[-1])
