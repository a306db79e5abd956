"""Keeping the rows of data, and accounting for every other line under the header."""

import re
import sys

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from gdcore.errors import InputError

from .cells import HEAD_ROWS, Body, Row, as_text, to_columns
from .header import NO_ROWS, Header, Pattern, is_rule
from .table import Reading, Report, name_lines
from .totals import SPREAD, SUMMARY, report_totals

REMARK = re.compile(r"(?i)[*(©]|(source|note|end)s?\b|.*[:：]|(\S+ ){4}")
NO_END = sys.maxsize


def keep_data(
    body: Body, header: Header, pattern: Pattern, given: Reading, report: Report
) -> tuple[pa.Table, NDArray[np.int64]]:
    """The rows of data as columns of text, and their lines."""
    lines, width = body.lines, body.cells.num_columns
    blank, repeated, comment, reordered = _other_rows(body, header, pattern)
    dropped = {
        "blank": lines[blank].tolist(),
        "the header again": lines[repeated].tolist(),
        "a comment": lines[comment].tolist(),
    }
    ragged = []
    for row in body.ragged:
        if not any(row.cells):
            dropped["blank"].append(row.line)
        elif row.cells == header.cells:
            dropped["the header again"].append(row.line)
        elif row.cells[0].startswith("#") and pattern.is_comment(row):
            dropped["a comment"].append(row.line)
        else:
            ragged.append(row)

    keep = np.ones(len(lines), dtype=bool)
    keep[np.concatenate([blank, repeated, comment])] = False
    kept = np.flatnonzero(keep)
    gaps = set(dropped["blank"])
    other = _next_table(body, kept, ragged, gaps, dropped["the header again"], pattern)
    other = min([other, *lines[reordered].tolist()])
    if other != NO_END:
        report.doubt(
            None,
            f"Skipped everything from line {other}, where another table seems to start.",
            {f"Read the table at line {other}": {"header": other}},
        )
    end = _foot(body, kept, ragged, gaps, other, pattern, bool(given.keep_totals), report)
    kept = _above(body, kept, end)
    aligned = given.separator == " "
    mended = _mend([row for row in ragged if row.line < end], width, pattern, aligned, report)
    for reason, skipped in dropped.items():
        report.skipped(sorted(line for line in skipped if line < other), reason)

    if not len(kept) and not mended:
        raise InputError(NO_ROWS)
    if not mended and kept[-1] == len(kept) - 1:
        return body.cells[: len(kept)], lines[: len(kept)]  # no copy for a clean file
    if not mended:
        keep[kept[-1] + 1 :] = False
        return body.cells.filter(keep), lines[kept]
    cells = pa.concat_tables([body.cells, to_columns([row.cells for row in mended], width)])
    kept = np.append(kept, len(lines) + np.arange(len(mended)))
    lines = np.append(lines, np.array([row.line for row in mended], dtype=np.int64))
    kept = kept[np.argsort(lines[kept], kind="stable")]
    return cells.take(kept), lines[kept]


def _other_rows(body: Body, header: Header, pattern: Pattern) -> list[NDArray[np.intp]]:
    """The positions of blank rows, repeated headers, comments and headers in another order."""
    first = body.cells[0]  # it rules out most rows
    if first.type == pa.float64():
        suspect = first.is_null()
    else:
        first = pc.utf8_trim_whitespace(first)
        known = pc.is_in(first, pa.array(["", *header.names]))
        suspect = pc.or_(known, pc.starts_with(first, "#"))
    positions = np.flatnonzero(suspect)
    if not len(positions):
        return [positions] * 4
    cells = body.cells.filter(suspect)
    blank = _rows_equal(cells, [""] * cells.num_columns)
    repeated = _rows_equal(cells, header.names) & ~blank
    labels = as_text(first.filter(suspect))
    hashed = positions[np.asarray(pc.starts_with(labels, "#")) & ~repeated]
    comment = [pattern.is_comment(row) for row in _rows_at(body, hashed)]
    named = positions[np.asarray(pc.not_equal(labels, "")) & ~repeated][:HEAD_ROWS]
    reordered = [sorted(row.cells) == sorted(header.names) for row in _rows_at(body, named)]
    return [
        positions[blank],
        positions[repeated],
        hashed.compress(comment),
        named.compress(reordered),
    ]


def _rows_equal(cells: pa.Table, wanted: list[str]) -> NDArray[np.bool_]:
    equal = np.ones(len(cells), dtype=bool)
    for column, cell in zip(cells.itercolumns(), wanted, strict=False):
        if not equal.any():
            break
        candidates = pc.utf8_trim_whitespace(as_text(column.filter(equal)))
        equal[equal] = np.asarray(pc.equal(candidates, cell))
    return equal


def _above(body: Body, kept: NDArray[np.intp], line: int) -> NDArray[np.intp]:
    return kept[: np.searchsorted(kept, np.searchsorted(body.lines, line))]


def _rows_at(body: Body, positions: NDArray[np.intp]) -> list[Row]:
    if not len(positions):
        return []
    first = positions[0]
    part = body.cells[first : positions[-1] + 1].take(positions - first)
    rows = zip(*(column.to_pylist() for column in part.columns), strict=True)
    return [
        Row(line, ["" if cell is None else str(cell).strip() for cell in cells])
        for line, cells in zip(body.lines[positions].tolist(), rows, strict=True)
    ]


def _next_table(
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
    rows = _rows_at(body, kept[np.isin(body.lines[kept] - 1, list(above))][:HEAD_ROWS])
    rows += [row for row in ragged if row.line - 1 in above]
    starts = [r.line for r in rows if len(r.cells) >= pattern.width and pattern.is_labels(r, 2)]
    starts += [line for line in headers if line - 1 in titles]
    return min((line for line in starts if line < body.lines[kept[-1]]), default=NO_END)


def _foot(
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
    last = _above(body, kept, end)[-min(HEAD_ROWS, 20_000 // pattern.width) :]
    tail = sorted(_rows_at(body, last) + [row for row in ragged if row.line < end][-HEAD_ROWS:])
    notes: list[int] = []
    totals: list[int] = []
    while len(tail) > 1:
        row = tail.pop()
        apart = row.line - 1 in gaps and tail[-1].line - 1 not in gaps
        if not keep_totals and _is_summary(row, tail):
            totals.append(row.line)
        elif _is_note(row, apart or bool(notes), pattern):
            notes.append(row.line)
        elif end == NO_END and body.ends_mid_line and ragged == [row] and _is_short(row, pattern):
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


def _is_short(row: Row, pattern: Pattern) -> bool:
    """Whether the row stops before a column that the others fill."""
    return any(map(any, pattern.columns[len(row.cells) :]))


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


def _mend(
    rows: list[Row], width: int, pattern: Pattern, aligned: bool, report: Report
) -> list[Row]:
    """The ragged rows whose cells can be placed in columns."""
    mended, short, lost = [], [], []
    for row in rows:
        # Between spaces an empty cell leaves no trace, so it need not be the last.
        misplaced = len(row.cells) < width and (aligned or pattern.compare(row.cells)[1])
        if misplaced or any(row.cells[width:]):
            lost.append(row.line)
            continue
        mended.append(row)
        if len(row.cells) < width and _is_short(row, pattern):
            short.append(row.line)
    if short:
        report.doubt(
            None, f"Fewer than {width} cells on {name_lines(short)}: the last were read as missing."
        )
    if lost:
        report.doubt(
            None,
            f"Skipped {name_lines(lost)}: the cells do not line up with the {width} columns, so "
            "look for a stray or missing separator.",
        )
    return mended
