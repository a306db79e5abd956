"""Gives each number its place in θ, from the names that stand before it or after it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from gdcore.check.pasted.names import COST, INTERCEPT, Name, Vocabulary
from gdcore.check.pasted.text import FLAGS, NUMBER, WORD

_TOKEN = re.compile(rf"({NUMBER})|([*·×] *+)?({WORD})( *+['\"]?[:=])?|\n", FLAGS)


class Token(NamedTuple):
    number: str  # empty for a word
    name: Name | None
    line: int
    assigned: bool = False  # whether = or : follows the word
    factor: bool = False  # whether it multiplies the number before it


class Paired(NamedTuple):
    theta: list[str]  # with the intercept first, if one was given
    cost: str | None


@dataclass
class _Places:
    """The numbers that have been placed so far. A later one replaces an earlier, as in a log."""

    slopes: int
    intercept: bool
    found: dict[Name, str] = field(default_factory=dict)
    unnamed: list[str] = field(default_factory=list)

    def of(self, name: Name, whole: bool) -> list[Name]:
        """The places that a name stands for. A θ that is not `whole` leaves out the intercept."""
        if name.kind not in ("theta", "slopes"):
            return [name]
        first = 0 if name.kind == "theta" and whole and self.intercept else 1
        return [Name("term", index) for index in range(first, self.slopes + 1)]

    def paired(self) -> Paired | None:
        """θ, once numbered or unnamed numbers have filled the places that are left."""
        numbered = [self.found[name] for name in sorted(self.found) if name.kind == "numbered"]
        spare = numbered or self.unnamed
        for first in (0, 1):
            places = [Name("term", index) for index in range(first, self.slopes + 1)]
            free = [place for place in places if place not in self.found]
            if not free or len(free) == len(spare):
                found = self.found | dict(zip(free, spare, strict=False))
                left_over = first and self.intercept and len(spare) > len(free)
                if places and self.found and not left_over:
                    return Paired([found[place] for place in places], found.get(COST))
        return None


def pair(text: str, vocabulary: Vocabulary, slopes: int, intercept: bool) -> Paired | None:
    """The θ that the text names, and any cost beside it. None if its names do not settle that."""
    tokens = list(_tokens(text, vocabulary))
    ways = [_names_first(tokens, _Places(slopes, intercept))]
    ways.append(_names_last(tokens, _Places(slopes, intercept)))
    if next((token.number for token in tokens if token.number or token.name), ""):
        ways.reverse()
    return max(filter(None, ways), key=lambda way: len(way.theta), default=None)


def _tokens(text: str, vocabulary: Vocabulary) -> Iterator[Token]:
    line = 0
    for match in _TOKEN.finditer(text):
        if match[0] == "\n":
            line += 1
        else:
            name = vocabulary(match[3]) if match[3] else None
            joined = match[2] or text[match.start() - 1 : match.start()].isdigit()
            yield Token(match[1] or "", name, line, bool(match[4]), bool(joined))


def _names_first(tokens: list[Token], places: _Places) -> Paired | None:
    """Reads m = 2, c = 1, or w, b: 2 1, or a table with its names above or on the left."""
    apart = any(token.name == INTERCEPT for token in tokens)  # so w may be the slopes alone
    words: list[Token] = []
    whole = False  # whether θ was given as a vector, after which wt = 3 is a row to predict
    for are_numbers, group in groupby(tokens, lambda token: bool(token.number)):
        if not are_numbers:
            words = [token for token in group if token.name][-places.slopes - 2 :]
            continue
        numbers = list(group)
        if whole and words and words[-1].assigned and words[-1].name in places.found:
            continue
        for wanted, given in _ways(words, numbers, places, apart):
            if len(set(wanted)) == len(wanted) == len(given):
                places.found.update(zip(wanted, given, strict=True))
                whole |= len(words) == 1 and wanted[:1] == [INTERCEPT] != wanted
                break
        else:
            places.unnamed += [token.number for token in numbers]
    return places.paired()


def _ways(
    words: list[Token], numbers: list[Token], places: _Places, apart: bool
) -> Iterator[tuple[list[Name], list[str]]]:
    """Each way, likeliest first, in which some of the names may own some of the numbers."""
    names = [word.name for word in words if word.name]
    given = [token.number for token in numbers]
    on_its_line = [word.name for word in words if word.line == numbers[0].line]
    one_in_a_row = len(on_its_line) == 1 and names[-1].kind in ("term", "numbered")
    if one_in_a_row and len(given) > 1:  # a table's row: then come its standard error, and so on
        yield names[-1:], given[:1]
    lists = [names[first:] for first in range(len(names))] + [[name] for name in names[::-1]]
    for these in lists:
        for whole in (True, False) if apart else (True,):
            yield [place for name in these for place in places.of(name, whole)], given
    if len(names) > 1 and not on_its_line:  # a heading, over rows that may begin with an index
        last_row = [token.number for token in numbers if token.line == numbers[-1].line]
        for first in range(len(names) - 1):
            wanted = [place for name in names[first:] for place in places.of(name, False)]
            yield wanted, last_row[-len(wanted) :]


def _names_last(tokens: list[Token], places: _Places) -> Paired | None:
    """Reads an equation such as y = 1 - 2·x, or lines that each end in a name."""
    blank = Token("", None, -1)
    padded, constants = [blank, *tokens, blank], []
    used = -1  # the latest name that belongs to the number before it
    for k, token in enumerate(padded):
        if not token.number:
            continue
        before, after = padded[k - 1], padded[k + 1]
        trailing = after.line == token.line and not after.assigned
        name = after.name if after.name and after.name.kind in ("term", "cost") else None
        if trailing and (name or after.factor):
            used = k + 1
            if name != COST or COST not in places.found:  # a held-out cost comes second
                places.found[name or Name("numbered", k)] = token.number
        elif before.name == COST and used != k - 1:
            places.found[COST] = token.number
        elif (used == k - 1 and token.number[0] in "+-") or after.number.startswith(("+", "-")):
            constants.append(token.number)
        elif used == k - 1 and before.line == token.line:
            return None  # the number before the name only counted a table's rows
    if not places.found.keys() - {COST} or len(constants) + (INTERCEPT in places.found) > 1:
        return None
    places.found.update(zip([INTERCEPT], constants, strict=False))
    return places.paired()
