"""Why a run is not at the optimum. A cause is named only if removing it mends the run."""

from typing import Literal

import numpy as np

from gdcore.explain import diagnosis
from gdcore.explain.remedies import helps, mends, scaling
from gdcore.explain.trials import Trials
from gdcore.solver import theory
from gdcore.solver.record import Record
from gdcore.solver.schedules import SCHEDULES
from gdcore.wording import count, number

Cause = Literal[
    "converged", "diverged", "collinear", "separable", "overfit", "stopped-early", "hovering",
    "zigzag", "large-alpha", "small-alpha", "decayed", "scales", "correlated", "short", "several",
]  # fmt: skip
Explanation = tuple[Cause, str]


def _alpha(run: Record) -> str:
    return f"α = {number(run.alpha, 6)}"


def _limit(run: Record, limit: float) -> str:
    """The limit, with enough digits to tell it from α."""
    digits = next((d for d in range(4, 7) if number(limit, d) != number(run.alpha, d)), 6)
    rule = "" if run.settings.rule == "plain" else " and rule"
    return f"{number(limit, digits)}, the limit for this data{rule}"


def diverged(run: Record) -> str:
    if run.limit is not None:
        return f"Diverged: {_alpha(run)} is above {_limit(run, run.limit)}."
    peak = int(np.argmax(run.costs))
    height, step = number(run.costs[peak], 2), f"{int(run.steps[peak]):,}"
    if run.overflowed or run.cost > run.costs[peak] / 100:
        return f"Diverged: at {_alpha(run)} the updates overshoot by more and more."
    if run.settings.schedule != "constant":
        return (
            f"Diverged at first: {_alpha(run)} is too large, so J peaks at {height} at step "
            f"{step}. It falls only once α has decayed."
        )
    return f"Unstable: at {_alpha(run)} some updates overshoot wildly, and J reaches {height}."


def unfinished(trials: Trials) -> Explanation:
    run = trials.run
    if theory.is_predictable(run.problem, run.settings):
        return _zigzag(trials) or _by_theory(trials)
    for test in (_zigzag, _rose, _decayed, _noise, _wrong_alpha, _scales, _correlated):
        if finding := test(trials):
            return finding
    done = count(run.iterations, run.pass_name)
    if any(mends(run, trial) for trial in trials.longer({}, most_times=12)):
        return "short", f"Unfinished: θ is still on its way after {done}."
    state = f"Unfinished after {done}, with J {_height(run)} the least cost."
    tuned = trials.with_best_alpha()
    if tuned is None:
        return "short", state
    if helps(run, tuned):
        size = "larger" if tuned.alpha > run.alpha else "smaller"
        return "several", f"{state} A {size} α would help, but not finish the job by itself."
    return "several", f"{state} No single change mends this run."


def _height(run: Record) -> str:
    excess = run.late_excess if run.noisy else run.excess[-1]
    if excess < run.least_cost:
        return f"about {number(100 * excess / run.least_cost, 2)}% above"
    return f"about {number(excess, 2)} above"


def _zigzag(trials: Trials) -> Explanation | None:
    run, curvatures = trials.run, trials.run.problem.curvatures
    if run.limit is None:
        return None
    steep_is_slowest = run.alpha * (curvatures[0] + curvatures[-1]) > 2
    share = 0.75 if run.settings.rule == "plain" and steep_is_slowest else 0.95
    if run.alpha <= share * run.limit:
        return None
    where = "at" if run.alpha > run.limit * (1 - 1e-12) else "close to"
    creeps = scaling(trials) and not steep_is_slowest
    yet = ", yet θ creeps because the features are not scaled" if creeps else ""
    return "zigzag", f"Zigzagging: {_alpha(run)} is {where} {_limit(run, run.limit)}{yet}."


