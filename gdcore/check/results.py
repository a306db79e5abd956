"""Judges pasted numbers: right, unclear, explained, or not explained."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from gdcore.check import advice, student_run
from gdcore.check.answer import (
    ENOUGH_DIGITS,
    FEW_DIGITS,
    NEAREST,
    SEARCHED_COSTS,
    Answer,
    Comparison,
)
from gdcore.check.budget import LIKELY
from gdcore.check.finding import Finding, Part, either, named
from gdcore.check.given import are_right
from gdcore.check.layout import Layouts
from gdcore.check.mistake import LESS_USUAL, USUAL, Mistakes, made
from gdcore.check.pasted import SINGLE_ROUNDING, Given, Numbers
from gdcore.check.places import reaches_end
from gdcore.check.plan import ALPHAS, EVERYTHING, EXACT_FITS, OBVIOUS, SINGLES, Scope
from gdcore.check.program import Program, squared_loss
from gdcore.check.search import Match, Search
from gdcore.data.model import Model
from gdcore.solver.rules import RULES

# An explanation's odds times the chance of hitting it by luck must be below these.
TO_NAME, TO_MENTION = 0.005, 0.2
SOLVER_ERROR = 1e-3  # how far short of the optimum a library's iterative solver may stop


def judge(model: Model, layouts: Layouts, given: Given) -> Finding:
    simulator = layouts.simulator
    whole, brief = _answers(layouts, given)
    right = whole.compare(simulator.asked)
    if right.fits:
        return _right(whole, right, brief)
    if not any(target.finite.any() for target in whole.targets):
        return _overflow(model, brief)

    # Numbers that are right to five digits may be right in single precision.
    single = given.each(Numbers.in_single_precision)
    nearly = are_right(layouts, single)
    inquiry = _Inquiry(whole, brief, SINGLE_ROUNDING if nearly else NEAREST)
    if nearly and not inquiry.sure:
        if usual := [match for match in inquiry.matches if match.odds <= USUAL]:
            return _may_be_right(usual)
        whole, brief = _answers(layouts, single)
        return _right(whole, whole.compare(simulator.asked), brief)
    if not (inquiry.matches or simulator.problem.quadratic):
        loose = given.each(lambda numbers: replace(numbers, rounding=SOLVER_ERROR))
        solved = _Inquiry(*_answers(layouts, loose), NEAREST, EXACT_FITS)
        inquiry = solved if solved.sure else inquiry
    return inquiry.finding(right)


def _answers(layouts: Layouts, given: Given) -> tuple[Answer, Answer]:
    """The answer in whole, and in brief for a search."""
    whole, long = Answer(layouts, given), len(given.costs or ()) > SEARCHED_COSTS
    return whole, Answer(layouts, given, SEARCHED_COSTS) if long else whole


def _right(whole: Answer, right: Comparison, brief: Answer) -> Finding:
    hidden = advice.hidden(brief, Search(brief, OBVIOUS).every(USUAL))
    if hidden and _too_few_digits(whole, right):
        return _may_be_right(hidden)
    last, parts = whole.simulator.run.passes_made, advice.right(whole, right, hidden)
    if whole.theta:
        ends = reaches_end(right.theta_passes, whole.theta.numbers.labels, last)
    else:
        ends = reaches_end(right.passes.max(), right.passes, last)
    return Finding(True, [], parts, candidates=_causes(hidden), ends_early=not ends)


def _may_be_right(hidden: list[Match]) -> Finding:
    parts = advice.too_few_digits(hidden[0].mistakes)
    return Finding(False, [], parts, unclear=True, candidates=_causes(hidden))


def _too_few_digits(answer: Answer, right: Comparison) -> bool:
    """Whether they say too little, unless the right numbers are themselves as short as that."""
    numbers = [target.numbers for target in answer.targets]
    values = np.concatenate([each.values for each in numbers])
    few = max(each.digits for each in numbers) <= FEW_DIGITS
    if not few or np.concatenate([each.steps for each in numbers]).prod() >= 1000:
        return False
    return bool(np.isfinite(values).all()) and not np.allclose(values, right.printed, 1e-3, 1e-12)


def _causes(matches: list[Match]) -> list[list[str]]:
    return [list(each) for each in dict.fromkeys(tuple(match.causes) for match in matches)]


class _Inquiry:
    """The mistakes that give some wrong numbers, and whether the digits can carry the likeliest."""

    def __init__(self, whole: Answer, brief: Answer, spread: float, scope: Scope = EVERYTHING):
        self.answer, asked = whole, whole.simulator.asked
        self.chances = brief.chances(brief.compare(asked), spread)
        self.longest_odds = TO_MENTION / max(self.chances.prod(), 1e-300)
        self.search = Search(brief, scope)
        self.matches = self.search.likeliest(max(self.longest_odds, LESS_USUAL))
        if whole.costs and len(whole.costs.values) > SEARCHED_COSTS:
            self.matches = [
                m for m in self.matches[:4] if whole.compare(made(asked, m.mistakes)).fits
            ]
        self.sure = bool(self.matches) and self._beyond_luck(self.matches[0])

    def _beyond_luck(self, match: Match) -> bool:
        if match.odds * self.chances.min(initial=1) <= TO_NAME:
            return True
        if match.odds * self.chances.prod() > TO_NAME:
            return False
        # Any slip in the step's length moves all the numbers together, along the same path. On
        # that path they count as one.
        return match.exact or not (match.tuned or self._some_alpha_may_fit())

    def _some_alpha_may_fit(self) -> bool:
        """Whether the numbers lie on the right run's own path: so if some α, however odd, fits."""
        search = Search(self.search.answer, ALPHAS)
        return bool(search.every(LIKELY)) or search.tried == "cut short"

    def _worth_a_mention(self, match: Match) -> bool:
        chance = self.chances.min(initial=1) if match.tuned else self.chances.prod()
        return bool(match.odds <= LESS_USUAL or match.odds * chance <= TO_MENTION)

    def finding(self, right: Comparison) -> Finding:
        answer, pasted = self.answer, partial(student_run.as_pasted, self.answer, right)
        if doubt := not self.sure and advice.doubt(answer, right):
            return Finding(False, [], doubt, unclear=True, student_run=pasted)
        if not (self.matches and self._worth_a_mention(self.matches[0])):
            tried = "few" if self.matches or self.longest_odds < LIKELY else self.search.tried
            return Finding(False, [], advice.unexplained(answer, right, tried), student_run=pasted)

        best, *rivals = _distinct(self.matches)
        at_optimum = "exact-fit" in best.causes  # which is so however they came there
        digits = max(target.numbers.digits for target in answer.targets)
        told_apart = [r for r in rivals if r.causes != best.causes and not r.prints_as(best)]
        if not self.sure or (told_apart and digits < ENOUGH_DIGITS and not at_optimum):
            parts = advice.undecided([match.mistakes for match in (best, *rivals)])
            return Finding(False, [], parts, candidates=_causes(self.matches), student_run=pasted)
        finding = _explained(answer, best, rivals[:2])
        if self.search.tried == "cut short" and digits < ENOUGH_DIGITS and not best.exact:
            finding.parts.append(
                Part(f"On so long a run, not every other mistake was tried. {advice.MORE}")
            )
        return replace(finding, candidates=_causes([best, *rivals]))


