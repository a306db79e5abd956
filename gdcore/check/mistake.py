"""What a mistake is, and how unlikely each is held to be."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np

from gdcore.arrays import Ints
from gdcore.check.program import COSTING, Program
from gdcore.explain.stops import condition
from gdcore.solver.record import Record
from gdcore.wording import count, number

# The odds against a mistake. They set the order of trying, and the digits needed to believe it.
FIRST, USUAL, LESS_USUAL, RARE = 1, 3, 10, 40
FAVOURITES = ("1.00000", "2.00000", "3.00000", "5.00000")  # for α, or for a multiple of it
ANOTHER = 2  # two mistakes have the product of their odds, times this
_OF_AN_EXACT_FIT = COSTING.union(
    ("exact", "intercept", "intercept_last", "start", "scale", "shifts", "target_scale"),
    ("loss", "ridge", "lost_rows"),
)


@dataclass(frozen=True, eq=False)
class Mistake:
    cause: str
    change: dict[str, Any]  # fields of a Program
    when: str  # "These are the numbers that you get if …"
    remedy: str
    line: str = ""  # the right code
    odds: float = USUAL
    convention: bool = False  # another way to do it, and no bug
    adopt: dict[str, Any] = field(default_factory=dict)  # keywords of `fit` that do the same
    also: tuple[str, ...] = ()  # the causes that it has in it, beside its own
    caption: str = ""  # words that lead up to the line, and mean nothing without it


Mistakes = tuple[Mistake, ...]
Source = Callable[[Program, Record], Iterator[Mistake]]
SOURCES: list[Source] = []


def mistakes(source: Source) -> Source:
    """Registers a function that yields the forms that a mistake can take in a given run."""
    SOURCES.append(source)
    return source


def made(program: Program, these: Iterable[Mistake]) -> Program:
    for mistake in these:
        program = program._replace(**mistake.change)
    return program


def causes_of(these: Mistakes) -> list[str]:
    return [cause for mistake in these for cause in (*mistake.also, mistake.cause)]


def go_together(one: Mistake, other: Mistake) -> bool:
    """Whether one program can make both, and be the worse for each."""
    shared = one.change.keys() & other.change.keys()
    if {one.cause, *one.also} & {other.cause, *other.also}:
        return False
    if any(one.change[key] != other.change[key] for key in shared):
        return False
    fields = one.change.keys() | other.change.keys()
    return "exact" not in fields or fields <= _OF_AN_EXACT_FIT


def odds_of(these: Mistakes) -> float:
    return math.prod(ANOTHER * mistake.odds for mistake in these) / ANOTHER


def digits_in(value: float) -> int:
    return len(f"{value:.11e}".split("e")[0].replace(".", "").rstrip("0"))


@lru_cache(maxsize=1000)  # each check has some forty
def other_alpha(alpha: float, asked: float) -> Mistake:
    """Another α. People type round numbers, mostly near the one that they were given."""
    decades = abs(math.log10(alpha / asked))
    digits = min(digits_in(alpha), digits_in(alpha / asked), digits_in(asked / alpha))
    favourite = any(f"{each:.5e}".startswith(FAVOURITES) for each in (alpha, alpha / asked))
    return Mistake(
        "alpha",
        {"alpha": alpha},
        f"α is {number(alpha, 6)}, not {number(asked, 6)}",
        "Set the learning rate that was asked for.",
        f"alpha = {asked}",
        odds=10**digits * (5 if decades > 2.01 else 0.8 if favourite and decades < 1.01 else 2),
        convention=True,
        adopt={"alpha": alpha},
    )


def with_alpha(these: Mistakes, alpha: float, asked: float) -> Mistakes:
    return these if alpha == asked else (*these, other_alpha(alpha, asked))


def other_iterations(iterations: int, run: Record) -> Mistake:
    """A loop of this length, whatever any stopping rule says."""
    off, noun = iterations - run.passes_made, run.pass_name
    change: dict[str, Any] = {"iterations": iterations} | (
        {"stop": None} if run.settings.stop else {}
    )
    odds = count_odds(iterations, run.passes_made)
    if run.stopped:
        when = f"the loop ends after {count(iterations, noun)}, and not by the stopping rule"
        odds = max(odds, LESS_USUAL)
        return Mistake("iterations", change, when, rule_reminder(run), "", odds, True, change)
    when = f"the loop makes {count(iterations, noun)}, not {run.iterations:,}"
    line = f"for i in range({run.iterations}):"
    if not run.iterations:
        return Mistake(
            "iterations", change, when, "This run takes no step.", "", odds, True, change
        )
    if abs(off) == 1:
        remedy = "range(1, n) is one short, and both 0:n and i <= n from 0 are one too many."
        return Mistake("iterations", change, when, f"Check the loop's bounds: {remedy}", line)
    remedy = f"Run the {noun}s that were asked for, with no early stop."
    return Mistake("iterations", change, when, remedy, line, odds, convention=True, adopt=change)


def rule_reminder(run: Record) -> str:
    return f"This run ends after the first {run.pass_name} in which {condition(run.settings)}."


@lru_cache
def round_counts(asked: int) -> Ints:
    """The numbers of iterations that someone might run in place of those asked for."""
    counts = np.outer(10 ** np.arange(len(str(asked)) + 2), np.arange(1, 100)).ravel()
    counts = np.append(counts, [asked // 10, asked // 2, 2 * asked, *asked + np.arange(-5, 6)])
    counts = np.unique(np.append(counts, counts - 1))  # a cost may come before its update
    return counts[(counts > 0) & (counts <= max(10 * asked, 1000))]


def count_odds(iterations: int, asked: int) -> float:
    if abs(iterations - asked) <= 5:
        return min(USUAL * max(abs(iterations - asked), 1) ** 2, RARE)
    in_proportion = iterations * 10 == asked or iterations * 2 == asked or iterations == 2 * asked
    digits = len(str(iterations).rstrip("0"))
    return LESS_USUAL if in_proportion else 10.0**digits
