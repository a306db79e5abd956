"""The visitor's answers about a file: in words, and which of them hold for another table."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from gdcore.data.reading import ENCODINGS, SEPARATORS, Reading, Table
from gdcore.data.reading.options import BY_COLUMN
from gdcore.page.view import Experiment
from gdcore.visit.file import File
from gdcore.wording import listed, quoted

UNICODE = ("utf_8", "utf_16")


class Option(NamedTuple):
    """A way to read the whole file that is chosen from a list."""

    label: str
    phrase: str  # for an answer, with a place for its choice
    choices: Mapping[Any, str]


OPTIONS = frozendict(
    separator=Option("Separator", "Cells separated by {}", SEPARATORS),
    decimal=Option("Decimal mark", "A decimal {}", {".": "point", ",": "comma"}),
    encoding=Option("Encoding", "Text in {}", ENCODINGS),
    day_first=Option("Dates", "Dates with the {}", {True: "day first", False: "month first"}),
    keep_totals=Option(
        "Rows of totals", "Rows of totals ({})", {True: "keep as data", False: "skip"}
    ),
)
TYPE_WORDS = frozendict(number="numbers", category="categories", date="dates")


def in_words(reading: Reading) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yields each answer but the sheet in words, with the overrides that take it back."""
    for key, option in OPTIONS.items():
        if (value := getattr(reading, key)) is not None:
            yield option.phrase.format(option.choices.get(value, value)), {key: None}
    if reading.header is not None:
        names = f"Names from line {reading.header}" if reading.header else "No header"
        yield names, {"header": None}
    if reading.missing:
        yield f"{listed(reading.missing)} as missing in every column", {"missing": ()}
    for key in BY_COLUMN:
        for column, value in getattr(reading, key).items():
            yield _for_column(key, quoted(column), value), {key: {column: None}}
    for column in reading.merge_levels:
        others = [other for other in reading.merge_levels if other != column]
        yield f"Like levels of {quoted(column)} merged", {"merge_levels": others}
    if lines := ", ".join(map(str, reading.leave_out)):
        noun = "Lines" if len(reading.leave_out) > 1 else "Line"
        yield f"{noun} {lines} left out", {"leave_out": ()}


def _for_column(key: str, column: str, value: Any) -> str:
    match key:
        case "types":
            return f"{column} read as {TYPE_WORDS[value]}"
        case "missing_in":
            return f"{listed(value)} as missing in {column}"
        case "zero_in":
            return f"{listed(value)} as zero in {column}"
        case "years_from":
            return f"The years of {column} in {value}–{value + 99}"
    return f"{column} renamed {quoted(value)}"


def has_columns(table: Table, experiment: Experiment) -> bool:
    """Whether the table has all that the model names. A link may list features with commas."""
    columns = {None, *table.frame.columns}
    names = [experiment.target, *(experiment.features or ())]
    return all(name in columns or {*str(name).split(",")} <= columns for name in names)


def carried_over(earlier: Reading, file: File, model: Experiment) -> Reading | None:
    """Returns the earlier answers that hold for this file, or None if it lacks their columns."""
    start = Reading(sheet=earlier.sheet)
    if earlier.sheet is not None and file.table(start) is None:
        earlier, start = replace(earlier, sheet=None), Reading()
    if plain := file.table(start):
        earlier = earlier.but(**dict.fromkeys(_contradicted(earlier, plain)))
    for reading in dict.fromkeys([earlier, replace(earlier, separator=None, header=None)]):
        if (table := file.table(reading)) and has_columns(table, model):
            return _for_its_columns(reading, table)
    return None


def _contradicted(earlier: Reading, plain: Table) -> list[str]:
    """Returns the answers that would overrule what a file plainly shows when read without any."""
    found = plain.reading
    asked = {key for doubt in plain.doubts for each in doubt.choices.values() for key in each}
    shows_otherwise = {
        "day_first": found.day_first not in (None, earlier.day_first),
        "decimal": found.decimal != earlier.decimal,
        "encoding": found.encoding in UNICODE and found.encoding != earlier.encoding,
        "header": earlier.header == 0 != found.header,
    }
    return [key for key, otherwise in shows_otherwise.items() if otherwise and key not in asked]


def _for_its_columns(reading: Reading, table: Table) -> Reading:
    present = set(map(reading.name_in_file, table.frame.columns))
    absent = {key: dict.fromkeys(getattr(reading, key).keys() - present) for key in BY_COLUMN}
    return reading.but(**absent, merge_levels=[c for c in reading.merge_levels if c in present])


def same_rows(lines: Sequence[int], before: Table | None, after: Table | None) -> list[int]:
    """Returns those of these lines that hold the same in both tables."""

    def row(table: Table | None, line: int) -> list[str] | None:
        if table is None:
            return None
        return [str(cell) for cell in table.frame[table.lines == line].to_numpy().flat]

    return [line for line in lines if row(before, line) and row(before, line) == row(after, line)]
