"""The result of reading a file: the table, with notes and doubts on how it was read."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from gdcore.arrays import Ints
from gdcore.data.reading.options import Reading
from gdcore.wording import name_lines, quoted

type Choices = dict[str, dict[str, Any]]

MAX_LISTED = 10  # lines, columns or words that one note spells out


@dataclass(frozen=True)
class Doubt:
    """A reading that may be wrong, in one column or (None) in the whole table.

    `choices` maps a label to the `read_table` overrides that settle the doubt. It is empty when
    only a change to the file can.
    """

    column: str | None
    message: str
    choices: Choices = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Table:
    """The table that was read from a file. `lines` holds each row's line, counted from 1."""

    frame: pd.DataFrame
    notes: list[str]
    doubts: list[Doubt]
    lines: Ints
    sheets: list[str]
    reading: Reading
    left_out: dict[int, list[str]]  # the cells on each line that `leave_out` took away


@dataclass
class Report:
    """Collects notes and doubts while a file is read, or one column of it."""

    column: str | None = None
    notes: list[str] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    left_out: dict[int, list[str]] = field(default_factory=dict)

    def note(self, message: str) -> None:
        self.notes.append(f"Column {quoted(self.column)}: {message}." if self.column else message)

    def doubt(self, message: str, choices: Choices | None = None) -> None:
        self.note(message)
        self.doubts.append(Doubt(self.column, self.notes[-1], choices or {}))

    def skipped(self, lines: ArrayLike, reason: str) -> None:
        if np.size(lines):
            self.note(f"Skipped {name_lines(lines, MAX_LISTED)}: {reason}.")
