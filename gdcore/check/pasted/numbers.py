"""Numbers with the digits that they were given to."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from gdcore.arrays import Floats, Ints
from gdcore.check.pasted.text import COMMON_FACTOR
from gdcore.errors import InputError

MAX_NUMBERS = 200_000
ROUNDING = 1e-10  # how far two right programs may differ, relative to a number
SINGLE_ROUNDING = 2e-5  # the same in single precision


@dataclass(frozen=True, eq=False)
class Numbers:
    values: Floats
    halves: Floats  # half a unit of each one's last digit
    rounding: float = ROUNDING
    labels: Ints | None = None  # in a log: the iteration of each of the first costs, or last θs
    gap: int | None = None  # how many stand before a "...", after which come a run's last
    cut: bool = False  # whether digits may have been cut off, and not rounded

    def __len__(self) -> int:
        return len(self.values)

    @property
    def steps(self) -> Floats:
        """The size of each finite number but 0, in units of its last digit."""
        telling = np.isfinite(self.values) & (self.values != 0)
        steps: Floats = abs(self.values[telling]) / self.halves[telling] / 2
        return steps

    @property
    def digits(self) -> float:
        """The significant digits of the most exact one."""
        return float(np.floor(np.log10(self.steps.max(initial=0.1)) + 1 + 1e-9))

    @property
    def single(self) -> bool:
        return self.rounding == SINGLE_ROUNDING

    def in_single_precision(self) -> Numbers:
        return replace(self, rounding=SINGLE_ROUNDING)

    def loosened(self) -> Numbers:
        """The numbers with every allowance that right ones get."""
        return self.in_single_precision().shortened()

    def shortened(self) -> Numbers:
        """The numbers if digits were cut off, or replaced by zeros as in 1,234,570."""
        halves = self.halves.copy()
        for unit in 10.0 ** np.arange(1, 10):
            padded = (self.values % unit == 0) & (abs(self.values) >= 100 * unit)
            halves[padded & (self.halves == 0.5)] = unit / 2
        return replace(self, halves=halves, cut=True)


class Given(NamedTuple):
    """What a student gave, as it was read."""

    theta: Numbers | None
    costs: Numbers | None
    guessed: bool = False  # whether the text allows this θ, but does not say so

    def each(self, change: Callable[[Numbers], Numbers]) -> Given:
        theta, costs = (numbers and change(numbers) for numbers in (self.theta, self.costs))
        return Given(theta, costs, self.guessed)


def from_tokens(tokens: list[str], given: str, text: str, what: str) -> Numbers:
    """The numbers that these tokens spell. `text` is what was `given`, once cleaned."""
    if not tokens:
        raise InputError(f"There are no numbers in {what}. Paste what your program printed.")
    common = COMMON_FACTOR.search(text)
    factor = float(common[1] or common[2]) if common else 1.0
    factor = factor if 1e-300 < factor < 1e300 else 1.0
    values, halves = np.array([(float(token), _half_unit(token)) for token in tokens]).T
    bare_zeros = [token.strip("-+") in ("0", "0.", "0.0") for token in tokens]
    halves[bare_zeros] = halves.min()  # an exact 0 is printed short among long numbers
    numbers = Numbers(values * factor, np.clip(halves * factor, 1e-300, 1e300))
    marked = re.search(r"float32|tensor\(", given) and "float64" not in given
    widened = numbers.digits > 12 and np.array_equal(values, values.astype(np.float32))
    return numbers.in_single_precision() if marked or widened else numbers


def _half_unit(token: str) -> float:
    mantissa, _, exponent = token.lower().partition("e")
    place = float(exponent or 0) - len(mantissa.partition(".")[2])
    return float(0.5 * 10.0 ** min(max(place, -300), 300))


def from_values(given: Any, name: str) -> Numbers:
    """The numbers in an array or a list, each with the digits that it prints with."""
    try:
        parts = given if isinstance(given, tuple | list) else [given]  # (w, b)
        values = np.concatenate([np.ravel(np.asarray(part)) for part in parts])
        if values.dtype.kind not in "fiuOU" or not 0 < len(values) <= MAX_NUMBERS:
            raise ValueError
        tokens = [str(value).removesuffix(".0") for value in values]
        return from_tokens(tokens, str(values.dtype), "", name)
    except TypeError, ValueError:
        raise InputError(f"{name} must be text, or from 1 to {MAX_NUMBERS:,} numbers.") from None
