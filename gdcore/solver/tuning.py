"""Runs a descent, choosing α and the iterations where they were left open."""

from dataclasses import replace

import numpy as np

from gdcore import progress
from gdcore.arrays import Floats
from gdcore.solver import work
from gdcore.solver.bowl import TOLERANCE, Bowl
from gdcore.solver.curvature import is_plain_batch, iterations_needed, stability_limit
from gdcore.solver.descent import Descent, Trace, last_step, record, rows_for, start_of
from gdcore.solver.rules import RULES
from gdcore.solver.settings import Settings
from gdcore.solver.status import Status, status_of
from gdcore.wording import round_down, round_up

THOROUGH = TOLERANCE / 1000  # what an open-ended run aims for
HOPELESS = 100_000  # iterations shown of an open-ended run that cannot finish within the limit
TRIAL_SECONDS = 0.02  # of estimated work for each α tried
TRIALS = 16


def solve(bowl: Bowl, settings: Settings) -> tuple[Trace, Status]:
    """The trace's settings say what was chosen, so they repeat the run exactly."""
    work.check_work(bowl, settings)
    rows = rows_for(bowl, settings)
    if settings.iterations is not None:
        return _run(bowl, settings, rows)
    if is_plain_batch(bowl, settings):
        settings = replace(settings, alpha=settings.alpha or safe_alpha(bowl, settings))
        return _run(bowl, replace(settings, iterations=_enough(bowl, settings)), rows)

    # With no prediction, try ever longer runs: together they stay within the work limit.
    longest = max(1, work.most_iterations(bowl, settings) // 2)
    iterations = min(longest, -(-200 // work.steps_per_pass(bowl, settings)))
    while True:
        trace, status = _run(bowl, replace(settings, iterations=iterations), rows)
        poor = settings.alpha is None and trace.excess[-1] > bowl.problem.near_enough
        finished = status != "unfinished" and not (status == "hovering" and poor)
        if finished or iterations * 4 > longest:
            return trace, status
        iterations *= 4


def _run(bowl: Bowl, settings: Settings, rows: Floats) -> tuple[Trace, Status]:
    if settings.alpha is None:
        settings = replace(settings, alpha=choose_alpha(bowl, settings, rows))
    descent = Descent(bowl, settings, rows)
    trace = record(descent, bowl, settings)
    return trace, status_of(trace, descent)


def _enough(bowl: Bowl, settings: Settings) -> int:
    most = work.most_iterations(bowl, settings)
    for tolerance in (THOROUGH, TOLERANCE / 2):
        needed = iterations_needed(bowl, settings, tolerance)
        if needed is not None and needed <= most:
            return min(round_up(max(needed, 1)), most)
    return min(HOPELESS, most)


def safe_alpha(bowl: Bowl, settings: Settings) -> float:
    """For batch descent: at most half the limit, and never overshooting the steepest direction."""
    limit = stability_limit(bowl, replace(settings, schedule="constant", batch_size=None))
    return round_down(min(1 / float(bowl.curvatures[0]), (limit or np.inf) / 2))


def largest_useful_alpha(bowl: Bowl, settings: Settings, rows: Floats) -> float:
    if RULES[settings.rule].limit is None:  # a step is about α long: keep it within the distance
        distance = float(np.max(abs(start_of(bowl, settings) - bowl.optimum)))
        return (distance or float(np.max(abs(bowl.optimum))) or 1.0) / 3
    if not work.is_stochastic(bowl, settings):
        return safe_alpha(bowl, settings)
    # Even a batch holding the longest row must not overshoot, and momentum multiplies each step.
    longest = float(np.max(np.einsum("ij,ij->i", rows[:, :-1], rows[:, :-1])))
    damping = 1 - settings.momentum if "momentum" in RULES[settings.rule].hyperparameters else 1
    return damping / (float(bowl.curvatures[0]) + longest / (settings.batch_size or 1))


def choose_alpha(bowl: Bowl, settings: Settings, rows: Floats) -> float:
    """By theory where there is one, and otherwise by short trial runs, from large α to small."""
    stochastic = work.is_stochastic(bowl, settings)
    if RULES[settings.rule].limit and not stochastic:
        return safe_alpha(bowl, settings)
    pace = work.steps_per_pass(bowl, settings) / work.seconds_per_pass(bowl, settings)
    steps = max(1, min(last_step(bowl, settings), max(200, int(TRIAL_SECONDS * pace))))
    tail = np.unique(np.linspace(0.8 * steps + 1, steps, 50).astype(np.int64).clip(max=steps))
    good_enough = bowl.problem.near_enough / 3 if stochastic else 0
    top, tried = largest_useful_alpha(bowl, settings, rows), {}
    descent = Descent(bowl, settings, rows)
    for index in range(TRIALS):
        alpha = round_down(top / 3**index)
        descent.restart(alpha)
        with progress.part(index, TRIALS):
            thetas = descent.visit(tail)
        tried[alpha] = float(bowl.excess(thetas).mean()) if len(thetas) == len(tail) else np.inf
        if tried[alpha] <= good_enough or np.all(bowl.mismatch(thetas) <= TOLERANCE):
            break
    return min(tried, key=tried.__getitem__)