def _explained(answer: Answer, best: Match, rivals: list[Match]) -> Finding:
    # Another α is no bug, but a gradient that gives the same numbers is.
    bugs = [rival for rival in rivals if best.convention and not rival.convention]
    parts = named(best.mistakes, harmless=not bugs)
    if others := [rival.mistakes for rival in rivals if rival not in bugs]:
        parts.append(Part(f"The same numbers come out if {either(others)}."))
    for rival in bugs:
        parts += named(rival.mistakes, "The same numbers come out if", harmless=False)
    program = made(answer.simulator.asked, best.mistakes)
    return Finding(
        False,
        best.causes,
        parts,
        best.convention and not bugs,
        _adopting(answer, best.mistakes, program),
        student_run=partial(student_run.of_program, answer.simulator, program),
    )


def _distinct(matches: list[Match]) -> list[Match]:
    """The matches, without those that only add to an earlier one, or are another form of it."""
    kept: list[Match] = []
    for match in matches:
        if not any(
            set(earlier.causes) <= set(match.causes)
            and (earlier.causes != match.causes or match.convention >= earlier.convention)
            for earlier in kept
        ):
            kept.append(match)
    return kept


def _adopting(answer: Answer, these: Mistakes, program: Program) -> dict[str, Any]:
    if program.exact:
        return {}  # no setting makes descent a solver
    settings = answer.simulator.settings
    changes = {key: value for mistake in these for key, value in mistake.adopt.items()}
    loss = squared_loss(program.cost_weight, program.cost_rows)
    if "loss" in changes and answer.costs and loss and program.iterations:
        # The given cost decides the loss, and α makes up for a gradient that belongs to the other.
        changes["loss"], size = loss, answer.simulator.batch_size(program)
        if program.summed != program.cost_rows and answer.simulator.m(program) % size:
            return {}  # no one α does that for a short batch too
        if not RULES[settings.rule].adaptive:
            times = (
                program.weight / program.cost_weight * size ** (program.summed - program.cost_rows)
            )
            changes["alpha"] = program.alpha * times
    return {key: value for key, value in changes.items() if value != getattr(settings, key)}


def _overflow(model: Model, answer: Answer) -> Finding:
    """The finding for NaN, which has no digits to tell one cause from another."""
    first: dict[str, Match] = {}
    for match in Search(answer, SINGLES).every(2 * LESS_USUAL):
        first.setdefault(match.causes[0], match)
    matches = list(first.values())
    parts = advice.overflow(answer, model, [match.mistakes[0] for match in matches])
    gaps = [["missing-values"]] if model.kept is not None else []
    return Finding(False, [], parts, candidates=gaps + _causes(matches))
