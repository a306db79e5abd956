"""Chooses α and the iterations where they were left open. Nothing after this sees a None."""

import math
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise

import numpy as np

from gdcore import progress
from gdcore.arrays import Floats, Ints
from gdcore.solver import theory, work
from gdcore.solver.optimizer import Optimizer, start_of
from gdcore.solver.problem import TOLERANCE, Problem
from gdcore.solver.record import Record
from gdcore.solver.rules import RULES
from gdcore.solver.settings import Settings
from gdcore.wording import round_down, round_up

THOROUGH = TOLERANCE / 1000  # what an open-ended run aims for
HOPELESS = 100_000  # iterations shown of an open-ended run that cannot finish within the limit
ENDLESS = 1000  # updates shown of an open-ended run that has no optimum to reach
TRIAL_SECONDS = 0.02  # of estimated work for each α tried
# Of estimated work, for which a run that has settled waits for its stopping rule:
PATIENT_SECONDS = 2
LUCKY_SECONDS = 0.1  # if only noise or rounding could still meet that
TRIALS = 16
SLOWER = 3  # when so many ever smaller α each do worse, the rest would too


def solve[Made: Record](
    problem: Problem, settings: Settings, make: Callable[[Optimizer, float, int], Made]
) -> Made:
    """The run, as `make` builds it: a Record, or more. Its settings repeat it exactly."""
    work.check_work(problem, settings)
    optimizer = Optimizer(problem, settings)

    def run(iterations: int) -> Made:
        return make(optimizer, choose_alpha(optimizer, iterations), iterations)

    if settings.iterations is not None:
        return run(settings.iterations)
    if theory.is_predictable(problem, settings):
        return run(_enough(problem, settings))

    # With no prediction, try ever longer runs: together they stay within the work limit.
    longest = max(1, work.most_iterations(problem, settings) // 2)
    updates = 200 if problem.has_optimum else ENDLESS
    iterations = min(longest, math.ceil(updates / optimizer.steps_per_pass))
    awaits_rule = settings.stop is not None and not theory.rule_is_out_of_reach(problem, settings)
    while True:
        result = run(iterations)
        waits = awaits_rule and _may_yet_stop(result)
        finished = result.stopped or (_has_settled(result, settings) and not waits)
        if finished or iterations * 4 > longest:
            return result
        iterations *= 4


def _has_settled(run: Record, asked: Settings) -> bool:
    if not run.problem.has_optimum:
        return True
    poor = asked.alpha is None and run.excess[-1] > run.problem.near_enough
    return run.status != "unfinished" and not (run.status == "hovering" and poor)


def _may_yet_stop(run: Record) -> bool:
    """Whether a longer run is worth making for the sake of its stopping rule."""
    at_rest = np.allclose(run.thetas[run.late], run.theta, rtol=0, atol=1e-13 * max(abs(run.theta)))
    most = LUCKY_SECONDS if at_rest or run.noisy or run.status == "hovering" else PATIENT_SECONDS
    return run.status != "diverged" and 4 * work.seconds(run.problem, run.settings) < most


def _enough(problem: Problem, settings: Settings) -> int:
    alpha = theory.batch_alpha(problem, settings)
    most = work.most_iterations(problem, settings)
    for tolerance in (THOROUGH, TOLERANCE / 2):
        needed = theory.iterations_needed(problem, settings, alpha, tolerance)
        if needed is not None and needed <= most:
            return min(round_up(max(needed, 1)), most)
    return min(HOPELESS, most)


def largest_useful_alpha(problem: Problem, settings: Settings) -> float:
    rule = RULES[settings.rule]
    if rule.adaptive:  # a step is about α long: keep it within the distance
        distance = float(np.max(abs(start_of(problem, settings) - problem.optimum)))
        return (distance or float(np.max(abs(problem.optimum))) or 1.0) / 3
    if not work.is_stochastic(problem, settings):
        return theory.safe_alpha(problem, settings)
    # Even a batch holding the longest row must not overshoot, and momentum multiplies each step.
    size = work.rows_per_step(problem, settings)
    sharpest = problem.share(size) * (problem.max_curvature + problem.max_row_curvature / size)
    return (1 - settings.hyperparameters.get("momentum", 0)) / sharpest


def choose_alpha(optimizer: Optimizer, iterations: int) -> float:
    """The α that was given, or one from theory, or the best of short trials, largest first."""
    problem, settings = optimizer.problem, optimizer.settings
    if settings.alpha is not None:
        return settings.alpha
    stochastic = work.is_stochastic(problem, settings)
    if RULES[settings.rule].limit is not None and not stochastic:
        return theory.safe_alpha(problem, settings)
    pace = optimizer.steps_per_pass / work.seconds_per_pass(problem, settings)
    steps = min(max(iterations, 1) * optimizer.steps_per_pass, max(200, int(TRIAL_SECONDS * pace)))
    if not (problem.quadratic or stochastic):  # each step is a whole pass
        steps = min(steps, max(10, int(TRIAL_SECONDS * pace)))
    good_enough = problem.near_enough / 3 if stochastic else 0
    top, tried = largest_useful_alpha(problem, settings), dict[float, float]()
    looks = last_steps(optimizer, steps, after=0.8, looks=50)
    for index in range(TRIALS):
        alpha = round_down(top / 3**index)
        with progress.part(index, TRIALS):
            thetas, excess = observe(optimizer.begin(alpha, iterations), looks)
        tried[alpha] = float(excess.mean())
        if tried[alpha] <= good_enough or problem.is_converged(thetas, excess).all():
            break
        recent = list(tried.values())[-SLOWER - 1 :]
        if sum(one < other for one, other in pairwise(recent)) == SLOWER:
            break
    return min(tried, key=tried.__getitem__)


def last_steps(optimizer: Optimizer, steps: int, after: float, looks: int) -> Ints:
    """Up to `looks` steps, evenly spread `after` a share of `steps`."""
    most = work.most_costs(optimizer.problem, steps / optimizer.steps_per_pass) // 4
    return _spread(int(after * steps) + 1, steps, min(looks, most))


@lru_cache(64)
def _spread(first: int, last: int, count: int) -> Ints:
    return np.unique(np.linspace(first, last, count).astype(np.int64).clip(max=last))


def observe(optimizer: Optimizer, steps: Ints) -> tuple[Floats, Floats]:
    """θ and the excess cost at each of these steps: all infinite if θ overflowed."""
    thetas = optimizer.advance(steps)
    if len(thetas) < len(steps):
        return np.full((len(steps), optimizer.problem.n), np.inf), np.full(len(steps), np.inf)
    excess = optimizer.problem.excess(thetas)
    return thetas, np.where(excess < 1e300, excess, np.inf)
