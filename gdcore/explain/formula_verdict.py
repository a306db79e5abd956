"""How a descent on a formula ended. It says only what record.py has found, or a trial shows."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from gdcore.cache import cached
from gdcore.explain import stops
from gdcore.explain.causes import Cause
from gdcore.explain.remedies import Remedy
from gdcore.explain.verdict import Tone, Verdict
from gdcore.solver import work
from gdcore.solver.formula.features import LevelPoint
from gdcore.solver.formula.problem import FormulaProblem
from gdcore.solver.formula.record import FormulaRecord
from gdcore.solver.formula.tuning import solve
from gdcore.solver.settings import Settings
from gdcore.wording import capitalised, count, joined, number, round_up

TRIAL_SECONDS = 0.015  # of estimated work
REMEMBERED = 8  # trials for each formula: some do not depend on α, so a drag repeats them


def verdict_of(run: FormulaRecord) -> Verdict:
    where = f"{run.problem.place(run.theta)}, where J = {number(run.cost)}"
    if run.iterations == 0:
        return Verdict("no-steps", _no_steps(run), "calm")
    rule = stops.ending(run.settings, run.last_step if run.stopped else None)
    if run.stopped and not run.point:
        return _stopped_short(run, rule, where)
    cause, text, tone, remedies = _finding(run, where)
    text = f"{rule} {text}" if run.stopped else f"{text} {rule}".strip()
    return Verdict(cause, text, tone, tuple(remedies[:2]))


def _finding(run: FormulaRecord, where: str) -> tuple[Cause, str, Tone, list[Remedy]]:
    if run.point:
        point = run.point
        return point.kind, _arrived(run, point), _tone(run, point), _nudge(run, point)
    alpha, place = f"α = {number(run.alpha, 6)}", run.problem.place
    match run.ending:
        case "outside":
            return "domain", _outside(run), "bad", _other_alpha(run)
        case "falling":
            return "falling", _falling(run), "bad", []
        case "rising":
            return "diverged", _diverged(run), "bad", _other_alpha(run)
        case "hopping":
            one, other = (place(theta) for theta in run.later[:2])
            text = f"Hopping between {one} and {other}: at {alpha} each step overshoots."
            return "hopping", text, "warning", _other_alpha(run)
        case "wandering":
            late = run.costs[run.late]
            span = f"between {number(late.min())} and {number(late.max())}"
            text = f"Not settling: at {alpha}, J keeps going up and down, lately {span}."
            return "hovering", text, "warning", _other_alpha(run)
    text = f"Unfinished after {count(run.iterations, 'iteration')}, at {where}."
    steady = None if run.settings.schedule == "constant" else _trial(run, schedule="constant")
    if steady and steady.point:
        text += f" At a constant α it would reach {_named(run, steady.point)}."
        return "decayed", text, "warning", [Remedy("Keep α constant", {"schedule": "constant"})]
    longer = next((each for each in _longer(run) if each.point), None)
    if longer is None or longer.point is None:
        return "short", text, "warning", _other_alpha(run)
    enough = _enough(longer)
    text += f" With {enough:,} it reaches {_named(run, longer.point)}."
    remedies = [Remedy(f"Run {count(enough, 'iteration')}", {"iterations": enough})]
    return "short", text, "warning", remedies + _other_alpha(run, same_length=True)


def _no_steps(run: FormulaRecord) -> str:
    slopes = ", ".join(number(slope, 6) for slope in run.gradient)
    slope = f"the slope is {slopes}" if run.problem.n == 1 else f"the gradient is ({slopes})"
    slope = slope if np.isfinite(run.gradient).all() else "there is no finite slope"
    return f"No steps: at {run.problem.place(run.theta, 6)}, J = {number(run.cost, 6)} and {slope}."


def _named(run: FormulaRecord, point: LevelPoint) -> str:
    name = {
        "minimum": "a global minimum" if point.is_least else "a local minimum",
        "maximum": "a maximum",
        "saddle": "a saddle",
        "inflection": "a level point on a slope",
        "level": "a level point",
    }[point.kind]
    return f"{name} at {run.problem.place(point.theta)}"


def _arrived(run: FormulaRecord, point: LevelPoint) -> str:
    opening = "Converged" if _is_success(run) else "Stuck"
    joint = "to" if opening == "Converged" else "on"
    if run.stopped:
        opening, joint = "It had reached", ""
    elif run.arrival:
        opening += f" {'by' if run.arrival > work.EVERY_STEP_UP_TO else 'at'} iteration "
        opening += f"{run.arrival:,}"
    else:
        opening, joint = "It starts", "on"
    more = {
        "minimum": "",
        "maximum": " The slope is 0 there, so it does not move.",
        "saddle": " The slope is 0 there, but J falls away in another direction.",
        "inflection": " The slope is 0 there, but J falls again on one side.",
        "level": " The slope is 0 or too slight to compute, and no lower point was found close by.",
    }[point.kind]
    words = filter(None, [opening, joint, _named(run, point)])
    return f"{' '.join(words)}, where J = {number(point.cost)}.{more}"


def _is_success(run: FormulaRecord) -> bool:
    """Whether it is at a minimum, or at a level point no higher than it has been before."""
    kind = run.point and run.point.kind
    return kind == "minimum" or (kind == "level" and run.cost <= float(run.costs.min()))


def _tone(run: FormulaRecord, point: LevelPoint) -> Tone:
    return "good" if point.kind == "minimum" else "calm" if _is_success(run) else "warning"


def _nudge(run: FormulaRecord, point: LevelPoint) -> list[Remedy]:
    """A start a little to one side, if the same run then gets clearly lower."""
    if point.kind in ("minimum", "level"):
        return []
    start = run.thetas[0]
    for move in np.vstack([moves := np.diag(0.1 * np.maximum(abs(start), 1)), -moves]):
        moved = tuple(float(f"{value:.6g}") for value in start + move)
        if abs(run.problem.costs(np.array([moved]))[0]) < 1e100:
            trial = _trial(run, start=moved)
            if trial and trial.cost < point.cost - 1e-6 * (abs(point.cost) + np.ptp(run.costs)):
                return [Remedy(f"Start at {run.problem.place(np.array(moved))}", {"start": moved})]
    return []


def _outside(run: FormulaRecord) -> str:
    assert run.last_finite is not None
    last, beyond = run.later[run.last_finite : run.last_finite + 2]
    step, place = int(run.steps[-1]) + run.last_finite, run.problem.place
    if not np.isfinite(beyond).all():
        return f"No step can be taken from {place(last)}: J has no finite slope there."
    return (
        f"Left the function's domain: step {step + 1:,} goes from {place(last)} to "
        f"{place(beyond)}, where J is not defined."
    )


def _falling(run: FormulaRecord) -> str:
    assert run.fall is not None
    ways = [
        f"{name} {'rises' if part > 0 else 'falls'}"
        for name, part in zip(run.problem.names, run.fall, strict=True)
        if part
    ]
    then = ", and then the numbers overflow" if run.overflowed else ""
    return (
        f"Falling for ever: J goes on down as {joined(ways)}. "
        f"At step {run.steps[-1]:,} it is {number(run.cost)}{then}."
    )


def _diverged(run: FormulaRecord) -> str:
    alpha = f"α = {number(run.alpha, 6)}"
    opening = "Diverged" if run.overflowed or run.cost > run.costs[0] else "Unstable"
    if run.limit is not None and run.alpha > run.limit:
        rule = "" if run.settings.rule == "plain" else " with this rule"
        allowed = f"{number(run.limit, 6)}, the most that this function's curvature allows{rule}"
        return f"{opening}: {alpha} is above {allowed}."
    for step, theta in zip(run.steps[:200], run.thetas, strict=False):
        limit = run.allowed_by(theta)
        if limit is not None and run.alpha_after(step) > limit:
            return (
                f"{opening}: {alpha} overshoots. At {run.problem.place(theta)} the curvature "
                f"allows α only up to {number(limit)}."
            )
    return f"{opening}: at {alpha} the numbers {'overflow' if run.overflowed else 'will overflow'}."


def _stopped_short(run: FormulaRecord, rule: str, where: str) -> Verdict:
    decay = None if run.settings.schedule == "constant" else run.settings.decay_over(run.iterations)
    onward = (each for each in _longer(run, stop=None, decay=decay) if each.point)
    if (longer := next(onward, None)) is None or longer.point is None:
        return Verdict("stopped", f"{rule} That is at {where}.", "warning")
    distance = float(np.linalg.norm(longer.point.theta - run.theta))
    text = (
        f"{rule} That was still {number(distance, 2)} away from {_named(run, longer.point)}, "
        "which it would go on to."
    )
    for power in range(2, 12, 2):
        tolerance = float(f"{run.settings.tolerance / 10**power:.1g}")
        changes = {"tolerance": max(tolerance, 1e-300), "iterations": longer.iterations}
        if (trial := _trial(run, **changes)) and trial.point:
            return Verdict("stopped", text, "warning", (_remedy(run, trial),))
    return Verdict("stopped", text, "warning")


def _enough(run: FormulaRecord) -> int:
    """A round length with which the run has arrived. A schedule depends on the length."""
    if run.arrival is None or run.settings.schedule != "constant":
        return run.iterations
    shorter = _trial(run, iterations=min(round_up(run.arrival), run.iterations))
    return (shorter if shorter and shorter.point else run).iterations


def _longer(run: FormulaRecord, **changes: Any) -> Iterator[FormulaRecord]:
    """Ever longer trials, for as long as they are still on their way."""
    length = max(1000, round_up(2 * run.last_step))
    while trial := _trial(run, iterations=length, **changes):
        yield trial
        if trial.ending != "underway" or trial.stopped:
            return
        length *= 5


def _other_alpha(run: FormulaRecord, same_length: bool = False) -> list[Remedy]:
    """The α that `minimize` would choose, if that reaches a minimum or at least stays sound."""
    trial = _trial(run, alpha=None)
    if trial and not trial.point and not same_length:
        trial = next((each for each in _longer(trial) if each.point), trial)
        trial = _trial(trial, iterations=_enough(trial))
    if trial is None or trial.alpha == run.alpha:
        return []
    calms = run.status == "diverged" and all(
        each.ending == "underway" and each.last_finite is None for each in (trial, *_longer(trial))
    )
    return [_remedy(run, trial)] if _is_success(trial) or calms else []


def _remedy(run: FormulaRecord, trial: FormulaRecord) -> Remedy:
    old, new = vars(run.settings), vars(trial.settings)
    words = {
        "alpha": f"use α = {number(trial.alpha)}",
        "tolerance": f"use a tolerance of {number(trial.settings.tolerance)}",
        "iterations": f"{'allow' if new['stop'] else 'run'} {count(trial.iterations, 'iteration')}",
    }
    changes = {name: new[name] for name in words if new[name] != old[name]}
    return Remedy(capitalised(joined([words[name] for name in changes])), changes)


def _trial(run: FormulaRecord, **changes: Any) -> FormulaRecord | None:
    """The run with these keywords changed, or None if that would keep the verdict waiting."""
    settings = run.settings.but(**changes)
    quick = work.seconds(run.problem, settings) <= TRIAL_SECONDS
    return _made(run.problem, settings) if quick else None


@cached(REMEMBERED)
def _made(problem: FormulaProblem, settings: Settings) -> FormulaRecord:
    return solve(problem, settings, FormulaRecord)
