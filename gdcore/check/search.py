"""Tries mistakes, alone and in pairs and the likeliest first, until some give the numbers."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from gdcore import progress
from gdcore.arrays import Floats, Ints
from gdcore.check.answer import Answer, Comparison
from gdcore.check.catalogue import possible
from gdcore.check.mistake import (
    ANOTHER,
    LESS_USUAL,
    USUAL,
    Mistake,
    Mistakes,
    count_odds,
    made,
    odds_of,
    other_alpha,
    other_iterations,
)
from gdcore.check.program import PRINTING, Program
from gdcore.solver import work

# In estimated seconds. Long runs get the longer time only for what is likely.
QUICK, PATIENT = 0.3, work.MAX_SECONDS / 4
LIKELY = ANOTHER * USUAL * LESS_USUAL
LIKELY_IF_SLOW = 2 * LESS_USUAL
MANY_TURNS = 8  # updating this many θ one at a time is slow: each needs a gradient
COMPARABLE = 5  # explanations whose odds are within this factor are rivals
MOST_COUNTS = 20_000  # numbers of iterations that are all looked at

Step = Callable[[], object]


class Match(NamedTuple):
    mistakes: Mistakes
    comparison: Comparison

    @property
    def odds(self) -> float:
        return odds_of(self.mistakes)

    @property
    def causes(self) -> list[str]:
        return [mistake.cause for mistake in self.mistakes]

    def prints_as(self, other: Match) -> bool:
        """Whether no number of digits would tell the two apart."""
        mine, theirs = self.comparison.printed, other.comparison.printed
        return bool(np.allclose(mine, theirs, rtol=1e-9, atol=0, equal_nan=True))


class Search:
    def __init__(self, answer: Answer, patience: float = PATIENT) -> None:
        self.answer, self.simulator, self.run = answer, answer.simulator, answer.simulator.run
        self.mistakes = [
            each for each in possible(self.simulator.asked, self.run) if self._shows(each)
        ]
        self.matches: list[Match] = []
        self.cut_short = False  # whether something likely was left untried
        self._tried: dict[Program, Comparison] = {}
        self._patience, self._odds = patience, 0.0

    def _shows(self, mistake: Mistake) -> bool:
        if not mistake.change.keys() <= PRINTING.keys():
            return True
        return bool(self.answer.theta if "intercept_last" in mistake.change else self.answer.costs)

    def alone(self, longest_odds: float) -> list[Match]:
        """Every single mistake that gives the student's numbers."""
        for mistake in sorted(self.mistakes, key=lambda each: each.odds):
            if mistake.odds <= longest_odds:
                self._try((mistake,))
        return self.matches

    def likeliest(self, longest_odds: float) -> list[Match]:
        """The likeliest explanation, and then its rivals."""
        for odds, step in sorted(self._steps(), key=lambda each: each[0]):
            self._odds = odds
            best = min((match.odds for match in self.matches), default=math.inf)
            if odds > min(COMPARABLE * best, longest_odds) or not self._has_time(0):
                break
            step()
        # Two mistakes that amount to one, as two factors in the gradient do, are that one.
        singles = [match for match in self.matches if len(match.mistakes) == 1]
        pairs = [match for match in self.matches if len(match.mistakes) == 2]
        pairs = [pair for pair in pairs if not any(map(pair.prints_as, singles))]
        matches = sorted(singles + pairs, key=lambda match: match.odds)
        return [match for match in matches if match.odds <= COMPARABLE * matches[0].odds]

    def _steps(self) -> Iterator[tuple[float, Step]]:
        """Each thing to try, after the shortest odds that it can lead to."""
        singles: list[Mistakes] = [(mistake,) for mistake in self.mistakes]
        pairs = [(a, b) for a, b in combinations(self.mistakes, 2) if a.cause != b.cause]
        for these in [*singles, *pairs]:
            yield odds_of(these), partial(self._try, these)

        asked = self.run.iterations
        rounded = np.outer(10 ** np.arange(15), np.arange(1, 100)).ravel()
        rounded = np.append(
            rounded, [asked // 10, asked // 2, 2 * asked, *asked + np.arange(-5, 6)]
        )
        rounded = np.unique(np.append(rounded, rounded - 1))  # a cost may come before its update
        fewer = rounded[(rounded > 0) & (rounded <= 2 * asked)]
        more = rounded[(rounded > 2 * asked) & (rounded <= max(10 * asked, 1000))]
        every = np.arange(1, min(max(2 * asked, 1000), MOST_COUNTS) + 1)
        for these in [(), *singles]:
            causes, odds = {each.cause for each in these}, odds_of(these) * ANOTHER
            if "iterations" not in causes:
                yield odds * LESS_USUAL, partial(self._count, these, fewer)
                yield odds * LESS_USUAL * (1.5 if these else 1), partial(self._count, these, more)
                yield odds * (100 if these else LIKELY), partial(self._count, these, every)
            if "alpha" not in causes:
                yield odds * LESS_USUAL * (1.5 if these else 1), partial(self._between, these)

    def _has_time(self, seconds: float, slow: bool = False) -> bool:
        likely = self._odds <= (LIKELY_IF_SLOW if slow else LIKELY)
        progress.report(self.simulator.spent / (self.simulator.spent + 1))
        enough = self.simulator.spent + seconds <= (self._patience if likely else QUICK)
        self.cut_short |= likely and not enough
        return enough

    def _can_afford(self, program: Program, passes: Floats) -> bool:
        seconds = self.simulator.seconds(program, passes, bool(self.answer.costs))
        return self._has_time(seconds, slow=max(program.turns, default=0) >= MANY_TURNS)

    def _try(self, these: Mistakes) -> Comparison | None:
        program = made(self.simulator.asked, these)
        if program not in self._tried:
            if not self._can_afford(program, self.answer.passes(program)):
                return None
            self._tried[program] = comparison = self.answer.compare(program)
            if comparison.fits and these:
                self.matches.append(Match(these, comparison))
        return self._tried[program]

    def _count(self, these: Mistakes, counts: Ints) -> None:
        """Tries, in one descent, whether the program stopped after any of these iterations."""
        program, asked = made(self.simulator.asked, these), self.run.iterations
        if not self._can_afford(program, counts.astype(float)):
            return
        ends = self.answer.could_end(program, counts)
        ends = ends if self.answer.theta else np.union1d(ends, ends + 1)
        others = (end for end in ends.tolist() if end != asked)
        for end in sorted(others, key=lambda end: count_odds(end, asked))[:3]:
            self._try((*these, other_iterations(end, self.run)))

    def _between(self, these: Mistakes) -> None:
        """Looks for the α between two round ones that miss the numbers on opposite sides."""
        reach = LESS_USUAL if these else math.inf
        alphas = [
            m.change["alpha"] for m in self.mistakes if m.cause == "alpha" and m.odds <= reach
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
            self._narrow(these, way, low, high)

    def _narrow(self, these: Mistakes, way: int, low: float, high: float) -> None:
        for digits in (1, 2) if these else (1, 2, 3):
            inside = [each for each in _decimals(low, digits) if low < each < high]
            while inside:
                middle = len(inside) // 2
                below, here = self._gaps(these, low), self._gaps(these, inside[middle])
                if below is None or here is None or (abs(here[way]) <= 1).all():
                    return
                if _cosines(below, here)[way] > 0:
                    low, inside = inside[middle], inside[middle + 1 :]
                else:
                    high, inside = inside[middle], inside[:middle]

    def _gaps(self, these: Mistakes, alpha: float) -> Floats | None:
        other = () if alpha == self.run.alpha else (other_alpha(alpha, self.run),)
        comparison = self._try((*these, *other))
        return None if comparison is None else comparison.gaps


def _cosines(these: Floats, those: Floats) -> Floats:
    lengths = np.hypot.reduce(these, axis=1, initial=0) * np.hypot.reduce(those, axis=1, initial=0)
    cosines: Floats = (these * those).sum(axis=1) / lengths
    return cosines


def _decimals(near: float, digits: int) -> list[float]:
    """The numbers with this many digits in the decade of `near`."""
    exponent = int(f"{near:e}".split("e")[1]) - digits + 1
    return [float(f"{each}e{exponent}") for each in range(10 ** (digits - 1), 10**digits)]
