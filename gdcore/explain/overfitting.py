"""What the held-out cost says: whether it has turned upwards, and what would bring it down."""

import math

import numpy as np

from gdcore.arrays import Floats
from gdcore.explain.causes import Cause
from gdcore.explain.remedies import Remedy, remedy_for
from gdcore.explain.trials import Trial, Trials
from gdcore.solver.rows import Rows
from gdcore.wording import count, number

TURNED = 1.1  # a rise by less than this is within the luck of the split
PENALTIES = (0.001, 0.01, 0.1, 1.0, 10.0, 100.0, 1000.0)


def overfitting(
    trials: Trials, held: Rows, costs: Floats
) -> tuple[Cause, str, list[Remedy]] | None:
    run = trials.run
    (whole,) = np.nonzero((run.steps % run.steps_per_pass == 0) & (run.steps > 0))  # can stop here
    if not len(whole):
        return None
    best = int(whole[np.argmin(costs[whole])])
    late = costs[run.steps.searchsorted(run.steps[-1] * 3 // 4) :]
    now = float(min(np.median(late), costs[-1]) if run.noisy else costs[-1])
    # Held-out rows that do worse say nothing of overfitting unless the fitted ones do better.
    if now > TURNED * costs[best] and run.cost < run.costs[best]:
        passes = int(run.steps[best]) // run.steps_per_pass
        text = (
            f"Overfitting: the held-out cost was least at {run.pass_name} {passes:,}, and has "
            f"since risen from {number(costs[best], 3)} to {number(costs[-1], 3)} while J fell."
        )
        return "overfit", text, [_stop(trials, passes), *_penalty(trials, held, now)]

    def held_cost(theta: Floats) -> float:
        return float(run.problem.mean_losses(held, theta[None])[0])

    if run.status == "converged" or now > TURNED * costs[best]:
        return None
    further = (trials.with_changes(iterations=times * run.iterations) for times in (2, 10, 100))
    if held_cost(run.problem.nearest_optimum(run.theta)) > TURNED * now and all(
        trial is not None and held_cost(trial.theta) > now / 1.02 for trial in further
    ):
        text = (
            f"Stopped early, near the least held-out cost ({number(costs[-1], 3)}). "
            "Going on would lower J but overfit."
        )
        return "stopped-early", text, []
    return None


def _stop(trials: Trials, passes: int) -> Remedy:
    run, settings = trials.run, trials.run.settings
    label = f"Stop after {count(passes, run.pass_name)}"
    if settings.schedule == "constant" or settings.decay is not None:
        return Remedy(label, {"iterations": passes})
    decay = settings.decay_over(run.iterations)  # or a shorter run would decay sooner
    return Remedy(f"{label}, at the same decay", {"iterations": passes, "decay": decay})


def _penalty(trials: Trials, held: Rows, now: float) -> list[Remedy]:
    """The λ with which the same run ends on the least held-out cost, if that is clearly lower."""

    def held_cost(trial: Trial) -> float:
        if not math.isfinite(trial.excess):
            return math.inf
        return float(trials.problems(trial.settings).mean_losses(held, trial.theta[None])[0])

    stronger = [ridge for ridge in PENALTIES if ridge > trials.run.settings.ridge]
    tried = [trial for ridge in stronger if (trial := trials.with_changes(ridge=ridge))]
    best = min(tried, key=held_cost, default=None)
    if best is None or held_cost(best) > now / 1.05:
        return []
    return [remedy_for(trials.run, best.settings)]
