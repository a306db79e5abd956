"""A likely target and feature for a table that has just been uploaded."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from gdcore.data.terms import is_numeric
from gdcore.errors import InputError

SAMPLE = 2000  # rows
CANDIDATES = 8  # targets, and features for each

_OUTCOME = re.compile(
    r"^y\b|target|label|outcome|response|price|sales|salary|charges|profit|quality|score|"
    r"house.?value|medv|mpg|expectancy|mass",
    re.IGNORECASE,
)
_IDENTIFIER = re.compile(
    r"^(no|nr|#|row|index|serial.*|unnamed.*)\.?$|(^|[\W_])(id|code|zip)$|(?-i:[a-z]I[dD])$",
    re.IGNORECASE,
)
_TIME = re.compile(r"^(year|month|day|hour|time|date)$", re.IGNORECASE)


def _is_row_number(column: pd.Series) -> bool:
    if _IDENTIFIER.search(str(column.name)):
        return True
    first = column.head(SAMPLE).to_numpy(dtype=float)
    return bool(first[0] in (0, 1) and np.all(np.diff(first) == 1))


def suggestions(
    frame: pd.DataFrame, target: str | None = None, features: Sequence[str] = ()
) -> Iterator[tuple[str, str]]:
    """Yields pairs of a target and a feature, likeliest first, given what is already chosen.

    The target is named like an outcome, or else is the last measurement. The feature is the
    measurement most correlated with it, and only then a category, a date or a row number.
    """
    sample = frame
    if len(frame) > 2 * SAMPLE:  # at random, since rows may repeat at any fixed stride
        sample = frame.iloc[np.unique(np.random.RandomState(0).randint(len(frame), size=SAMPLE))]
    variety = sample.nunique()
    varied = [name for name in frame.columns if variety[name] > 1]
    numeric = [name for name in varied if is_numeric(frame[name])]
    if not numeric or len(varied) < 2:
        raise InputError(
            "A regression needs a column of numbers that vary, and another column to predict it "
            "from. See below how this file was read."
        )
    row_numbers = [name for name in numeric if _is_row_number(frame[name])]
    measures = [name for name in numeric if name not in row_numbers]
    others = [name for name in varied if not is_numeric(frame[name])]
    filled = sample[numeric].notna().mean()

    def as_target(name: str) -> tuple[bool, ...]:
        outcome, time = bool(_OUTCOME.search(name)), bool(_TIME.search(name))
        weight = name.lower() == "weight"  # the outcome in some tables, but a feature in more
        coarse = variety[name] < min(10, len(sample) / 3)
        return filled[name] < 0.5, variety[name] <= 2, not outcome, not weight, time, coarse

    free = [name for name in reversed(measures or numeric) if name not in features]
    targets = [target] if target else sorted(free, key=as_target)[:CANDIDATES]
    for target in targets:
        rest = [name for name in measures if name != target]
        y = pd.to_numeric(sample[target], errors="coerce")  # a chosen target may yet be refused
        with np.errstate(all="ignore"):  # columns with few rows in common have no correlation
            strength = (sample[rest].corrwith(y.astype(float)).abs() * filled[rest]).fillna(0)
        ranked = sorted(rest, key=lambda name: (variety[name] <= 2, -strength[name]))
        for group in (ranked, others, row_numbers):
            yield from ((target, name) for name in group[:CANDIDATES] if name != target)
