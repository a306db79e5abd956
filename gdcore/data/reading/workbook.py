"""Reading a workbook's sheet as text cells, which then go the same way as a text file's."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import batched

import numpy as np
import pyarrow as pa
import python_calamine as calamine
from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum

from gdcore.arrays import Ints
from gdcore.data.reading.cells import Grid, to_columns
from gdcore.data.reading.source import HEAD_ROWS, SAVE_AS, check_shape
from gdcore.data.reading.table import Report
from gdcore.errors import InputError
from gdcore.wording import listed, quoted

MAX_UNPACKED_BYTES = 400 * 2**20
MAX_SHEET_CELLS = 20_000_000
DAMAGED = f"The file is no workbook, or is locked, damaged or cut short: {SAVE_AS}."
TOO_LARGE = "The workbook holds too much text: save the sheet that you need by itself."
ODS_CELLS = "content.xml"
BATCH_CELLS = 100_000
_FILLED_CELL = re.compile(rb' r="([A-Z]+)([0-9]+)"[^>/]*>')

type Corner = tuple[int, int]


class Sheet(Grid):
    """One sheet of a workbook."""

    def __init__(self, raw: bytes, name: str | None, first_line: int, report: Report) -> None:
        with _opened(raw) as (book, merges):
            self.names, searched = _sheet_names(book, name)
            sheet = _likeliest_sheet(book, searched, merges)
            merged = sheet.merged_cell_ranges if merges else []
            cells = _fill_merged(_read_cells(sheet), merged)
        self.name = sheet.name
        super().__init__(cells, max(first_line, (sheet.start or (0, 0))[0] + 1))
        others = [other for other in self.names if other != self.name]
        passed_over = f", not {listed(others)}" if others else ""
        report.note(f"Read the sheet {quoted(self.name)}{passed_over}.")


def read_sheets(
    raw: bytes, name: str | None, max_cells: int, max_characters: int
) -> tuple[list[str], dict[str, list[list[str]]]]:
    """Returns the sheets' names, and the cells as typed of this sheet or of each visible one."""
    with _opened(raw, max_cells) as (book, _):
        names, searched = _sheet_names(book, name)
        sheets: dict[str, list[list[str]]] = {each: [] for each in searched}
        for each, rows in sheets.items():
            for row in _rows(book.get_sheet_by_name(each, load_merged_cells=False), _as_typed):
                rows.append(row)
                # One stored text can fill any number of cells.
                if (max_characters := max_characters - len(row) - sum(map(len, row))) < 0:
                    raise InputError(TOO_LARGE)
        return names, sheets


@contextmanager
def _opened(
    raw: bytes, max_cells: int = MAX_SHEET_CELLS
) -> Iterator[tuple[CalamineWorkbook, bool]]:
    """Gives the workbook, and whether calamine can tell its merged cells: not in an .ods file."""
    try:
        members = _checked_members(raw, max_cells) if raw.startswith(b"PK") else []
        yield CalamineWorkbook.from_filelike(io.BytesIO(raw)), ODS_CELLS not in members
    except InputError, KeyboardInterrupt, SystemExit:
        raise
    except BaseException as error:  # a panic in calamine's Rust is not an Exception
        raise InputError(DAMAGED) from error


def _sheet_names(book: CalamineWorkbook, name: str | None) -> tuple[list[str], list[str]]:
    """Returns the names of all the sheets, and of those in which to look for the table."""
    sheets = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    if name is not None and name not in names:
        raise InputError(f"There is no sheet {quoted(name)}, only {listed(names)}.")
    visible = [s.name for s in sheets if s.visible == calamine.SheetVisibleEnum.Visible]
    return names, [name] if name else visible or names


