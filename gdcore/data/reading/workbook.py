"""The cells of an .xlsx sheet as text, so that they are read just as a text file's are."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum
from python_calamine import SheetVisibleEnum as Visibility

from gdcore.errors import InputError

from .cells import HEAD_ROWS, Body, Row, to_columns
from .source import SAVE_AS, check_shape
from .table import Report, quote, quote_all

MAX_UNPACKED_BYTES = 400 * 2**20
MAX_SHEET_CELLS = 20_000_000
BATCH_CELLS = 100_000
_FILLED_CELL = re.compile(rb' r="([A-Z]+)([0-9]+)"[^>/]*>')


class Sheet:
    """One sheet of a workbook. `head` holds its first rows, from `first_line` on."""

    def __init__(self, raw: bytes, name: str | None, first_line: int, report: Report) -> None:
        with _refusing_damage():
            _check_archive(raw)
            book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
            sheets = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
            self.names = [sheet.name for sheet in sheets]
            if name is not None and name not in self.names:
                raise InputError(
                    f"There is no sheet {quote(name)}: choose from {quote_all(self.names)}."
                )
            visible = [sheet.name for sheet in sheets if sheet.visible == Visibility.Visible]
            sheet = _likeliest(book, [name] if name else visible or self.names)
            self.cells = _read_cells(sheet)
        self.name = sheet.name
        filled = np.zeros(len(self.cells), dtype=bool)
        for column in self.cells.columns:
            filled |= np.asarray(pc.not_equal(column, ""))
        top = int(next(iter(np.flatnonzero(filled[first_line - 1 :])), len(filled))) + first_line
        head = (column.to_pylist() for column in self.cells[top - 1 :][:HEAD_ROWS].columns)
        self.head = [
            Row(line, list(cells)) for line, cells in enumerate(zip(*head, strict=True), top)
        ]
        others = [other for other in self.names if other != self.name]
        report.note(
            f"Read the sheet {quote(self.name)}" + f", not {quote_all(others)}" * bool(others) + "."
        )

    def body(self, first_line: int, names: list[str]) -> Body:
        lines = np.arange(first_line, len(self.cells) + 1)
        return Body(self.cells[first_line - 1 :].select(range(len(names))), lines)


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in calamine's Rust is not an Exception
        raise InputError(
            "The workbook is damaged or cut short: download it again, or save it as CSV."
        ) from error


def _check_archive(raw: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError(f"The file is a zip archive but not an .xlsx workbook: {SAVE_AS}.")
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(
                f"The workbook unpacks to more than {MAX_UNPACKED_BYTES // 2**20} MB: "
                "save the sheet that you need as CSV."
            )
        # calamine sets aside memory for every cell up to the farthest, however few are filled.
        for member in archive.namelist():
            if re.fullmatch(r"xl/worksheets/[^/]+", member):
                check_shape(*_extent(archive.read(member)), MAX_SHEET_CELLS)


def _extent(xml: bytes) -> tuple[int, int]:
    """The last row and the last column that hold a value."""
    rows, columns = {b"0"}, {b""}
    for cell in _FILLED_CELL.finditer(xml):
        columns.add(cell[1])
        rows.add(cell[2])
    letters = max(columns, key=lambda name: (len(name), name))
    width = sum((letter - ord("A") + 1) * 26**i for i, letter in enumerate(reversed(letters)))
    return max(map(int, rows)), width


def _likeliest(book: CalamineWorkbook, names: list[str]) -> CalamineSheet:
    """The first sheet with a table of numbers, so as to pass over a cover or an empty sheet."""
    fullest = None
    for name in names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        rows = sheet.to_python(nrows=HEAD_ROWS)
        if sheet.width > 1 and sum(float in map(type, row) for row in rows) > 1:
            return sheet
        if fullest is None or sheet.height > fullest.height:
            fullest = sheet
    if fullest is None:
        raise InputError(f"The workbook has no sheet of cells: {SAVE_AS}.")
    return fullest


def _read_cells(sheet: CalamineSheet) -> pa.Table:
    """The sheet from A1 on, a few rows at a time, since calamine holds the GIL as it gives them."""
    margin = [""] * (sheet.start or (0, 0))[1]  # its rows start at the first column in use
    width = len(margin) + sheet.width
    rows = ([*margin, *map(_as_text, row)] for row in sheet.iter_rows(preserve_errors=True))
    parts = [to_columns([], width)]
    while batch := list(islice(rows, BATCH_CELLS // (width + 1))):
        parts.append(to_columns(batch, width))
    return pa.concat_tables(parts)


def _as_text(value: object) -> str:
    if isinstance(value, float):
        text = repr(value).removesuffix(".0")
        # A stored 25.461 is beyond doubt, and a fourth decimal keeps it so.
        return text + "0" if text[-4:-3] == "." else text
    return value.value if isinstance(value, CellError) else str(value).strip()
