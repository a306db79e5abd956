"""The steps from a file's bytes to a table, in order."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gdcore.data.reading.cells import Body, Grid
from gdcore.data.reading.columns import Column, FileContext
from gdcore.data.reading.data_lines import keep_data
from gdcore.data.reading.encoding import ENCODINGS, to_utf8
from gdcore.data.reading.header import YEARS, Header, Profile, find_header, unique_names
from gdcore.data.reading.options import BY_COLUMN, Reading
from gdcore.data.reading.separators import NO_SEPARATOR
from gdcore.data.reading.source import WORKBOOK_SIGNATURES
from gdcore.data.reading.table import Report, Table
from gdcore.errors import InputError
from gdcore.wording import count, listed, quoted

# Each kind of file loads only its own libraries.
lazy from gdcore.data.reading.delimited import TextFile
lazy from gdcore.data.reading.workbook import Sheet

MAX_NOTES = 200
ROWS_WORTH_THREADS = 20_000  # Arrow and NumPy release the GIL, for long columns


def read_bytes(raw: bytes, given: Reading, language: str | None) -> Table:
    report, first_line = Report(), 1 if given.transpose else given.header or 1
    file: Grid | TextFile
    if raw.startswith(WORKBOOK_SIGNATURES):
        file = Sheet(raw, given.sheet, first_line, report)
        reading, sheets = replace(given, sheet=file.name, separator=None, encoding=None), file.names
    elif given.sheet is not None:
        raise InputError(f"The file is text, so it has no sheet {quoted(given.sheet)}.")
    else:
        raw, encoding = to_utf8(raw, given.encoding, language)
        report.note(f"Read the text as {ENCODINGS.get(encoding, encoding)}.")
        file = TextFile(raw, given.separator, first_line, report)
        separator = None if file.separator == NO_SEPARATOR else file.separator
        reading, sheets = replace(given, separator=separator, encoding=encoding), []
    if given.transpose:
        report.note("Turned the table, so from here on a line is one of the file's columns.")
        width = max((len(row.cells) for row in file.head), default=1)
        file = Grid(file.body(1, width).transposed(), given.header or 1)
    if not any(row.filled for row in file.head):
        if line := given.header:
            raise InputError(f"Nothing is on line {line} or below: choose an earlier header.")
        raise InputError(f"The {'sheet' if sheets else 'file'} is empty: choose one with a table.")
    profile = Profile(file.head)
    if given.transpose is None and profile.has_variables_in_rows(file.head):
        turn = {"Turn it": {"transpose": True}}
        report.doubt("Each line seems to hold one variable, which a fit needs as a column.", turn)
    header = find_header(file.head, profile, reading, report)
    body = file.body(header.first_data_line, len(header.names))
    del file, raw  # the text is as large as the table that is about to be made
    body = keep_data(body, header, profile, reading, report)
    return replace(_to_table(body, header, reading, report), sheets=sheets)


def _to_table(body: Body, header: Header, given: Reading, report: Report) -> Table:
    nameless = [i for i, name in enumerate(header.names) if not name]
    empty = {i for i in nameless if not pc.max(pc.utf8_trim_whitespace(body.cells[i])).as_py()}
    if empty:
        report.note(f"Left out {count(len(empty), 'empty column')} without a name.")
    used = [i for i in range(len(header.names)) if i not in empty]
    cells, written = body.cells.select(used), [header.names[i] for i in used]
    names = unique_names(written)
    _check_names(names, given, report)
    file = FileContext(cells, body.lines, given)
    columns = [Column(name, file) for name in names]
    with ThreadPoolExecutor(pa.cpu_count() if len(cells) > ROWS_WORTH_THREADS else 1) as pool:
        values = list(pool.map(Column.read, columns, cells.columns))

    index = None
    may_name_rows = header.line and not written[0] and names[0] not in {*given.rename, *given.types}
    if may_name_rows and _are_row_names(labels := pd.Index(values[0]), header, columns, report):
        report.note("The first column has no name and no repeats, so it names the rows.")
        index, columns, values = labels, columns[1:], values[1:]
    as_written = set(written)
    unnamed = [column.name for column in columns if column.name not in as_written]
    if header.line and unnamed:
        report.note(f"Empty, repeated or broken names were replaced by {listed(unnamed)}.")
    for column in columns:
        report.notes += column.report.notes
        report.doubts += column.report.doubts
    named = {column.report.column: array for column, array in zip(columns, values, strict=True)}
    orders = {column.day_first for column in columns} - {None}
    day_first = orders.pop() if given.day_first is None and len(orders) == 1 else given.day_first
    frame = pd.DataFrame(named, index=index, copy=False)
    reading = replace(given, header=header.line, decimal=file.decimal, day_first=day_first)
    if (more := len(report.notes) - MAX_NOTES) > 0:
        report.notes[MAX_NOTES:] = [f"{more:,} more are not shown."]
    return Table(frame, report.notes, report.doubts, body.lines, [], reading, report.left_out)


def _check_names(names: list[str], given: Reading, report: Report) -> None:
    renamed = pd.Index([given.rename.get(name, name) for name in names])
    if renamed.has_duplicates:
        twice = listed(renamed[renamed.duplicated()].tolist())
        raise InputError(f"Two columns would be named {twice}: choose another name.")
    set_for = set(given.merge_levels).union(*(getattr(given, key) for key in BY_COLUMN))
    if absent := sorted(set_for.difference(names)):
        report.doubt(f"What was set for {listed(absent)} is unused: no such column.")


def _are_row_names(labels: pd.Index, header: Header, columns: list[Column], report: Report) -> bool:
    """Whether the labels are distinct words or row numbers, and not dates or measurements."""
    if len(columns) < 2 or not labels.is_unique or labels.hasnans or labels.dtype.kind in "fbM":
        return False
    if labels.dtype.kind != "i":
        return not (columns[0].report.doubts and labels[0][0].isdigit())  # such as 273K
    low, high, alone = labels.min(), labels.max(), len(columns) == 2
    sparse, short_header = low < 0 or high > 1.5 * len(labels), header.cells[0]
    if (low in YEARS and high in YEARS) or (alone and sparse and not short_header):
        return False
    if (alone or sparse) and not short_header:
        choices = {"It is data": {"types": {columns[0].name: "number"}}}
        report.doubt("The unnamed first column may number the rows, or may be data.", choices)
    return True
