"""Holds one answer against each round of a plan, and follows up whatever comes near."""

import math
from typing import Literal, NamedTuple

import numpy as np

from gdcore import progress
from gdcore.arrays import Floats, Ints
from gdcore.check.answer import Answer, Comparison
from gdcore.check.budget import LIKELY, Budget
from gdcore.check.ending import length
from gdcore.check.mistake import (
    Mistakes,
    causes_of,
    count_odds,
    made,
    odds_of,
    other_iterations,
    with_alpha,
)
from gdcore.check.plan import Ladder, Pattern, Scope, plan_for
from gdcore.check.program import Program

COMPARABLE = 5  # explanations whose odds are within this factor are rivals

type Tried = Literal["likely", "cut short", "few"]  # few, if the digits could carry no more


class Match(NamedTuple):
    mistakes: Mistakes
    comparison: Comparison

    @property
    def odds(self) -> float:
        return odds_of(self.mistakes)

    @property
    def causes(self) -> list[str]:
        return causes_of(self.mistakes)

    @property
    def convention(self) -> bool:
        return all(mistake.convention for mistake in self.mistakes)

    @property
    def exact(self) -> bool:
        return any("exact" in mistake.change for mistake in self.mistakes)

    @property
    def tuned(self) -> bool:
        """Whether it has a number that was chosen to fit."""
        return not {"alpha", "iterations"}.isdisjoint(self.causes)

    def prints_as(self, other: Match) -> bool:
        """Whether no number of digits would tell the two apart."""
        mine, theirs = self.comparison.printed, other.comparison.printed
        return bool(np.allclose(mine, theirs, rtol=1e-9, atol=0, equal_nan=True))


class Search:
    def __init__(self, answer: Answer, scope: Scope) -> None:
        self.answer, self.simulator, self.run = answer, answer.simulator, answer.simulator.run
        self._plan = plan_for(answer.layouts, answer.layout, Pattern.of(answer), scope)
        self._budget = Budget(answer.layout, scope.most_seconds, self._plan.budget)
        self._matches: list[Match] = []
        self._compared: dict[Program, Comparison] = {}
        self.tried: Tried = "likely"

    def every(self, longest_odds: float, rivalry: float = math.inf) -> list[Match]:
        """All that gives the numbers, up to these odds, and to `rivalry` times the shortest."""
        budget = self._budget
        for index, odds in enumerate(self._plan.odds):
            best = min((match.odds for match in self._matches), default=math.inf)
            budget.odds = odds
            if odds > min(rivalry * best, longest_odds) or budget.gives_up:
                break
            this = self._plan.round(index)
            with progress.held_at(this.progress):
                progress.report(0)
                for these in this.trials.near(self.answer):
                    self._try(these, rough=False)
                for these, ends in this.counts.near(self.answer):
                    self._count(these, ends)
                for ladder in this.ladders:
                    self._between(ladder)
            budget.refused |= this.refused
            if budget.refused and odds <= LIKELY:
                self.tried = "cut short"
        return self._matches

    def likeliest(self, longest_odds: float) -> list[Match]:
        """The likeliest explanation, and then its rivals."""
        matches = self.every(longest_odds, COMPARABLE)
        # Two mistakes that amount to one, as two factors in the gradient do, are that one.
        singles = [match for match in matches if len(match.mistakes) == 1]
        pairs = [match for match in matches if len(match.mistakes) == 2]
        pairs = [pair for pair in pairs if not any(map(pair.prints_as, singles))]
        matches = sorted(singles + pairs, key=lambda match: match.odds)
        return [match for match in matches if match.odds <= COMPARABLE * matches[0].odds]

    def _try(self, these: Mistakes, rough: bool = True) -> Comparison | None:
        """Runs a program in full, unless it is first run `rough`ly and that rules it out."""
        program = made(self.simulator.asked, these)
        if program not in self._compared:
            for leap in dict.fromkeys((self.simulator.longest_leap(program) if rough else 1, 1)):
                if not self._budget.buys_printout(program, leap):
                    return None
                comparison = self.answer.compare(program, leap)
                if not comparison.fits:
                    break
            self._compared[program] = comparison
            if comparison.fits and these:
                self._matches.append(Match(these, comparison))
        return self._compared[program]

    def _count(self, these: Mistakes, ends: Ints) -> None:
        """Tries, in one descent, whether the program stopped after any of these iterations."""
        program, asked = made(self.simulator.asked, these), self.run.passes_made
        if not self._budget.buys_endings(program, ends, 1):
            return
        ends = ends[self.answer.near(self.answer.layout.endings(program, ends, 1))]
        ends = ends if self.answer.theta else np.union1d(ends, ends + 1)
        own = length(self.simulator, program) if len(ends) else asked
        others = (end for end in ends.tolist() if end != own)
        for end in sorted(others, key=lambda end: count_odds(end, asked))[:3]:
            self._try((*these, other_iterations(end, self.run)), rough=False)

    def _between(self, ladder: Ladder) -> None:
        """Looks for the α between two round ones that miss the numbers on opposite sides."""
        gaps = self.answer.targets[0].gaps(ladder.printed)
        # How near the line from one to the next comes to the numbers, for its length.
        turns = _cosines(gaps[:-1], gaps[1:])
        brackets = sorted((turns[k, way], way, k) for k, way in np.argwhere(turns < 0).tolist())
        for _, way, k in brackets[: 2 if ladder.mistakes else 8]:
            self._narrow(ladder, way, k, gaps[k, way], gaps[k + 1, way])

    def _narrow(self, ladder: Ladder, way: int, rung: int, below: Floats, above: Floats) -> None:
        low, high = ladder.alphas[rung : rung + 2]
        while middle := _roundest(low, high, ladder.digits):
            comparison = self._try(with_alpha(ladder.mistakes, middle, self.run.alpha))
            if comparison is None or (abs(here := comparison.gaps[way]) <= 1).all():
                return
            # Each half of a path bends less than the whole, so what lies well aside is not on it.
            bend = _from_line(below - here, above - here)
            if min(_from_line(below, here), _from_line(here, above)) > 2 * bend + len(here):
                return
            if _cosines(below, here) > 0:
                low, below = middle, here
            else:
                high, above = middle, here


def _cosines(these: Floats, those: Floats) -> Floats:
    lengths = [np.hypot.reduce(each, axis=-1, initial=0) for each in (these, those)]
    cosines: Floats = (these * those).sum(axis=-1) / (lengths[0] * lengths[1])
    return cosines


def _from_line(start: Floats, end: Floats) -> float:
    """How far the origin is from the line between these points."""
    along = end - start
    share = min(max(float(-(start @ along) / (along @ along)), 0), 1)
    return math.hypot(*start + share * along)


def _roundest(low: float, high: float, most_digits: int) -> float | None:
    """The number between these two that has the fewest digits, if any has few enough."""
    middles = (float(f"{(low + high) / 2:.{digits}e}") for digits in range(most_digits))
    return next((middle for middle in middles if low < middle < high), None)
