"""Rows of text cells, from either a text file or a workbook, and the kind of value in a cell."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import dropwhile, zip_longest
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from gdcore.arrays import Ints
from gdcore.data.reading.dates import is_date
from gdcore.data.reading.missing import MARKS
from gdcore.data.reading.number_formats import is_number
from gdcore.data.reading.source import HEAD_ROWS, check_shape

BOOLEANS = ("true", "false")


class Row(NamedTuple):
    """A row's cells without padding, and the line of the file on which it starts."""

    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


@dataclass
class Body:
    """The rows under the header. Those with too few or too many cells are in `ragged`."""

    cells: pa.Table
    lines: Ints
    ragged: list[Row] = field(default_factory=list)
    ends_mid_line: bool = False

    def rows_at(self, positions: Ints) -> list[Row]:
        if not len(positions):
            return []
        first = positions[0]
        part = self.cells[first : positions[-1] + 1].take(positions - first)
        columns = (column.to_pylist() for column in part.columns)
        rows = zip(self.lines[positions].tolist(), *columns, strict=True)
        return [Row(line, [cell.strip() for cell in cells]) for line, *cells in rows]

    def above(self, line: int) -> Body:
        count = int(np.searchsorted(self.lines, line))
        ragged = [row for row in self.ragged if row.line < line]
        ends_mid_line = self.ends_mid_line and (count, ragged) == (len(self.lines), self.ragged)
        return Body(self.cells[:count], self.lines[:count], ragged, ends_mid_line)

    def without(self, lines: Collection[int]) -> Body:
        if not (gone := set(lines)):
            return self
        kept = np.isin(self.lines, list(gone), invert=True)
        count = np.count_nonzero(kept)
        cells = self.cells[:count] if kept[:count].all() else self.cells.filter(kept)  # a copy
        ragged = [row for row in self.ragged if row.line not in gone]
        return Body(cells, self.lines[kept], ragged, self.ends_mid_line)

    def transposed(self) -> pa.Table:
        """Returns the rows as columns. One with a single cell is a title or a note."""
        check_shape(1, len(self.lines) + len(self.ragged))
        rows = sorted(self.rows_at(np.arange(len(self.lines))) + self.ragged)
        columns = [row.cells for row in rows if len(row.filled) > 1]
        return to_columns([*zip_longest(*columns, fillvalue="")], len(columns))


class Grid:
    """Rows that are already split into cells. `head` holds the first, from `first_line` on."""

    def __init__(self, cells: pa.Table, first_line: int) -> None:
        self.cells = cells
        head = self.body(first_line, cells.num_columns)
        self.head = head.rows_at(np.arange(min(len(head.lines), HEAD_ROWS)))

    def body(self, first_line: int, width: int) -> Body:
        lines = np.arange(first_line, len(self.cells) + 1)
        return Body(self.cells[first_line - 1 :].select(range(width)), lines)


class Kind(Enum):
    MISSING = auto()
    NUMBER = auto()
    DATE = auto()
    BOOLEAN = auto()
    WORD = auto()


def kind_of(cell: str) -> Kind:
    if cell in MARKS:
        return Kind.MISSING
    if is_number(cell):
        return Kind.NUMBER
    if cell.lower() in BOOLEANS:
        return Kind.BOOLEAN
    return Kind.DATE if is_date(cell) else Kind.WORD


def usual_width(rows: Sequence[Row]) -> int:
    """Returns the commonest number of cells. Titles and notes, of one cell, count for little."""
    votes: Counter[int] = Counter()
    for row in reversed(rows):  # so that a tie goes to the data, not to what is above it
        votes[len(row.cells)] += 3 if len(row.cells) > 1 else 1
    return votes.most_common(1)[0][0]


def without_comments(rows: Sequence[Row]) -> list[Row]:
    """Returns the rows that are neither blank nor comments, or the comments if that is all."""
    filled = [row for row in rows if any(row.cells)]
    rows = list(dropwhile(lambda row: row.cells[0].startswith("#"), filled))
    return [row for row in rows if row.cells[0][:2] not in ("#", "# ")] or filled


def to_columns(rows: Sequence[Sequence[str]], width: int) -> pa.Table:
    """Returns the rows as an Arrow table of text, cut or padded to the width."""
    columns = ([row[i] if i < len(row) else "" for row in rows] for i in range(width))
    return pa.table({str(i): pa.array(cells, pa.string()) for i, cells in enumerate(columns)})
