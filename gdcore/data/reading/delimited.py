"""Splitting a text file into cells: the first rows in Python, the bulk with Arrow."""

import re
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from gdcore.arrays import Ints
from gdcore.data.reading import separators
from gdcore.data.reading.cells import Body
from gdcore.data.reading.options import SEPARATORS
from gdcore.data.reading.separators import LINE_BREAK, NO_SEPARATOR, OPEN_QUOTE, split_rows
from gdcore.data.reading.source import HEAD_ROWS, check_shape
from gdcore.data.reading.table import Report
from gdcore.errors import InputError
from gdcore.wording import name_lines

SAMPLE_BYTES, TYPED_BYTES = 2**18, 2**16
_POINT = r"[(\[{]([-−+\d. eE]+[,;][-−+\d.,; eE]+)[)\]}]"
_POINTS = re.compile(rf"([^\n;\t(\[]*\n)?[^\d,;\t\n]*?(?:{_POINT}(?:and|[A-Z\s,;.\]}}])*+){{2,}}+")
_LIST = re.compile(r"([^\d\n,;\t:=]++)[:=] *+[(\[]?((?:[-−+\d. eE]++,?){3,}+)[)\]]?\s*")
_LINE = re.compile(rb"[^\r\n]*(?:\r\n?|\n|\Z)")


class TextFile:
    """A delimited file in UTF-8. `head` holds its first rows, from `first_line` on."""

    def __init__(self, data: bytes, separator: str | None, first_line: int, report: Report) -> None:
        self.report = report
        if declared := separators.DECLARED.match(data):
            separator, first_line = separator or declared[1].decode(), max(first_line, 2)
        data = _typed_lists(data.decode(), report).encode() if len(data) < TYPED_BYTES else data
        sample = _sample(data, first_line)
        self.separator = separator or separators.find_separator(sample, report)
        self.data = separators.standardise(data, self.separator, sample)
        self.head = split_rows(_sample(self.data, first_line).decode(), self.separator, first_line)
        if self.separator == NO_SEPARATOR and re.match(rb'"[^"\n]*[,;\t][^\n]*"\r?\n"', sample):
            report.doubt("Each line is one cell, in quotation marks: save it without them.")
        names = SEPARATORS | {NO_SEPARATOR: "none, so the table has one column"}
        report.note(f"Separator: {names.get(self.separator, self.separator)}.")

    def body(self, first_line: int, width: int) -> Body:
        data, start = self.data, _offset(self.data, first_line)
        ends_mid_line = not data.endswith((b"\n", b"\r"))
        line_count = data.count(b"\n" if b"\n" in data else b"\r", start) + ends_mid_line
        check_shape(line_count, width)
        quoted = data.find(b'"', start) >= 0
        cells, ragged = self._parse(start, width, quoted)

        # A row takes one line, and one more for each line break inside its cells.
        regular = np.ones(len(cells) + len(ragged), dtype=bool)
        regular[list(ragged)] = False
        spans = np.ones(len(regular), dtype=np.int64)
        if quoted and len(regular) != line_count:
            for column in cells.columns:
                spans[regular] += np.asarray(pc.count_substring_regex(column, LINE_BREAK))
            for position, row in ragged.items():
                spans[position] += len(re.findall(LINE_BREAK, row))
        lines = first_line + np.cumsum(spans) - spans
        if quoted:
            self._check_closed(int(spans[-1]))
            self._check_quotes(cells, lines[regular], spans[regular])
        rows = [split_rows(row, self.separator, int(lines[i]))[0] for i, row in ragged.items()]
        return Body(cells, lines[regular], rows, ends_mid_line)

    def _parse(self, start: int, width: int, quoted: bool) -> tuple[pa.Table, dict[int, str]]:
        """Returns the rows that have `width` cells, and the other rows' text by position."""
        columns = {str(i): pa.string() for i in range(width)}
        ragged: dict[int, str] = {}

        def set_aside(row: csv.InvalidRow) -> str:
            ragged[row.number - 1] = row.text
            return "skip"

        def parse(handler: Callable[[Any], str] | None) -> pa.Table:
            block = 2**14 * max(width, 64)
            return csv.read_csv(
                pa.BufferReader(pa.py_buffer(self.data)[start:]),
                csv.ReadOptions(use_threads=not handler, column_names=[*columns], block_size=block),
                csv.ParseOptions(
                    delimiter=self.separator,
                    newlines_in_values=quoted,
                    ignore_empty_lines=False,
                    invalid_row_handler=handler,
                ),
                csv.ConvertOptions(column_types=columns, check_utf8=False),
            )

        for handler in (None, set_aside):  # Arrow knows a ragged row's position only on one thread
            with suppress(pa.ArrowInvalid):
                return parse(handler), ragged
        raise InputError(OPEN_QUOTE)

    def _check_closed(self, last_lines: int) -> None:
        """Refuses a file that is cut short inside quotes, which Arrow accepts."""
        last_row = b"".join(self.data[-SAMPLE_BYTES:].splitlines(keepends=True)[-last_lines:])
        rows = split_rows(last_row.decode(errors="ignore") + "\nend", self.separator)
        if rows[-1].cells != ["end"]:
            raise InputError(OPEN_QUOTE)

    def _check_quotes(self, cells: pa.Table, lines: Ints, spans: Ints) -> None:
        """Adds a doubt where a stray quotation mark may have made one cell of several rows."""
        long = spans > 1
        rows = cells.filter(long)
        inside = sum(np.asarray(pc.count_substring(c, self.separator)) for c in rows.columns)
        joined = lines[long][inside >= (spans[long] - 1) * max(cells.num_columns - 1, 1)]
        if len(joined):
            self.report.doubt(
                f"A quoted cell on {name_lines(joined)} runs over the next lines: "
                "if those are rows, remove the stray quotation mark.",
            )


def _typed_lists(text: str, report: Report) -> str:
    """Returns points such as (1, 2), (2, 4), or lines such as x = [1, 2], as plain lines."""
    if points := _POINTS.fullmatch(text):
        report.note("Read the brackets as a list of points, and each point as a line.")
        return (points[1] or "") + "\n".join([*re.findall(_POINT, text), ""])
    is_lists = all(_LIST.fullmatch(line) for line in text.splitlines() if line)
    return _LIST.sub(r"\1,\2\n", text) if is_lists else text


def _offset(data: bytes, line: int) -> int:
    """Returns where a line starts, or the end of the data if there are fewer lines."""
    match = next(islice(_LINE.finditer(data), min(line - 1, len(data)), None), None)
    return match.start() if match else len(data)


def _sample(data: bytes, first_line: int) -> bytes:
    """Returns enough whole lines to judge the table by, however many comments come first."""
    start = end = _offset(data, first_line)
    rows = size = 0
    for line in _LINE.finditer(data, start):
        end = line.end()
        if line[0].strip() and (rows or not line[0].startswith(b"#")):
            rows, size = rows + 1, size + len(line[0])
        if rows >= HEAD_ROWS or (size > SAMPLE_BYTES and rows > 10) or end - start > 2**24:
            break
    return data[start:end]
