"""What a text says around its numbers, where one box holds a whole answer."""

import re
from functools import cached_property

import numpy as np

from gdcore.arrays import Floats, Ints
from gdcore.check.pasted.costs import NAMED_COST
from gdcore.check.pasted.numbers import Numbers, from_tokens
from gdcore.check.pasted.text import (
    COUNTED,
    FLAGS,
    NUMBER,
    as_shown,
    cleaned,
    lines_of,
    styles,
    tokens_in,
)

_SETTINGS = r"alpha|α|lr|eta|rate|lambda|λ|tol|tolerance"
_MEASURES = r"r\^?2|r?mse|accuracy"
_VALUE = rf"""\b(?:[ ](?:of|is|was))?['"]?[ ]*+[:=]?[ ]*+{NUMBER}"""
_SETTING = re.compile(rf"(?<![a-z])(?:{_SETTINGS}){_VALUE}", FLAGS)
_MEASURE = re.compile(rf"(?<![a-z])(?:{_MEASURES}){_VALUE}", FLAGS)
# A course's script may print its own answer.
_EXPECTED = re.compile(rf"(?<!as )\bexpected\b[^\d\n]{{0,40}}(?:[\s\[\],;]*+{NUMBER})+", FLAGS)
_BRACKETED = re.compile(r"\[(?:[^\[\]]|\[[^\[\]]*+\])*+\]|\([^()]*+\)")


def without_asides(text: str) -> str:
    """The text without the numbers that it calls a setting, a score, or someone else's."""
    for aside in _SETTING, _MEASURE, _EXPECTED:
        text = aside.sub(" aside ", text)
    return text


def is_fraction(token: str) -> bool:
    """Whether a number looks computed, and not counted or chosen: so not 3 or 1.0."""
    return token != "..." and not float(token).is_integer()


def read_log(text: str, n: int) -> tuple[bool, Ints | None]:
    """Whether the text has a log, and the last two iterations that it names if it logs θ."""
    counts = [int(match[1] or match[2]) for match in COUNTED.finditer(text)]
    if len(counts) < 2 or counts[-1] <= counts[0]:
        return False, None
    rest = tokens_in(without_asides(NAMED_COST.sub(" ", COUNTED.sub(" ", text))))
    return True, np.array(counts[-2:]) if len(rest) >= 2 * n else None


def likely_vectors(text: str, n: int) -> list[list[str]]:
    """Any n numbers that stand out from the rest: in a log, in brackets, or by their decimals."""
    lines = [[token for token in line if token != "..."] for line in lines_of(text)]
    vectors = [lines[-1]] if len(lines) > 1 else []  # θ after each step
    vectors.append(fractions := list(filter(is_fraction, tokens_in(NAMED_COST.sub(" ", text)))))
    bracketed = [each for each in map(tokens_in, _BRACKETED.findall(text)) if len(each) == n]
    bracketed = [each for each in bracketed if "..." not in each and any(map(is_fraction, each))]
    vectors += bracketed if len(bracketed) == 1 and len(fractions) < 2 * n else []  # no rival
    return [each for k, each in enumerate(vectors) if len(each) == n and each not in vectors[:k]]


class Prose:
    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def output(self) -> str:
        """The text without code, settings, or a course's own answer."""
        return _EXPECTED.sub(" aside ", _SETTING.sub(" aside ", cleaned(self._text, "θ")))

    @cached_property
    def readings(self) -> list[Numbers]:
        """Every number of the student's own, in each way that its commas may be read."""
        texts = styles(_EXPECTED.sub(" ", as_shown(self._text, "θ")))
        found = (([token for token in tokens_in(each) if token != "..."], each) for each in texts)
        return [from_tokens(tokens, self._text, text, "θ") for tokens, text in found if tokens]

    @cached_property
    def fractions(self) -> Floats:
        return _fractions(self.output)

    @cached_property
    def other_fractions(self) -> Floats:
        """The numbers with decimals that are not called a cost."""
        return _fractions(NAMED_COST.sub(" ", self.output))

    @property
    def only_named_costs(self) -> bool:
        return not len(self.other_fractions) and len(self.fractions) > 0

    @property
    def is_bare(self) -> bool:
        """Whether it has only numbers, and those are no date or time."""
        words = re.search(r"[^\W\d]", re.sub(NUMBER, " ", self.output, flags=FLAGS))
        return not (words or re.search(r"\d[-/:]\d", self.output))

    @property
    def mentions_cost(self) -> bool:
        """Whether it speaks of J itself. An MSE or an error may be a right run's score."""
        return bool(re.search(r"(?<![a-z])(?:costs?|loss|losses|j)(?![a-z])", self.output, FLAGS))

    @property
    def mentions_score(self) -> bool:
        return bool(re.search(r"(?<![a-z])(?:mse|sse|rss|squared)(?![a-z])", self.output, FLAGS))

    @property
    def mentions_theta(self) -> bool:
        return bool(re.search(r"[\[=θ]|theta|slope|intercept|coef|weight", self.output, FLAGS))

    @property
    def says_overflow(self) -> bool:
        """Whether it has a program's NaN or infinity. One NA is more often a form's."""
        lone = len(tokens_in(self.output)) == 1
        return not lone or bool(re.search(r"nan|inf|∞", self._text, FLAGS))


def _fractions(text: str) -> Floats:
    return np.array([float(each) for each in tokens_in(next(styles(text))) if is_fraction(each)])
