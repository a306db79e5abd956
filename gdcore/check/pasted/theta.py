"""Reads a θ: a vector, named values, a table of coefficients, an equation, or a log's last line."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from gdcore.check.pasted import names
from gdcore.check.pasted.numbers import Given, from_tokens, from_values
from gdcore.check.pasted.pairing import Paired, pair
from gdcore.check.pasted.prose import is_fraction, likely_vectors, read_log, without_asides
from gdcore.check.pasted.text import (
    COUNTED,
    FLAGS,
    NUMBER,
    WORD,
    cleaned,
    counts_up,
    lines_of,
    styles,
    tokens_in,
)
from gdcore.data.model import Model

_FACTOR_FIRST = re.compile(rf"([-+=] *+)({WORD}) *+[*·×] *+({NUMBER})", FLAGS)  # + x*2
_SIGNS = re.compile(rf"(?<!-)[-+](?=[ (-]) *+(?:\((?={NUMBER}\)))?+-?+(?=[\d.])", FLAGS)  # + (-2)
_DASH = re.compile(rf"((?:^|[,;]) *+(?:{WORD} ++){{0,3}})(?:- ++)++", FLAGS)  # a dash, not a minus
_ASSIGNED = re.compile(rf"\b({WORD}) *+[:=] *+({NUMBER})", FLAGS)
_SLOPES_FIRST = re.compile(r"[^\[]*+\[[^\]]++\]([^\d]*+[^\]]*+\]?)\s*+")  # scikit-learn's [w] b


def read_theta(given: Any, model: Model, intercept: bool) -> list[Given]:
    """The possible readings of a θ, each with any cost that stands beside it."""
    if isinstance(given, pd.DataFrame):
        given = given.to_csv(sep="\t")
    elif isinstance(given, Mapping | pd.Series):
        single = " float32" * (getattr(given, "dtype", None) == np.float32)
        given = "\n".join(f"{name}: {value!s}" for name, value in given.items()) + single
    if not isinstance(given, str):
        return [_from_parts(given, len(model.rows.names) + intercept)]

    readings, plain = [], cleaned(given, "θ")
    for marked in dict.fromkeys(names.marked(plain, model, own) for own in (True, False)):
        for text in styles(marked):
            in_log, labels = read_log(text, len(model.rows.names) + intercept)
            for (tokens, cost), guessed in _readings(text, len(model.rows.names), intercept):
                theta = from_tokens(tokens, given, text, "θ")
                if in_log:
                    theta, cost = replace(theta, labels=labels), None
                beside = from_tokens([cost], given, "", "θ") if cost else None
                readings.append(Given(theta, beside, guessed))
    return readings


def _from_parts(given: Any, n: int) -> Given:
    """Reads an array, or what a function returns: (w, b), (b, w) or (θ, costs)."""
    whole = from_values(given, "theta")
    if not isinstance(given, tuple | list) or len(given) != 2 or not np.ndim(given[0]):
        return Given(whole, None)
    first, second = (from_values(part, "theta") for part in given)
    if len(first) == n:
        return Given(first, second)
    return Given(whole if np.ndim(given[1]) else from_values(given[::-1], "theta"), None)


def _readings(whole: str, slopes: int, intercept: bool) -> Iterator[tuple[Paired, bool]]:
    n, counted = slopes + intercept, COUNTED.sub(" ", whole)
    text = without_asides(counted)
    signed = _with_signs(text)
    lettered = re.search(r"\ba\b", text, FLAGS)
    vocabularies = [names.usual, *(names.alphabetical(step) for step in (1, -1) if lettered)]
    named = [pair(signed, vocabulary, slopes, intercept) for vocabulary in vocabularies]
    vectors = likely_vectors(signed, n)
    if vectors:  # then whole numbers under θ's name are where it started
        named = [each if each and any(map(is_fraction, each.theta)) else None for each in named]
    yield from ((each, False) for each in named if each)
    if (undashed := _DASH.sub(r"\1 ", text)) != text:
        yield from ((each, True) for each, _ in _readings(undashed, slopes, intercept))
    assigned = _ASSIGNED.findall(signed)
    if len(assigned) == n and not all(names.usual(word) for word, _ in assigned):
        given = [token for _, token in assigned]  # letters of another country, as in kx + m
        yield from ((Paired(each, None), True) for each in (given, given[-1:] + given[:-1]))
    if any(each and len(each.theta) >= n for each in named):
        return

    lines = [[token for token in line if token != "..."] for line in lines_of(signed)]
    aside = not any(lines)
    tokens = (
        [each for each in tokens_in(whole) if each != "..."] if aside else _without_index(lines, n)
    )
    slopes_first = _SLOPES_FIRST.fullmatch(text)
    if slopes_first and len(tokens) == n and len(tokens_in(slopes_first[1])) == 1:
        tokens = tokens[-1:] + tokens[:-1]
    if not any(named):
        yield Paired(tokens, None), aside
    if len(tokens) == n + 1:
        yield Paired(tokens[:-1], tokens[-1]), True
    if len(tokens) > n:
        yield from ((Paired(each, None), True) for each in vectors)
    if len(tokens) < n == len(everything := tokens_in(counted)) and "..." not in everything:
        yield Paired(everything, None), True  # α and β may be an intercept and a slope


def _with_signs(text: str) -> str:
    """The text with each sign of an equation joined to its number, and that before its x."""
    text = _FACTOR_FIRST.sub(r"\1\3*\2", text)
    return _SIGNS.sub(lambda signs: "-" if signs[0].count("-") == 1 else "+", text)


def _without_index(lines: list[list[str]], n: int) -> list[str]:
    """The numbers on these lines, without those with which pandas counts its rows."""
    tokens = [token for line in lines for token in line]
    if len(lines) > 1 and all(len(line) == 2 for line in lines) and counts_up(tokens[::2]):
        return tokens[1::2]
    return tokens[1:] if len(lines) == 1 and len(tokens) == n + 1 and tokens[0] == "0" else tokens
