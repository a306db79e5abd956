"""Dates, with or without a time of day. The order of day and month is never guessed."""

import calendar
import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from gdcore.data.reading.number_formats import SAMPLE, matches, read_numbers
from gdcore.data.reading.options import Reading
from gdcore.data.reading.table import Choices
from gdcore.wording import quoted

_MONTHS = {month.name.lower()[:end]: month for month in calendar.Month for end in (3, 4, None)}
_YEAR = r"(?P<year>\d{4}|\d\d)"
_NAMED = r"(?P<month>[A-Za-z]{3,9})"
_TH = "(?:st|nd|rd|th)?"
_EITHER_ORDER = re.compile(rf"(?P<day>\d\d?)([-/.])(?P<month>\d\d?)\2{_YEAR}")
_SPELLINGS = [
    _EITHER_ORDER,
    re.compile(r"(?P<year>\d{4})[-/.年](?P<month>\d\d?)[-/.月](?P<day>\d\d?)日?"),
    re.compile(r"(?P<year>\d{4})(?:[-/](?=\d\d)|M|年)(?P<month>\d\d?)月?"),
    re.compile(r"(?P<month>\d\d?)[-/.](?P<year>\d{4})"),
    re.compile(r"(?P<year>\d{4})[-/. ]?[QqTK](?P<quarter>[1-4])"),
    re.compile(rf"(?P<quarter>[1-4])[QT][- ']?{_YEAR}"),
    re.compile(rf"[QqTK](?P<quarter>[1-4])[-/ ']+{_YEAR}"),
    re.compile(rf"(?P<day>\d\d?){_TH}[-/ ]?{_NAMED}\.?,?[-/ ]?{_YEAR}"),
    re.compile(rf"{_NAMED}\.?[-/ ]?(?:(?P<day>\d\d?){_TH},?[- ])?'?{_YEAR}"),
    re.compile(rf"(?P<year>\d{{4}})[- ]{_NAMED}(?:[- ](?P<day>\d\d?))?"),
    re.compile(rf"(?P<year>\d\d)-{_NAMED}"),  # a spreadsheet's way with 2022-01
    re.compile(r"(?P<year>\d{4})(?:(?P<month>\d\d)(?P<day>\d\d)?)?"),  # numbers, unless forced
]
_DAY_AND_TIME = (
    r"(?s)^(?:(?i:mon|tue|wed|thu|fri|sat|sun)[A-Za-z]*\.?,? +)?"
    r"(?P<day>.*?)(?:(?:T|,? +(?:at )?)(?P<time>\d\d?:\d\d.*|\d{6}Z?))?$"
)
_BESIDE_WEEKDAY = re.compile(  # in any language
    r"^(?:[^\W\d]+\.?,? )?((?=.*\d{4})\d+[-/.]\d+[-/.]\d+)(?:,? ?\(?[^\W\d]+\)?)?$"
)
_TIME = re.compile(
    r"(?i)(\d\d?):?([0-5]\d)(?::?([0-5]\d(?:\.\d+)?))? ?([AP]M)?"
    r" ?(?:Z|UTC|[A-Z]{1,3}T)?(?:([-+])(\d\d?):?(\d\d)?)?(?: \(.*\))?"
)
SERIAL, SERIAL_ZERO = r"^\d{5}([.,]\d+)?$", np.datetime64("1899-12-30")  # Excel counts days
FIRST_YEAR = 1969  # of the hundred that two digits stand for, unless the user says
DOUBTFUL_FROM = np.datetime64("2030")  # from here on, the century before is as likely
ORDERS: Choices = {"Day first": {"day_first": True}, "Month first": {"day_first": False}}


@dataclass
class Dates:
    """A column's dates, with NaT for a cell that is no date, and any question about them."""

    values: NDArray[np.datetime64]
    day_first: bool | None = None  # None when the order plays no part
    notations: list[str] = field(default_factory=list)
    question: str = ""
    choices: Choices = field(default_factory=dict)


def is_date(cell: str) -> bool:
    if cell.replace(".", "", 1).isdigit() or not re.search(r"\d\d", cell):
        return False
    day, time = next(re.finditer(_DAY_AND_TIME, cell)).groups("")
    return _parse_time(time) is not None and bool(_parse_day(day, True) or _parse_day(day, False))


