"""Why a run behaved as it did, in a sentence or two, and what to change."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from gdcore.solver import diagnosis, remedies, work
from gdcore.solver.bowl import TOLERANCE
from gdcore.solver.curvature import is_plain_batch, iterations_needed, stability_limit
from gdcore.solver.descent import Trace
from gdcore.solver.remedies import Remedy
from gdcore.solver.status import Status
from gdcore.solver.tuning import safe_alpha
from gdcore.wording import count, number

Cause = Literal[
    "converged", "diverged", "collinear", "hovering",
    "zigzag", "small-alpha", "scales", "correlated", "short",
]  # fmt: skip


@dataclass(frozen=True)
class Verdict:
    cause: Cause
    text: str
    remedies: tuple[Remedy, ...] = ()
    iterations_needed: int | None = None  # in all; predicted for plain batch descent only

    def __str__(self) -> str:
        return self.text


def verdict_of(trace: Trace, status: Status) -> Verdict:
    bowl, settings = trace.bowl, trace.settings
    needed = iterations_needed(bowl, settings)
    cause: Cause
    offers: list[Remedy | None] = []
    if status == "diverged":
        cause, text = "diverged", _diverged(trace)
        offers = [remedies.working_alpha(bowl, settings), remedies.scaled(bowl, settings)]
    elif len(bowl.level):
        cause, text = "collinear", _collinear(trace, status)
        offers = [remedies.without_collinear(bowl, settings)]
    elif status == "converged":
        cause, text = "converged", _converged(trace, needed)
    elif status == "hovering":
        cause, text = "hovering", _hovering(trace)
        far_above = trace.late_excess > bowl.problem.least_cost
        offers = [remedies.working_alpha(bowl, settings)] * far_above
        offers += [remedies.quieter(bowl, settings)]
    else:
        cause, text = _unfinished(trace)
        text += _outlook(trace, needed)
        first = remedies.scaled(bowl, settings) if cause != "small-alpha" else None
        if is_plain_batch(bowl, settings):
            first = first or remedies.faster_alpha(bowl, settings, needed)
        elif first is None and trace.late_excess > 10 * bowl.problem.near_enough:
            first = remedies.working_alpha(bowl, settings)
        offers = [first, remedies.longer(bowl, settings, needed)]
    if not is_plain_batch(bowl, settings) and cause != "collinear":
        offers = [remedy and remedies.tried(trace, remedy) for remedy in offers]
    return Verdict(cause, text, tuple(filter(None, offers)), needed)


def _alpha(trace: Trace) -> str:
    return f"α = {number(trace.settings.alpha or 0, 6)}"


def _limit(trace: Trace, limit: float) -> str:
    """The limit, with enough digits to tell it from α."""
    alpha = trace.settings.alpha or 0
    digits = next((d for d in range(4, 7) if number(limit, d) != number(alpha, d)), 6)
    rule = "" if trace.settings.rule == "plain" else " and rule"
    return f"{number(limit, digits)}, the limit for this data{rule}"


def _diverged(trace: Trace) -> str:
    limit = stability_limit(trace.bowl, trace.settings)
    if limit is not None:
        return f"Diverged: {_alpha(trace)} is above {_limit(trace, limit)}."
    return f"Diverged: at {_alpha(trace)} the updates overshoot by more and more."


def _collinear(trace: Trace, status: Status) -> str:
    problem = trace.bowl.problem
    reason = f"{diagnosis.collinear(problem)} are collinear"
    if problem.m < trace.bowl.n:
        reason = f"{problem.m} rows cannot fix {trace.bowl.n} coefficients"
    outcome = "found one of them" if status == "converged" else "has not settled on one yet"
    return f"No unique answer: {reason}, so many fits are equally good. Descent {outcome}."


def _converged(trace: Trace, needed: int | None) -> str:
    noun = work.pass_name(trace.bowl, trace.settings)
    if needed is not None and needed <= trace.steps[-1]:
        when = f"at {noun} {needed:,}"
    else:
        matches = trace.bowl.mismatch(trace.thetas) <= TOLERANCE
        index = np.flatnonzero(~matches[:-1]).max(initial=-1) + 1
        per_pass = work.steps_per_pass(trace.bowl, trace.settings)
        when = f"by {noun} {-(-int(trace.steps[index]) // per_pass):,}"
    return f"Converged {when}: the coefficients match least squares to three digits."


def _hovering(trace: Trace) -> str:
    problem, floor = trace.bowl.problem, trace.late_excess
    height = f"{number(floor, 2)} above"
    if floor < problem.least_cost:
        height = f"{number(100 * floor / problem.least_cost, 2)}% above"
    reason = "this rule's steps stay about α long however near θ is"
    if work.is_stochastic(trace.bowl, trace.settings):
        reason = "each update sees only some of the rows, and they disagree"
    return (
        f"Hovering at its noise floor, about {height} the least cost: {reason}. "
        "Smaller steps lower the floor."
    )


def _unfinished(trace: Trace) -> tuple[Cause, str]:
    bowl, settings = trace.bowl, trace.settings
    alpha, iterations = settings.alpha or 0, settings.iterations or 1
    correlated = diagnosis.correlated(bowl)
    scales = diagnosis.scaling_would_help(bowl)

    if (limit := stability_limit(bowl, settings)) is not None:
        steep_is_slowest = alpha * (bowl.curvatures[0] + bowl.curvatures[-1]) > 2
        if alpha > limit * (0.75 if settings.rule == "plain" and steep_is_slowest else 0.95):
            where = "at" if alpha > limit * (1 - 1e-12) else "close to"
            yet = ", yet θ creeps because the features are not scaled"
            return "zigzag", (
                f"Zigzagging: {_alpha(trace)} is {where} {_limit(trace, limit)}"
                f"{yet if scales and not steep_is_slowest else ''}."
            )
        safe = safe_alpha(bowl, settings)
        valley = scales or correlated is not None
        if alpha < safe / 20 or (alpha < safe / 2 and (not valley or _would_finish(trace, safe))):
            return "small-alpha", (
                f"Unfinished: {_alpha(trace)} is small beside {_limit(trace, limit)}."
            )
    if scales:
        why = diagnosis.unequal_scales(bowl.problem)
        return "scales", f"Slow because the features are not scaled: {why}."
    if correlated is not None:
        return "correlated", f"Slow because {correlated} are correlated."
    done = count(iterations, work.pass_name(bowl, settings))
    return "short", f"Unfinished: θ is still on its way after {done}."


def _would_finish(trace: Trace, alpha: float) -> bool:
    needed = iterations_needed(trace.bowl, replace(trace.settings, alpha=alpha))
    return needed is not None and needed <= (trace.settings.iterations or 1)


def _outlook(trace: Trace, needed: int | None) -> str:
    if not is_plain_batch(trace.bowl, trace.settings):
        return ""
    if needed is None:
        return " At this α it will not converge in a trillion iterations."
    more = needed - int(trace.steps[-1])
    return f" It needs {more:,} more iteration{'s' * (more > 1)} to converge." if more > 0 else ""
