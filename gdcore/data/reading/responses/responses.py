"""`Responses`: a sheet of a class's answers, with every cell as its own text."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, count

MAX_BYTES = 20_000_000
MAX_CELLS = 1_000_000


@dataclass(frozen=True, eq=False)
class Responses:
    rows: list[list[str]]  # all of them, titles and blank ones too, each as wide as the table
    header: int  # the row that names the columns, counted from 1, or 0 if there is none
    column: int  # the likeliest to hold the answers, counted from 0
    separator: str | None  # None for a workbook
    sheet: str | None
    sheets: list[str]
    doubts: list[str]  # they name rows by number, and never quote one

    @property
    def names(self) -> list[str]:
        """The columns' names, which may be empty or repeated."""
        return self.rows[self.header - 1] if self.header else [""] * len(self.rows[0])

    @property
    def nbytes(self) -> int:
        return sum(row.__sizeof__() + sum(map(str.__sizeof__, row)) for row in self.rows)

    def answers(self, column: int) -> dict[int, str]:
        """Returns a column's cells by row number. In a wider table, an empty row is nobody's."""
        below = enumerate(self.rows[self.header :], self.header + 1)
        alone = sum(map(any, zip(*self.rows, strict=True))) == 1
        return {number: row[column] for number, row in below if alone or "".join(row).strip()}

    def extended(
        self, names: Sequence[str], cells: Mapping[int, Sequence[str]]
    ) -> Iterator[list[str]]:
        """Yields the rows with more columns, whose `cells` go by row number.

        If one of their names is taken, all get the same number, so that they are seen to belong
        together. A table that has no header is given one.
        """
        taken = {name.strip().casefold() for name in self.names}
        endings = chain([""], (f" ({number})" for number in count(2)))
        ending = next(e for e in endings if taken.isdisjoint((n + e).casefold() for n in names))
        added = {**cells, self.header: [name + ending for name in names]}
        if not self.header:
            yield [*(f"column {place}" for place, _ in enumerate(self.names, 1)), *added[0]]
        for number, row in enumerate(self.rows, 1):
            yield [*row, *added.get(number, [""] * len(names))]
