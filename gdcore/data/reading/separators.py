"""Finding what separates the cells of a text file."""

import csv
import io
import re
from collections.abc import Collection
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from gdcore.data.reading.cells import Kind, Row, kind_of, usual_width, without_comments
from gdcore.data.reading.options import SEPARATORS
from gdcore.data.reading.source import HEAD_ROWS
from gdcore.data.reading.table import Report
from gdcore.errors import InputError

LINE_BREAK = r"\r\n?|\n"
NO_SEPARATOR = "\x1f"  # stands in for the separator in a file of one column
OPEN_QUOTE = (
    "A quotation mark opens a cell and is never closed, or a cell is too long: "
    "the file may be cut short, so save it again or remove the stray mark."
)
DECLARED = re.compile(rb'"?sep=([\t !#-~])"?[,;\t]*(?:\r\n?|\n)')  # Excel's hint, on line 1
_QUOTED = rb'"((?:[^"]|"")*)"', rb"""'((?:\\'|\b'\b|[^'"\r\n])*)'"""
_MEGABYTE = re.compile(rb"(?s).{1,1000000}[^\r\n]*")  # at a time, as `sub` keeps every piece
_SPACED_NUMBERS = re.compile(r"\d +[-+.]?\d+(\.\d*)?(?!\S)")
_UNSPLIT = re.compile(rf"[\t;|]|,(?! \D)|{_SPACED_NUMBERS.pattern}")


class _Score(NamedTuple):
    regularity: float = 0  # 1 if every line has as many cells
    cleanness: float = 0  # 1 if no cell seems to hold several


def split_rows(text: str, separator: str, first_line: int = 1) -> list[Row]:
    """Splits a short text into rows, which may differ in length."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
    rows, line = [], first_line
    try:
        for cells in reader:
            rows.append(Row(line, [cell.strip() for cell in cells] or [""]))
            line = first_line + reader.line_num
    except csv.Error as error:
        raise InputError(OPEN_QUOTE) from error
    return rows


def standardise(data: bytes, separator: str, sample: bytes) -> bytes:
    """Rewrites the text so that exactly one separator stands between two cells."""
    ends = rb"\r\n" + re.escape(separator.encode())
    cell = re.compile(rb"(?<![^%b]) {,99}+(?:%b|%b(?= *+(?![^%b])))" % (ends, *_QUOTED, ends))
    tidy = re.compile(rb"""(?:(?:'[^'"\r\n]*+'|[^'"%b]*+)(?:[%b]|\Z))*+""" % (ends, ends))

    def double_quoted(text: bytes) -> bytes:  # no other quote counts, and only at a cell's start
        return text.replace(b"'", b'"') if tidy.fullmatch(text) else cell.sub(rb'"\1\2"', text)

    padded = separator != " " and re.search(re.escape(separator.encode()) + b' +"', sample)
    if padded or (b"'" in sample and any(single for _, single in cell.findall(sample))):
        data = b"".join(double_quoted(part[0]) for part in _MEGABYTE.finditer(data))
    if separator != " ":
        return data
    cuts = _fixed_cuts(sample)
    return _quote_fixed(data, cuts) if cuts else _single_spaces(data)


def _fixed_cuts(sample: bytes) -> list[int]:
    """Returns where cells start, in aligned lines with empty cells or spaces within cells."""
    lines = [line for line in sample.decode().splitlines() if line.strip() and line[0] != "#"]
    if len({len(line.split()) for line in lines}) < 2 or re.search(rb"""["\t]|(?<!\S)'""", sample):
        return []
    length = max(map(len, lines))
    occupied = np.zeros(length, dtype=bool)
    for line in lines:
        occupied[: len(line)] |= np.frombuffer(line.encode("ascii", "replace"), "S1") != b" "
    starts = [*(np.flatnonzero(~occupied[:-1] & occupied[1:]) + 1).tolist(), length]
    return [s for s, end in pairwise(starts) if lines[0][s:end].strip()] if b"  " in sample else []


