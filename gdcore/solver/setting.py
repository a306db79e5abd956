"""What declares one setting, and the checks that it can have. settings.py gathers them all."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from gdcore.errors import InputError
from gdcore.wording import written

MAX_START = 1e70

type Check = Callable[[str, Any], Any]  # from a name and a value to the value, or an InputError


@dataclass(frozen=True)
class Setting:
    """A keyword of `fit`, which is a link's key too. Its check decides its kind of control."""

    default: Any
    check: Check
    label: str = ""  # of its control
    symbol: str = ""  # in formulas and sentences
    help: str | None = None
    unset: str = ""  # a picker's words for None, if that is the default
    # If a link spells it otherwise than as a number or a word:
    from_link: Callable[[str], Any] | None = None
    to_link: Callable[[Any], str] | None = None

    @property
    def whole(self) -> bool:
        return isinstance(self.check, Whole)


def refusal(name: str, value: object, wanted: str) -> InputError:
    return InputError(f"{name} must be {wanted}, not {written(value)}.")


def is_number(value: Any, low: float, high: float) -> bool:
    if isinstance(value, np.generic):  # a float32 cannot even be compared with 1e300
        value = value.item()
    real = isinstance(value, int | float | Real) and not isinstance(value, bool)
    return real and bool(low <= value <= high)


@dataclass(frozen=True)
class Whole:
    low: int = 1
    high: int = 10**15

    def __call__(self, name: str, value: Any) -> int:
        if not (is_number(value, self.low, self.high) and value == int(value)):
            raise refusal(name, value, f"a whole number from {self.low:,} to {self.high:,}")
        return int(value)


@dataclass(frozen=True)
class Number:
    low: float
    high: float
    wanted: str  # the same in words

    def __call__(self, name: str, value: Any) -> float:
        if not is_number(value, self.low, self.high):
            raise refusal(name, value, self.wanted)
        return float(value)


BELOW_1 = 1 - 2**-53
POSITIVE = Number(1e-300, 1e300, "a finite number above 0, such as 0.01")
FRACTION = Number(0, BELOW_1, "at least 0 and below 1, such as 0.9")


@dataclass(frozen=True)
class Choice:
    table: Mapping[Any, Any]  # each entry has a `label`

    def __call__(self, name: str, value: Any) -> Any:
        if isinstance(value, bool | np.bool_) and value in self.table:
            return bool(value)
        return one_of(name, value, self.table)


def one_of(name: str, value: Any, choices: Iterable[Any]) -> str:
    if not isinstance(value, str) or value not in choices:
        named = ", ".join(each for each in choices if isinstance(each, str))
        raise refusal(name, value, f"{'true, false or ' * (True in choices)}one of {named}")
    return value


def switch(name: str, value: Any) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise refusal(name, value, "true or false")
    return bool(value)


def point(name: str, value: Any) -> tuple[float, ...]:
    values: list[Any] = list(value) if np.iterable(value) else [None]
    if not all(is_number(item, -MAX_START, MAX_START) for item in values):
        raise refusal(
            name, value, f"a list of numbers within ±{written(MAX_START)}, intercept first"
        )
    return tuple(float(item) for item in values)
