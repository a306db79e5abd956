"""What the held-out cost says: whether it has turned upwards, and what would bring it down."""

import math
from collections.abc import Iterator

import numpy as np

from gdcore.arrays import Floats
from gdcore.cache import cached
from gdcore.explain.causes import Cause
from gdcore.explain.remedies import Remedy, remedy_for
from gdcore.explain.trials import Trial, Trials
from gdcore.solver.problem import Problem
from gdcore.solver.rows import Rows
from gdcore.wording import count, number

TURNED = 1.1  # times its least: a held-out cost below this has not risen
GAP = 1.5  # times the loss on the fitted rows: a held-out cost below this is no worse
FLEXIBLE = 0.5  # of the noise's variance
PENALTIES = (0.001, 0.01, 0.1, 1.0, 10.0, 100.0, 1000.0)


@cached()
def prediction_variance(problem: Problem, held: Rows) -> float:
    """How much the noise in the fitted y moves the held-out predictions, in its own variance.

    It reads no y, so no luck in the held-out targets can make it large. For a straight line through
    m rows it is about 2 / m.
    """
    squares = problem.least_squares
    fitted, other = (squares.scaling.reduced(rows)[:, :-1] for rows in (problem.rows, held))
    axes = squares.directions.T / np.sqrt(squares.curvatures / squares.weight)
    return float(np.sum((other @ axes @ (fitted @ axes).T) ** 2)) / problem.m


def _overfits(trials: Trials, held: Rows, theta: Floats, held_cost: float) -> bool:
    """Whether θ fits its own rows well, and the held-out ones clearly worse."""
    problem, settings = trials.run.problem, trials.run.settings
    level = np.zeros(problem.n)  # predicts the same for every row
    if problem.intercept and not problem.loss.classifies:
        level[0] = problem.rows.means[-1]
    own, uninformed = problem.unpenalised_costs(problem.rows, np.array([theta, level]))
    if not held_cost > GAP * own * problem.share(held.m):
        return False
    # Short of two thirds of the way to the closest fit, it underfits, whatever holds it back.
    return bool(own <= (uninformed + 2 * trials.problems(settings.but(ridge=0)).floor) / 3)


def overfitting(
    trials: Trials, held: Rows, costs: Floats
) -> tuple[Cause, str, list[Remedy]] | None:
    run = trials.run
    (whole,) = np.nonzero((run.steps % run.steps_per_pass == 0) & (run.steps > 0))  # can stop here
    if not len(whole) or prediction_variance(run.problem, held) < FLEXIBLE:
        return None
    best = int(whole[np.argmin(costs[whole])])
    if run.problem.has_optimum:
        at_optimum = run.problem.unpenalised_costs(held, run.optimum[None])[0]
        if at_optimum <= TURNED * costs[best]:  # any rise on the way will pass
            return None
    now = float(min(np.median(costs[run.late]), costs[-1]) if run.noisy else costs[-1])
    if now <= TURNED * costs[best]:
        return None if run.status == "converged" else _stopped_early(trials, held, costs[-1])
    if not (run.cost < run.costs[best] and _overfits(trials, held, run.theta, now)):
        return None
    passes = int(run.steps[best]) // run.steps_per_pass
    text = (
        f"Overfitting: the held-out cost was least at {run.pass_name} {passes:,}, and has "
        f"since risen from {number(costs[best], 3)} to {number(costs[-1], 3)} while J fell."
    )
    return "overfit", text, [_stop(trials, passes), *_penalty(trials, held, now)]


def _stopped_early(
    trials: Trials, held: Rows, now: float
) -> tuple[Cause, str, list[Remedy]] | None:
    """Found if going on overfits, and does not first do better."""
    run = trials.run

    def onward() -> Iterator[tuple[str, Floats]]:
        for times in (2, 10, 100, 1000):
            trial = trials.with_changes(iterations=times * run.passes_made, stop=None)
            if trial is not None and trial.excess < run.excess[-1]:
                yield f"after {count(times * run.passes_made, run.pass_name)}", trial.theta
        if run.problem.has_optimum:
            yield "at the optimum", run.optimum

    for where, theta in onward():
        then = float(run.problem.unpenalised_costs(held, theta[None])[0])
        if then < now / TURNED:
            break
        if then > TURNED * now and _overfits(trials, held, theta, then):
            text = (
                f"Stopped early, with a held-out cost of {number(now, 3)}. Going on would lower J "
                f"but overfit: {where} it is {number(then, 3)}."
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
        return float(trials.problems(trial.settings).unpenalised_costs(held, trial.theta[None])[0])

    stronger = [ridge for ridge in PENALTIES if ridge > trials.run.settings.ridge]
    tried = [trial for ridge in stronger if (trial := trials.with_changes(ridge=ridge))]
    best = min(tried, key=held_cost, default=None)
    if best is None or held_cost(best) > now / 1.05:
        return []
    return [remedy_for(trials.run, best.settings)]
