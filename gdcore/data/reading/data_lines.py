"""Deciding which lines under the header are data, with a note for each line that is not."""

import re
import sys

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gdcore.data.reading.cells import Body, Row, to_columns
from gdcore.data.reading.header import NO_ROWS, Header, Profile, is_rule
from gdcore.data.reading.options import Reading
from gdcore.data.reading.source import HEAD_ROWS
from gdcore.data.reading.table import MAX_LISTED, Report
from gdcore.data.reading.totals import find_totals
from gdcore.errors import InputError
from gdcore.wording import name_lines

REMARK = re.compile(r"(?i)[*(©]|(source|note|end)s?\b|.*[:：]|(\S+ ){4}")
NO_END = sys.maxsize


def keep_data(body: Body, header: Header, profile: Profile, given: Reading, report: Report) -> Body:
    """Returns the rows of data, each with a cell for every column."""
    blank, irregular = _irregular_rows(body, header)
    skipped = {"blank": blank, "the header again": [], "a comment": []}
    other = NO_END
    for row in irregular:
        if not row.filled:
            blank.append(row.line)
        elif row.cells in (header.cells, header.names):
            skipped["the header again"].append(row.line)
        elif profile.is_comment(row):
            skipped["a comment"].append(row.line)
        elif sorted(row.cells) == sorted(header.names):
            other = min(other, row.line)
    body, gaps = body.without([line for lines in skipped.values() for line in lines]), set(blank)

    other = min(other, _next_table(body, gaps, skipped["the header again"], profile))
    if other != NO_END:
        report.doubt(
            f"Skipped everything from line {other}, where another table seems to start.",
            {f"Read the table at line {other}": {"header": other}},
        )
    for reason, lines in skipped.items():
        report.skipped(sorted(line for line in lines if line < other), reason)
    body = _without_footer(body.above(other), gaps, profile, report)
    body = _with_ragged_rows(body, profile, given.separator == " ", report)
    if not len(body.lines):
        raise InputError(NO_ROWS)
    if not given.keep_totals:
        totals = body.lines[find_totals(body.cells, body.lines, profile, given.decimal or ".")]
        body = body.without(totals)
        if len(totals):
            report.doubt(
                f"Skipped {name_lines(totals, MAX_LISTED)}: totals or notes, it seems, not data.",
                {f"Keep {'it' if len(totals) == 1 else 'them'} as data": {"keep_totals": True}},
            )
    report.left_out = dict(body.rows_at(np.flatnonzero(np.isin(body.lines, given.leave_out))))
    report.skipped([*report.left_out], "left out by you")
    body = body.without(given.leave_out)
    if not len(body.lines):
        raise InputError("Every row is left out: put some back.")
    return body


def _irregular_rows(body: Body, header: Header) -> tuple[list[int], list[Row]]:
    """Returns the blank lines, and the rows that are ragged or start like a header or comment."""
    first = pc.utf8_trim_whitespace(body.cells[0])
    blank = np.asarray(pc.equal(first, ""))
    for column in body.cells.columns[1:] if blank.any() else ():
        blank[blank] = np.asarray(pc.equal(pc.utf8_trim_whitespace(column.filter(blank)), ""))
    starts = pa.array([name for name in header.names if name], pa.string())
    suspect = pc.or_(pc.is_in(first, starts), pc.starts_with(first, "#"))
    return body.lines[blank].tolist(), body.rows_at(np.flatnonzero(suspect)) + body.ragged


def _next_table(body: Body, gaps: set[int], headers: list[int], profile: Profile) -> int:
    """Returns the line of another table's header, after a blank line and perhaps a title."""
    if not gaps or not len(body.lines):
        return NO_END
    titles = {row.line for row in body.ragged if row.line - 1 in gaps and len(row.filled) == 1}
    above = gaps | titles
    rows = body.rows_at(np.flatnonzero(np.isin(body.lines - 1, list(above)))[:HEAD_ROWS])
    rows += [row for row in body.ragged if row.line - 1 in above]
    starts = [r.line for r in rows if len(r.cells) >= profile.width and profile.is_labels(r, 2)]
    starts += [line for line in headers if line - 1 in titles]
    return min((line for line in starts if line < body.lines[-1]), default=NO_END)


def _without_footer(body: Body, gaps: set[int], profile: Profile, report: Report) -> Body:
    """Returns the body without any closing notes, and without a last line that is cut short."""
    last = np.arange(len(body.lines))[-min(HEAD_ROWS, 20_000 // profile.width) :]
    tail = sorted(body.rows_at(last) + body.ragged[-HEAD_ROWS:])
    notes: list[int] = []
    while len(tail) > 1:
        row = tail.pop()
        apart = row.line - 1 in gaps and tail[-1].line - 1 not in gaps
        if _is_note(row, apart or bool(notes), profile):
            notes.append(row.line)
        elif body.ends_mid_line and body.ragged == [row] and profile.is_short(row):
            report.doubt(
                f"Skipped line {row.line}, which stops part-way: the file seems to be cut short, "
                "so download or save it again.",
            )
        else:
            break
        body = body.above(row.line)
    report.skipped(notes[::-1], "notes below the table")
    return body


def _is_note(row: Row, apart: bool, profile: Profile) -> bool:
    """Whether a row at the foot is a remark, rather than data with gaps."""
    fits, misfits = profile.compare(row.cells)
    remark = bool(REMARK.match(" ".join(row.filled)))
    if is_rule(row) or (len(row.cells) != profile.width and apart):
        return True
    if len(row.cells) != profile.width:
        return len(misfits) > len(fits) or (remark and not fits)
    if profile.width == 1:
        return bool(misfits) and (remark or apart)
    if len(row.filled) == 1:
        return not fits and (bool(misfits) or remark or apart)
    return row.filled[0].endswith(":") or (len(misfits) >= max(len(fits), 1) and (remark or apart))


def _with_ragged_rows(body: Body, profile: Profile, aligned: bool, report: Report) -> Body:
    """Returns the body with those of its ragged rows whose cells can be placed in columns."""
    placed, short, unplaced, width = [], [], [], body.cells.num_columns
    for row in body.ragged:
        # Between spaces an empty cell leaves no trace, so it need not be the last.
        misplaced = len(row.cells) < width and (aligned or profile.compare(row.cells)[1])
        if misplaced or any(row.cells[width:]):
            unplaced.append(row.line)
            continue
        placed.append(row)
        if len(row.cells) < width and profile.is_short(row):
            short.append(row.line)
    if short:
        report.doubt(f"Too few cells on {name_lines(short)}: the last were read as missing.")
    if unplaced:
        report.doubt(
            f"Skipped {name_lines(unplaced)}: the cells do not line up with the {width} columns, "
            "so look for a stray or missing separator.",
        )
    if not placed:
        return Body(body.cells, body.lines)
    cells = pa.concat_tables([body.cells, to_columns([row.cells for row in placed], width)])
    lines = np.append(body.lines, [row.line for row in placed])
    return Body(cells.take(np.argsort(lines)), np.sort(lines))