def _quote_fixed(data: bytes, cuts: list[int]) -> bytes:
    def quoted(line: str) -> str:
        if line.startswith("#") or any(line[cut - 1 : cut].strip() for cut in cuts):
            return " ".join(line.split())
        cells = (line[start:end].strip() for start, end in pairwise([0, *cuts, len(line)]))
        return " ".join('"' + cell.replace('"', '""') + '"' for cell in cells)

    return "\n".join(map(quoted, re.split(LINE_BREAK, data.decode().rstrip()))).encode()


def _single_spaces(data: bytes) -> bytes:
    text = np.frombuffer(data.replace(b'\\"', b'""'), np.uint8)  # R escapes quotes as \"
    gap = (text == ord(" ")) | (text == ord("\t"))
    if b'"' in data:
        gap &= ~np.logical_xor.accumulate(text == ord('"'))
    spare = gap.copy()
    spare[1:] &= gap[:-1] | (text[:-1] == ord("\n")) | (text[:-1] == ord("\r"))
    if b"\t" in data:
        text = np.where(gap, np.uint8(ord(" ")), text)
    single: bytes = text[~spare].tobytes()
    return single.replace(b" \n", b"\n").replace(b" \r", b"\r").rstrip(b" ")


def find_separator(sample: bytes, report: Report, among: Collection[str] = SEPARATORS) -> str:
    """Returns the separator that gives the most regular table, with the cleanest cells."""
    text = sample.decode()
    tried = [mark for mark in among if mark in text]
    scores = {mark: _score(sample, mark) if mark in tried else _Score() for mark in SEPARATORS}
    # Spaces cut at tabs too, so they rival tabs only by lining up more rows or parting numbers.
    if scores["\t"].regularity >= scores[" "].regularity > 0 and not _SPACED_NUMBERS.search(text):
        del scores[" "]
    best = max(scores, key=lambda mark: scores[mark].regularity * scores[mark].cleanness)
    if not scores[best].regularity:
        return NO_SEPARATOR
    name, *values = [line.strip() for line in text.splitlines() if line.strip()][:HEAD_ROWS]
    one_name = best in ", " and not re.search(f"[{best};|\t]", name) and kind_of(name) is Kind.WORD
    if one_name and values and all(kind_of(value) is not Kind.WORD for value in values):
        report.doubt(
            "The lines under the first were read as one value each, but may hold several.",
            {f"Split them ({SEPARATORS[best]})": {"separator": best}},
        )
        return NO_SEPARATOR
    return best


def _score(sample: bytes, separator: str) -> _Score:
    try:
        text = standardise(sample, separator, sample).decode()
        rows = without_comments(split_rows(text, separator))
    except InputError:
        return _Score()
    if not rows or (width := usual_width(rows)) == 1:
        return _Score()
    regular = [row for row in rows if len(row.cells) == width]
    cells = [cell for row in regular[:: len(regular) // 8 + 1] for cell in row.cells[:50]]
    words = [cell for cell in cells if kind_of(cell) is Kind.WORD]
    if separator == " " and len(words) == len(cells) and not re.search(rb'" "|\S  +\S', sample):
        return _Score()  # one column of phrases
    unsplit = sum(bool(_UNSPLIT.search(word)) for word in words) / len(cells)
    # Titles may outnumber a short table's rows, but unsplit lines among them mean one column.
    stretch = rows[rows.index(regular[0]) :]
    # Cutting at fixed places gives every line its cells, though all but one may be empty.
    single = sum(len(row.filled if separator == " " else row.cells) == 1 for row in stretch)
    if 2 * single > len(stretch) or len(regular) == 1 < len(rows) - 2:
        return _Score()
    ragged = 1 - len(regular) / len(rows)
    covers_top = len(rows[0].cells) == width
    return _Score((1 - 0.5 * ragged) * (1 if covers_top else 0.8), 1 - 0.9 * unsplit)
