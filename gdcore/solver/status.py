"""Whether a run converged, diverged, hovers, or is still on its way."""

from typing import Literal

import numpy as np

from gdcore.solver.bowl import TOLERANCE
from gdcore.solver.curvature import stability_limit
from gdcore.solver.descent import Descent, Trace
from gdcore.solver.rules import RULES
from gdcore.solver.work import is_stochastic

Status = Literal["converged", "unfinished", "hovering", "diverged"]

BLOWN_UP = 1e4  # times the cost at the start, or at θ = 0 if that is higher
FORESIGHT = 2000  # updates
FEWEST_TO_HOVER = 20  # updates


def status_of(trace: Trace, descent: Descent) -> Status:
    if _diverges(trace, descent):
        return "diverged"
    if trace.bowl.mismatch(trace.thetas[-1]) <= TOLERANCE:
        return "converged"
    return "hovering" if _hovers(trace) else "unfinished"


def _diverges(trace: Trace, descent: Descent) -> bool:
    bowl, settings = trace.bowl, trace.settings
    if trace.overflowed:
        return True
    if (limit := stability_limit(bowl, settings)) is not None:
        return (settings.alpha or 0) > limit * (1 + 1e-13)  # α at the limit bounces for ever
    if RULES[settings.rule].limit is None:
        return False  # these rules take steps of about α, however steep the slope
    at_zero = float(np.sum((bowl.matrix @ bowl.optimum) ** 2)) / 2
    ceiling = BLOWN_UP * (max(at_zero, trace.excess[0]) + bowl.problem.least_cost)
    if trace.excess[-1] >= ceiling or descent.step >= FORESIGHT:
        return bool(trace.excess[-1] >= ceiling)
    # No theory decides this, so a run too short to show it is carried on a little further.
    later = descent.visit(np.array([FORESIGHT]))
    return not (len(later) and bowl.excess(later)[0] < ceiling)


def _hovers(trace: Trace) -> bool:
    """Whether noise, not distance, is what keeps θ from the optimum.

    A flat cost is not enough, since θ may be creeping along a valley. So in the run's second
    half, θ must also have arrived along each of the bowl's axes.
    """
    bowl, settings, last = trace.bowl, trace.settings, trace.steps[-1]
    noisy = is_stochastic(bowl, settings) or RULES[settings.rule].limit is None
    if not noisy or last < FEWEST_TO_HOVER:
        return False
    half, quarter = trace.steps.searchsorted([last // 2, last * 3 // 4])
    steady = settings.schedule == "constant"
    if trace.late_excess < trace.excess[half:quarter].mean() * (0.4 if steady else 0.1):
        return False

    errors = bowl.directions @ (trace.thetas[half:] - bowl.optimum).T
    before, after = errors[:, : quarter - half], errors[:, quarter - half :]
    offset = abs(after.mean(axis=1))
    crossing = np.count_nonzero(np.diff(errors > 0), axis=1) >= 2
    within_noise = offset <= 2 * np.max(after.std(axis=1), where=crossing, initial=0)
    # Rows taken in a fixed order settle on a cycle beside the optimum, not around it.
    at_start = abs(bowl.directions @ (trace.thetas[0] - bowl.optimum))
    parked = steady & (offset <= 0.2 * at_start) & (offset >= 0.98 * abs(before.mean(axis=1)))
    return bool(np.all(crossing | within_noise | parked))
