"""Cuts a typed formula into numbers, variables, functions and signs."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Literal, NamedTuple

from gdcore.errors import InputError
from gdcore.wording import quoted

FUNCTIONS = frozendict(
    {name: name for name in "exp log log2 log10 sqrt abs sin cos tan sinh cosh tanh".split()}  # noqa: SIM905
    | {f"{arc}{name}": f"arc{name}" for name in ("sin", "cos", "tan") for arc in ("a", "arc")},
    ln="log",
)
_GREEK = frozendict(theta="θ", beta="β", phi="φ", mu="μ", sigma="σ", pi="π")
_JOINABLE = "abetuvwxyz"  # may stand side by side, as in xy: any others are taken for a word
_SIGNS = frozendict(zip("−–·⋅×∗÷[]{}", "--****/()()", strict=True)) | {"**": "^"}

_NAMES = "|".join(sorted([*FUNCTIONS, *_GREEK], key=len, reverse=True))
_LETTER = "[a-zA-Zα-ω]"
_INDEX = r"_?[0-9₀-₉]+|_\{[0-9]+\}"
_PIECE = re.compile(rf"((?ai:{_NAMES}))|{_LETTER}")
_TOKEN = re.compile(
    rf"""(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?|[¼½¾])
       | (?:np\.|math\.)?(?P<word>(?:log10|log2|{_LETTER})+)(?P<index>{_INDEX})?
       | (?P<raised>⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)
       | \*\* | \S""",
    re.VERBOSE,
)
_LEFT_SIDE = re.compile(rf"\s*{_LETTER}+\s*(?:\([^()=]*\))?\s*=")  # f(x, y) =
SHOWN = 12  # characters on each side of a place


class Token(NamedTuple):
    kind: Literal["number", "variable", "constant", "function", "sign", "end"]
    text: str
    start: int
    end: int


def slip(text: str, place: int, message: str) -> InputError:
    """An error that says what is wrong, and points at the place."""
    before, after = text[:place], text[place:]
    before = f"…{before[-SHOWN:]}" if len(before) > SHOWN else before
    after = f"{after[:SHOWN]}…" if len(after) > SHOWN else after
    where = f"At character {place + 1}" if place < len(text) else "At the end"
    return InputError(f"{where}, {quoted(f'{before}▸{after}')}: {message}")


def tokens(text: str) -> Iterator[Token]:
    left = _LEFT_SIDE.match(text)
    for match in _TOKEN.finditer(text, left.end() if left else 0):
        plain, span = unicodedata.normalize("NFKC", match[0]).replace("−", "-"), match.span()
        if match["number"]:
            value = str(unicodedata.numeric(match[0])) if "⁄" in plain else plain
            yield Token("number", value, *span)
        elif match["raised"]:
            yield from (Token("sign", sign, *span) for sign in "^(")
            yield from [Token("sign", "-", *span)] * plain.startswith("-")
            yield from (Token("number", plain.lstrip("-"), *span), Token("sign", ")", *span))
        elif match["word"]:
            yield from _names(text, match)
        elif match[0] == "√":
            yield Token("function", "sqrt", *span)
        elif (sign := _SIGNS.get(match[0], match[0])) in "+-*/^()|":
            yield Token("sign", sign, *span)
        else:
            hint = {",": " Write decimals with a point.", "=": " Type only what is to be least."}
            raise slip(text, span[0], f"{quoted(sign)} cannot stand here.{hint.get(sign, '')}")
    yield Token("end", "", len(text), len(text))


def _names(text: str, match: re.Match[str]) -> Iterator[Token]:
    """The names in a word, such as xy, xsin or theta1."""
    pieces = list(_PIECE.finditer(text, *match.span("word")))
    letters = [piece[0] for piece in pieces if not piece[1] and piece[0].isascii()]
    joined = len(pieces) > 1 and not set(letters) <= set(_JOINABLE)
    called = match["word"] in "fghJL" and text[match.end() :].startswith("(")
    if joined or called:
        known = ", ".join(dict.fromkeys(FUNCTIONS.values()))
        raise slip(
            text, match.start(),
            f"{quoted(match['word'])} is not a known name. A variable is one letter, with a number "
            f"if you like, and the functions are {known}.",
        )  # fmt: skip
    index = re.sub(r"\D", "", unicodedata.normalize("NFKC", match["index"] or ""))
    for piece in pieces:
        name = _GREEK.get(piece[0].lower(), piece[0].lower()) if piece[1] else piece[0]
        if piece is pieces[-1] and index:
            if name in (*FUNCTIONS, "π"):
                raise slip(text, piece.end(), "put brackets or a sign before this number.")
            yield Token("variable", name + index, piece.start(), match.end())
        elif name in FUNCTIONS:
            yield Token("function", FUNCTIONS[name], *piece.span())
        else:
            yield Token("constant" if name in "eπ" else "variable", name, *piece.span())
