"""What a run's own history shows, which takes no trial."""

import numpy as np

from gdcore.solver import theory
from gdcore.solver.record import Record
from gdcore.solver.status import BLOWN_UP, VISIBLE, bounces, starting_cost
from gdcore.wording import number


def alpha_of(run: Record) -> str:
    return f"α = {number(run.alpha, 6)}"


def limit_of(run: Record, limit: float) -> str:
    """The limit, with enough digits to tell it from α."""
    digits = next((d for d in range(4, 7) if number(limit, d) != number(run.alpha, d)), 6)
    rule = "" if run.settings.rule == "plain" else " and rule"
    return f"{number(limit, digits)}, the limit for this data{rule}"


def height(run: Record, excess: float) -> str:
    """An excess cost, as a share of the least cost where that is the larger."""
    if excess < run.least_cost and not run.problem.perfect:
        return f"about {number(100 * excess / run.least_cost, 2)}% above the least cost"
    return f"about {number(excess, 2)} above the least cost"


def nearness(run: Record) -> str:
    return "very near J = 0" if run.problem.perfect else "within 1% of the least cost"


def diverged(run: Record) -> str:
    if run.limit is not None:
        above = f"{alpha_of(run)} is above {limit_of(run, run.limit)}"
        if run.overflowed or run.excess[-1] > run.excess.min() + run.problem.near_enough:
            return f"Diverged: {above}."
        return f"Unstable: {above}, though J has not yet taken off."
    peak, updates = int(np.argmax(run.costs)), f"at {alpha_of(run)} the updates overshoot"
    if run.overflowed:
        return f"Diverged: {updates}, until J overflows."
    if run.costs[peak] < BLOWN_UP * run.costs[0]:
        return f"Diverging: {updates}, and a longer run would blow up."
    if run.cost > run.costs[peak] / 100:
        return f"Diverged: {updates}, and {_rise(run, peak)}."
    opening = "Unstable" if run.settings.schedule == "constant" else "Diverged at first"
    return f"{opening}: {updates}, and {_rise(run, peak)}."


def _rise(run: Record, peak: int) -> str:
    start, top = run.costs[0], run.costs[peak]
    digits = 3 if top > 1.1 * start else 4
    rise = f"J rose from {number(start, digits)} to"
    if number(top, digits) == number(run.cost, digits):
        return f"{rise} {number(run.cost)}"
    return (
        f"{rise} {number(top, digits)} at step {run.steps[peak]:,}, and ends at {number(run.cost)}"
    )


def overshooting(run: Record) -> str | None:
    """That α is too large, if J is still above its start, or rises where only α can lift it."""
    if theory.only_descends(run.problem, run.settings, run.alpha):
        return None
    late, opening = run.costs[run.late], f"{alpha_of(run)} is too large: the steps overshoot"
    if late.max() > VISIBLE * starting_cost(run.problem, run.settings):
        return f"{opening}, and {_rise(run, int(np.argmax(run.costs)))}."
    if bounces(run.problem, run.settings, late):
        return f"{opening}, so that J goes up and down."
    return None


def overshot(run: Record) -> str:
    """The peak of a run that has come down again."""
    peak = int(np.argmax(run.costs))
    when = "at first" if run.steps[peak] <= run.last_step / 2 else "on the way"
    return f"the steps overshoot {when}: {_rise(run, peak)}."


def zigzags(run: Record) -> bool:
    """Whether the first updates go to and fro along the steepest direction."""
    moves = np.diff(run.thetas[:4] @ run.problem.directions[0])
    return len(moves) > 1 and bool(np.all(moves[1:] * moves[:-1] < 0))


def wavers(run: Record) -> bool:
    """Whether J has all but stopped falling, and goes both up and down."""
    late = run.excess[run.late]
    changes, (before, after) = np.diff(late), np.array_split(late, 2)
    return bool(np.any(changes > 0) and np.any(changes < 0) and after.mean() > 0.4 * before.mean())


def steps_stay_long(run: Record) -> bool:
    """Whether, in the run's last quarter, a usual update moves some θ by a good part of α."""
    late = run.late
    single = np.diff(run.steps[late]) % 2 == 1  # over an even number of updates, bounces cancel
    moves = abs(np.diff(run.thetas[late], axis=0)).max(axis=1)[single]
    return len(moves) > 0 and bool(np.median(moves) > run.alpha_after(run.passes[late][0]) / 4)
