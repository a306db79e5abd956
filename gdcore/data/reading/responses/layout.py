"""Finding the header and the column of answers, from how the cells look."""

import html
import re
from collections.abc import Sequence
from itertools import zip_longest

from gdcore.data.reading.source import HEAD_ROWS

type Rows = Sequence[Sequence[str]]

LOOKED_AT = 500  # characters of a cell
MOST_TITLES = 20
MOST_WORDS = 12  # in a cell that is not prose

_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
# An address, a date or a time of day: what a platform writes beside an answer.
_STAMP = re.compile(
    r"\w@\w[\w-]*\.\w|://|(?<![\d.])(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2\d{2,4})(?![\d.])"
    r"|(?<![\d.])\d\d?:\d\d(?![\d.])"
)
_NUMBER = re.compile(r"(?<![\w.])\d+(?:[.,]\d+)?")
_WORD = re.compile(r"[^\W\d_]{2,}")
_SCORE = re.compile(r"[\d.,]+ ?(/ ?[\d.,]+|%)")
_USUAL_NAME = re.compile(
    r"(?i)(first|last|full|student|user|sur|your)?[ _]?(name|id|e-?mail|timestamp|answer|response)"
    r"s?( address| \d+)?|theta|θ|feedback"
)
_ANSWER_NAME = re.compile(r"(?i)answer|response|theta|θ")
_OTHER_NAME = re.compile(
    r"(?i)(right|correct|model) answer|question \d+$|(points|feedback) - |grade\b"
    r"|(feedback|(\w+ )?(score|points))( \(?\d+\)?)?$"
)


def _text(cell: str) -> str:
    return html.unescape(_TAG.sub(" ", cell[: 10 * LOOKED_AT]))[:LOOKED_AT].strip()


def _likeness(cell: str) -> float:
    """Returns how much a cell looks like a pasted θ, from 0 to 3. From 1 on it probably is one."""
    text = _text(cell)
    numbers, words = _NUMBER.findall(text), len(_WORD.findall(text))
    if not numbers or _SCORE.fullmatch(text) or _STAMP.search(text):
        return 0
    # A setting in a question, or a grade, has few digits: 0.01, 7.50.
    digits = max(len(re.sub(r"\D", "", each).strip("0")) * (not each.isdigit()) for each in numbers)
    several = len(numbers) > 1 and (digits > 2 or not words or "[" in text)
    score = several + (digits > 2) + min(digits, 5) / 5 or 0.1 * (not words)
    return score / 4 if words > MOST_WORDS else score


def _column_scores(rows: Rows) -> list[float]:
    """Returns each column's score, in which a few clear answers outweigh many grades."""

    def score(cells: Sequence[str]) -> float:
        alike = len({*cells} - {""}) == 1  # as a question is, or its key
        return sum(_likeness(cell) ** 2 for cell in cells) / (2 if alike else 1)

    return list(map(score, zip_longest(*rows[:HEAD_ROWS], fillvalue="")))


def sheet_score(rows: Rows) -> tuple[float, int]:
    return max(_column_scores(rows), default=0), len(rows)


def answer_column(rows: Rows, names: Sequence[str]) -> int:
    """Returns the likeliest column of answers, or the last if none stands out."""

    def weighted(score: float, name: str) -> float:
        weight = 0.1 if _OTHER_NAME.match(name) else 2 if _ANSWER_NAME.search(name) else 1
        return weight * (score + 0.1 * len(rows[:HEAD_ROWS]))

    scores = _column_scores(rows)
    names = [_text(name) for name in names] or [""] * len(scores)
    totals = list(map(weighted, scores, names, strict=True))
    return totals.index(max(totals)) if len(set(totals)) > 1 else len(totals) - 1


def is_named(row: Sequence[str]) -> bool:
    """Whether a row holds a name that only a header would."""
    return any(_USUAL_NAME.fullmatch(cell.strip()) for cell in row)


def is_answer(cell: str) -> bool:
    """Whether a cell is more likely an answer than a question."""
    return _likeness(cell) >= (1 if _WORD.search(_text(cell)) else 0.1)


def is_label(cell: str) -> bool:
    """Whether a cell could say who answered, or when, and is no piece of an answer."""
    text = _text(cell)
    return bool(_STAMP.search(text) or re.fullmatch(r"[^\W\d_](?:[\w '’-]|\.(?!\d))*", text))


def _stamps(row: Sequence[str]) -> set[int]:
    return {place for place, cell in enumerate(row) if _STAMP.search(cell, 0, LOOKED_AT)}


def find_header(rows: Rows) -> tuple[int, bool]:
    """Returns the header's row number, or 0 for none, and whether it may be a student's row."""
    head = rows[:HEAD_ROWS]
    column, used = answer_column(head, []), sum(map(any, zip(*head, strict=True)))
    stamps = [_stamps(row) for row in head if any(row)]
    stamped = {i for i in set().union(*stamps) if 2 * sum(i in s for s in stamps) >= len(stamps)}
    best, header = 0, 0
    for number, row in enumerate(head[:MOST_TITLES], 1):
        wide, named = 2 * sum(map(bool, row)) > used, is_named(row)
        # A question may quote an example, so an answer's look counts only if nothing else tells.
        if wide and stamped & _stamps(row) if stamped else not named and is_answer(row[column]):
            break
        could_be = named or (row[column].strip() and not _is_like_next(row, head[number:], column))
        if could_be and wide + named > best:
            best, header = wide + named, number
    return header, bool(header) and not (stamped or is_named(rows[header - 1]))


def _is_like_next(row: Sequence[str], below: Rows, column: int) -> bool:
    """Whether, beside the answers, a row differs from the next only in digits, as IDs do."""

    def shape(cells: Sequence[str]) -> list[str]:
        return [re.sub(r"\d+", "0", cell) for place, cell in enumerate(cells) if place != column]

    return bool(below) and "0" in "".join(shape(row)) and shape(row) == shape(below[0])
