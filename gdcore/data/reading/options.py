"""`Reading`: the overrides of how a file is read, with their checks and their link spelling."""

import csv
import io
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from numbers import Integral, Real
from typing import Any

from gdcore.errors import InputError
from gdcore.wording import listed, quoted

# In order of preference: the rarer a character is inside a cell, the earlier it comes.
SEPARATORS = frozendict(
    {"\t": "tab", ";": "semicolon", "|": "pipe", ",": "comma", " ": "aligned spaces"}
)
ENCODINGS = frozendict(
    {
        "utf_8": "UTF-8",
        "utf_16": "UTF-16",
        "cp1252": "Windows Western",
        "cp1250": "Windows Central European",
        "cp1251": "Windows Cyrillic",
        "cp1253": "Windows Greek",
        "cp1254": "Windows Turkish",
        "cp949": "Windows Korean",
        "cp950": "Big5",
        "gb18030": "GBK",
        "cp932": "Shift-JIS",
    }
)
TYPES = ("number", "category", "date")
_SIGNS = tuple("\t !#$%&'()*+,-./:;<=>?@[\\]^_`{|}~")
_LINK_WORDS = frozendict(true=True, false=False, none=None, auto=None)

type Check = Callable[[Any], bool]


def _is_text(value: object) -> bool:
    return isinstance(value, str)


def _is_name(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip())


def _is_mark(value: object) -> bool:
    return isinstance(value, str | Real)


def _is_bool(value: object) -> bool:
    return isinstance(value, bool)


def _is_whole(low: int, high: int = 10**9) -> Check:
    return lambda n: isinstance(n, Integral) and not _is_bool(n) and low <= int(n) <= high


def _option(accepts: Check, wanted: str, default: object = None) -> Any:
    """Declares an override. With the default (), it is a list of values that `accepts` passes."""
    return field(default=default, metadata={"accepts": accepts, "wanted": wanted})


def _by_column(accepts: Check, wanted: str) -> Any:
    """Declares an override with a value for each of some columns, by their names in the file."""
    return _option(accepts, f"columns, each with {wanted}", frozendict())


@dataclass(frozen=True)
class Reading:
    """The overrides of `read_table`, checked and hashable. A table's own adds what was detected."""

    sheet: str | None = _option(_is_text, "a sheet's name")
    separator: str | None = _option(_SIGNS.__contains__, "one sign, such as , or ; or a tab")
    decimal: str | None = _option(lambda mark: mark in (".", ","), "a point or a comma")
    header: int | None = _option(_is_whole(0), "a line number from 1, or 0 for no header")
    encoding: str | None = _option(_is_text, "an encoding's name, such as utf_8")
    missing: Sequence[str] = _option(_is_mark, "marks, such as -200", ())
    day_first: bool | None = _option(_is_bool, "true or false")
    keep_totals: bool | None = _option(_is_bool, "true or false")
    types: Mapping[str, str] = _by_column(lambda kind: kind in TYPES, "number, category or date")
    missing_in: Mapping[str, Sequence[str]] = _by_column(_is_mark, "its marks")
    zero_in: Mapping[str, Sequence[str]] = _by_column(_is_mark, "its marks")
    years_from: Mapping[str, int] = _by_column(_is_whole(1000, 9000), "a year such as 1930")
    rename: Mapping[str, str] = _by_column(_is_name, "a new name")
    merge_levels: Sequence[str] = _option(_is_text, "columns' names", ())
    leave_out: Sequence[int] = _option(_is_whole(1), "line numbers from 1", ())

    def __post_init__(self) -> None:
        for option in fields(self):
            value = _checked(option.name, getattr(self, option.name), **option.metadata)
            object.__setattr__(self, option.name, value)

    @classmethod
    def of(cls, keywords: Mapping[str, Any]) -> Reading:
        if unknown := [key for key in keywords if key not in _KEYS]:
            raise InputError(f"{listed(unknown)} cannot be set: use {', '.join(_KEYS)}.")
        return cls(**keywords)

    def keywords(self) -> dict[str, Any]:
        """Returns the overrides that are set, as keywords for `read_table`."""
        given = {key: value for key, value in vars(self).items() if value not in (None, (), {})}
        return {key: dict(value) if key in BY_COLUMN else value for key, value in given.items()}

    def but(self, **changes: Any) -> Reading:
        """Returns a changed copy. Other columns keep their values, and None removes a column's."""
        for key in changes.keys() & BY_COLUMN:
            changes[key] = {**getattr(self, key), **changes[key]}
        return replace(self, **changes)

    def name_in_file(self, column: str) -> str:
        return next((old for old, new in self.rename.items() if new == column), column)

    def to_link(self) -> dict[str, list[str]]:
        """Returns every link key with its values. One that is not set has an empty value."""
        link = {key: [""] for key in _KEYS}
        for key, value in self.keywords().items():
            if key in BY_COLUMN:
                link[key] = [_with_colons(column, own) for column, own in value.items()]
            else:
                parts = value if key in _LISTS else [value]
                link[key] = [part if isinstance(part, str) else str(part).lower() for part in parts]
        return link

    def with_link_key(self, key: str, values: Sequence[str]) -> Reading:
        def parsed(text: str) -> Any:
            if key not in ("header", "day_first", "keep_totals", "years_from", "leave_out"):
                return text
            try:
                return int(float(text)) if float(text).is_integer() else text
            except ValueError:
                return _LINK_WORDS.get(text.lower(), text)

        texts = [text for text in values if text.strip()]
        value: Any = [parsed(text) for text in texts]
        if key in BY_COLUMN:
            entries = [next(csv.reader([" ".join(t.splitlines())], delimiter=":")) for t in texts]
            many = key in ("missing_in", "zero_in")
            value = {name: own if many else parsed(":".join(own)) for name, *own in entries}
        elif key not in _LISTS:
            value = parsed(values[-1]) if values[-1] else None
        return Reading.of(vars(self) | {key: value})


_KEYS = tuple(option.name for option in fields(Reading))
_LISTS = tuple(key for key in _KEYS if getattr(Reading, key) == ())
BY_COLUMN = tuple(key for key in _KEYS if getattr(Reading, key) == {})


def _with_colons(column: str, value: object) -> str:
    parts = value if isinstance(value, tuple) else [value]
    csv.writer(text := io.StringIO(), delimiter=":", lineterminator="").writerow([column, *parts])
    return text.getvalue()


def _checked(key: str, value: Any, accepts: Check, wanted: str) -> Any:
    """Returns an override's value in its one hashable form, or raises InputError."""
    if value is None:
        return getattr(Reading, key)
    refusal = InputError(f"{quoted(key)} takes {wanted}.")

    def one(part: Any) -> Any:
        if not accepts(part):
            raise refusal
        return str(part).strip() if accepts is _is_mark else part

    def several(parts: Any) -> tuple[Any, ...]:
        is_list = isinstance(parts, Collection) and not isinstance(parts, str | Mapping)
        return tuple(dict.fromkeys(map(one, parts if is_list else [parts])))

    if key in _LISTS:  # a blank names no column, is always missing, and has no spelling in a link
        return tuple(part for part in several(value) if str(part).strip())
    if key not in BY_COLUMN:
        return one(value)
    each = several if accepts is _is_mark else one
    if not isinstance(value, Mapping):
        raise refusal
    return frozendict({str(name): each(own) for name, own in value.items() if own is not None})
