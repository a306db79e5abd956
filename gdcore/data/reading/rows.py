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
from .table import Report, name_lines, quote
from .totals import TOTAL_LABEL

REMARK = re.compile(r"(?i)[*(©]|(source|note|end)s?\b|.*[:：]|(\S+ ){4}")
NO_END = sys.maxsize


def keep_data(
    body: Body, header: Header, pattern: Pattern, aligned: bool, report: Report
) -> tuple[pa.Table, NDArray[np.int64]]:
    """The rows of data as columns of text, and their lines."""
    lines, width = body.lines, body.cells.num_columns
    blank, repeated, comment = _other_rows(body, header, pattern)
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
    end = _table_end(body, kept, ragged, set(dropped["blank"]), pattern, report)
    kept = _above(body, kept, end)
    mended = _mend([row for row in ragged if row.line < end], width, pattern, aligned, report)
    for reason, skipped in dropped.items():
        report.skipped(sorted(skipped), reason)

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
    """The positions of blank rows, repeated headers and comments. The first cell rules most out."""
    first = body.cells[0]
    if first.type == pa.float64():
        suspect = first.is_null()
    else:
        first = pc.utf8_trim_whitespace(first)
        known = pc.or_(pc.equal(first, ""), pc.equal(first, header.names[0]))
        suspect = pc.or_(known, pc.starts_with(first, "#"))
    positions = np.flatnonzero(suspect)
    if not len(positions):
        return [positions] * 3
    cells = body.cells.filter(suspect)
    blank = _rows_equal(cells, [""] * cells.num_columns)
    repeated = _rows_equal(cells, header.names) & ~blank
    hashed = positions[np.asarray(pc.starts_with(as_text(first.filter(suspect)), "#")) & ~repeated]
    comment = np.array([pattern.is_comment(row) for row in _rows_at(body, hashed)], dtype=bool)
    return [positions[blank], positions[repeated], hashed[comment]]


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


def _table_end(
    body: Body,
    kept: NDArray[np.intp],
    ragged: list[Row],
    gaps: set[int],
    pattern: Pattern,
    report: Report,
) -> int:
    """The first line of what follows the data: another table, totals, notes or a broken line."""
    end = NO_END
    after_gap = kept[np.isin(body.lines[kept] - 1, list(gaps))][:HEAD_ROWS] if gaps else kept[:0]
    for row in sorted(_rows_at(body, after_gap) + [r for r in ragged if r.line - 1 in gaps]):
        has_rows_below = len(kept) and body.lines[kept[-1]] > row.line
        if has_rows_below and len(row.cells) >= pattern.width and pattern.is_labels(row, 2):
            end = row.line
            report.doubt(
                None,
                f"Skipped everything from line {end}, where another table seems to start.",
                {f"Read the table at line {end}": {"header": end}},
            )
            break

    last = _above(body, kept, end)[-min(HEAD_ROWS, 20_000 // pattern.width) :]
    tail = sorted(_rows_at(body, last) + [row for row in ragged if row.line < end][-HEAD_ROWS:])
    notes, was_note = [], False
    while len(tail) > 1:
        row = tail.pop()
        apart = row.line - 1 in gaps and tail[-1].line - 1 not in gaps
        label = next(iter(row.filled), "")
        if TOTAL_LABEL.fullmatch(label) and not any(label in above.cells for above in tail):
            report.doubt(None, f"Skipped line {row.line}: {quote(label)} sums up the other rows.")
        elif _is_note(row, apart or was_note, pattern):
            notes.append(row.line)
            was_note = True
        elif end == NO_END and body.ends_mid_line and ragged == [row] and _is_short(row, pattern):
            report.doubt(
                None,
                f"Skipped line {row.line}, which stops part-way: the file seems to be cut short, "
                "so download or save it again.",
            )
        else:
            break
        end = row.line
    report.skipped(notes[::-1], "notes below the table")
    return end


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
