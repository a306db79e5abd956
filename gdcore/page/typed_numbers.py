"""Numbers as people type them into a box: −3, 0,5, 1 000, 1e-3.

A box reads digits and marks as a file's cell does. Where a comma or a point could be decimal or
could separate thousands, these functions raise an InputError that names both readings.
"""

import math
import re

import pyarrow as pa

from gdcore.data.reading import number_formats as formats
from gdcore.errors import InputError
from gdcore.wording import quoted

# For the saved player, which has no Python. If a text matches this pattern, `read_number` gives
# the value that JavaScript's `Number` does once its comma is a point.
UNAMBIGUOUS = (
    rf"^[-+]?(?:{formats.plain_pattern('.')}"
    rf"|(?!{formats.grouped_pattern('.')}$){formats.plain_pattern(',')})$"
)
_AS_A_SLIDER_SENDS = re.compile(r"-?[0-9]+(\.[0-9]+)?(e-?[0-9]{1,2})?")
_WITHOUT_UNIT = re.compile(r"[-+]?[\d.,' ]+(?:[eE][-+]?\d+)?")


def read_number(text: str, whole: bool = False) -> float | None:
    """Returns the number, or None for any other text. If `whole`, 1,000 and 1.000 are 1000."""
    text = text.strip()
    if _AS_A_SLIDER_SENDS.fullmatch(text) and not (whole and "." in text):
        return float(text)  # Arrow takes a tenth of a drag's time to say the same
    if not _WITHOUT_UNIT.fullmatch(text.translate(formats.TO_ASCII)):
        return None
    if whole:
        return max(_readings(text, ".") + _readings(text, ","), key=abs, default=None)
    return _only_reading(text, _readings(text, "."), ".")


def read_quantity(text: str, decimal: str, low: float, high: float) -> float | None:
    """Returns a number that may have a unit, as in $12, 58% or 1.2k, or None for any other text.

    `decimal` is the data's own mark. If only one reading lies from `low` to `high`, it is meant.
    """
    if re.search(r"\d\s+[a-z]{3,}$", text):  # "5 million" is not 5
        return None
    digits, letters = re.split(r"\s*(?=[a-zA-Z]*$)", text, maxsplit=1)
    if factor := formats.MULTIPLES.get(letters):
        values = [factor * value for value in _readings(digits, decimal)]
    else:
        values = _readings(text, decimal)
    in_range = [value for value in values if low <= value <= high]
    return _only_reading(text, in_range or values, decimal)


def split_numbers(text: str) -> list[str]:
    """Returns each number's text in a list such as [1, 2.5], 1,2 or 1; 2,5."""
    parts = re.split(r"\s*;\s*|\s*,\s+|\s+,\s*|\s+", text.strip().strip("[]() "))
    if len(parts) == 1 or "." in text:  # then no comma is a decimal mark
        return [number for part in parts for number in part.split(",")]
    return parts


def _readings(text: str, decimal: str) -> list[float]:
    """Returns the text's possible values, ascending. The other mark may be decimal too."""
    marks = {decimal, *(mark for mark in ".," if mark in text)}
    values = {float(formats.read_numbers(pa.array([text]), mark).values[0]) for mark in marks}
    return sorted(value for value in values if not math.isnan(value))


def _only_reading(text: str, values: list[float], decimal: str) -> float | None:
    if len(values) > 1:
        one, other = (f"{value:.15g}".replace(".", decimal) for value in values)
        raise InputError(f"{quoted(text)} could be {one} or {other}. Type one of those.")
    return values[0] if values else None
