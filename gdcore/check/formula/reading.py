"""Reads the θ of a typed function."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from gdcore.check.pasted import Given
from gdcore.check.pasted.numbers import from_tokens, from_values
from gdcore.check.pasted.prose import is_fraction, likely_vectors, read_log, without_asides
from gdcore.check.pasted.text import COUNTED, FLAGS, NUMBER, cleaned, lines_of, styles

_COST = re.compile(rf"\b(j|f|cost|loss)\b(?:\([^()\n]*+\))? *+[:=] *+({NUMBER})", FLAGS)


def read_theta(given: Any, variables: Sequence[str]) -> list[Given]:
    """The possible readings: named values in any order, a vector, or a log's last line."""
    if isinstance(given, Mapping | pd.Series):
        given = "\n".join(f"{name}: {value!s}" for name, value in given.items())
    if not isinstance(given, str):
        return [Given(from_values(given, "theta"), None)]
    readings = []
    for whole in styles(cleaned(given, "θ")):
        text = COUNTED.sub(" ", whole)
        in_log, labels = read_log(whole, len(variables))
        costs = [cost for word, cost in _COST.findall(text) if word not in variables]
        beside = from_tokens(costs[-1:], given, "", "θ") if costs and not in_log else None
        for tokens, guessed in _vectors(text, variables):
            tokens = tokens or _tokens(whole)
            theta = replace(from_tokens(tokens, given, text, "θ"), labels=labels)
            readings.append(Given(theta, beside, guessed))
    return readings


def _tokens(text: str) -> list[str]:
    return [token for line in lines_of(text) for token in line if token != "..."]


def _vectors(text: str, variables: Sequence[str]) -> Iterator[tuple[list[str], bool]]:
    """Each θ that the text may give, and whether that is a guess."""
    names = [re.sub(r"(?<=\D)(?=\d)", "_?", name) for name in variables]
    found = [re.findall(rf"\b{name}\*? *[:=] *({NUMBER})", text, FLAGS) for name in names]
    named = [each[-1] for each in found] if all(found) else []
    text = _COST.sub(" ", without_asides(text))
    tokens, vectors = _tokens(text), likely_vectors(text, len(names))
    if any(map(is_fraction, named)) or (named and not vectors):
        yield named, False
        return
    yield tokens, not tokens
    if len(tokens) > len(names):
        yield from ((each, True) for each in vectors)
    if len(tokens) == len(names) + 1:
        yield tokens[:-1], True  # J may follow