def _by_theory(trials: Trials) -> Explanation:
    """The cause for plain batch descent on a quadratic, which the spectrum settles."""
    run, problem = trials.run, trials.run.problem
    safe, tuned = theory.safe_alpha(problem, run.settings), trials.with_best_alpha()
    correlated = diagnosis.correlated(trials.problems(run.settings.but(scale=True)))
    valley = scaling(trials) or correlated
    would_finish = tuned is not None and tuned.converged
    if run.alpha < safe / 20 or (run.alpha < safe / 2 and (would_finish or not valley)):
        limit = _limit(run, 2 / problem.max_curvature)
        return "small-alpha", f"Unfinished: {_alpha(run)} is small beside {limit}."
    if scaling(trials):
        return _not_scaled(run)
    if correlated:
        return "correlated", f"Slow because {correlated} are correlated."
    return "short", f"Unfinished: θ is still on its way after {count(run.iterations, 'iteration')}."


def _not_scaled(run: Record) -> Explanation:
    if run.settings.scale is not False:
        return (
            "scales",
            "Slow because scaling by the range leaves the features small or off centre.",
        )
    why = diagnosis.unequal_scales(run.problem.rows)
    return "scales", f"Slow because the features are not scaled: {why}."


def _rose(trials: Trials) -> Explanation | None:
    run = trials.run
    if min(run.excess[-1], run.late_excess) <= max(run.excess[0], run.problem.near_enough):
        return None
    tuned = trials.with_best_alpha()
    if tuned is not None and not (tuned.alpha < run.alpha and tuned.excess < run.excess[0]):
        return None
    rise = f"J rose from {number(run.costs[0], 3)} to {number(run.cost)}"
    return "large-alpha", f"{_alpha(run)} is too large: the steps overshoot, and {rise}."


def _decayed(trials: Trials) -> Explanation | None:
    run, settings = trials.run, trials.run.settings
    if settings.schedule == "constant" or not mends(run, trials.with_changes(schedule="constant")):
        return None
    decay = settings.decay_over(run.iterations)
    last = SCHEDULES[settings.schedule].rate(run.alpha, decay, run.iterations)
    to = "nothing" if last < 1e-6 * run.alpha else number(last, 2)
    return "decayed", (
        f"Stalled at J = {number(run.cost)}: α decayed from {number(run.alpha)} to {to} "
        "before θ could arrive."
    )


def _noise(trials: Trials) -> Explanation | None:
    """Noise, if smaller steps lessen it, given enough of them to cover the same ground."""
    run = trials.run
    if not run.noisy:
        return None
    gentler = trials.with_changes(alpha=run.alpha / 3, iterations=3 * run.iterations)
    is_noise = run.status == "hovering"
    if gentler is not None:
        is_noise = gentler.excess < (0.7 if is_noise else 0.5) * run.late_excess
        if not is_noise and run.status == "hovering":  # AdaGrad's steps shrink by themselves
            is_noise = run.stochastic and helps(run, trials.without_noise())
    if not is_noise:
        return None
    reason = "this rule's steps stay about α long however near θ is"
    if run.stochastic:
        reason = "each update sees only some of the rows, and they disagree"
    where = f"Hovering at its noise floor, {_height(run)} the least cost"
    if run.ends_near:
        where = f"Ends within 1% of the least cost, at a noise floor {_height(run)} it"
    return "hovering", f"{where}: {reason}. Smaller steps lower the floor."


def _wrong_alpha(trials: Trials) -> Explanation | None:
    run, tuned = trials.run, trials.with_best_alpha()
    if tuned is None or not mends(run, tuned):
        return None
    outcome = "converges" if tuned.converged else "ends within 1% of the least cost"
    proof = f"With α = {number(tuned.alpha)} the same run {outcome}."
    if tuned.alpha > run.alpha:
        return "small-alpha", f"Unfinished: {_alpha(run)} is too small. {proof}"
    return "large-alpha", f"Unfinished: {_alpha(run)} is too large. {proof}"


def _scales(trials: Trials) -> Explanation | None:
    run, scaled = trials.run, scaling(trials)
    if scaled and mends(run, trials.with_changes(**scaled, alpha=None)):
        return _not_scaled(run)
    return None


def _correlated(trials: Trials) -> Explanation | None:
    run = trials.run
    names = diagnosis.correlated(trials.problems(run.settings.but(scale=True)))
    if names and not scaling(trials) and mends(run, trials.without_correlation()):
        return "correlated", f"Slow because {names} are correlated."
    return None
