"""How a run ended and why, in a sentence or two, and what to change."""

import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from gdcore.arrays import Floats
from gdcore.data.model import Model
from gdcore.explain import causes, observations, optima, stops
from gdcore.explain.causes import Cause
from gdcore.explain.overfitting import overfitting
from gdcore.explain.remedies import Remedy, penalty, remedies_of, unique_answer
from gdcore.explain.trials import Trials, iterations_needed
from gdcore.explain.worked_step import gradient_by_hand
from gdcore.solver import theory
from gdcore.solver.record import Record
from gdcore.wording import capitalised, number, printable, roughly

Tone = Literal["good", "calm", "warning", "bad"]
MOST_SHOWN = 6  # entries of a gradient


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
    if not run.iterations:
        return Verdict("no-steps", _at_start(run), "calm")
    verdict = _of_descent(model, run, held_out_costs)
    if run.settings.stop is None:
        return verdict
    ending = stops.ending(run.settings, run.passes_made if run.stopped else None, run.pass_name)
    if run.stopped:
        return replace(verdict, text=f"{ending} {verdict.text}")
    if theory.rule_is_out_of_reach(run.problem, run.settings):
        ending += f" It cannot be, since J is never below {number(run.least_cost, 6)}."
    return replace(verdict, text=f"{verdict.text} {ending}")


def _at_start(run: Record) -> str:
    gradient = gradient_by_hand(run.problem, run.theta)
    entries = [number(value, 6).replace(",", "") for value in gradient[:MOST_SHOWN]]
    shown = ", ".join(entries + ["…"] * (len(gradient) > MOST_SHOWN))
    shown = shown if len(gradient) == 1 else f"({shown})"
    return (
        f"No step was taken. At the start, J = {number(run.cost, 6)} and its gradient is {shown}."
    )


def _of_descent(model: Model, run: Record, held_out_costs: Floats | None) -> Verdict:
    trials, problem = Trials(model.problem, run), run.problem
    if run.status == "diverged":
        return Verdict("diverged", observations.diverged(run), "bad", tuple(remedies_of(trials)))

    needed = iterations_needed(problem, run.settings)
    # No finding hides an overshoot, which is the first thing that the charts show.
    rising = None if run.status == "converged" else observations.overshooting(run)
    seen = rising or (capitalised(observations.overshot(run)) if run.overshot else "")

    def verdict(cause: Cause, text: str, tone: Tone, remedies: list[Remedy]) -> Verdict:
        text, tone = f"{seen} {text}".strip(), "warning" if seen else tone
        return Verdict(cause, text, tone, tuple(remedies), needed)

    def ill_posed(cause: Cause, text: str, remedy: Remedy) -> Verdict:
        slow = None if seen else causes.hardly_moved(trials)
        # Dropping a feature leaves α as it is.
        more = remedies_of(trials)[:1] if (rising or slow) and "features" in remedy.changes else []
        return verdict(cause, f"{slow} {text}" if slow else text, "warning", [remedy, *more])

    nearly_separable = problem.least_squares.resolved and not problem.resolved
    if problem.separable or nearly_separable:
        return ill_posed("separable", optima.separable(model, run), penalty(trials))
    if model.held and held_out_costs is not None:
        found = overfitting(trials, model.held, held_out_costs)
        if found is not None:
            cause, text, remedies = found
            return verdict(cause, text, "warning" if remedies else "calm", remedies)
    if not problem.resolved:
        return ill_posed("precision", optima.unresolved(run), penalty(trials))
    if len(problem.flat_directions):
        return ill_posed("collinear", optima.collinear(run), unique_answer(trials))
    if run.status == "converged":
        remedies = remedies_of(trials) if seen else []
        return verdict("converged", _converged(run, needed), "good", remedies)
    if rising:
        return verdict("large-alpha", "", "warning", remedies_of(trials))
    tone: Tone = "calm" if run.ends_near else "warning"
    if run.stopped:
        return verdict("stopped", causes.stopped(run), tone, remedies_of(trials))

    cause, text = causes.unfinished(trials)
    if run.ends_near:
        near = observations.nearness(run)
        near = f"It ends {near}" if run.passes_to_near is None else capitalised(near)
        text = f"{near}. {text}"
    return verdict(cause, text + _outlook(run, needed), tone, remedies_of(trials))


def _converged(run: Record, needed: int | None) -> str:
    if needed is not None and needed <= run.steps[-1]:
        when = f"at {run.pass_name} {needed:,}"
    else:
        matches = run.problem.is_converged(run.thetas, run.excess)
        index = np.flatnonzero(~matches[:-1]).max(initial=-1) + 1
        when = f"by {run.pass_name} {math.ceil(run.passes[index]):,}"
    reference = "an optimum" if run.problem.has_many_optima else run.problem.optimum_name
    return f"Converged {when}: the coefficients match {reference} to within 0.1%."


def _outlook(run: Record, needed: int | None) -> str:
    if not theory.is_predictable(run.problem, run.settings):
        return ""
    at = f" At {observations.alpha_of(run)} it"
    if needed is None:
        return f"{at} will not converge in a trillion iterations."
    more = needed - run.iterations
    noun = "iteration" if more == 1 else "iterations"
    return f"{at} needs {roughly(more)} more {noun}." if more > 0 else ""
