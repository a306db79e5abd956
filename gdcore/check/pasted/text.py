"""Pasted text in one plain spelling, and the numbers on each of its lines."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise

from gdcore.check.pasted.code import without_code
from gdcore.check.pasted.html import without_html
from gdcore.errors import InputError

MAX_CHARACTERS = 500_000

FLAGS = re.IGNORECASE | re.MULTILINE
NUMBER = r"[-+]?(?:(?:\d++\.?+\d*+|\.\d++)(?:e[-+]?\d++)?+|(?a:inf(?:inity)?|nan)\b)"
WORD = r"[^\W\d][\w^]*+"
_TOKEN = re.compile(rf"({NUMBER}|\.\.\.)|{WORD}", FLAGS)
COUNTER = r"(?:iterations?|iters?|it|epochs?|steps?|i)"
COUNTED = re.compile(
    rf"\b{COUNTER}\b['\"\s#:=\[]{{0,12}}(\d{{1,12}})(?!\.?\d)(?:\s?(?:/|of)\s?\d+)?"
    rf"|(?<![\w.])(\d{{1,12}})(?: {COUNTER}\b(?!\s*+[:=]?\s*+\d+[\s:,])"
    r"|: ?(?=(?:cost|loss|j|mse|error)\b))",
    FLAGS,
)
COMMON_FACTOR = re.compile(
    r"^[ \t]*+(\d++\.?\d*+(?:e[-+]?\d++)?)[ \t]*+\*[ \t]*+$|(1\.0++e[-+]\d++) *+\*", FLAGS
)
_NOISE = re.compile(
    r"""^[ \t]*+(?:\#+>?[ ]*)?\[\d+\](?=[ \t]+[^\s\],])   # R's place in a vector
      | \[\d+,\] | \[,\d+\] | ^\[\[\d+\]\]$(?=\n\[)     # and in a matrix or a list
      | \bcolumns?[ ]\d+(?:[ ](?:through|and|to)[ ]\d+|(?=:?[ ]*$))   # Octave
      | ^name:.*$ | \blength:[ ]\d+ | \[\d+[ ]rows[ ]x[ ]\d+[ ]columns\]   # pandas
      | (?<=[^\W\d])\^\(\d+\)                           # θ⁽¹⁵⁰⁰⁾
      | \bc(?=\()                                       # R's c(1, 2)
      | ^\d+-element\b                                  # Julia
      | \bshape=\([\d, ]*\) | <[a-z][^<>\n.]{0,80}> | '\w+:\d+'   # NumPy, PyTorch and TensorFlow
      | \b(?:out|j\w{0,9}|costs?)[ ]?[\[(]-?\d+(?:,[ ]?\d+)?[\])](?=[ ]*[:=])
      | (?<=\bj)\([^()\n]{0,80}\)(?=[ ]*=)              # J(θ) =
      | ^[ \t]*+(?:q?\d{1,2}[a-z]?\)|\d\.(?=[ ][^.\n]{0,40}\.\d))(?=[ ])   # a numbered answer""",
    FLAGS | re.VERBOSE,
)
_SPELLINGS = {
    r"[−–—‐]": "-", r"(?<=\d)(?<=\.\d)(?:\.\.\.|…)|(?<=\d\d)(?:\.\.\.|…)": "", "…|⋮": " ... ",
    "∞": "inf", r"\r\n?": "\n", r"(?<=\d)[\u00a0\u202f'’](?=\d{3}\b)": "",
    r"[$€£]": "", r"\bNA\b|#(?:NUM!|DIV/0!|VALUE!|N/A)": "nan",
    r"⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+": r"^\g<0>", "⁻": "-", r"\\(?:cdot|times)": "*",
    r"(?<=[_^])\{(-?\w+)\}": r"\1", r"<-(?!-)|≈|\\approx": "=", r"\\n(?![a-z])|_x000D_\n?": "\n",
    "[\u200b\ufeff]": "",
}  # fmt: skip
_RESPELLINGS = [(re.compile(spelling), plain) for spelling, plain in _SPELLINGS.items()]
_POWER_OF_TEN = re.compile(r"(?<=\d) ?[×x*·] ?10(?:\^|\*\*)\(?([-+]?\d+)\)?")
_GROUPED = r"[1-9]\d{{0,2}}(?:{0}\d{{3}})+(?:{1}\d*)?"


def as_shown(text: str, what: str) -> str:
    """The text as a browser would show it, with plain signs and digits."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"That is over {MAX_CHARACTERS:,} characters. Paste less of {what}.")
    return plainly_spelt(without_html(text))


def cleaned(text: str, what: str) -> str:
    """The text `as_shown`, without any code, or what programs print around numbers."""
    return _NOISE.sub(" ", without_code(as_shown(text, what)))


def plainly_spelt(text: str) -> str:
    for spelling, plain in _RESPELLINGS:
        text = spelling.sub(plain, text)
    return _POWER_OF_TEN.sub(r"e\1", unicodedata.normalize("NFKC", text))


def styles(text: str) -> Iterator[str]:
    """The text in each possible style, with points for decimals and no thousands marks."""
    words = [word.rstrip(".,") for word in re.findall(r"\d[\d.,]*", text)]
    words = [word for word in words if "," in word]
    if words:
        comma_decimal = rf"\d+,\d+|{_GROUPED.format(r'[.]', ',')}"
        points = re.search(r"\d\.(?!\d{3}[.,])\d", text)
        if not points and all(re.fullmatch(comma_decimal, word) for word in words):
            grouping = r"(?<=\d)\.(?=\d)|(?<![\d,])(\d{1,3}) (?=(?:\d{3} ){0,4}\d{3},\d)"
            yield re.sub(r"(?<=\d),(?=\d)", ".", re.sub(grouping, r"\1", text))
        if all(re.fullmatch(_GROUPED.format(",", r"[.]"), word) for word in words):
            yield re.sub(r"(?<=\d),(?=\d)", "", text)
    yield text


def tokens_in(text: str) -> list[str]:
    """The numbers in the text, and each "...". Digits within a word are no number."""
    return [token for token in _TOKEN.findall(text) if token]


def lines_of(text: str) -> list[list[str]]:
    """The numbers on each line that has any, without a DataFrame's numbered heading."""
    lines = [line for line in map(tokens_in, COMMON_FACTOR.sub(" ", text).split("\n")) if line]
    numbered = len(lines) > 1 and lines[0] == [str(k) for k in range(len(lines[1]) - 1)]
    return lines[1:] if numbered else lines


def counts_up(tokens: Sequence[str]) -> bool:
    whole = all(token.isdecimal() and len(token) < 13 for token in tokens)
    return whole and all(int(a) < int(b) for a, b in pairwise(tokens))
