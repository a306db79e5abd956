"""What reading a file gives: the table, and an account of how it was read."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from gdcore.data.reading.options import Reading
from gdcore.wording import listed, quoted

Choices = dict[str, dict[str, Any]]

MAX_NOTES = 200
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
    """A file as read. `lines` holds each row's line in the file, counted from 1."""

    frame: pd.DataFrame
    notes: list[str]
    doubts: list[Doubt]
    lines: NDArray[np.int64]
    sheets: list[str]
    reading: Reading


@dataclass
class Report:
    """Collects notes and doubts while a file is read."""

    notes: list[str] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)

    def note(self, message: str) -> None:
        self.notes.append(message)

    def doubt(self, column: str | None, message: str, choices: Choices | None = None) -> None:
        self.notes.append(message)
        self.doubts.append(Doubt(column, message, choices or {}))

    def skipped(self, lines: ArrayLike, reason: str) -> None:
        if np.size(lines):
            self.note(f"Skipped {name_lines(lines, MAX_LISTED)}: {reason}.")

    def bounded_notes(self) -> list[str]:
        shown, more = self.notes[:MAX_NOTES], len(self.notes) - MAX_NOTES
        return [*shown, f"{more:,} more are not shown."] if more > 0 else shown


def name_lines(lines: ArrayLike, most: int = 3) -> str:
    """Ascending line numbers in words, such as "lines 1–3, 7"."""
    numbers = np.atleast_1d(lines)
    *runs, rest = np.split(numbers, np.flatnonzero(np.diff(numbers) != 1)[:most] + 1)
    if len(runs) < most:
        runs, rest = [*runs, rest], rest[:0]
    spans = ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    more = f" and {len(rest):,} more" if len(rest) else ""
    return f"{'lines' if len(numbers) > 1 else 'line'} {spans}{more}"


def quote(text: str) -> str:
    return quoted(_shorten(text))


def quote_all(texts: Sequence[str]) -> str:
    return listed([_shorten(text) for text in texts], MAX_LISTED)


def _shorten(text: str) -> str:
    """Text from the file, short enough to stand in a sentence."""
    return text if len(text) <= 60 else text[:59] + "…"
