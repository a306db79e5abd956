"""How a run ended and why, in a sentence or two, and what to change."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from gdcore.arrays import Floats
from gdcore.data.model import Model
from gdcore.explain import causes, diagnosis
from gdcore.explain.causes import Cause
from gdcore.explain.overfitting import overfitting
from gdcore.explain.remedies import Remedy, remedies_of, remedy_for, scaling, unique_answer
from gdcore.explain.trials import Trials, iterations_needed
from gdcore.solver import theory
from gdcore.solver.problem import TOLERANCE
from gdcore.solver.record import Record
from gdcore.wording import printable, roughly

Tone = Literal["good", "calm", "warning", "bad"]


@dataclass(frozen=True, repr=False)
class Verdict:
    cause: Cause
    text: str
    tone: Tone
    remedies: tuple[Remedy, ...] = ()
    iterations_needed: int | None = None  # in all; only where theory predicts it

    def __str__(self) -> str:
        return printable(self.text)

    def __repr__(self) -> str:
        return printable(f"Verdict({self.cause!r}, {self.text!r}, remedies={self.remedies})")


def verdict_of(model: Model, run: Record, held_out_costs: Floats | None) -> Verdict:
    trials, problem = Trials(model.problem, run), run.problem
    needed = iterations_needed(problem, run.settings)

    def verdict(cause: Cause, text: str, tone: Tone, remedies: list[Remedy]) -> Verdict:
        return Verdict(cause, text, tone, tuple(remedies), needed)

    if run.status == "diverged":
        return verdict("diverged", causes.diverged(run), "bad", remedies_of(trials))
    if not problem.has_optimum:
        return verdict("separable", _separable(run), "warning", [_penalty(trials)])
    if model.held and held_out_costs is not None:
        found = overfitting(trials, model.held, held_out_costs)
        if found is not None:
            cause, text, remedies = found
            return verdict(cause, text, "warning" if remedies else "calm", remedies)
    if len(problem.flat_directions):
        return verdict("collinear", _collinear(run), "warning", [unique_answer(run)])
    if run.status == "converged":
        return verdict("converged", _converged(run, needed), "good", [])

    cause, text = causes.unfinished(trials)
    if run.ends_near and cause != "hovering":  # whose own words say so
        text = _reassured(run, cause, text)
    tone: Tone = "calm" if run.ends_near else "warning"
    return verdict(cause, text + _outlook(run, needed), tone, remedies_of(trials))


def _reassured(run: Record, cause: Cause, text: str) -> str:
    if run.passes_to_near is None:
        return f"It ends within 1% of the least cost, but may not stay there. {text}"
    if cause in ("short", "several"):
        return "Within 1% of the least cost, though the coefficients have not quite settled."
    return f"Within 1% of the least cost. {text.replace('Unfinished:', 'Not yet converged:')}"


def _separable(run: Record) -> str:
    which = "the two classes" if run.least_cost == 0 else "some rows"
    return (
        f"No optimum: a boundary separates {which} perfectly, so a larger θ always lowers J, "
        "and θ grows for ever."
    )


def _penalty(trials: Trials) -> Remedy:
    """The remedy for separable classes: λ = 1, and whatever else it takes to reach its optimum."""
    run = trials.run
    tuned = {"ridge": 1.0, "alpha": None}
    for changes in ({"ridge": 1.0}, tuned, tuned | scaling(trials)):
        trial = trials.with_changes(**changes)
        if trial is not None and trial.near:
            return remedy_for(run, trial.settings)
    return remedy_for(run, run.settings.but(ridge=1.0))


def _collinear(run: Record) -> str:
    problem = run.problem
    reason = f"{diagnosis.collinear(problem)} are collinear"
    if problem.m < problem.n:
        reason = f"{problem.m} rows cannot fix {problem.n} coefficients"
    outcome = "found one of them" if run.status == "converged" else "has not settled on one yet"
    return f"No unique answer: {reason}, so many fits are equally good. Descent {outcome}."


def _converged(run: Record, needed: int | None) -> str:
    if needed is not None and needed <= run.steps[-1]:
        when = f"at {run.pass_name} {needed:,}"
    else:
        matches = run.problem.mismatch(run.thetas) <= TOLERANCE
        index = np.flatnonzero(~matches[:-1]).max(initial=-1) + 1
        when = f"by {run.pass_name} {math.ceil(run.passes[index]):,}"
    reference = "an optimum" if run.problem.has_many_optima else run.problem.optimum_name
    return f"Converged {when}: the coefficients match {reference} to three digits."


def _outlook(run: Record, needed: int | None) -> str:
    if not theory.is_predictable(run.problem, run.settings):
        return ""
    if needed is None:
        return " At this α it will not converge in a trillion iterations."
    more = needed - run.iterations
    if more <= 0:
        return ""
    return (
        f" It needs {roughly(more)} more {'iteration' if more == 1 else 'iterations'} to converge."
    )
