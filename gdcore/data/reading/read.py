"""The steps from a file to a table, in order."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from gdcore.errors import InputError
from gdcore.wording import count

from .columns import Column, Conventions
from .delimited import TextFile
from .encoding import to_utf8
from .header import YEARS, Header, Pattern, find_header, unique_names
from .options import Reading
from .rows import keep_data
from .separators import NO_SEPARATOR
from .table import Report, Table, quote_all
from .totals import find_sums, report_totals
from .workbook import Sheet

ROWS_WORTH_THREADS = 20_000


def read(raw: bytes, reading: Reading, language: str | None) -> Table:
    header = reading.header
    report = Report()
    file, reading = _open(raw, reading, report)
    if not any(row.filled for row in file.head):
        if header:
            raise InputError(f"There is nothing from line {header} on: choose an earlier header.")
        empty = "sheet" if reading.sheet else "file"
        raise InputError(f"The {empty} is empty: choose one that holds a table.")
    pattern = Pattern(file.head)
    top = find_header(file.head, pattern, header, report)
    body = file.body(top.first_data_line, top.names)
    cells, lines = keep_data(body, top, pattern, reading, report)
    sheets = file.names if isinstance(file, Sheet) else []
    del file, body  # the text is as large as the table that is about to be made
    return _to_table(cells, lines, top, sheets, replace(reading, header=top.line), report)


def _open(raw: bytes, given: Reading, report: Report) -> tuple[TextFile | Sheet, Reading]:
    first_line = given.header or 1
    if raw.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        sheet = Sheet(raw, given.sheet, first_line, report)
        return sheet, replace(given, sheet=sheet.name, separator=None, encoding=None)
    if given.sheet is not None:
        raise InputError("The file is text, which has no sheets: leave the sheet unset.")
    data, encoding = to_utf8(raw, given.encoding, report)
    text = TextFile(data, given.separator, first_line, report)
    separator = None if text.separator == NO_SEPARATOR else text.separator
    return text, replace(given, separator=separator, encoding=encoding)


def _to_table(
    cells: pa.Table,
    lines: NDArray[np.int64],
    header: Header,
    sheets: list[str],
    given: Reading,
    report: Report,
) -> Table:
    used = [i for i, name in enumerate(header.names) if name or not _is_empty(cells[i])]
    cells, written = cells.select(used), [header.names[i] for i in used]
    names = unique_names(written)
    file = Conventions(cells, lines, given)
    columns, values = _read_columns(cells, names, file)
    if not given.keep_totals and (sums := find_sums(values, lines)):
        report_totals(lines[sums], report)
        rest = np.delete(np.arange(len(lines)), sums)
        cells, lines = cells.take(rest), lines[rest]
        file = Conventions(cells, lines, given)
        columns, values = _read_columns(cells, names, file)  # the totals had a say in the types

    if unused := len(header.names) - len(used):
        report.note(f"Left out {count(unused, 'empty column')} without a name.")
    index = None
    if header.line and not written[0] and len(columns) > 1:
        labels = pd.Index(values[0])
        if _are_row_names(labels):
            report.note("The first column has no name and no repeats, so it names the rows.")
            index, columns, values = labels, columns[1:], values[1:]
    as_written = set(written)
    unnamed = [column.name for column in columns if column.name not in as_written]
    if header.line and unnamed:
        report.note(f"Empty, repeated or broken names were replaced by {quote_all(unnamed)}.")
    for column in columns:
        report.notes += column.report.notes
        report.doubts += column.report.doubts
    named = {column.name: array for column, array in zip(columns, values, strict=True)}
    orders = {column.day_first for column in columns} - {None}
    day_first = orders.pop() if given.day_first is None and len(orders) == 1 else given.day_first
    frame = pd.DataFrame(named, index=index, copy=False)
    reading = replace(given, decimal=file.decimal, day_first=day_first)
    return Table(frame, report.bounded_notes(), report.doubts, lines, sheets, reading)


def _read_columns(
    cells: pa.Table, names: list[str], file: Conventions
) -> tuple[list[Column], list[Any]]:
    columns = [Column(name, file) for name in names]
    with ThreadPoolExecutor(pa.cpu_count()) as pool:  # Arrow and NumPy release the GIL
        each = pool.map if len(cells) >= ROWS_WORTH_THREADS else map
        return columns, list(each(Column.read, columns, cells.columns))


def _are_row_names(labels: pd.Index) -> bool:
    """Distinct words or whole numbers, but not dates or years, which a fit can use."""
    years = labels.dtype.kind == "i" and labels.min() in YEARS and labels.max() in YEARS
    return labels.is_unique and not labels.hasnans and labels.dtype.kind not in "fbM" and not years


def _is_empty(column: pa.ChunkedArray) -> bool:
    if column.type != pa.string():
        return False
    return bool(pc.all(pc.equal(pc.utf8_trim_whitespace(column), "")).as_py())
