"""How to read a file: the overrides, checked, and their spelling in a link."""

import csv
import io
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Integral, Real
from typing import Any

from gdcore.errors import InputError
from gdcore.wording import listed, quoted

# In order of preference: the rarer a character is inside a cell, the earlier it comes.
SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "pipe", ",": "comma", " ": "aligned spaces"}
ENCODINGS = {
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
TYPES = ("number", "category", "date")
BY_COLUMN = ("types", "missing_in", "zero_in", "years_from", "rename")
_LISTS = ("missing", "merge_levels", "leave_out")
_SIGNS = tuple("\t !#$%&'()*+,-./:;<=>?@[\\]^_`{|}~")
_LINK_WORDS = {"true": True, "false": False, "none": None, "auto": None}


class ByColumn(dict[str, Any]):
    """A value for some columns, by their names in the file. It is never changed once made."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))


@dataclass(frozen=True)
class Reading:
    """`read_table`'s overrides. In a table's own, what was found stands beside what was given."""

    sheet: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header: int | None = None
    encoding: str | None = None
    missing: Sequence[str] = ()
    day_first: bool | None = None
    keep_totals: bool | None = None
    types: Mapping[str, str] = field(default_factory=ByColumn)
    missing_in: Mapping[str, Sequence[str]] = field(default_factory=ByColumn)
    zero_in: Mapping[str, Sequence[str]] = field(default_factory=ByColumn)
    years_from: Mapping[str, int] = field(default_factory=ByColumn)
    rename: Mapping[str, str] = field(default_factory=ByColumn)
    merge_levels: Sequence[str] = ()
    leave_out: Sequence[int] = ()

    def __post_init__(self) -> None:
        for key, value in vars(self).items():
            object.__setattr__(self, key, _checked(key, value))

    @classmethod
    def of(cls, keywords: Mapping[str, Any]) -> Reading:
        if unknown := [key for key in keywords if key not in _RULES]:
            raise InputError(f"{listed(unknown)} cannot be set: use {', '.join(_RULES)}.")
        return cls(**keywords)

    def keywords(self) -> dict[str, Any]:
        """What is set, for `read_table`."""
        return {key: value for key, value in vars(self).items() if value not in (None, (), {})}

    def but(self, **changes: Any) -> Reading:
        """Changes by column add to those of the other columns, and None takes one back."""
        for key in changes.keys() & BY_COLUMN:
            changes[key] = {**getattr(self, key), **changes[key]}
        return replace(self, **changes)

    def name_in_file(self, column: str) -> str:
        return next((old for old, new in self.rename.items() if new == column), column)

    def to_link(self) -> dict[str, list[str]]:
        """Every key, with an empty value if it is not set."""
        link = {key: [""] for key in _RULES}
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


def _with_colons(column: str, value: object) -> str:
    parts = value if isinstance(value, tuple) else [value]
    csv.writer(text := io.StringIO(), delimiter=":", lineterminator="").writerow([column, *parts])
    return text.getvalue()


def _is_text(value: object) -> bool:
    return isinstance(value, str)


def _is_mark(value: object) -> bool:
    return isinstance(value, str | Real)


def _is_whole(low: int, high: int = 10**9) -> Callable[[Any], bool]:
    return lambda n: isinstance(n, Integral) and not isinstance(n, bool) and low <= int(n) <= high


# For each override, a test of one value, and what passes it.
_RULES: dict[str, tuple[Callable[[Any], bool], str]] = {
    "sheet": (_is_text, "a sheet's name"),
    "separator": (lambda sign: sign in _SIGNS, "one sign, such as , or ; or a tab"),
    "decimal": (lambda mark: mark in (".", ","), "a point or a comma"),
    "header": (_is_whole(0), "a line number from 1, or 0 for no header"),
    "encoding": (_is_text, "an encoding's name, such as utf_8"),
    "missing": (_is_mark, "marks, such as -200"),
    "day_first": (lambda choice: isinstance(choice, bool), "true or false"),
    "keep_totals": (lambda choice: isinstance(choice, bool), "true or false"),
    "types": (lambda kind: kind in TYPES, "columns, each with number, category or date"),
    "missing_in": (_is_mark, "columns, each with its marks"),
    "zero_in": (_is_mark, "columns, each with its marks"),
    "years_from": (_is_whole(1000, 9000), "columns, each with a year such as 1930"),
    "rename": (lambda name: _is_text(name) and name.strip(), "columns, each with a new name"),
    "merge_levels": (_is_text, "columns' names"),
    "leave_out": (_is_whole(1), "line numbers from 1"),
}


def _checked(key: str, value: Any) -> Any:
    """The value in its one hashable form."""
    passes, wanted = _RULES[key]
    refusal = InputError(f"{quoted(key)} takes {wanted}.")

    def one(part: Any) -> Any:
        if not passes(part):
            raise refusal
        return str(part).strip() if passes is _is_mark else part

    def several(parts: Any) -> tuple[Any, ...]:
        is_list = isinstance(parts, Collection) and not isinstance(parts, str | Mapping)
        return tuple(dict.fromkeys(map(one, parts if is_list else [parts])))

    if key in BY_COLUMN:
        if not isinstance(value, Mapping | None):
            raise refusal
        each = several if passes is _is_mark else one
        return ByColumn({str(c): each(own) for c, own in (value or {}).items() if own is not None})
    if key in _LISTS:
        return () if value is None else several(value)
    return None if value is None else one(value)
