"""Finding rows that only look like data: totals, averages and a series' codes."""

import re
from itertools import takewhile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gdcore.arrays import Floats, Ints
from gdcore.data.reading.cells import Kind
from gdcore.data.reading.dates import is_date
from gdcore.data.reading.header import Profile
from gdcore.data.reading.missing import MARKS
from gdcore.data.reading.number_formats import read_numbers

_TOTAL = (
    r"(?:grand |sub-?)?totals?|totale|totaal|sum|summe|suma|somme|(?:ins)?gesamt(?:ergebnis)?"
    r"|[合小總总総]?[計计]"
)
SUMMARY = re.compile(rf"(?i)(?:{_TOTAL}|mean|average|median|平均)(?: \(.*\)| général)?:?")
SPREAD = re.compile(r"(?i)(?:sd|std?\.? ?(?:dev)?|variance|min|max|minimum|maximum|count|n)\.?:?")
MENTIONS_TOTAL = re.compile(rf"(?i)(?:.* )?(?:{_TOTAL})(?:[ :].*)?|all|ensemble")

ROUNDING = 1e-3  # a spreadsheet saves the digits that it shows, but sums those that it holds
MOST_ROWS_SEARCHED = 10_000  # of a longer table, only the two ends are searched
END_ROWS = 100
MOST_COLUMNS = 12  # that are added up


def find_totals(cells: pa.Table, lines: Ints, profile: Profile, decimal: str) -> Ints:
    """Returns the positions of the rows that are totals, averages or codes, and not data."""
    rows, ends = np.arange(len(lines)), cells
    counted = [i for i, kind in enumerate(profile.kinds) if kind is Kind.NUMBER][:MOST_COLUMNS]
    if len(rows) > MOST_ROWS_SEARCHED:
        rows = np.delete(rows, slice(END_ROWS, -END_ROWS))
        ends = pa.concat_tables([cells[:END_ROWS], cells[-END_ROWS:]])
        end = _numbers(cells[-END_ROWS:].select(counted), decimal)
        if not (np.fmax.reduce(end[-3:]) > 10 * np.fmax.reduce(abs(end[:-3]))).any():
            counted = []  # nothing is nearly large enough to be a sum
    first = next((i for i, column in enumerate(profile.columns) if any(column)), 0)
    keys = [pc.utf8_trim_whitespace(c).to_pylist() for c in ends.columns[first:][:3]]
    leading = {int(row): own for row, *own in zip(rows, *keys, strict=True)}
    labels = {row: next(filter(None, own), "") for row, own in leading.items()}
    keyless = {row for row, own in leading.items() if not own[0]}

    # Among dates or numbers a word is out of place, so less evidence is needed.
    among_values = profile.kinds[first] in (Kind.NUMBER, Kind.DATE)
    placed = [row for row in labels if among_values and row not in keyless]
    found = [r for r in placed if any(w.fullmatch(labels[r]) for w in (SUMMARY, MENTIONS_TOTAL))]
    timed = placed if profile.is_time(first) else []
    worded = (r for r in timed if re.match(r"[^\W\d]|\D*$", labels[r]) and labels[r] not in MARKS)
    words = {r for r in worded if not is_date(labels[r])}
    found += takewhile(words.__contains__, labels)
    found += _summaries_at_foot(labels)

    rest = np.delete(np.arange(len(lines)), found)
    if counted and len(rest) > 3:
        numbers = _numbers(cells.select(counted), decimal)
        named = [r for r in labels if r in words or any(map(MENTIONS_TOTAL.fullmatch, leading[r]))]
        with np.errstate(over="ignore", invalid="ignore"):
            rest = np.delete(rest, _subtotals(numbers[rest], np.flatnonzero(np.isin(rest, named))))
            unlabelled = np.isin(rest, list(keyless) if len(keyless) < len(labels) / 2 else [])
            rest = rest[: _sums_at_foot(numbers[rest], lines[rest], unlabelled)]
    return np.delete(np.arange(len(lines)), rest if len(rest) else slice(None))


def _numbers(cells: pa.Table, decimal: str) -> Floats:
    texts = (pc.utf8_trim_whitespace(column.combine_chunks()) for column in cells.columns)
    columns = [read_numbers(text, decimal).values for text in texts]
    return np.array(columns, dtype=float).reshape(len(columns), len(cells)).T


def _summaries_at_foot(labels: dict[int, str]) -> list[int]:
    """Returns last rows such as "Total", unless that is a category, and any "SD" under them."""
    found, words = list[int](), list(labels.values())
    for count, row in enumerate(reversed(labels), 1):
        if SUMMARY.fullmatch(labels[row]) and words.count(labels[row]) == 1:
            found = list(labels)[-count:]
        elif not SPREAD.fullmatch(labels[row]):
            break
    return found


def _subtotals(numbers: Floats, named: Ints) -> Ints:
    """Returns the `named` rows if most sum the group above, the group below, or all groups."""
    groups = [part[1:] if i else part for i, part in enumerate(np.split(numbers, named))]
    adds_up = _is_sum(numbers[named], np.concatenate(groups))
    for i, row in enumerate(named):
        adds_up[i] |= _is_sum(numbers[row], groups[i]) | _is_sum(numbers[row], groups[i + 1])
    return named if adds_up.any(axis=1).sum() > len(named) / 2 else named[:0]


def _sums_at_foot(numbers: Floats, lines: Ints, unlabelled: np.ndarray) -> int:
    """Returns the position of a last row of sums, or the number of rows if there is none.

    Unlabelled rows of averages may stand under it.
    """
    for row in range(len(lines) - 1, max(len(lines) - 4, 2), -1):
        last, above = numbers[row], numbers[:row]
        sums = _is_sum(last, above)
        if unlabelled[row] or lines[row] - lines[row - 1] > lines[row - 1] - lines[row - 2]:
            if sums.sum() >= max(1, np.isfinite(last).sum() / 4):  # the others may hold rates
                return row
        else:
            # One cell can be a sum by chance, and in a series that doubles each nearly is.
            sums &= (np.fmax.reduce(abs(above)) < 0.45 * last) & ((abs(above) > 0).sum(axis=0) > 5)
            means = _is_sum(last * np.isfinite(above).sum(axis=0), above)
            if sums.any() and (sums | means).sum() > 1:
                return row
        if not unlabelled[row]:
            break
    return len(lines)


def _is_sum(total: Floats, terms: Floats) -> np.ndarray:
    close = abs(np.nansum(terms, axis=0) - total) < ROUNDING * abs(total)
    return np.asarray(close & (np.count_nonzero(abs(terms) > 0, axis=0) > 1))
