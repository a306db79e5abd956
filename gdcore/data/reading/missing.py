"""Marks for a missing value, and numbers that look like such marks."""

import re

import numpy as np
from numpy.typing import NDArray

_SPREADSHEET_ERRORS = [
    *("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"),
    *("#ERROR!", "#NV", "#WERT!", "#ZAHL!", "#BEZUG!", "#N/D", "#VALEUR!", "#¡DIV/0!"),
]
_WORDS = ["na", "n.a.", "n.a", "n/d", "n.d.", "nan", "null", "none", "nil", "missing"]
_INFINITIES = [sign + word for sign in ("", "+", "-") for word in ("inf", "infinity", "∞")]

# These mean "missing" in any column.
TEXT_MARKS = frozenset(
    ["", "?", "NA", "N/A", "n/a", "<NA>", "NaN", "nan", "NaT", "NULL", "null", "\\N"]
) | frozenset(_SPREADSHEET_ERRORS)

# The others do so among numbers, dates or booleans. In text, "None" or "-" can be a category.
MARKS = (
    TEXT_MARKS
    | {case(word) for word in _WORDS + _INFINITIES for case in (str.lower, str.upper, str.title)}
    | {sign * count for sign in "*.-–—?_" for count in range(1, 13)}
    | {"#" * count for count in range(1, 256)}  # Excel fills a column that is too narrow
    | {":"}  # Eurostat's
)
DASHES = frozenset("-–—")  # statistical offices write zero so

_CODE = re.compile(r"-?9{2,}(\.9+)?|-(1|9|200|[78]{3,})")


def suspect_codes(values: NDArray[np.float64] | NDArray[np.int64]) -> list[str]:
    """Returns values such as -999 that are the column's lowest or highest, far from the rest."""
    codes = []
    for extreme in {float(np.fmin.reduce(values)), float(np.fmax.reduce(values))}:
        code = f"{extreme:.15g}"
        if not _CODE.fullmatch(code):
            continue
        rest = values[(values != extreme) & ~np.isnan(values)]
        if not len(rest):
            continue
        if extreme in (-1, -9):  # common as real values too, so they need more evidence
            stands_out = len(rest) < len(values) - 1 and rest.min() >= 0 and rest.max() > 5
        else:
            gap = np.abs(rest - extreme).min()
            spread = float(rest.max()) - float(rest.min())
            stands_out = gap > min(0.4 * abs(extreme), 3 * spread)
        if stands_out:
            codes.append(code)
    return sorted(codes)
