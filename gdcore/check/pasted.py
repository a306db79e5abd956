"""Numbers out of what Python, NumPy, pandas, R, Octave or a spreadsheet printed."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from gdcore.arrays import Floats, Ints
from gdcore.errors import InputError

MAX_CHARACTERS = 500_000
MAX_NUMBERS = 200_000
ROUNDING = 1e-10  # how far two right programs may differ, relative to a number
SINGLE_ROUNDING = 2e-5  # the same in single precision

_FLAGS = re.IGNORECASE | re.MULTILINE
_NUMBER = r"[-+]?(?:(?:\d++\.?+\d*+|\.\d++)(?:e[-+]?\d++)?+|(?:inf(?:inity)?|nan)\b)"
_TOKEN = re.compile(rf"({_NUMBER}|\.\.\.)|[^\W\d][\w^]*(?:\.[^\W\d]\w*)*", _FLAGS | re.UNICODE)
_COUNTER = r"(?:iterations?|iters?|it|epochs?|steps?|i)"
_COST = r"(?:cost|loss|j|mse|error)"
_LABEL = re.compile(
    rf"\b{_COUNTER}\b['\"\s#:=\[]{{0,12}}(\d{{1,12}})(?!\.?\d)(?:\s?(?:/|of)\s?\d+)?"
    rf"|(?<![\w.])(\d{{1,12}})(?: {_COUNTER}\b(?!\s*[:=]?\s*\d+[\s:,])|: ?(?={_COST}\b))",
    _FLAGS,
)
_NAMED_COST = re.compile(rf"(?<![a-z]){_COST}\b[^\d\n]{{0,30}}?(?<![\w.])({_NUMBER})", _FLAGS)
_ASSIGNED_COST = re.compile(rf"(?<![a-z]){_COST}\b[a-z ]{{0,20}}[:=] ?({_NUMBER}) *$", _FLAGS)
_LAST_IS_INTERCEPT = re.compile(
    rf"\b(?:b|bias|intercept|const|theta_?0|θ_?0)(?:_\w*)?\b\W{{1,8}}?{_NUMBER}\W*\Z", _FLAGS
)
_COMMON_FACTOR = re.compile(
    r"^[ \t]*(\d++\.?\d*+(?:e[-+]?\d+)?)[ \t]*\*[ \t]*$|(1\.0+e[-+]\d+) *\*", _FLAGS
)
_NOISE = re.compile(
    r"""^[ \t]*(?:\#+>?[ ]*)?\[\d+\](?=[ \t]+[^\s\],])   # R's place in a vector
      | \[\d+,\] | \[,\d+\] | ^\[\[\d+\]\]$(?=\n\[)     # and in a matrix or a list
      | \bcolumns?[ ]\d+(?:[ ](?:through|and|to)[ ]\d+|(?=:?[ ]*$))   # Octave
      | ^name:.*$ | \blength:[ ]\d+ | \[\d+[ ]rows[ ]x[ ]\d+[ ]columns\]   # pandas
      | \bshape=\([\d, ]*\) | <[^<>\n]{0,80}>           # NumPy and PyTorch
      | \b(?:theta|θ|w|beta|out|j\w{0,9}|costs?)[ ]?[\[(]-?\d+(?:,[ ]?\d+)?[\])](?=[ ]*[:=])
      | \b(?:theta|θ|beta)[ ]\d+(?=[ ]*[:=])""",
    _FLAGS | re.VERBOSE,
)
_SPELLINGS = {
    r"[−–]": "-", "…|⋮": " ... ", "∞": "inf", r"\r\n?": "\n",
    r"(?<=\d)[\u00a0\u202f'’](?=\d{3})": "",
    r"[$€£]": "", r"\bNA\b|#(?:NUM!|DIV/0!|VALUE!|N/A)": "nan", "₀": "0",
}  # fmt: skip
_GROUPED = r"[1-9]\d{{0,2}}(?:{0}\d{{3}})+(?:{1}\d*)?"


@dataclass(frozen=True, eq=False)
class Numbers:
    values: Floats
    halves: Floats  # half a unit of each one's last digit
    rounding: float = ROUNDING
    labels: Ints | None = None  # the iteration of each of the first costs, where that was printed
    gap: int | None = None  # how many stand before a "...", after which come a run's last

    def __len__(self) -> int:
        return len(self.values)

    @property
    def digits(self) -> int:
        """The significant digits of the most exact one."""
        telling = np.isfinite(self.values) & (self.values != 0)
        ratios = abs(self.values[telling]) / self.halves[telling] / 2
        return int(np.log10(ratios.max(initial=0.1)) + 1 + 1e-9)


def read_theta(given: Any, names: Sequence[str]) -> list[Numbers]:
    """The possible readings of a θ: a comma may part numbers, thousands or decimals."""
    if not isinstance(given, str):
        return [_from_values(given, "theta")]
    readings = []
    for text in _styles(_cleaned(given, "θ", names)):
        lines = _table(_LABEL.sub(" ", text))
        tokens = [token for line in lines for token in line if token != "..."]
        indexed = len(lines) > 1 and all(len(line) == 2 for line in lines)
        if indexed and _counts([line[0] for line in lines]):
            tokens = tokens[1::2]
        elif (
            "\n" in text.strip()
            and len(lines) == 1
            and tokens[0] == "0"
            and len(tokens) > len(names)
        ):
            tokens = tokens[1:]  # a DataFrame of one row
        if _LAST_IS_INTERCEPT.search(text):
            tokens = tokens[-1:] + tokens[:-1]
        readings.append(_from_tokens(tokens, given, text, "θ"))
    return readings


def read_costs(given: Any) -> list[Numbers]:
    indexed = isinstance(given, pd.Series) and given.index.dtype.kind == "i" and len(given)
    if isinstance(given, pd.DataFrame):
        given = given.to_csv()
    elif isinstance(given, Mapping) or (indexed and given.index[-1] >= len(given)):
        given = "\n".join(f"step {step}: {cost}" for step, cost in given.items())
    if not isinstance(given, str):
        return [_from_values(given, "costs")]
    readings = []
    for text in _styles(_cleaned(given, "the costs", ())):
        labels, tokens = _labelled(text) or _in_columns(text)
        gap = tokens.index("...") if "..." in tokens and not labels else None
        costs = _from_tokens([each for each in tokens if each != "..."], given, text, "the costs")
        steps = np.array(labels, dtype=np.int64) if labels else None
        readings.append(replace(costs, labels=steps, gap=gap if gap != len(costs) else None))
    return readings


def _cleaned(text: str, what: str, names: Sequence[str]) -> str:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"That is over {MAX_CHARACTERS:,} characters. Paste less of {what}.")
    for name in sorted(names, key=len, reverse=True):
        if name in text and re.search(r"\d", name) and re.search(r"[^\d\s.,+-]", name):
            text = re.sub(rf"(?<![\w.]){re.escape(name)}(?![\w.])", "name", text)
    for spelling, plain in _SPELLINGS.items():
        text = re.sub(spelling, plain, text)
    return _NOISE.sub(" ", text)


def _styles(text: str) -> Iterator[str]:
    """The text in each possible style, with points for decimals and no thousands marks."""
    with_comma = [word for word in re.findall(r"\d[\d.,]*", text) if "," in word.rstrip(".,")]
    words = [word.rstrip(".,") for word in with_comma]
    if words:
        comma_decimal = rf"\d+,\d+|{_GROUPED.format(r'[.]', ',')}"
        points = re.search(r"\d\.(?!\d{3}[.,])\d", text)
        if not points and all(re.fullmatch(comma_decimal, word) for word in words):
            yield re.sub(r"(?<=\d),(?=\d)", ".", re.sub(r"(?<=\d)\.(?=\d)", "", text))
        if all(re.fullmatch(_GROUPED.format(",", r"[.]"), word) for word in words):
            yield re.sub(r"(?<=\d),(?=\d)", "", text)
    yield text


def _tokens(text: str) -> list[str]:
    return [token for token in _TOKEN.findall(text) if token]


def _table(text: str) -> list[list[str]]:
    """The numbers on each line that has any, without a DataFrame's numbered heading."""
    lines = [line for line in map(_tokens, _COMMON_FACTOR.sub(" ", text).split("\n")) if line]
    numbered = len(lines) > 1 and lines[0] == [str(k) for k in range(len(lines[1]) - 1)]
    return lines[1:] if numbered else lines


def _counts(tokens: Sequence[str]) -> bool:
    whole = all(token.isdecimal() and len(token) < 13 for token in tokens)
    return whole and all(int(a) < int(b) for a, b in pairwise(tokens))


def _labelled(text: str) -> tuple[list[int], list[str]] | None:
    """The costs in lines such as "Iteration 100: cost 4.5". One more after them is the last."""
    labels, tokens = [], []
    final: list[str] = []
    for line in text.split("\n"):
        cuts = [label.start() for label in _LABEL.finditer(line)]
        for start, end in pairwise([0, *cuts[1:], len(line)]):
            label, rest = _LABEL.search(line[start:end]), _LABEL.sub(" ", line[start:end])
            named = _NAMED_COST.search(rest)
            costs = [named[1]] if named else [each for each in _tokens(rest) if each != "..."]
            if label and costs:
                labels.append(int(label[1] or label[2]))
                tokens.append(costs[0])
                final = []
            elif named:
                final = costs
    return (labels, tokens + final) if labels else None


def _in_columns(text: str) -> tuple[list[int], list[str]]:
    lines = _table(text)
    rows = [line for line in lines if "..." not in line]
    heading = re.findall(r"[^\s,;|\"]+", text.strip().split("\n")[0])
    named = [k for k, word in enumerate(heading) if re.fullmatch(_COST, word, _FLAGS)]
    tabular = len(heading) > 1 and not _tokens(" ".join(heading))
    if named and tabular and rows and all(len(row) >= len(heading) for row in rows):
        counters = [k for k, word in enumerate(heading) if re.fullmatch(_COUNTER, word, _FLAGS)]
        first = [row[counters[0] - len(heading) if counters else 0] for row in rows]
        costs = [row[named[0] - len(heading)] for row in rows]
        return [int(each) for each in first] if _counts(first) else [], costs
    if assigned := _ASSIGNED_COST.findall(text):
        return [], assigned
    flat = [token for row in rows for token in row]
    paired = len(flat) % 2 == 0 and _counts(flat[::2])
    if paired and (len(flat) > 2 and (len(rows) > 1 or not "".join(flat).isdecimal())):
        return [int(each) for each in flat[::2]], flat[1::2]
    return [], [token for line in lines for token in line]


def _from_tokens(tokens: list[str], given: str, text: str, what: str) -> Numbers:
    if not tokens:
        raise InputError(f"There are no numbers in {what}. Paste what your program printed.")
    common = _COMMON_FACTOR.search(text)
    factor = float(common[1] or common[2]) if common else 1.0
    single = re.search(r"float32|tensor\(", given) and "float64" not in given
    values, halves = np.array([(float(token), _half_unit(token)) for token in tokens]).T
    bare_zeros = [token.strip("-+") in ("0", "0.", "0.0") for token in tokens]
    halves[bare_zeros] = halves.min()  # an exact 0 is printed short among long numbers
    return Numbers(values * factor, halves * factor, SINGLE_ROUNDING if single else ROUNDING)


def _half_unit(token: str) -> float:
    mantissa, _, exponent = token.lower().partition("e")
    place = float(exponent or 0) - len(mantissa.partition(".")[2])
    return float(0.5 * 10.0 ** min(max(place, -300), 300))


def _from_values(given: Any, name: str) -> Numbers:
    """Numbers from floats, each with the digits that it prints with."""
    try:
        parts = given if isinstance(given, tuple) else [given]  # (w, b)
        values = np.concatenate([np.ravel(np.asarray(part)) for part in parts])
        if values.dtype.kind not in "fiuOU" or not 0 < len(values) <= MAX_NUMBERS:
            raise ValueError
        tokens = [str(value).removesuffix(".0") for value in values]
        return _from_tokens(tokens, str(values.dtype), "", name)
    except TypeError, ValueError:
        raise InputError(
            f"{name} must be text, or from 1 to {MAX_NUMBERS:,} numbers, not {given!r:.60}."
        ) from None
