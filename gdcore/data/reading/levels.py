"""The levels of a column of text: their spellings and their order."""

import re
import unicodedata
from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from gdcore.data.reading.number_formats import read_numbers

MAX_LEVELS = 1_000  # a text column with more holds names or free text, not categories


def _folded(word: str) -> str:
    return "".join(unicodedata.normalize("NFKC", word).casefold().split()).rstrip(".")


def lookalikes(words: list[str]) -> list[str]:
    """Returns the first group of levels that differ only in case or spacing, if any."""
    alike = defaultdict(set)
    for word in words:
        alike[_folded(word)].add(unicodedata.normalize("NFC", word))
    return next((sorted(group) for group in alike.values() if len(group) > 1), [])


def respelled(text: pa.Array, words: list[str], merge: bool) -> pa.Array:
    """Returns the text in Unicode's NFC. With `merge`, like levels get the commonest spelling."""
    if not merge and all(unicodedata.is_normalized("NFC", word) for word in words):
        return text
    coded, usual = text.dictionary_encode(), dict[str, str]()
    levels = [unicodedata.normalize("NFC", level) for level in coded.dictionary.to_pylist()]
    for code in np.argsort(-np.bincount(coded.indices), kind="stable") if merge else ():
        usual.setdefault(_folded(levels[code]), levels[code])
    return pa.array([usual.get(_folded(level), level) for level in levels]).take(coded.indices)


def na_is_a_code(words: list[str]) -> bool:
    """Whether most levels are two-letter codes, among which NA is Namibia or North America."""
    return sum(bool(re.fullmatch("[A-Z]{2}", word)) for word in words) > len(words) / 2


def categorical(values: Any, decimal: str) -> pd.Categorical:
    """Returns the values as categories: numbers in order of size, then words."""
    levels = sorted(values.dropna().unique(), key=str.casefold)
    sizes = read_numbers(pa.array(levels, pa.string()), decimal).values
    return pd.Categorical(values, [levels[i] for i in np.argsort(sizes, kind="stable")])
