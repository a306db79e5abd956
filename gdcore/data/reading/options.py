"""`Reading`: the overrides of how a file is read, with their checks."""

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
NUMBER_TYPES = frozendict(number=None, measurement=False, abbreviated=True)  # does K multiply?
TYPES = (*NUMBER_TYPES, "category", "date")
_SIGNS = tuple("\t !#$%&'()*+,-./:;<=>?@[\\]^_`{|}~")
_MARK = str | Real


def _is_whole(low: int, high: int = 10**9) -> Callable[[Any], bool]:
    return lambda n: not isinstance(n, bool) and isinstance(n, Integral) and low <= int(n) <= high


def _option(accepts: Any, wanted: str, default: object = None) -> Any:
    """Declares an override by a type or a test, and by a default: None, a list or by column."""
    return field(default=default, metadata={"accepts": accepts, "wanted": wanted})


@dataclass(frozen=True)
class Reading:
    """The overrides of `read_table`, checked and hashable. A table's own adds what was detected."""

    sheet: str | None = _option(str, "a sheet's name")
    separator: str | None = _option(_SIGNS.__contains__, "one sign, such as , or ; or a tab")
    decimal: str | None = _option(lambda mark: mark in (".", ","), "a point or a comma")
    header: int | None = _option(_is_whole(0), "a line number from 1, or 0 for no header")
    encoding: str | None = _option(str, "an encoding's name, such as utf_8")
    missing: Sequence[str] = _option(_MARK, "marks, such as -200", ())
    day_first: bool | None = _option(bool, "true or false")
    keep_totals: bool | None = _option(bool, "true or false")
    transpose: bool | None = _option(bool, "true or false")
    types: Mapping[str, str] = _option(TYPES.__contains__, " or ".join(TYPES), frozendict())
    missing_in: Mapping[str, Sequence[str]] = _option(_MARK, "its marks", frozendict())
    zero_in: Mapping[str, Sequence[str]] = _option(_MARK, "its marks", frozendict())
    years_from: Mapping[str, int] = _option(_is_whole(1000, 9000), "its first year", frozendict())
    rename: Mapping[str, str] = _option(
        lambda n: isinstance(n, str) and n.strip(), "text", frozendict()
    )
    merge_levels: Sequence[str] = _option(str, "columns' names", ())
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


_KEYS = tuple(option.name for option in fields(Reading))
LISTS = tuple(key for key in _KEYS if getattr(Reading, key) == ())
BY_COLUMN = tuple(key for key in _KEYS if getattr(Reading, key) == {})


def _checked(key: str, value: Any, accepts: Any, wanted: str) -> Any:
    """Returns an override's value in its one hashable form, or raises InputError."""
    if value is None:
        return getattr(Reading, key)
    per = "columns, each with " if key in BY_COLUMN else ""
    refusal = InputError(f"{quoted(key)} takes {per}{wanted}.")

    def one(part: Any) -> Any:
        if not (isinstance(part, accepts) if accepts in (str, bool, _MARK) else accepts(part)):
            raise refusal
        return str(part).strip() if accepts is _MARK else part

    def several(parts: Any) -> tuple[Any, ...]:
        is_list = isinstance(parts, Collection) and not isinstance(parts, str | Mapping)
        return tuple(dict.fromkeys(map(one, parts if is_list else [parts])))

    if key in LISTS:  # a blank names no column, is always missing, and has no spelling in a link
        return tuple(part for part in several(value) if str(part).strip())
    if key not in BY_COLUMN:
        return one(value)
    each = several if accepts is _MARK else one
    if not isinstance(value, Mapping):
        raise refusal
    return frozendict({str(name): each(own) for name, own in value.items() if own is not None})
