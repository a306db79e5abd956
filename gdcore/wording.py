"""Numbers and names as they appear in sentences."""

import math
import sys
import unicodedata
from collections.abc import Sequence
from decimal import Decimal

import numpy as np
from numpy.typing import ArrayLike

LONGEST = 80  # characters of a user's text that a sentence repeats


def number(value: float, digits: int = 4) -> str:
    """`value` to `digits` significant digits, written out in full wherever that is readable."""
    if not math.isfinite(value):
        return "NaN" if math.isnan(value) else "∞" if value > 0 else "−∞"
    rounded = float(f"{value:.{digits}g}")
    if rounded == 0:
        return "0"
    if 1e-5 <= abs(rounded) < 1e9:
        decimals = max(0, digits - 1 - math.floor(math.log10(abs(rounded))))
        text = f"{rounded:,.{decimals}f}"
        text = text.rstrip("0").rstrip(".") if decimals else text
    else:
        mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
        text = f"{float(mantissa):.{digits}g}e{int(exponent)}"
    return text.replace("-", "−")


def count(amount: int, noun: str) -> str:
    if amount == 1:
        return f"1 {noun}"
    return f"{amount:,} {noun}{'es' if noun.endswith('s') else 's'}"


def roughly(amount: int) -> str:
    """A count, rounded once its last digits would only be noise: about 890 million."""
    for name, size in (("billion", 10**9), ("million", 10**6)):
        if amount >= size:
            return f"about {number(amount / size, 2)} {name}"
    return f"{amount:,}" if amount < 100_000 else f"about {number(amount, 2)}"


def written(value: object) -> str:
    """A value that was given, as a person would write it: “adam”, true, 100,000,000, 1e-9."""
    match value:
        case np.ndarray():
            return written(value.tolist())
        case str() | [] if not value:
            return "empty"
        case str():
            return quoted(value)
        case None | bool() | np.bool_():
            return str(value).lower()
        case float() | np.floating() if not np.isfinite(value):
            return number(float(value))
        case int() | float() | np.integer() | np.floating():
            exact = Decimal(value if isinstance(value, int) else str(value)).normalize()
            text = f"{exact:,f}" if -5 <= exact.adjusted() < 16 else f"{exact:e}"
            return text.replace("+", "").replace("-", "−")
        case [*items]:
            parts = [written(item) for item in items[:6]] + ["…"] * (len(items) > 6)
            return f"the list {', '.join(parts)}"
    return f"a value of the type {type(value).__name__}"


def quoted(name: object) -> str:
    text = str(name)
    return f"“{text[:LONGEST]}{'…' * (len(text) > LONGEST)}”"


def listed(names: Sequence[object], most: int = 5) -> str:
    """“a”, “b” and “c”, cut short after `most` names."""
    words = [quoted(name) for name in names[:most]]
    if len(names) > most:
        words.append(f"{len(names) - most:,} more")
    return joined(words)


def name_lines(lines: ArrayLike, most: int = 3) -> str:
    """Ascending line numbers in words, such as "lines 1–3, 7", in at most `most` spans."""
    numbers = np.atleast_1d(lines)
    runs = np.split(numbers, np.flatnonzero(np.diff(numbers) != 1)[:most] + 1)[:most]
    unnamed = len(numbers) - sum(map(len, runs))
    spans = ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    more = f" and {unnamed:,} more" if unnamed else ""
    return f"{'lines' if len(numbers) > 1 else 'line'} {spans}{more}"


def joined(words: Sequence[str]) -> str:
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} and {words[-1]}"


def capitalised(words: str) -> str:
    """The words with a capital first letter, unless that is a symbol such as λ."""
    return words[:1].upper() + words[1:] if words[:1].isascii() else words


def subscript(index: int | str) -> str:
    return str(index).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def superscript(power: int) -> str:
    return str(power).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))


_SPELT = frozendict({
    "α": "alpha", "θ": "theta", "λ": "lambda", "δ": "delta", "ŷ": "y-hat", "−": "-",
    "∞": "infinity", "“": '"', "”": '"', "←": "<-", "·": "*", "Σ": "sum", "…": "...",
})  # fmt: skip


def printable(text: str) -> str:
    """The text, with any letter spelt out that the standard output (a Windows pipe) lacks."""
    return spelt_out(text, getattr(sys.stdout, "encoding", None) or "utf-8")


def spelt_out(text: str, encoding: str) -> str:
    """The text, with what this encoding lacks spelt out."""

    def shown(letter: str) -> str:
        if letter.encode(encoding, "ignore"):
            return letter
        spelt = _SPELT.get(letter) or unicodedata.normalize("NFKC", letter)
        return spelt.encode(encoding, "backslashreplace").decode(encoding)

    return "".join(map(shown, text))


def round_down(value: float) -> float:
    """The nearest number at or below `value` that is easy to say: 0.08, 0.15, 3."""
    mantissa, exponent = f"{value:.9e}".split("e")
    leading = 1.5 if 1.5 <= float(mantissa) < 2 else int(float(mantissa))
    return float(f"{leading}e{exponent}")


def round_up(amount: int) -> int:
    """The nearest whole number at or above `amount` with two significant digits."""
    unit: int = 10 ** max(0, len(str(amount)) - 2)
    return -(-amount // unit) * unit
