"""What the words beside a student's numbers stand for."""

import re
from collections.abc import Callable
from typing import Literal, NamedTuple

from gdcore.cache import cached
from gdcore.check.pasted.text import FLAGS, plainly_spelt
from gdcore.data.model import Model


class Name(NamedTuple):
    """A term (0 is the intercept), one of a numbered series, all of θ, the slopes, or the cost."""

    kind: Literal["term", "numbered", "theta", "slopes", "cost"]
    place: int = 0


type Vocabulary = Callable[[str], Name | None]

INTERCEPT, COST = Name("term"), Name("cost")
_WORDS = frozendict(
    {
        INTERCEPT: "intercept bias const constant offset b c",
        Name("slopes"): "slope slopes m a",
        Name("theta"): "theta thetas θ w weight weights beta betas β coef coefs coeff coeffs "
        "coefficient coefficients params parameters",
        COST: "j cost loss",
    }
)
_NAMES = frozendict({word: name for name, words in _WORDS.items() for word in words.split()})
_SERIES = r"(?:theta|θ|beta|β|[wba])"
_INDEXED = re.compile(rf"\b({_SERIES}) ?(?:[\[(](\d+)(?:, ?\d)?[\])]|(\d+)(?= *+[:=]))", FLAGS)
_FACTOR = r"_f(\d+)_(?:(?:\^|\*\*)(\d{1,2}))?"
_PRODUCT = re.compile(rf"{_FACTOR}(?: ?[·*:×] ?{_FACTOR})*")
_UNUSED = re.compile(r"\b(?:p\([^()\n]{0,80}\)|[hfy](?:_?θ|_?theta)?\(x\)|a(?= [a-z]))", FLAGS)


def usual(word: str) -> Name | None:
    """The meaning of a word such as m, theta_1, final_cost or one that `marked` has made."""
    word = word.lower()
    if term := re.fullmatch(r"_t(\d{1,3})_", word):
        return Name("term", int(term[1]))
    if numbered := re.search(rf"(?:^|_){_SERIES}_?(\d{{1,3}})(?:_|$)", word):
        return Name("numbered", int(numbered[1]))
    if word.startswith(("dj_", "grad")):  # a gradient, beside θ in a log
        return None
    return next((_NAMES[part] for part in reversed(word.split("_")) if part in _NAMES), None)


def alphabetical(step: int) -> Vocabulary:
    """A vocabulary for y = a + bx if `step` is 1, or for y = ax² + bx + c if it is −1."""
    letters = {letter: Name("numbered", step * k) for k, letter in enumerate("abcde")}
    return lambda word: letters.get(word.lower()) or usual(word)


def marked(text: str, model: Model, own_first: bool) -> str:
    """The text with _t1_, _t2_ … for the terms, however Python, R or the page spells them.

    A column may have a name such as b or 2020. With `own_first`, the word then means the column.
    """
    spellings, slots = _spellings(model)
    text = _INDEXED.sub(r"\1\2\3 ", text)
    lower = text.lower()
    found = [each for each in spellings if each.strip() and each.lower() in lower]
    for spelling in sorted(found, key=len, reverse=True):
        if own_first or not (usual(spelling) or _is_number(spelling)):
            text = re.sub(_pattern(spelling), spellings[spelling], text, flags=FLAGS)

    def term(product: re.Match[str]) -> str:
        powers = re.findall(_FACTOR, product[0])
        factors = sorted(int(index) for index, power in powers for _ in range(int(power or 1)))
        return f" _t{slots[tuple(factors)]}_ " if tuple(factors) in slots else " other "

    return _PRODUCT.sub(term, _UNUSED.sub(" ", text))


@cached()
def _spellings(model: Model) -> tuple[dict[str, str], dict[tuple[int, ...], int]]:
    """The mark for each spelling of a column, and the place in θ of each product of columns."""
    terms, spellings, slots = model.terms, dict[str, str](), dict[tuple[int, ...], int]()
    slot = 0
    for index, feature in enumerate(terms.features):
        name = plainly_spelt(str(feature.name))
        for level in feature.levels[1:]:
            slot += 1
            for form in ("{} = {}", "{}{}", "{}_{}", "{}){}", "{}[T.{}]", "{})[T.{}]"):
                spellings[form.format(name, level)] = f" _t{slot}_ "
        if not feature.levels:
            slot += 1
            slots[index,] = slot
            labels = [name, plainly_spelt(feature.label), f"x{index + 1}", f"x_{index + 1}"]
            aliases = ["x"] if len(terms.features) == 1 else []
            spellings = dict.fromkeys([*aliases, *labels[2:]], f"_f{index}_") | spellings
            spellings |= dict.fromkeys(labels[:2], f"_f{index}_")
    slots |= {factors: k for k, factors in enumerate(terms.products, start=slot + 1)}
    spellings = {plainly_spelt(model.target): " y "} | spellings
    return spellings, slots


def _is_number(name: str) -> bool:
    return not re.search(r"[^\d\s.,+-]", name)


def _pattern(name: str) -> str:
    """A name as a whole word. It may follow its coefficient, as in 2x, but is no part of 2e-3."""
    if _is_number(name):  # in an equation, or at the head of a row
        return rf"(?<=·){re.escape(name)}(?![\w.])|^{re.escape(name)}(?=[ \t:]++\S)"
    before = r"(?<![\w.])" if name[0].isdigit() else r"(?<![^\W\d])(?!(?<=[\d.])e[-+]?\d)"
    return rf"{before}{re.escape(name)}(?!\w)"
