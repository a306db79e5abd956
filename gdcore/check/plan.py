"""Which mistakes to run, alone and in pairs, in rounds that begin with the likeliest.

A plan knows only an answer's layout. So each round is run once, when an answer first gets that far,
and then serves the whole class.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from gdcore import progress
from gdcore.arrays import Floats, Ints
from gdcore.cache import cached
from gdcore.check.answer import Answer
from gdcore.check.budget import LIKELY, PATIENT, QUICK, Budget
from gdcore.check.catalogue import possible
from gdcore.check.layout import Layout, Layouts, Printout, Ways
from gdcore.check.mistake import (
    ANOTHER,
    LESS_USUAL,
    Mistake,
    Mistakes,
    go_together,
    made,
    odds_of,
    round_counts,
    with_alpha,
)
from gdcore.check.program import STEPPING, Program
from gdcore.check.simulator import Simulator

LONGEST_ODDS = 200  # of a pair
MOST_COUNTS = 20_000  # numbers of iterations that are all looked at
MOST_PLANS = 60  # that are remembered

# The odds that it can lead to, its rank among equals, a method of Plan, and that one's arguments.
type Step = tuple[float, int, Callable[..., object], tuple[object, ...]]


class Scope(NamedTuple):
    """What a search tries, and for how long at most."""

    steps: Callable[[Plan], Iterator[Step]]
    most_seconds: float


class Pattern(NamedTuple):
    """Whether θ may come of the two mistakes that nearly always leave a mark on it."""

    has_zero: bool = True
    has_equals: bool = True

    @classmethod
    def of(cls, answer: Answer) -> Pattern:
        if answer.theta is None:
            return cls()
        theta, n = answer.theta.values, answer.simulator.n
        return cls(len(theta) != n or not theta.all(), len(set(theta)) < len(theta))


class Table[Item]:
    """Printouts that are stacked, so that an answer is held against them all at once."""

    def __init__(self) -> None:
        self._items: list[Item] = []
        self._printouts: list[Printout] = []

    def add(self, item: Item, printout: Printout) -> None:
        self._items.append(item)
        self._printouts.append(printout)

    def close(self) -> None:
        self._stacked = Printout(*map(Ways.stacked, zip(*self._printouts, strict=True)))
        self._printouts.clear()

    def near(self, answer: Answer) -> list[Item]:
        return [self._items[k] for k in answer.near(self._stacked)] if self._items else []


class Ladder(NamedTuple):
    """What some mistakes print at each of several round α, to look between."""

    mistakes: Mistakes
    alphas: list[float]
    printed: Floats  # θ if one was given, or else the costs
    digits: int  # of an α between them


class Round:
    """All that was run at the same odds: roughly, where that is possible."""

    def __init__(self) -> None:
        self.trials = Table[Mistakes]()
        self.counts = Table[tuple[Mistakes, Ints]]()  # with the iterations that it may end after
        self.ladders: list[Ladder] = []
        self.refused = False  # whether anything so far was left untried
        self.progress = 0.0


@cached(most=MOST_PLANS)
def plan_for(_: Layouts, layout: Layout, pattern: Pattern, scope: Scope) -> Plan:
    return Plan(layout, pattern, scope)


class Plan:
    def __init__(self, layout: Layout, pattern: Pattern, scope: Scope) -> None:
        self._layout, self._simulator, self._pattern = layout, layout.simulator, pattern
        self._mistakes = _visible(layout.simulator, bool(layout.theta_size), layout.has_costs)
        self.budget = Budget(layout, scope.most_seconds)
        self._printouts: dict[Program, Printout] = {}
        self._rounds: list[Round] = []
        self._steps: dict[float, list[Step]] = defaultdict(list)
        for step in scope.steps(self):
            self._steps[step[0]].append(step)
        self.odds = sorted(self._steps)  # of each round

    def round(self, index: int) -> Round:
        """One of the rounds, which are first asked for in turn."""
        if index == len(self._rounds):
            this, self.budget.odds = Round(), self.odds[index]
            for *_, run, arguments in sorted(
                self._steps[self.odds[index]], key=lambda step: step[1]
            ):
                if self.budget.gives_up:
                    break
                this.progress = self.budget.spent / (self.budget.spent + 1)
                with progress.held_at(this.progress):
                    run(self, this, *arguments)
            this.trials.close()
            this.counts.close()
            this.refused = self.budget.refused
            self._rounds.append(this)
        return self._rounds[index]

    def singles(self) -> Iterator[Step]:
        """Each mistake in a descent, alone."""
        for one in self._mistakes:
            if "exact" not in one.change:
                yield one.odds, self._rank(one), Plan._try, ((one,),)

    def exact_fits(self) -> Iterator[Step]:
        """All that does not descend."""
        for one in self._mistakes:
            if "exact" in one.change:
                yield one.odds, self._rank(one), Plan._try, ((one,),)
        yield from self._pairs(lambda one, other: "exact" in one.change or "exact" in other.change)

    def alphas(self) -> Iterator[Step]:
        """Any α, however odd."""
        yield LIKELY, 0, Plan._ladder, ((), 6)

    def everything(self) -> Iterator[Step]:
        for one in self._mistakes:
            yield one.odds, self._rank(one), Plan._try, ((one,),)
        yield from self._pairs(lambda *_: True)
        last = self._simulator.run.passes_made
        rounded = round_counts(last)
        fewer, more = rounded[rounded <= last + 1], rounded[rounded > last + 1]
        every = np.arange(1, min(max(2 * last, 1000), MOST_COUNTS) + 1)
        yield LESS_USUAL, 2, Plan._count, ((), more[more <= 2 * last])
        for these in [(), *((each,) for each in self._mistakes if "exact" not in each.change)]:
            causes, odds = {each.cause for each in these}, odds_of(these) * ANOTHER
            if "iterations" not in causes:
                yield odds * LESS_USUAL, 0, Plan._count, (these, fewer)
                yield odds * LESS_USUAL * 1.8, 5, Plan._count, (these, more)
                yield odds * (100 if these else 60), 2, Plan._count, (these, every)
            if "alpha" not in causes:
                yield odds * LESS_USUAL * 2, 2, Plan._ladder, (these, 2 if these else 3)

    def _pairs(self, wanted: Callable[[Mistake, Mistake], bool]) -> Iterator[Step]:
        rank = {each: self._rank(each) for each in self._mistakes}
        for one, other in combinations(self._mistakes, 2):
            if (odds := ANOTHER * one.odds * other.odds) <= LONGEST_ODDS and wanted(one, other):
                yield odds, rank[one] * rank[other], Plan._try_both, (one, other)

    def _rank(self, mistake: Mistake) -> int:
        """The gradients in a step of the descent that it needs: 0 if it needs no new one.

        A mistake goes last if θ lacks the pattern that it nearly always leaves.
        """
        asked, pattern = self._simulator.asked, self._pattern
        program = made(asked, [mistake])
        if program.missing_x and not pattern.has_equals:
            return 10
        if program.intercept < asked.intercept and not pattern.has_zero:
            return 10
        return 0 if program.descent == asked.descent else 1 + max(program.turns, default=0)

    def _try(self, this: Round, these: Mistakes) -> Printout | None:
        program = made(self._simulator.asked, these)
        if not self._layout.suits(program):
            return None
        if program not in self._printouts:
            leap = self._simulator.longest_leap(program)
            if not self.budget.buys_printout(program, leap):
                return None
            self._printouts[program] = self._layout.printout(program, leap).printout
            this.trials.add(these, self._printouts[program])
        return self._printouts[program]

    def _try_both(self, this: Round, one: Mistake, other: Mistake) -> None:
        if go_together(one, other):
            self._try(this, (one, other))

    def _count(self, this: Round, these: Mistakes, ends: Ints) -> None:
        program = made(self._simulator.asked, these)
        leap = self._simulator.longest_leap(program)
        if (
            len(ends)
            and self._layout.suits(program)
            and self.budget.buys_endings(program, ends, leap)
        ):
            this.counts.add((these, ends), self._layout.endings(program, ends, leap))

    def _ladder(self, this: Round, these: Mistakes, digits: int) -> None:
        reach, asked = LESS_USUAL if these else math.inf, self._simulator.asked.alpha
        others = (m for m in self._mistakes if "alpha" in m.change and m.odds <= reach)
        rungs = {}
        for alpha in sorted([asked, *(each.change["alpha"] for each in others)]):
            if printout := self._try(this, with_alpha(these, alpha, asked)):
                rungs[alpha] = printout.thetas if self._layout.theta_size else printout.costs
        if len(rungs) > 1:
            printed = np.array([rows.values for rows in rungs.values()])
            this.ladders.append(Ladder(these, list(rungs), printed, digits))


EVERYTHING, SINGLES = Scope(Plan.everything, PATIENT), Scope(Plan.singles, PATIENT)
OBVIOUS = Scope(Plan.singles, QUICK / 2)  # for a right answer, which should not keep anyone waiting
EXACT_FITS, ALPHAS = Scope(Plan.exact_fits, QUICK / 6), Scope(Plan.alphas, QUICK)


@cached(most=3)
def _visible(simulator: Simulator, has_theta: bool, has_costs: bool) -> list[Mistake]:
    """One mistake for each difference that such numbers could show."""
    mistakes = possible(simulator.asked, simulator.run)
    if not simulator.run.iterations:
        mistakes = [each for each in mistakes if STEPPING.isdisjoint(each.change)]
    distinct: dict[object, Mistake | None] = {}
    for mistake in (None, *mistakes):
        program = made(simulator.asked, [mistake] if mistake else [])
        printing = has_theta and program.intercept_last
        # A slip in the descent may come with its own cost or not, and so end sooner or later.
        watched = program.watches_cost and program.descent != simulator.asked.descent
        costing = program.costing if has_costs or watched else simulator.asked.costing
        distinct.setdefault((program.descent, program.ending, printing, costing), mistake)
    return [mistake for mistake in distinct.values() if mistake]