def read_dates(cells: pa.Array, given: Reading, name: str) -> Dates | None:
    """Returns the column as dates, or None if its first cells are mostly something else."""
    sample = [cell for cell in cells.drop_null()[:SAMPLE].to_pylist() if is_date(cell)]
    forced = given.types.get(name) == "date"
    if not forced and len(sample) <= min(SAMPLE, len(cells) - cells.null_count) / 2:
        return None
    with suppress(pa.ArrowInvalid):  # ISO 8601 is the usual spelling, and Arrow's own
        cells[:SAMPLE].cast(pa.timestamp("us"))
        return Dates(cells.cast(pa.timestamp("us")).to_numpy(zero_copy_only=False))
    coded = cells.fill_null("").dictionary_encode()
    parts = pc.extract_regex(coded.dictionary, _DAY_AND_TIME)
    days, times = (parts.field(part).dictionary_encode() for part in ("day", "time"))
    written, first_year = days.dictionary.to_pylist(), given.years_from.get(name, FIRST_YEAR)

    def parsed(day_first: bool | None, first_year: int) -> NDArray[np.datetime64]:
        return np.array([_parse_day(d, bool(day_first), first_year) for d in written], "M8[D]")

    day_first, open_order = _day_first(parsed(True, first_year), parsed(False, first_year), given)
    distinct = parsed(day_first, first_year)
    clock = np.array([_parse_time(time) for time in times.dictionary.to_pylist()], "m8[us]")
    dates = Dates((distinct[days.indices] + clock[times.indices])[coded.indices], day_first)
    if has_serials := forced and (serial := matches(cells, SERIAL)).any():
        seconds = np.round(86_400 * read_numbers(cells.filter(serial), ".").values)
        dates.values[serial] = SERIAL_ZERO + seconds.astype("m8[s]")
    short_years = bool(sample) and not re.search(r"\d{4}", " ".join(sample))
    notations = {
        "the day first": day_first is True,
        "the month first": day_first is False,
        f"two-digit years, taken to be in {first_year}–{first_year + 99}": short_years,
        "numbers as Excel's count of days": has_serials,
        "time zones, converted to UTC": any(re.search("[-+]", str(t)) for t in times.dictionary),
    }
    dates.notations = [notation for notation, holds in notations.items() if holds]
    such = f"dates such as {quoted(next(iter(sample), written[0]))} do not show"
    in_order = len(written) < 6 or not (distinct[1:] < distinct[:-1]).any()
    if open_order:
        dates.question, dates.choices = f"{such} whether the day or the month comes first", ORDERS
    elif not forced and _may_be_days(written):
        dates.question = f"{such} whether the number is a year or a day"
        dates.choices = {"It is a year": {"types": {name: "date"}}}
    elif not forced and short_years and written == sorted(written) and not in_order:
        dates.question = f"{such} whether the year comes first (if so, write it in full) or last"
        dates.choices = {"The year comes last": {"types": {name: "date"}}}
    elif short_years and name not in given.years_from and (distinct >= DOUBTFUL_FROM).any():
        dates.question = f"{such} their century"
        for year in (2000, 1900, 1930):
            years = pd.DatetimeIndex(parsed(day_first, year)).dropna().year
            dates.choices[f"{years.min()}–{years.max()}"] = {"years_from": {name: year}}
    return dates


def _may_be_days(written: list[str]) -> bool:
    """Whether the numbers may be days and not years, as in Jan-22, Jan-23."""
    short = [day for day in written if re.fullmatch(r"(?i)[a-z]+\W*[0-3]\d|[0-3]\d-[a-z]+", day)]
    months, numbers = ([re.sub(other, "", day) for day in short] for other in (r"\d", r"\D"))
    return max(sum(a == b for a, b in pairwise(months)), len({*numbers}) - 1) > len(written) / 2


def _day_first(
    by_day: NDArray[Any], by_month: NDArray[Any], given: Reading
) -> tuple[bool | None, bool]:
    """Whether the day comes first, and whether that is an open question."""
    if np.array_equal(by_day, by_month, equal_nan=True):
        return None, False
    if given.day_first is not None:
        return given.day_first, False
    for_day = np.count_nonzero(np.isnat(by_month) & ~np.isnat(by_day))
    for_month = np.count_nonzero(np.isnat(by_day) & ~np.isnat(by_month))
    may_be_a_typo = for_day + for_month == 1 and len(by_day) > 15
    return bool(for_day > for_month), bool(for_day) == bool(for_month) or may_be_a_typo


def _parse_day(text: str, day_first: bool, first_year: int = FIRST_YEAR) -> date | None:
    text = _BESIDE_WEEKDAY.sub(r"\1", text)
    match = next(filter(None, (spelling.fullmatch(text) for spelling in _SPELLINGS)), None)
    if match is None:
        return None
    parts = {"day": "1", "month": "1"} | {k: part for k, part in match.groupdict().items() if part}
    year, month, day = int(parts["year"]), parts["month"], parts["day"]
    if "quarter" in parts:
        month = str(3 * int(parts["quarter"]) - 2)
    if match.re is _EITHER_ORDER and not day_first:
        day, month = month, day
    if len(parts["year"]) == 2:
        year = first_year + (year - first_year) % 100
    try:
        return date(year, _MONTHS.get(month.lower()) or int(month), int(day))
    except ValueError:
        return None


def _parse_time(text: str) -> int | None:
    """Returns microseconds from midnight, in UTC if the time gives its offset."""
    match = _TIME.fullmatch(text or "0:00")
    if match is None or int(match[1]) > 24:
        return None
    hour, minute, second, half_day, sign, zone_hours, zone_minutes = match.groups("")
    hours = int(hour) % 12 + 12 * (half_day.upper() == "PM") if half_day else int(hour)
    zone = 60 * int(zone_hours or 0) + int(zone_minutes or 0)
    minutes = 60 * hours + int(minute) - (-zone if sign == "-" else zone)
    return round((60 * minutes + float(second or 0)) * 1e6)
