"""Finding where the data ends: at another table, or at totals, notes or a broken line."""

import re
import sys

import numpy as np
from numpy.typing import NDArray

from .cells import HEAD_ROWS, Body, Row
from .header import Pattern, is_rule
from .table import Report
from .totals import SPREAD, SUMMARY, report_totals

REMARK = re.compile(r"(?i)[*(©]|(source|note|end)s?\b|.*[:：]|(\S+ ){4}")
NO_END = sys.maxsize


def next_table(
    body: Body,
    kept: NDArray[np.intp],
    ragged: list[Row],
    gaps: set[int],
    headers: list[int],
    pattern: Pattern,
) -> int:
    """The line of another table's header, which follows a blank line and perhaps a title."""
    if not gaps or not len(kept):
        return NO_END
    titles = {row.line for row in ragged if row.line - 1 in gaps and len(row.filled) == 1}
    above = gaps | titles
    rows = body.rows_at(kept[np.isin(body.lines[kept] - 1, list(above))][:HEAD_ROWS])
    rows += [row for row in ragged if row.line - 1 in above]
    starts = [r.line for r in rows if len(r.cells) >= pattern.width and pattern.is_labels(r, 2)]
    starts += [line for line in headers if line - 1 in titles]
    return min((line for line in starts if line < body.lines[kept[-1]]), default=NO_END)


def foot_start(
    body: Body,
    kept: NDArray[np.intp],
    ragged: list[Row],
    gaps: set[int],
    end: int,
    pattern: Pattern,
    keep_totals: bool,
    report: Report,
) -> int:
    """The first line of what stands between the data and `end`: totals, notes or a broken line."""
    last = body.above(kept, end)[-min(HEAD_ROWS, 20_000 // pattern.width) :]
    tail = sorted(body.rows_at(last) + [row for row in ragged if row.line < end][-HEAD_ROWS:])
    notes: list[int] = []
    totals: list[int] = []
    while len(tail) > 1:
        row = tail.pop()
        apart = row.line - 1 in gaps and tail[-1].line - 1 not in gaps
        if not keep_totals and _is_summary(row, tail):
            totals.append(row.line)
        elif _is_note(row, apart or bool(notes), pattern):
            notes.append(row.line)
        elif end == NO_END and body.ends_mid_line and ragged == [row] and pattern.is_short(row):
            report.doubt(
                None,
                f"Skipped line {row.line}, which stops part-way: the file seems to be cut short, "
                "so download or save it again.",
            )
        else:
            break
        end = row.line
    if totals:
        report_totals(totals[::-1], report)
    report.skipped(notes[::-1], "notes below the table")
    return end


def _is_summary(row: Row, above: list[Row]) -> bool:
    """Whether the row's label is one such as "Total", or such as "SD" under one of those."""
    for count, each in enumerate([row, *reversed(above)]):
        label = next(iter(each.filled), "")
        if not SPREAD.fullmatch(label):
            repeats = any(label in other.cells for other in above[: len(above) - count])
            return bool(SUMMARY.fullmatch(label)) and not repeats
    return False


def _is_note(row: Row, apart: bool, pattern: Pattern) -> bool:
    """Whether a row at the foot is a remark, rather than data with gaps."""
    fits, misfits = pattern.compare(row.cells)
    remark = bool(REMARK.match(" ".join(row.filled)))
    if is_rule(row) or (len(row.cells) != pattern.width and apart):
        return True
    if len(row.cells) != pattern.width:
        return len(misfits) > len(fits) or (remark and not fits)
    if pattern.width == 1:
        return bool(misfits) and (remark or apart)
    if len(row.filled) == 1:
        return not fits and (bool(misfits) or remark or apart)
    return row.filled[0].endswith(":") or (len(misfits) >= max(len(fits), 1) and (remark or apart))
