"""Whether a run converged, diverged, hovers, or is still on its way."""

from typing import Literal

import numpy as np

from gdcore.arrays import Floats
from gdcore.cache import cached
from gdcore.solver import theory, work
from gdcore.solver.optimizer import Optimizer, start_of
from gdcore.solver.problem import TOLERANCE, Problem
from gdcore.solver.rules import RULES
from gdcore.solver.settings import Settings
from gdcore.solver.trajectory import Trajectory

Status = Literal["converged", "unfinished", "hovering", "diverged"]

BLOWN_UP = 1e4  # times the starting cost
OVERSHOT = 10
VISIBLE = 1.01  # a rise of J by less is not worth a word
FORESIGHT = 2000  # updates
FEWEST_TO_HOVER = 20  # updates


def status_of(run: Trajectory) -> Status:
    if not run.iterations:  # α has had no part in it
        return "converged" if _converged(run) else "unfinished"
    product = theory.stable_product(run.problem, run.settings)
    if run.overflowed or (product and theory.is_unstable(run.problem, run.alpha, product)):
        return "diverged"
    if _converged(run):
        return "converged"
    if product is None and _blows_up(run):
        return "diverged"
    return "hovering" if _hovers(run) else "unfinished"


@cached(most=4, key=lambda settings: settings.start)
def starting_cost(problem: Problem, settings: Settings) -> float:
    """J at the start, or at θ = 0 if that is higher."""
    return float(problem.costs(np.array([start_of(problem, settings), np.zeros(problem.n)])).max())


def overshot(problem: Problem, settings: Settings, peak: float) -> bool:
    """Whether a peak of J lies far above the starting cost."""
    # The same miss raises a loss with a bounded slope by about the root of what it does a square.
    times = OVERSHOT**0.5 if problem.loss.bounded else OVERSHOT
    return bool(peak > times * starting_cost(problem, settings))


def bounces(problem: Problem, settings: Settings, costs: Floats) -> bool:
    """Whether J rises under plain batch descent, which only too large an α can bring about."""
    if not theory.is_plain_batch(problem, settings):
        return False
    return bool(np.any(costs[1:] > VISIBLE * costs[:-1] + problem.near_enough))


def penalty_overshoots(problem: Problem, settings: Settings, alpha: float) -> bool:
    """Whether the penalty alone throws θ outwards at this α, however gentle the loss is."""
    pull = problem.penalty[-1] * problem.share(work.rows_per_step(problem, settings))
    return bool(alpha * pull > 4) and not RULES[settings.rule].adaptive


def _converged(run: Trajectory) -> bool:
    problem, last = run.problem, run.thetas[-1:]
    if problem.mismatch(last)[0] > TOLERANCE:  # which spares finding J, a pass over the rows
        return False
    return bool(problem.is_converged(last, problem.excess(last))[0])


def _blows_up(run: Trajectory) -> bool:
    """Whether J grows without bound, for a method whose limit no theory gives."""
    problem, settings = run.problem, run.settings
    if RULES[settings.rule].adaptive or (problem.loss.bounded and not problem.ridge):
        return False  # their steps are bounded, however far θ is from the optimum
    ceiling = BLOWN_UP * starting_cost(problem, settings)
    # At a constant α, what blew up once can do so again. A decaying α may have calmed it.
    worst = run.costs.max() if settings.schedule == "constant" else run.cost
    if worst >= ceiling or run.stopped or run.last_step >= FORESIGHT:
        return bool(worst >= ceiling)
    if problem.loss.bounded:
        return penalty_overshoots(problem, settings, run.alpha_after(run.iterations))
    # A run too short to show it is carried on a little further.
    later = (
        Optimizer(problem, settings).begin(run.alpha, run.iterations).advance(np.array([FORESIGHT]))
    )
    return not (len(later) and problem.costs(later)[0] < ceiling)


def _hovers(run: Trajectory) -> bool:
    """Whether noise, not distance, is what keeps θ from the optimum.

    A flat cost is not enough, since θ may be creeping along a valley. So in the run's second
    half, θ must also have arrived along each of the Hessian's axes.
    """
    problem, settings, last = run.problem, run.settings, run.steps[-1]
    may_bounce = run.noisy or (not problem.quadratic and run.alpha > 2 / problem.max_curvature)
    if not may_bounce or last < FEWEST_TO_HOVER or not problem.has_optimum:
        return False
    half, quarter = run.steps.searchsorted([last // 2, last * 3 // 4])
    steady = settings.schedule == "constant"
    if run.late_excess < run.excess[half:quarter].mean() * (0.4 if steady else 0.1):
        return False

    errors = problem.directions @ (run.thetas[half:] - problem.optimum).T
    before, after = errors[:, : quarter - half], errors[:, quarter - half :]
    offset = abs(after.mean(axis=1))
    crossing = np.count_nonzero(np.diff(errors > 0), axis=1) >= 2
    within_noise = offset <= 2 * np.max(after.std(axis=1), where=crossing, initial=0)
    # Rows taken in a fixed order settle on a cycle beside the optimum, not around it.
    at_start = abs(problem.directions @ (run.thetas[0] - problem.optimum))
    parked = steady & (offset <= 0.2 * at_start) & (offset >= 0.98 * abs(before.mean(axis=1)))
    return bool(np.all(crossing | within_noise | parked))
