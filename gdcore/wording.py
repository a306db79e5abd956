"""Numbers and names as they appear in sentences."""

import math
from collections.abc import Sequence


def number(value: float, digits: int = 4) -> str:
    """`value` to `digits` significant digits, written out in full wherever that is readable."""
    if math.isinf(value):
        return "∞"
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
    ending = "" if amount == 1 else "es" if noun.endswith("s") else "s"
    return f"{amount:,} {noun}{ending}"


def quoted(name: object) -> str:
    return f"“{name}”"


def listed(names: Sequence[object], most: int = 5) -> str:
    """“a”, “b” and “c”, cut short after `most` names."""
    words = [quoted(name) for name in names[:most]]
    if len(names) > most:
        words.append(f"{len(names) - most:,} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def subscript(index: int) -> str:
    return str(index).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def round_down(value: float) -> float:
    """The nearest number at or below `value` that is easy to say: 0.08, 0.15, 3."""
    mantissa, exponent = f"{value:.9e}".split("e")
    leading = 1.5 if 1.5 <= float(mantissa) < 2 else int(float(mantissa))
    return float(f"{leading}e{exponent}")


def round_up(amount: int) -> int:
    """The nearest whole number at or above `amount` with two significant digits."""
    unit: int = 10 ** max(0, len(str(amount)) - 2)
    return -(-amount // unit) * unit
