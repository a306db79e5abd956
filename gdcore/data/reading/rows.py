"""Keeping the rows of data, and accounting for every other line under the header."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from gdcore.errors import InputError

from .cells import HEAD_ROWS, Body, Row, as_text, to_columns
from .foot import NO_END, foot_start, next_table
from .header import NO_ROWS, Header, Pattern
from .options import Reading
from .table import Report, name_lines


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
    other = next_table(body, kept, ragged, gaps, dropped["the header again"], pattern)
    other = min([other, *lines[reordered].tolist()])
    if other != NO_END:
        report.doubt(
            None,
            f"Skipped everything from line {other}, where another table seems to start.",
            {f"Read the table at line {other}": {"header": other}},
        )
    end = foot_start(body, kept, ragged, gaps, other, pattern, bool(given.keep_totals), report)
    kept = body.above(kept, end)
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
    comment = [pattern.is_comment(row) for row in body.rows_at(hashed)]
    named = positions[np.asarray(pc.not_equal(labels, "")) & ~repeated][:HEAD_ROWS]
    reordered = [sorted(row.cells) == sorted(header.names) for row in body.rows_at(named)]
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
        if len(row.cells) < width and pattern.is_short(row):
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
