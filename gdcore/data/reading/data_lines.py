"""The one place that decides which lines under the header are data, and accounts for the rest."""

import re
import sys

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gdcore.data.reading.cells import HEAD_ROWS, Body, Row, to_columns
from gdcore.data.reading.header import NO_ROWS, Header, Pattern, is_rule
from gdcore.data.reading.options import Reading
from gdcore.data.reading.table import MAX_LISTED, Report, name_lines
from gdcore.data.reading.totals import find_totals
from gdcore.errors import InputError

REMARK = re.compile(r"(?i)[*(©]|(source|note|end)s?\b|.*[:：]|(\S+ ){4}")
NO_END = sys.maxsize


def keep_data(body: Body, header: Header, pattern: Pattern, given: Reading, report: Report) -> Body:
    """The rows of data, each with a cell for every column."""
    blank, suspects = _suspects(body, header)
    skipped = {"blank": blank, "the header again": [], "a comment": []}
    other = NO_END
    for row in suspects:
        if not row.filled:
            blank.append(row.line)
        elif row.cells in (header.cells, header.names):
            skipped["the header again"].append(row.line)
        elif pattern.is_comment(row):
            skipped["a comment"].append(row.line)
        elif sorted(row.cells) == sorted(header.names):
            other = min(other, row.line)
    body, gaps = body.without([line for lines in skipped.values() for line in lines]), set(blank)

    other = min(other, _next_table(body, gaps, skipped["the header again"], pattern))
    if other != NO_END:
        report.doubt(
            None,
            f"Skipped everything from line {other}, where another table seems to start.",
            {f"Read the table at line {other}": {"header": other}},
        )
    for reason, lines in skipped.items():
        report.skipped(sorted(line for line in lines if line < other), reason)
    body = _without_foot(body.above(other), gaps, pattern, report)
    body = _mended(body, pattern, given.separator == " ", report)
    if not len(body.lines):
        raise InputError(NO_ROWS)
    if not given.keep_totals:
        totals = body.lines[find_totals(body.cells, body.lines, pattern, given.decimal or ".")]
        body = body.without(totals)
        if len(totals):
            report.doubt(
                None,
                f"Skipped {name_lines(totals, MAX_LISTED)}: totals or notes, it seems, not data.",
                {f"Keep {'it' if len(totals) == 1 else 'them'} as data": {"keep_totals": True}},
            )
    report.skipped(body.lines[np.isin(body.lines, given.leave_out)], "left out by you")
    body = body.without(given.leave_out)
    if not len(body.lines):
        raise InputError("Every row is left out: put some back.")
    return body


def _suspects(body: Body, header: Header) -> tuple[list[int], list[Row]]:
    """The blank lines, and the rows that are ragged or start as a header or a comment would."""
    first = pc.utf8_trim_whitespace(body.cells[0])
    blank = np.asarray(pc.equal(first, ""))
    for column in body.cells.columns[1:] if blank.any() else ():
        blank[blank] = np.asarray(pc.equal(pc.utf8_trim_whitespace(column.filter(blank)), ""))
    starts = pa.array([name for name in header.names if name], pa.string())
    suspect = pc.or_(pc.is_in(first, starts), pc.starts_with(first, "#"))
    return body.lines[blank].tolist(), body.rows_at(np.flatnonzero(suspect)) + body.ragged


def _next_table(body: Body, gaps: set[int], headers: list[int], pattern: Pattern) -> int:
    """The line of another table's header, which follows a blank line and perhaps a title."""
    if not gaps or not len(body.lines):
        return NO_END
    titles = {row.line for row in body.ragged if row.line - 1 in gaps and len(row.filled) == 1}
    above = gaps | titles
    rows = body.rows_at(np.flatnonzero(np.isin(body.lines - 1, list(above)))[:HEAD_ROWS])
    rows += [row for row in body.ragged if row.line - 1 in above]
    starts = [r.line for r in rows if len(r.cells) >= pattern.width and pattern.is_labels(r, 2)]
    starts += [line for line in headers if line - 1 in titles]
    return min((line for line in starts if line < body.lines[-1]), default=NO_END)


def _without_foot(body: Body, gaps: set[int], pattern: Pattern, report: Report) -> Body:
    """The rows above any closing notes, or a last line that is broken."""
    last = np.arange(len(body.lines))[-min(HEAD_ROWS, 20_000 // pattern.width) :]
    tail = sorted(body.rows_at(last) + body.ragged[-HEAD_ROWS:])
    notes: list[int] = []
    while len(tail) > 1:
        row = tail.pop()
        apart = row.line - 1 in gaps and tail[-1].line - 1 not in gaps
        if _is_note(row, apart or bool(notes), pattern):
            notes.append(row.line)
        elif body.ends_mid_line and body.ragged == [row] and pattern.is_short(row):
            report.doubt(
                None,
                f"Skipped line {row.line}, which stops part-way: the file seems to be cut short, "
                "so download or save it again.",
            )
        else:
            break
        body = body.above(row.line)
    report.skipped(notes[::-1], "notes below the table")
    return body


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


def _mended(body: Body, pattern: Pattern, aligned: bool, report: Report) -> Body:
    """The body with those of its ragged rows whose cells can be placed in columns."""
    mended, short, lost, width = [], [], [], body.cells.num_columns
    for row in body.ragged:
        # Between spaces an empty cell leaves no trace, so it need not be the last.
        misplaced = len(row.cells) < width and (aligned or pattern.compare(row.cells)[1])
        if misplaced or any(row.cells[width:]):
            lost.append(row.line)
            continue
        mended.append(row)
        if len(row.cells) < width and pattern.is_short(row):
            short.append(row.line)
    if short:
        report.doubt(None, f"Too few cells on {name_lines(short)}: the last were read as missing.")
    if lost:
        report.doubt(
            None,
            f"Skipped {name_lines(lost)}: the cells do not line up with the {width} columns, so "
            "look for a stray or missing separator.",
        )
    if not mended:
        return Body(body.cells, body.lines)
    cells = pa.concat_tables([body.cells, to_columns([row.cells for row in mended], width)])
    lines = np.append(body.lines, [row.line for row in mended])
    return Body(cells.take(np.argsort(lines)), np.sort(lines))
