"""Why a run is not at the optimum. A cause is named only if removing it mends the run."""

from collections.abc import Callable
from typing import Literal

from gdcore.explain import diagnosis, observations
from gdcore.explain.alphas import halves, nearly_mends, search_alphas
from gdcore.explain.observations import alpha_of, height
from gdcore.explain.trials import Trial, Trials
from gdcore.solver.record import Record
from gdcore.solver.rules import RULES
from gdcore.wording import count, number

FitCause = Literal[
    "converged", "diverged", "collinear", "separable", "precision", "overfit", "stopped-early",
    "hovering", "zigzag", "large-alpha", "small-alpha", "decayed", "scales", "correlated", "short",
    "several", "stopped", "no-steps",
]  # fmt: skip
Cause = FitCause | Literal[  # and those that only a typed function has
    "minimum", "maximum", "saddle", "inflection", "level", "hopping", "domain", "falling",
]  # fmt: skip
Explanation = tuple[Cause, str]


def unfinished(trials: Trials) -> Explanation:
    tests = (_zigzag, _decayed, _noise, _alpha_finishes, _correlated, _alpha_mends, _scales, _short)
    for test in tests:
        if finding := test(trials):
            return finding
    run = trials.run
    if run.ends_near:
        return "several", _unmatched(run)
    state = f"with J {height(run, run.excess[-1])}"
    if run.noisy and observations.wavers(run):
        state = f"with J wavering up to {height(run, run.excess[run.late].max())}"
    return "several", f"Unfinished after {_length(run)}, {state}."


def stopped(run: Record) -> str:
    """How far from the optimum the stopping rule left a run that has not converged."""
    problem, excess = run.problem, run.excess[-1]
    if run.ends_near:
        return f"That is {observations.nearness(run)}. {_unmatched(run)}"
    # Where the least cost is tiny, a multiple of it may still be a very good fit.
    far = excess > max(0.05 * problem.floor, 0.001 * problem.typical_cost)
    where = "far from" if far else "short of"
    return f"That is still {where} the optimum, with J {height(run, excess)}."


def _unmatched(run: Record) -> str:
    return f"The coefficients do not yet match {run.problem.optimum_name}."


def _length(run: Record) -> str:
    return count(run.iterations, run.pass_name)


def hardly_moved(trials: Trials) -> str | None:
    """That α is too small, for a run with no one optimum to be held against."""
    run = trials.run
    if run.cost < run.costs[0] / 2 or not (trial := trials.with_changes(alpha=None)):
        return None
    if trial.alpha <= run.alpha or trial.cost > run.cost / 2:
        return None
    return (
        f"{_misjudged(run, trial)}: with α = {number(trial.alpha)}, J ends at {number(trial.cost)}."
    )


def _zigzag(trials: Trials) -> Explanation | None:
    run = trials.run
    if run.limit is None or run.alpha <= 0.75 * run.limit or not observations.zigzags(run):
        return None
    best, yet = search_alphas(trials).best, ""
    if not (best and best.alpha < run.alpha and best.excess < run.excess[-1] / 2):
        if run.alpha <= 0.95 * run.limit or not (found := _scales(trials)) or found[0] != "scales":
            return None
        yet = f", yet θ creeps because {_unscaled(run)}"
    where = "at" if run.alpha > run.limit * (1 - 1e-12) else "close to"
    limit = observations.limit_of(run, run.limit)
    return "zigzag", f"Zigzagging: {alpha_of(run)} is {where} {limit}{yet}."


def _decayed(trials: Trials) -> Explanation | None:
    run = trials.run
    if run.settings.schedule == "constant":
        return None
    if not trials.mends(trials.with_changes(schedule="constant")):
        return None
    last = run.alpha_after(run.iterations)
    to = "nothing" if last < 1e-6 * run.alpha else number(last, 2)
    return "decayed", (
        f"Stalled at J = {number(run.cost)}: α decayed from {number(run.alpha)} to {to} "
        "before θ could arrive."
    )


