"""The visitor's answers about a file: one by one, in words, and which hold for another table."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from gdcore.data.reading import ENCODINGS, SEPARATORS, Reading, Table
from gdcore.data.reading.encoding import UNICODE
from gdcore.data.reading.number_formats import read_numbers
from gdcore.data.reading.options import BY_COLUMN
from gdcore.page.view import Experiment
from gdcore.visit.file import File
from gdcore.wording import capitalised, listed, name_lines, quoted


class Answer(NamedTuple):
    """The least part of a Reading. Buttons add and remove these, so clicks add up in any order."""

    key: str
    column: str | None  # its name in the file
    value: Any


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
    keep_totals=Option("Totals", "Rows of totals {}", {True: "kept as data", False: "skipped"}),
    transpose=Option("Variables", "Variables {}", {False: "in columns", True: "in rows"}),
)
TYPE_WORDS = frozendict(
    number="numbers", measurement="numbers (5K is 5)", abbreviated="numbers (5K is 5,000)",
    category="categories", date="dates",
)  # fmt: skip


def answers_in(overrides: Mapping[str, Any]) -> list[Answer]:
    return [
        Answer(key, column, each)
        for key, value in overrides.items()
        for column, own in (value.items() if key in BY_COLUMN else [(None, value)])
        for each in (own if isinstance(own, tuple) else [own])
    ]


def reading_of(answers: Iterable[Answer]) -> Reading:
    overrides: dict[str, Any] = {}
    for key, column, value in answers:
        holder, slot = (
            (overrides, key) if column is None else (overrides.setdefault(key, {}), column)
        )
        is_list = key in ("missing", "missing_in", "zero_in", "merge_levels", "leave_out")
        holder[slot] = (*holder.get(slot, ()), value) if is_list else value
    return Reading.of(overrides)


def in_words(reading: Reading) -> dict[str, list[Answer]]:
    """Returns a phrase for each override but the sheet, with the answers that it stands for."""
    groups: dict[object, list[Answer]] = {}
    for answer in answers_in(replace(reading, sheet=None).keywords()):
        groups.setdefault(answer if answer.key == "merge_levels" else answer[:2], []).append(answer)
    return {_phrase(*group[0], [each.value for each in group]): group for group in groups.values()}


def _phrase(key: str, column: str | None, value: Any, values: list[Any]) -> str:
    match key:
        case "header":
            return f"Names from line {value}" if value else "No header"
        case "leave_out":
            return capitalised(f"{name_lines(sorted(values), 10)} left out")
        case "merge_levels":
            return f"Like levels of {quoted(value)} merged"
        case "missing":
            return f"{listed(values)} as missing in every column"
        case "missing_in" | "zero_in":
            return f"{listed(values)} as {key.removesuffix('_in')} in {quoted(column)}"
        case "types":
            return f"{quoted(column)} read as {TYPE_WORDS[value]}"
        case "years_from":
            return f"The years of {quoted(column)} in {value}–{value + 99}"
        case "rename":
            return f"{quoted(column)} renamed {quoted(value)}"
    return OPTIONS[key].phrase.format(OPTIONS[key].choices.get(value, value))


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
    for reading in (earlier, replace(earlier, separator=None, header=None, transpose=None)):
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


def left_out_rows(table: Table) -> dict[int, object]:
    """Returns the rows that were left out, in a form in which 8 and 8.0 are the same."""

    def row(cells: list[str]) -> tuple[object, ...]:
        numbers = read_numbers(pa.array(cells), table.reading.decimal or ".").values
        return tuple(c if np.isnan(n) else n for c, n in zip(cells, numbers, strict=True))

    return {line: (line, *row(cells)) for line, cells in table.left_out.items()}
