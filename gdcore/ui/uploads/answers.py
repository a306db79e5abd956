"""The visitor's answers about a file: one by one, in words, and which hold for another table."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import groupby
from typing import Any, NamedTuple

from gdcore.data.reading import SEPARATORS, Reading, Table
from gdcore.data.reading.encoding import ENCODINGS, UNICODE
from gdcore.data.reading.options import BY_COLUMN, LISTS
from gdcore.page.view import Experiment
from gdcore.visit.file import File
from gdcore.wording import listed, name_lines, quoted


class Answer(NamedTuple):
    """The least part of a Reading. Buttons add and remove these, so clicks add up in any order."""

    key: str
    column: str | None  # its name in the file
    value: Any


# The overrides that are chosen from a list, with a word for each choice.
CHOICES: Mapping[str, Mapping[Any, str]] = frozendict(
    separator=SEPARATORS,
    decimal={".": "point", ",": "comma"},
    encoding=ENCODINGS,
    day_first={True: "day first", False: "month first"},
    keep_totals={True: "kept as data", False: "skipped"},
    transpose={False: "in columns", True: "in rows"},
    types={"number": "numbers", "category": "categories", "date": "dates"}
    | {"measurement": "numbers (5K is 5)", "abbreviated": "numbers (5K is 5,000)"},
)
PHRASES = frozendict(
    separator="cells separated by {word}",
    decimal="a decimal {word}",
    header="names from line {word}",
    encoding="text in {word}",
    missing="{texts} as missing in every column",
    day_first="dates with the {word}",
    keep_totals="rows of totals {word}",
    transpose="variables {word}",
    types="{column} read as {word}",
    missing_in="{texts} as missing in {column}",
    zero_in="{texts} as zero in {column}",
    years_from="the years of {column} from {word} on",
    rename="{column} renamed {texts}",
    merge_levels="like levels of {texts} merged",
)


def answers_in(given: Reading | Mapping[str, Any]) -> list[Answer]:
    overrides = given.keywords() if isinstance(given, Reading) else given
    return [
        Answer(key, column, each)
        for key, value in overrides.items()
        for column, own in (value.items() if key in BY_COLUMN else [(None, value)])
        for each in (own if isinstance(own, tuple) else [own])
    ]


def reading_of(answers: Iterable[Answer]) -> Reading:
    overrides: dict[str, Any] = {}
    for key, column, value in answers:
        holder = overrides if column is None else overrides.setdefault(key, {})
        slot, is_list = key if column is None else column, key in (*LISTS, "missing_in", "zero_in")
        holder[slot] = (*holder.get(slot, ()), value) if is_list else value
    return Reading.of(overrides)


def in_words(answers: Iterable[Answer]) -> Iterator[tuple[str, list[Answer]]]:
    """Yields a phrase for each override but the sheet, with the answers that it stands for."""
    for _, (*group,) in groupby(answers, lambda a: a if a.key == "merge_levels" else a[:2]):
        (key, column, _), values = group[0], [answer.value for answer in group]
        word = CHOICES.get(key, {}).get(values[0], values[0])
        phrase = PHRASES.get(key, "").format(word=word, texts=listed(values), column=quoted(column))
        if key == "leave_out":
            phrase = f"{name_lines(sorted(values), 10)} left out"
        elif key == "header" and not word:
            phrase = "no header"
        if phrase:
            yield phrase, group


def carried_over(earlier: Reading, file: File, model: Experiment) -> Reading | None:
    """Returns the earlier answers that hold for this file, or None if it lacks their columns."""
    if file.table(Reading(sheet=earlier.sheet)) is None:
        earlier = replace(earlier, sheet=None)
    if plain := file.table(Reading(sheet=earlier.sheet)):
        earlier = earlier.but(**dict.fromkeys(_contradicted(earlier, plain)))
    for reading in (earlier, replace(earlier, separator=None, header=None, transpose=None)):
        table = file.table(reading)
        if table and {*file.dataset(reading).named(model.names)} <= {*table.frame}:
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