def _noise(trials: Trials) -> Explanation | None:
    """Noise, if smaller steps lessen it, given enough of them to cover the same ground."""
    run = trials.run
    hovers = run.status == "hovering"
    if not (run.noisy and (hovers or observations.wavers(run))):
        return None
    gentler = trials.with_changes(alpha=run.alpha / 3, iterations=3 * run.iterations)
    lessened = gentler is not None and gentler.excess < (0.7 if hovers else 0.5) * run.late_excess
    if not (hovers or lessened):
        return None
    reason = _source_of_noise(trials)
    if not (lessened or reason or gentler is None):
        return None
    seen = f"Hovering up to {height(run, run.excess[run.late].max())}"
    return "hovering", f"{seen}{reason}.{' Smaller steps would calm it.' if lessened else ''}"


def _source_of_noise(trials: Trials) -> str:
    run, rule = trials.run, RULES[trials.run.settings.rule]
    if run.stochastic:
        # Below its limit, the same rule on all the rows could not hover.
        limit = rule.limit(**run.settings.hyperparameters) if rule.limit else 0
        product = trials.alpha_on_all_rows * run.problem.max_curvature
        calm = run.status == "hovering" and product < limit / 2
        if calm or ((trial := trials.without_noise()) and trial.excess < run.late_excess / 3):
            return ": each update sees only some of the rows, and they disagree"
    if rule.adaptive and observations.steps_stay_long(run):
        return ": this rule's steps stay about α long however near θ is"
    return ""


def _alpha_finishes(trials: Trials) -> Explanation | None:
    return _alpha_mends(trials) if trials.finishes(search_alphas(trials).best) else None


def _alpha_mends(trials: Trials) -> Explanation | None:
    run, best = trials.run, search_alphas(trials).best
    if best is None or best.alpha == run.alpha:
        return None
    if trials.mends(best):
        near = "stays closer" if run.ends_near else f"ends {observations.nearness(run)}"
        outcome = "converges" if best.converged else near
    elif nearly_mends(run, best):
        outcome = f"ends at J = {number(best.cost)}"
    else:
        return None
    proof = f"With α = {number(best.alpha)} the same run {outcome}."
    cause: Cause = "small-alpha" if best.alpha > run.alpha else "large-alpha"
    opening = "" if run.ends_near else "Unfinished: "  # the verdict opens with how near it is
    return cause, f"{opening}{_misjudged(run, best)}. {proof}"


def _misjudged(run: Record, better: Trial) -> str:
    return f"{alpha_of(run)} is too {'small' if better.alpha > run.alpha else 'large'}"


def _valley(
    trials: Trials,
    cause: Cause,
    reason: str,
    without: Callable[..., Trial | None],
    detail: str = "",
) -> Explanation | None:
    """A narrow valley, which a trial `without` it shows. A new α is credited for its own part."""
    run, (best, in_vain) = trials.run, search_alphas(trials)
    if not trials.mends(without()):
        if best is None or not (in_vain and trials.mends(without(alpha=None))):
            return None
        if halves(run, best):
            return "several", f"Unfinished for two reasons: {_misjudged(run, best)}, and {reason}."
    return cause, f"Slow because {reason}{detail}."


def _scales(trials: Trials) -> Explanation | None:
    run = trials.run
    if not (trials.scaling and search_alphas(trials).in_vain):
        return None
    raw = run.settings.scale is False
    detail = f": {diagnosis.unequal_scales(run.problem.rows)}" if raw else ""
    return _valley(trials, "scales", _unscaled(run), trials.scaled, detail)


def _unscaled(run: Record) -> str:
    if run.settings.scale is False:
        return "the features are not scaled"
    return "scaling by the range leaves the features small or off centre"


def _correlated(trials: Trials) -> Explanation | None:
    run = trials.run
    names = diagnosis.correlated(trials.problems(run.settings.but(scale=True)))
    if not names or trials.scaling:
        return None
    if run.settings.scale is not True and trials.mends(trials.scaled()):
        return None  # the uncorrelated terms are scaled too, which would take the credit
    return _valley(trials, "correlated", f"{names} are correlated", trials.uncorrelated)


def _short(trials: Trials) -> Explanation | None:
    run = trials.run
    if not any(map(trials.mends, trials.longer({}, most_times=12))):
        return None
    way = f"Unfinished: θ is still on its way after {_length(run)}."
    return "short", _unmatched(run) if run.ends_near else way