def _checked_members(raw: bytes, max_cells: int) -> list[str]:
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        if not {"xl/workbook.xml", ODS_CELLS} & set(archive.namelist()):
            raise InputError(f"The file is a zip archive but not a workbook: {SAVE_AS}.")
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(
                f"The workbook unpacks to more than {MAX_UNPACKED_BYTES // 2**20} MB: "
                "save the sheet that you need as CSV."
            )
        # calamine sets aside memory for every cell up to the farthest, however few are filled.
        for member in archive.namelist():
            if re.fullmatch(r"xl/worksheets/[^/]+", member):
                check_shape(*_extent(archive.read(member)), max_cells)
            elif member == ODS_CELLS:
                for table in archive.read(member).split(b"</table:table>"):
                    check_shape(*_ods_extent(table), max_cells)
        return archive.namelist()


def _extent(xml: bytes) -> tuple[int, int]:
    """Returns the last row and the last column of an .xlsx sheet that hold a value."""
    rows, columns = {b"0"}, {b""}
    for cell in _FILLED_CELL.finditer(xml):
        columns.add(cell[1])
        rows.add(cell[2])
    letters = max(columns, key=lambda name: (len(name), name))
    width = sum((letter - ord("A") + 1) * 26**i for i, letter in enumerate(reversed(letters)))
    return max(map(int, rows)), width


def _ods_extent(xml: bytes) -> tuple[int, int]:
    def extent(part: bytes, tag: bytes, repeats: bytes) -> int:
        used = part.rpartition(b"office:value-type")[0]
        return used.count(tag) + sum(int(n) - 1 for n in re.findall(repeats + rb'="(\d+)', used))

    rows = xml.split(b"<table:table-row")[1:]
    widths = (extent(row, b"<table:table-cell", b"columns-repeated") for row in rows)
    return extent(xml, b"<table:table-row", b"rows-repeated"), max(widths, default=0)


def _likeliest_sheet(book: CalamineWorkbook, names: list[str], merges: bool) -> CalamineSheet:
    """Returns the first sheet with a table of numbers, or else the longest."""
    sheets = []
    for name in names:
        sheets.append(sheet := book.get_sheet_by_name(name, load_merged_cells=merges))
        rows = sheet.to_python(nrows=HEAD_ROWS)
        if sheet.width > 1 and sum(bool({int, float} & {*map(type, row)}) for row in rows) > 1:
            return sheet
    return max(sheets, key=lambda sheet: sheet.height)


def _rows(sheet: CalamineSheet, as_text: Callable[[object], str]) -> Iterator[list[str]]:
    """Returns the cells from A1 on."""
    margin = [""] * (sheet.start or (0, 0))[1]  # its rows start at the first column in use
    return ([*margin, *map(as_text, row)] for row in sheet.iter_rows(preserve_errors=True))


def _read_cells(sheet: CalamineSheet) -> pa.Table:
    """Returns a sheet as a table. It reads in batches, since calamine holds the GIL."""
    width = (sheet.start or (0, 0))[1] + sheet.width
    batches = batched(_rows(sheet, _as_text), BATCH_CELLS // (width + 1), strict=False)
    return pa.concat_tables([to_columns([], width), *(to_columns(b, width) for b in batches)])


def _fill_merged(cells: pa.Table, ranges: list[tuple[Corner, Corner]]) -> pa.Table:
    """Copies each cell that is merged over several rows into all of them."""
    sources: dict[int, Ints] = defaultdict(lambda: np.arange(len(cells)))
    for (top, left), (bottom, _) in ranges:
        if top < bottom and left < cells.num_columns:
            sources[left][top : bottom + 1] = top
    columns = [c.take(sources[i]) if i in sources else c for i, c in enumerate(cells.columns)]
    return pa.table(columns, names=cells.column_names)


def _as_typed(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, bool):
        return str(value).upper()
    return value.value if isinstance(value, CellError) else str(value)


def _as_text(value: object) -> str:
    if isinstance(value, float):
        text = _as_typed(value)
        # A stored 25.461 is beyond doubt, and a fourth decimal keeps it so.
        return text + "0" if text[-4:-3] == "." else text
    return value.value if isinstance(value, CellError) else str(value).strip()
