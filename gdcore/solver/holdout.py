"""The setting `holdout`: its forms, its check, its spelling in a link and its words."""

import hashlib
import pickle
import re
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, Final, Literal

import numpy as np

from gdcore.errors import InputError
from gdcore.solver.setting import BELOW_1, Number, is_number, refusal
from gdcore.wording import number, quoted

SECOND_FILE: Final = "file"  # stands for the table on the page, since a link never holds one

_PART = r'"(?:[^"]|"")*"'
_PAIR = re.compile(rf"({_PART}|[^:]*):(.*)", re.DOTALL)


class HoldoutError(InputError):
    """The rows that were asked for cannot be held out."""


@dataclass(frozen=True, repr=False)
class HeldTable:
    """A second table, or (X, y), which nobody edits. Two with the same `key` are equal."""

    data: Any = field(compare=False)
    key: Hashable = field(default_factory=object)

    def __repr__(self) -> str:
        return "<a table>"


type Holdout = float | tuple[Any, Any] | HeldTable | Literal["file"]


class _Check(Number):
    """A share, which is what its box on the page takes, or else a given test set."""

    def __call__(self, name: str, value: Any) -> Any:
        is_share = is_number(value, -np.inf, np.inf)
        return super().__call__(name, value) if is_share else _given(name, value)


check = _Check(0, BELOW_1, "a share of the rows, at least 0 and below 1, such as 0.25")


def _given(name: str, value: Any) -> Holdout:
    if isinstance(value, HeldTable):
        return value
    if isinstance(value, str) and value == SECOND_FILE:
        return SECOND_FILE
    if isinstance(value, tuple | list) and len(value) == 2:
        column, mark = value
        if isinstance(column, Hashable) and not _has_rows(mark):
            return column, mark.item() if isinstance(mark, np.number | np.bool_ | np.str_) else mark
        if not _has_rows(column):
            raise refusal(name, value, "a column and one value of it")
    if not _has_rows(value):
        raise refusal(name, value, "a share of the rows, a column and its value, or a table")
    try:  # the one way to copy and compare any library's table
        content = pickle.dumps(value)
    except pickle.PicklingError, TypeError:
        raise refusal(name, value, "a table of plain values") from None
    return HeldTable(pickle.loads(content), hashlib.sha256(content).digest())


def _has_rows(value: object) -> bool:
    is_array = getattr(value, "ndim", 0) > 0 or hasattr(value, "__arrow_c_stream__")
    return is_array or isinstance(value, Mapping | list | tuple | set | range)


def as_text(value: object) -> str:
    """Returns a cell's value as a link spells it: test, 2, true, 2024-01-31."""
    if isinstance(value, str):
        return value
    text = str(value).removesuffix(" 00:00:00").removesuffix(".0")
    return text.lower() if isinstance(value, bool | np.bool_) else text


def to_link(holdout: Holdout) -> str:
    def part(text: str) -> str:
        return '"' + text.replace('"', '""') + '"' if ":" in text or text[:1] == '"' else text

    if isinstance(holdout, tuple):
        return ":".join(part(as_text(each)) for each in holdout)
    return SECOND_FILE if isinstance(holdout, HeldTable) else as_text(holdout)


def from_link(text: str) -> object:
    def part(text: str) -> str:
        return text[1:-1].replace('""', '"') if re.fullmatch(_PART, text) else text

    if pair := _PAIR.fullmatch(text):
        return part(pair[1]), part(pair[2])
    try:
        return float(text)
    except ValueError:
        return text


def in_words(holdout: Holdout) -> str:
    """Returns what is held out, for a list of a run's settings."""
    if isinstance(holdout, tuple):
        return f"rows held out where {quoted(holdout[0])} is {quoted(as_text(holdout[1]))}"
    if isinstance(holdout, float):
        return f"{number(100 * holdout)}% held out"
    return "a second table held out"
