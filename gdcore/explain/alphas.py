"""The search for the α that suits a run best, when nothing else may change."""

import bisect
import math
from typing import NamedTuple

from gdcore.cache import cached
from gdcore.explain.trials import SECONDS_IN_ALL, Trial, Trials
from gdcore.solver import theory
from gdcore.solver.problem import TOLERANCE
from gdcore.solver.record import Record

# Those that are tried are easy to say, and at most a third apart.
ALPHAS = [
    float(f"{leading}e{power}")
    for power in range(-120, 60)
    for leading in (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)
]
MARGIN = 3  # an α that misses 1% by less than this factor may have a neighbour that does not


class Search(NamedTuple):
    best: Trial | None  # None if even one trial would take too long
    in_vain: bool = False  # whether it was carried through, and no α comes close to mending


def halves(run: Record, trial: Trial | None) -> bool:
    """Whether the trial ends with less than half of the run's excess cost."""
    # Like with like: a predictable run's trials give their last excess, not a mean.
    own = run.excess[-1] if theory.is_predictable(run.problem, run.settings) else run.final_excess
    return trial is not None and bool(trial.excess < own / 2)


def nearly_mends(run: Record, trial: Trial) -> bool:
    """Whether the trial leaves under 1% of the excess cost that the run began and ended with."""
    left = max(trial.excess, trial.cost - run.least_cost)
    return not run.ends_near and left < min(run.excess[0], run.excess[-1]) / 100


def _is_better(trials: Trials, trial: Trial, best: Trial) -> bool:
    if trials.finishes(best):  # but it overshoots
        return trials.finishes(trial) and trial.alpha < best.alpha
    return trials.finishes(trial) or trial.excess < best.excess


@cached()
def search_alphas(trials: Trials) -> Search:
    """From the α that `fit` would choose, goes on to others for as long as they do better."""
    run, best = trials.run, trials.with_changes(alpha=None)
    if best is None:
        return Search(None)
    top = math.inf if run.limit is None else float(f"{0.9 * run.limit:.1e}")
    # Below a safe α, plain batch descent only gets slower.
    ways = [1] if theory.is_plain_batch(run.problem, run.settings) else [1, -1]
    tried, stride = {best.alpha: best}, 1 if len(ways) == 1 else 2
    while stride and (best.overshot or not trials.finishes(best)):
        place = bisect.bisect_left(ALPHAS, best.alpha)
        for way in ways:
            alpha = min(ALPHAS[min(max(place + way * stride, 0), len(ALPHAS) - 1)], top)
            if alpha in tried:
                continue
            spare = trials.seconds_left > SECONDS_IN_ALL / 2  # the rest is for the remedies
            if not (spare and (trial := trials.with_changes(alpha=alpha))):
                return Search(best)
            tried[alpha] = trial
            if trial.overshot <= best.overshot and _is_better(trials, trial, best):
                best, stride = trial, 2 * stride
                ways.sort(key=way.__ne__)
                break
        else:
            stride //= 2
    closest = min(trial.least_excess for trial in tried.values())
    close = run.passes_to_near is None and closest <= MARGIN * run.problem.near_enough
    if run.limit is None and not run.noisy:  # the best α may lie between two that were tried
        close |= bool(run.problem.mismatch(best.theta[None])[0] <= MARGIN * TOLERANCE)
    return Search(best, in_vain=not (close or any(map(trials.mends, tried.values()))))
