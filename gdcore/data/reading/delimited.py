"""Splitting a text file into cells: the first rows in Python, the bulk with Arrow."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from numpy.typing import NDArray

from gdcore.errors import InputError

from .buffers import blocks, count
from .cells import HEAD_ROWS, Body
from .numbers import are_decimals, is_number
from .options import SEPARATORS
from .separators import (
    LINE_BREAK,
    NO_SEPARATOR,
    OPEN_QUOTE,
    find_separator,
    split_rows,
    standardise,
)
from .source import check_shape
from .table import Report, name_lines

SAMPLE_BYTES = 2**18
PIECE_BYTES = 2**22  # of text for one thread to parse at a time
_LINE = re.compile(rb"[^\r\n]*(?:\r\n?|\n|\Z)")


class TextFile:
    """UTF-8 text with a separator. `head` holds its first rows, from `first_line` on."""

    def __init__(self, data: bytes, separator: str | None, first_line: int, report: Report) -> None:
        self.report = report
        if declared := re.match(rb'"?sep=([\t -~])"?[,;\t]*[\r\n]', data):  # Excel's hint
            separator, first_line = separator or declared[1].decode(), max(first_line, 2)
        sample = _sample(data, first_line)
        self.separator = separator or find_separator(sample, report)
        self.data = standardise(data, self.separator, sample)
        self.head = split_rows(_sample(self.data, first_line).decode(), self.separator, first_line)
        if self.separator == NO_SEPARATOR:
            report.note("Found no separator, so the table has one column.")
        else:
            report.note(f"Separator: {SEPARATORS.get(self.separator, self.separator)}.")

    def body(self, first_line: int, names: list[str]) -> Body:
        data, width = self.data, len(names)
        start = _offset(data, first_line)
        ends_mid_line = not data.endswith((b"\n", b"\r"))
        line_count = count(data, start, b"\n" if b"\n" in data else b"\r") + ends_mid_line
        check_shape(line_count, width)
        quoted = data.find(b'"', start) >= 0
        try:
            cells, ragged = self._parse(start, self._types(first_line, names), quoted)
        except pa.ArrowInvalid as error:
            raise InputError(OPEN_QUOTE) from error
        if not ragged and len(cells) == line_count:
            if quoted:
                self._check_closed(1)
            return Body(cells, np.arange(first_line, first_line + line_count), [], ends_mid_line)

        # A row takes one line, and one more for each line break inside its cells.
        regular = np.ones(len(cells) + len(ragged), dtype=bool)
        regular[list(ragged)] = False
        spans = np.ones(len(regular), dtype=np.int64)
        if quoted and len(regular) != line_count:
            spans[regular] += self._breaks(cells)
            for position, row in ragged.items():
                spans[position] += len(re.findall(LINE_BREAK, row))
        lines = first_line + np.cumsum(spans) - spans
        if quoted:
            self._check_closed(int(spans[-1]))
            self._check_quotes(cells, lines[regular], spans[regular])
        rows = [split_rows(row, self.separator, int(lines[i]))[0] for i, row in ragged.items()]
        return Body(cells, lines[regular], rows, ends_mid_line)

    def _types(self, first_line: int, names: list[str]) -> list[pa.DataType]:
        """Text, but float64 for the columns whose spelling has nothing more to tell."""
        rows = [row.cells for row in self.head if row.line >= first_line]
        if {len(cells) for cells in rows} != {len(names)}:
            return [pa.string()] * len(names)
        # A name that is a number would parse too, and hide a repeated header.
        return [
            pa.float64() if are_decimals(cells) and not is_number(name) else pa.string()
            for name, cells in zip(names, zip(*rows, strict=True), strict=True)
        ]

    def _parse(
        self, start: int, types: list[pa.DataType], quoted: bool
    ) -> tuple[pa.Table, dict[int, str]]:
        """The rows with a cell for each type, and the other rows by their position."""
        text = [pa.string()] * len(types)
        # The quick ways fail on a ragged row, and a footnote shows at once that there is one.
        last_line = self.data[-SAMPLE_BYTES:].rstrip(b"\r\n").rpartition(b"\n")[2]
        if last_line.count(self.separator.encode()) + 1 >= len(types):
            for attempt in [types] * (types != text) + [text] * quoted:
                with suppress(pa.ArrowInvalid):
                    return self._parse_pieces(start, attempt, quoted, strict=True)
        return self._parse_pieces(start, text, quoted, strict=False)

    def _parse_pieces(
        self, start: int, types: list[pa.DataType], quoted: bool, strict: bool
    ) -> tuple[pa.Table, dict[int, str]]:
        # Without quotes every line is a row, so the text can be cut at any line's end.
        size = len(self.data) if quoted else PIECE_BYTES
        parse = partial(self._parse_piece, types=types, quoted=quoted, strict=strict)
        with ThreadPoolExecutor(pa.cpu_count()) as pool:
            parts = list(pool.map(parse, blocks(self.data, start, size)))
        ragged: dict[int, str] = {}
        above = 0
        for cells, rows in parts:
            ragged |= {above + position: row for position, row in rows.items()}
            above += len(cells) + len(rows)
        return pa.concat_tables(cells for cells, _ in parts), ragged

    def _parse_piece(
        self, piece: slice, types: list[pa.DataType], quoted: bool, strict: bool
    ) -> tuple[pa.Table, dict[int, str]]:
        """Arrow knows a ragged row's position only on one thread, and `strict` allows none."""
        columns = {str(i): kind for i, kind in enumerate(types)}
        ragged: dict[int, str] = {}

        def set_aside(row: pyarrow.csv.InvalidRow) -> str:
            ragged[row.number - 1] = row.text
            return "skip"

        cells = pyarrow.csv.read_csv(
            pa.BufferReader(pa.py_buffer(self.data)[piece]),
            pyarrow.csv.ReadOptions(
                column_names=list(columns),
                use_threads=strict and quoted,
                block_size=2**14 * max(len(types), 64),
            ),
            pyarrow.csv.ParseOptions(
                delimiter=self.separator,
                newlines_in_values=quoted,
                ignore_empty_lines=False,
                invalid_row_handler=None if strict else set_aside,
            ),
            pyarrow.csv.ConvertOptions(column_types=columns, null_values=[""], check_utf8=False),
        )
        return cells, ragged

    @staticmethod
    def _breaks(cells: pa.Table) -> NDArray[np.int64]:
        counts = (pc.count_substring_regex(column, LINE_BREAK) for column in _texts(cells))
        return sum(map(np.asarray, counts), np.zeros(len(cells), dtype=np.int64))

    def _check_closed(self, last_lines: int) -> None:
        """Arrow accepts a last row that ends inside quotes, as in a file that was cut short."""
        last_row = b"".join(self.data[-SAMPLE_BYTES:].splitlines(keepends=True)[-last_lines:])
        rows = split_rows(last_row.decode(errors="ignore") + "\nend", self.separator)
        if rows[-1].cells != ["end"]:
            raise InputError(OPEN_QUOTE)

    def _check_quotes(
        self, cells: pa.Table, lines: NDArray[np.int64], spans: NDArray[np.int64]
    ) -> None:
        """Arrow lets a stray quotation mark swallow the rows after it without a word."""
        if (spans > 1).any():
            long = cells.filter(spans > 1)
            inside = sum(np.asarray(pc.count_substring(c, self.separator)) for c in _texts(long))
            swallowed = inside >= (spans[spans > 1] - 1) * max(cells.num_columns - 1, 1)
            if swallowed.any():
                self.report.doubt(
                    None,
                    f"A quoted cell on {name_lines(lines[spans > 1][swallowed])} runs over the "
                    "next lines: if those are rows, remove the stray quotation mark.",
                )


def _texts(cells: pa.Table) -> list[pa.ChunkedArray]:
    return [column for column in cells.columns if column.type == pa.string()]


def _offset(data: bytes, line: int) -> int:
    """Where a line starts, or the end of the data if there are fewer lines."""
    match = next(islice(_LINE.finditer(data), min(line - 1, len(data)), None), None)
    return match.start() if match else len(data)


def _sample(data: bytes, first_line: int) -> bytes:
    """Enough whole lines to judge the table by, however many comments come first."""
    start = end = _offset(data, first_line)
    rows = size = 0
    for line in _LINE.finditer(data, start):
        end = line.end()
        if line[0].strip() and (rows or not line[0].startswith(b"#")):
            rows, size = rows + 1, size + len(line[0])
        if rows >= HEAD_ROWS or (size > SAMPLE_BYTES and rows > 10) or end - start > 2**24:
            break
    return data[start:end]
