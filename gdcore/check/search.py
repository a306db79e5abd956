"""Tries mistakes, alone and in pairs and the likeliest first, until some give the numbers."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations, pairwise
from typing import Literal, NamedTuple

import numpy as np

from gdcore import progress
from gdcore.arrays import Floats, Ints
from gdcore.check.answer import Answer, Comparison
from gdcore.check.catalogue import possible
from gdcore.check.mistake import (
    ANOTHER,
    LESS_USUAL,
    Mistake,
    Mistakes,
    causes_of,
    count_odds,
    go_together,
    made,
    odds_of,
    other_alpha,
    other_iterations,
    round_counts,
)
from gdcore.check.program import STEPPING, Program
from gdcore.check.simulator import TRIAL_SECONDS
from gdcore.solver import work

# In estimated seconds: for unlikely mistakes, and for likely ones. Where one descent is so LONG
# that no quick answer could try them, single likely mistakes get the patient time.
QUICK, THOROUGH, PATIENT = 0.22, 0.28, work.MAX_SECONDS / 6
LONG = 0.02
WITH_A_RULE = 3  # times as long, since each program is first watched for where it stops
LIKELY = 2 * LESS_USUAL  # odds, which take in two usual mistakes, or any round α nearby
LONGEST_ODDS = 200  # of a pair
COMPARABLE = 5  # explanations whose odds are within this factor are rivals
MOST_COUNTS = 20_000  # numbers of iterations that are all looked at

Step = Callable[[], object]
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
    """With `only_exact`, nothing is tried that descends."""

    def __init__(
        self, answer: Answer, most_seconds: float = PATIENT, only_exact: bool = False
    ) -> None:
        self.answer, self.simulator, self.run = answer, answer.simulator, answer.simulator.run
        self.mistakes = self._visible(possible(self.simulator.asked, self.run))
        self.matches: list[Match] = []
        self.tried: Tried = "likely"
        self._compared: dict[Program, Comparison] = {}
        self._only_exact, self._odds, self._refused = only_exact, 0.0, False
        self._long = self.simulator.descent_seconds > LONG
        self._began, self._most_seconds = self.simulator.spent, most_seconds

    def _visible(self, mistakes: list[Mistake]) -> list[Mistake]:
        """One mistake for each difference that the given numbers could show."""
        if not self.run.iterations:
            mistakes = [each for each in mistakes if STEPPING.isdisjoint(each.change)]
        distinct: dict[object, Mistake | None] = {}
        for mistake in (None, *mistakes):
            program = made(self.simulator.asked, [mistake] if mistake else [])
            printing = self.answer.theta and program.intercept_last
            costing = self.answer.costs and program.costing
            distinct.setdefault((program.descent, program.ending, printing, costing), mistake)
        return [mistake for mistake in distinct.values() if mistake]

    def alone(self, longest_odds: float) -> list[Match]:
        """Every single mistake in a descent that gives the student's numbers."""
        likely = (each for each in self.mistakes if each.odds <= longest_odds)
        for mistake in sorted(likely, key=lambda each: (each.odds, self._rank(each))):
            if "exact" not in mistake.change:
                self._odds = mistake.odds
                self._try((mistake,))
        return self.matches

    def some_alpha_may_fit(self) -> bool:
        """Whether the numbers lie on the right run's own path: so if some α, however odd, fits."""
        search = Search(self.answer, QUICK / 3)
        search._between((), digits=6)
        return bool(search.matches) or search.tried == "cut short"

    def likeliest(self, longest_odds: float) -> list[Match]:
        """The likeliest explanation, and then its rivals."""
        for odds, _, step in sorted(self._steps(), key=lambda each: each[:2]):
            self._odds = odds
            best = min((match.odds for match in self.matches), default=math.inf)
            if odds > min(COMPARABLE * best, longest_odds) or (self._refused and odds > 3 * LIKELY):
                break
            step()
        # Two mistakes that amount to one, as two factors in the gradient do, are that one.
        singles = [match for match in self.matches if len(match.mistakes) == 1]
        pairs = [match for match in self.matches if len(match.mistakes) == 2]
        pairs = [pair for pair in pairs if not any(map(pair.prints_as, singles))]
        matches = sorted(singles + pairs, key=lambda match: match.odds)
        return [match for match in matches if match.odds <= COMPARABLE * matches[0].odds]

    def _steps(self) -> Iterator[tuple[float, int, Step]]:
        """Each thing to try, after the odds that it can lead to, and its rank among equals."""
        rank = {each: self._rank(each) for each in self.mistakes}
        for one in self.mistakes:
            if "exact" in one.change or not self._only_exact:
                yield one.odds, rank[one], partial(self._try, (one,))
        for one, other in combinations(self.mistakes, 2):
            odds, exact = ANOTHER * one.odds * other.odds, "exact" in one.change | other.change
            if odds <= LONGEST_ODDS and (exact or not self._only_exact):
                yield odds, rank[one] * rank[other], partial(self._try_both, one, other)
        if self._only_exact:
            return

        last = self.run.passes_made
        rounded = round_counts(last)
        fewer = rounded[rounded <= last + 1]
        more = rounded[rounded > last + 1]
        every = np.arange(1, min(max(2 * last, 1000), MOST_COUNTS) + 1)
        yield LESS_USUAL, 2, partial(self._count, (), more[more <= 2 * last])
        for these in [(), *((each,) for each in self.mistakes if "exact" not in each.change)]:
            causes, odds = {each.cause for each in these}, odds_of(these) * ANOTHER
            if "iterations" not in causes:
                yield odds * LESS_USUAL, 0, partial(self._count, these, fewer)
                yield odds * LESS_USUAL * 1.8, 5, partial(self._count, these, more)
                yield odds * (100 if these else 60), 2, partial(self._count, these, every)
            if "alpha" not in causes:
                yield odds * LESS_USUAL * 2, 2, partial(self._between, these, 2 if these else 3)

    def _rank(self, mistake: Mistake) -> int:
        """The gradients in a step of the descent that it needs: 0 if it needs no new one.

        A mistake goes last if θ lacks the pattern that it nearly always leaves.
        """
        asked = self.simulator.asked
        program = made(asked, [mistake])
        if self.answer.theta:
            theta = self.answer.theta.values
            lacks_zero = len(theta) == self.simulator.n and theta.all()
            unequal = len(set(theta)) == len(theta)
            if (program.missing_x and unequal) or (
                program.intercept < asked.intercept and lacks_zero
            ):
                return 10
        return 0 if program.descent == asked.descent else 1 + max(program.turns, default=0)

    def _has_time(self, seconds: float) -> bool:
        spent = self.simulator.spent
        progress.report(spent / (spent + 1))
        allowed = THOROUGH if self._odds <= LIKELY else QUICK
        allowed *= WITH_A_RULE if self.run.settings.stop else 1
        if self._long and self._odds <= LESS_USUAL:
            allowed = PATIENT
        enough = spent + seconds <= self._began + min(allowed, self._most_seconds)
        enough |= (self._long or bool(self.matches)) and seconds < TRIAL_SECONDS  # no new descent
        self._refused |= not enough
        if not enough and self._odds <= LIKELY:
            self.tried = "cut short"
        return enough

    def _can_afford(self, program: Program, passes: Floats, leap: int) -> bool:
        return self._has_time(
            self.simulator.seconds(program, passes, bool(self.answer.costs), leap)
        )

    def _leaps(self, program: Program) -> list[int]:
        """The ways to run a program: first roughly, where that is possible, and then in full."""
        return list(dict.fromkeys((self.simulator.longest_leap(program), 1)))

    def _try(self, these: Mistakes) -> Comparison | None:
        program = made(self.simulator.asked, these)
        if program not in self._compared:
            if program.stop and not self._has_time(self.simulator.seconds_to_end(program)):
                return None
            for leap in self._leaps(program):
                if not self._can_afford(program, self.answer.passes(program), leap):
                    return None
                comparison = self.answer.compare(program, leap)
                if not comparison.fits:
                    break
            self._compared[program] = comparison
            if comparison.fits and these:
                self.matches.append(Match(these, comparison))
        return self._compared[program]

    def _try_both(self, one: Mistake, other: Mistake) -> None:
        if go_together(one, other):
            self._try((one, other))

    def _count(self, these: Mistakes, ends: Ints) -> None:
        """Tries, in one descent, whether the program stopped after any of these iterations."""
        program, asked = made(self.simulator.asked, these), self.run.passes_made
        for leap in self._leaps(program):
            if not (len(ends) and self._can_afford(program, ends.astype(float), leap)):
                return
            ends = self.answer.could_end(program, ends, leap)
        ends = ends if self.answer.theta else np.union1d(ends, ends + 1)
        own = self.simulator.length(program) if len(ends) else asked
        others = (end for end in ends.tolist() if end != own)
        for end in sorted(others, key=lambda end: count_odds(end, asked))[:3]:
            self._try((*these, other_iterations(end, self.run)))

    def _between(self, these: Mistakes, digits: int) -> None:
        """Looks for the α between two round ones that miss the numbers on opposite sides."""
        reach = LESS_USUAL if these else math.inf
        alphas = [
            m.change["alpha"] for m in self.mistakes if "alpha" in m.change and m.odds <= reach
        ]
        ladder = [(each, self._gaps(these, each)) for each in sorted([*alphas, self.run.alpha])]
        brackets = []
        for (low, below), (high, above) in pairwise(ladder):
            if below is not None and above is not None:
                # How near the line from one to the other comes to the numbers, for its length.
                turn = _cosines(below, above)
                brackets += [
                    (turn[way], way, low, high) for way in np.flatnonzero(turn < 0).tolist()
                ]
        for _, way, low, high in sorted(brackets)[: 2 if these else 8]:
            self._narrow(these, way, low, high, digits)

    def _narrow(self, these: Mistakes, way: int, low: float, high: float, digits: int) -> None:
        while middle := _roundest(low, high, digits):
            below, here = self._gaps(these, low), self._gaps(these, middle)
            if below is None or here is None or (abs(here[way]) <= 1).all():
                return
            low, high = (middle, high) if _cosines(below, here)[way] > 0 else (low, middle)

    def _gaps(self, these: Mistakes, alpha: float) -> Floats | None:
        other = () if alpha == self.run.alpha else (other_alpha(alpha, self.run.alpha),)
        comparison = self._try((*these, *other))
        return None if comparison is None else comparison.gaps


def _cosines(these: Floats, those: Floats) -> Floats:
    lengths = np.hypot.reduce(these, axis=1, initial=0) * np.hypot.reduce(those, axis=1, initial=0)
    cosines: Floats = (these * those).sum(axis=1) / lengths
    return cosines


def _roundest(low: float, high: float, most_digits: int) -> float | None:
    """The number between these two that has the fewest digits, if any has few enough."""
    middles = (float(f"{(low + high) / 2:.{digits}e}") for digits in range(most_digits))
    return next((middle for middle in middles if low < middle < high), None)
