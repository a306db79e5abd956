"""Recognising a spreadsheet's rows of totals, which would be the fit's worst outliers."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from .table import Report, name_lines

_TOTAL = (
    r"(?:grand |sub-?)?totals?|totale|totaal|sum|summe|suma|somme|(?:ins)?gesamt(?:ergebnis)?"
    r"|[合小總总総]?[計计]"
)
# At the foot of a table these labels are enough. Elsewhere the numbers must add up too.
SUMMARY = re.compile(rf"(?i)(?:{_TOTAL}|mean|average|median|平均)(?: \(.*\)| général)?:?")
SPREAD = re.compile(r"(?i)(?:sd|std?\.? ?(?:dev)?|variance|min|max|minimum|maximum|count|n)\.?:?")
_MAY_BE_TOTAL = re.compile(rf"(?i)(?:.* )?(?:{_TOTAL})(?:[ :].*)?|all|ensemble")

ROUNDING = 1e-3  # a spreadsheet saves the digits that it shows, but sums those that it holds
HANDMADE_ROWS = 10_000  # a longer table is not searched for subtotals
MOST_COLUMNS = 12  # that are added up
BEYOND_CHANCE = 6  # terms of a sum that has no label or gap to mark it


def report_totals(lines: ArrayLike, report: Report) -> None:
    one = np.size(lines) == 1
    report.doubt(
        None,
        f"Skipped {name_lines(lines)}: {'it seems' if one else 'they seem'} to sum up other rows.",
        {f"Keep {'it' if one else 'them'} as data": {"keep_totals": True}},
    )


def find_sums(columns: Sequence[Any], lines: NDArray[np.int64]) -> list[int]:
    """The positions of rows that hold the sums of other rows."""
    labels, numbers = columns[0], [c for c in columns if c.dtype.kind in "if"][:MOST_COLUMNS]
    if len(lines) < 4 or not numbers:
        return []
    with np.errstate(over="ignore", invalid="ignore"):
        if not (named := _labelled_sums(labels, numbers)):
            return _final_sums(labels, numbers, lines)
        rest = np.delete(np.arange(len(lines)), named)
        final = _final_sums(labels[rest], [c[rest] for c in numbers], lines[rest])
    return sorted(named + rest[final].tolist())


def _labelled_sums(labels: Any, numbers: list[NDArray[Any]]) -> list[int]:
    if not isinstance(labels.dtype, pd.StringDtype) or len(labels) > HANDMADE_ROWS:
        return []
    words = labels.fillna("").tolist()
    named = [i for i, word in enumerate(words) if _MAY_BE_TOTAL.fullmatch(word)]
    add_up = named and np.any([_subtotals(c, named) for c in numbers], axis=0).mean() > 0.5
    return named if add_up else []


def _final_sums(labels: Any, numbers: list[NDArray[Any]], lines: NDArray[np.int64]) -> list[int]:
    """A last row of sums, with any unlabelled rows of averages under it."""
    for row in range(len(lines) - 1, max(len(lines) - 4, 2), -1):
        unlabelled = pd.isna(labels[row]) and pd.notna(labels[:row][-20:]).mean() > 0.5
        set_apart = unlabelled or lines[row] - lines[row - 1] > lines[row - 1] - lines[row - 2]
        sums = [_ends_in_sum(c[: row + 1], set_apart) for c in numbers if not np.isnan(c[row])]
        if sums and np.mean(sums) >= 0.25:  # the other columns may hold rates
            return list(range(row, len(lines)))
        if not unlabelled:
            break
    return []


def _subtotals(column: NDArray[Any], rows: list[int]) -> list[bool]:
    """For each row, whether it sums the group above it, the group below it, or all groups."""
    groups = [part[1:] if i else part for i, part in enumerate(np.split(column, rows))]
    whole = np.concatenate(groups)
    grand = _is_sum(column[rows], whole)
    return [
        bool(grand[i] or _is_sum(column[row], groups[i]) or _is_sum(column[row], groups[i + 1]))
        for i, row in enumerate(rows)
    ]


def _ends_in_sum(column: NDArray[Any], set_apart: bool) -> bool:
    terms, last = column[:-1], column[-1]
    recent = abs(terms[-100:])
    # In a series that doubles, each value is close to the sum of those before it.
    stands_out = np.sum(recent > 0) >= BEYOND_CHANCE and np.nanmax(recent) < 0.45 * last
    return bool((set_apart or stands_out) and _is_sum(last, terms))


def _is_sum(total: Any, terms: NDArray[Any]) -> Any:
    close = abs(np.nansum(terms, dtype=float) - total) < ROUNDING * abs(total)
    return close & (np.count_nonzero(abs(terms) > 0) > 1)
