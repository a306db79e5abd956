"""Telling a table's outcome from its other columns with two values, such as a patient's sex."""

import re
from collections.abc import Hashable, Mapping
from typing import Any

import pandas as pd

from gdcore.data.terms import is_numeric

# The name of a number that is usually predicted.
AMOUNT = re.compile(
    r"^y\b|target|label|outcome|response|price|sales|salary|charges|profit|quality|score|"
    r"house.?value|medv|mpg|expectancy|mass|^wages?$|^earnings$",
    re.IGNORECASE,
)


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b({'|'.join(words.split())})\b")


# The points for a word in a column's name or values. The first line that matches counts.
_POINTS = {
    _any_of(  # nearly always the outcome
        r"""^y$ target label outcome class classification response result output decision surviv\w+
        diagnosis malignant chd churn\w* exited attrition fraud\w* bankrupt\w* cancell?ed approved
        accepted admit admitted hired purchased bought clicked converted spam pass passed"""
    ): 3,
    _any_of(  # a way to sort the rows into groups
        r"""sex gender (fe)?male ^f\sm$ smok\w+ married marital race train\w* split fold group
        treat\w* trt control trial run replicate batch region location site year season weekend
        holiday"""
    ): -3,
    _any_of(  # often the outcome
        r"""^status$ ^left$ died dead death alive default\w* approv\w+ accept\w* admission deny
        denied reject\w* placed subscribed failure failed success\w* won win defect\w*"""
    ): 2,
    _any_of(  # as often a feature
        r"""status events? disease diabetes stroke cancer cardio\w* positive bad risk
        purchase buys? click"""
    ): 1,
}
_YES_OR_NO = _any_of(r"^(is|has) ^no\syes$ ^n\sy$ ^false\strue$")
_NAMELESS = _any_of(r"^(column\s|x\s|v\s)?\d+$")


def split_by_likelihood(
    columns: Mapping[Hashable, pd.Series], classes: Mapping[Hashable, set[Any]]
) -> tuple[list[Hashable], list[Hashable]]:
    """Returns the columns with two values that are likely outcomes, and the rest, likeliest first.

    `columns` are the table's, in order, and `classes` has the values of those with two.
    """
    names = list(columns)
    if len(names) < 2:
        return list(classes), []
    numbers = [name for name in names if name not in classes and is_numeric(columns[name])]
    nameless = all(_NAMELESS.search(_words(name)) for name in names)
    # Without a header, only its values show that a first column identifies the rows.
    after_id = nameless and columns[names[0]].is_unique and not is_numeric(columns[names[1]])
    first, last = names[1 if after_id else 0], names[-1]

    def says(name: Hashable, words: re.Pattern[str]) -> bool:
        values = sorted(map(_words, classes[name]))
        return bool(words.search(_words(name)) or words.search(" ".join(values)))

    def points(name: Hashable) -> int:
        for_words = next((worth for words, worth in _POINTS.items() if says(name, words)), 0)
        for_place = 2 if name == last else 1 if name == first else 0
        answers = says(name, _YES_OR_NO) and not nameless
        for_form = 2 if answers and name == last else 1 if answers or nameless else 0
        # Indicators often come several at a time, at the end, as `town_a` and `town_b` do.
        like_its_neighbour = classes.get(names[-2]) == classes[name] != classes.get(first)
        indicator = name == last and like_its_neighbour and not answers
        # Classes are coded as small whole numbers. Others are doses, say, or years.
        measured = is_numeric(columns[name]) and not classes[name] <= set(range(-1, 10))
        return for_words + for_place + for_form - indicator - measured

    # The more a number looks like the target, the more points it takes to be preferred to it.
    amounts = {name for name in numbers if AMOUNT.search(str(name))}
    needed = 4 if amounts & {first, last} else 3 if amounts else 2
    scores = {name: points(name) for name in (first, *reversed(names)) if name in classes}
    ranked = sorted(scores, key=lambda name: -scores[name])
    likely = [name for name in ranked if scores[name] >= needed or not numbers]
    return likely, ranked[len(likely) :]


def _words(text: object) -> str:
    """Returns the words and numbers in lower case: “ten year chd” for “TenYearCHD”."""
    return " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", str(text))).lower()
