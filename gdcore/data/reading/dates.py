"""Dates, with or without a time of day. The order of day and month is never guessed."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .buffers import per_value
from .missing import MARKS
from .numbers import SAMPLE

_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
_MONTHS = {
    spelling: number
    for number, name in enumerate(_MONTH_NAMES.split(), 1)
    for spelling in (name, name[:3], name[:4])
}
_YEAR = r"(?P<year>\d{4}|\d\d)"
_EITHER_ORDER = re.compile(rf"(?P<day>\d\d?)([-/.])(?P<month>\d\d?)\2{_YEAR}")
_SPELLINGS = [
    _EITHER_ORDER,
    re.compile(r"(?P<year>\d{4})[-/.年](?P<month>\d\d?)[-/.月](?P<day>\d\d?)日?"),
    re.compile(r"(?P<year>\d{4})[-/](?P<month>\d\d)"),
    re.compile(rf"(?P<day>\d\d?)[-/ ]?(?P<month>[A-Za-z]{{3,9}})\.?,?[-/ ]?{_YEAR}"),
    re.compile(r"(?P<month>[A-Za-z]{3,9})\.?[- ](?:(?P<day>\d\d?),?[- ])?(?P<year>\d{4})"),
]
_DAY_AND_TIME = r"(?s)^(?P<day>.*?)(?:(?:T|,? +)(?P<time>\d\d?:\d\d.*))?$"
_TIME = re.compile(
    r"(?i)(\d\d?):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))? ?([AP]M)?"
    r" ?(?:Z|UTC|GMT)?(?:([-+])(\d\d?):?(\d\d)?)?"
)


@dataclass
class Dates:
    """A column's dates, NaT where a cell is missing or no date."""

    values: NDArray[np.datetime64]
    day_first: bool | None = None  # None when the order plays no part
    ambiguous: bool = False  # the cells allow both orders, or some need one and some the other
    habits: tuple[str, ...] = ()


def is_date(cell: str) -> bool:
    day = re.split(r"(?:T|,? +)(?=\d\d?:\d\d)", cell)[0]
    return bool(_parse_day(day, True) or _parse_day(day, False))


def are_ambiguous(column: pd.Series) -> bool:
    """Whether a text column holds dates whose day and month could be either way round."""
    present = column.dropna()
    if not any(_EITHER_ORDER.match(str(cell)) for cell in present.iloc[:SAMPLE]):
        return False
    dates = read_dates(pa.array([str(cell) for cell in present.unique() if cell not in MARKS]))
    return dates is not None and dates.ambiguous


def read_dates(cells: pa.Array, day_first: bool | None = None) -> Dates | None:
    """The column as dates, or None if its first cells are mostly something else."""
    sample = cells.drop_null()[:SAMPLE].to_pylist()
    if sum(map(is_date, sample)) <= len(sample) / 2:
        return None
    with suppress(pa.ArrowInvalid):  # ISO 8601 is the usual spelling, and Arrow's own
        cells[:SAMPLE].cast(pa.timestamp("us"))
        return Dates(cells.cast(pa.timestamp("us")).to_numpy(zero_copy_only=False))
    parts = per_value(cells.fill_null(""), lambda text: pc.extract_regex(text, _DAY_AND_TIME))
    days, times = (parts.field(name).dictionary_encode() for name in ("day", "time"))
    by_day = _convert(days, lambda day: _parse_day(day, True), "datetime64[D]")
    by_month = _convert(days, lambda day: _parse_day(day, False), "datetime64[D]")
    needs_day_first = bool((np.isnat(by_month) & ~np.isnat(by_day)).any())
    needs_month_first = bool((np.isnat(by_day) & ~np.isnat(by_month)).any())
    ambiguous = False
    if needs_day_first != needs_month_first:
        day_first = needs_day_first
    elif np.array_equal(by_day, by_month, equal_nan=True):
        day_first = None
    else:
        ambiguous = day_first is None
    habits = {
        "two-digit years, taken to be in 1969–2068": not re.search(r"\d{4}", " ".join(sample)),
        "time zones, converted to UTC": bool(
            re.search("[-+]", "".join(map(str, times.dictionary)))
        ),
    }
    values = (by_day if day_first else by_month) + _convert(times, _parse_time, "timedelta64[us]")
    return Dates(values, day_first, ambiguous, tuple(h for h in habits if habits[h]))


def _convert(parts: pa.DictionaryArray, parse: Callable[[str], object], dtype: str) -> NDArray[Any]:
    """Parse each distinct day or time once, since even a long column has few of them."""
    parsed = np.array([parse(text) for text in parts.dictionary.to_pylist()], dtype=dtype)
    return np.take(parsed, np.asarray(parts.indices))


def _parse_day(text: str, day_first: bool) -> date | None:
    match = next(filter(None, (spelling.fullmatch(text) for spelling in _SPELLINGS)), None)
    if match is None:
        return None
    year, month, day = int(match["year"]), match["month"], match.groupdict().get("day") or "1"
    if match.re is _EITHER_ORDER and not day_first:
        day, month = month, day
    if len(match["year"]) == 2:
        year += 1900 if year >= 69 else 2000
    try:
        return date(year, _MONTHS.get(month.lower()) or int(month), int(day))
    except ValueError:
        return None


def _parse_time(text: str) -> int | None:
    """Microseconds from midnight, in UTC if the time names its zone."""
    match = _TIME.fullmatch(text or "0:00")
    if match is None or int(match[1]) > 24:
        return None
    hour, minute, second, half_day, sign, zone_hours, zone_minutes = match.groups("")
    hours = int(hour) % 12 + 12 * (half_day.upper() == "PM") if half_day else int(hour)
    zone = 60 * int(zone_hours or 0) + int(zone_minutes or 0)
    minutes = 60 * hours + int(minute) - (-zone if sign == "-" else zone)
    return round((60 * minutes + float(second or 0)) * 1e6)
