"""From a column of text cells to numbers, booleans, dates or text."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .buffers import bytes_of, ends_in_digit, has_digits, keep_only
from .cells import as_text
from .dates import read_dates
from .missing import MARKS, TEXT_MARKS, suspect_codes
from .numbers import (
    OTHER_MARK,
    SAMPLE,
    Numbers,
    ambiguous_cell,
    has_leading_zeros,
    proven_mark,
    read_plain,
    read_written,
    without_words,
)
from .options import Reading
from .table import MAX_LISTED, Report, name_lines, quote, quote_all

STRAY_SHARE = 0.2  # of a column's cells, that can be words among its numbers or dates
MAX_LEVELS = 1_000  # a text column with more holds names or free text, not categories
FEW_LEVELS = 10  # a column with no more distinct numbers than this may be a set of categories
ACCOUNTING_ZERO = " -   "  # only its padding tells it from the mark for a missing value


class Conventions:
    """What the columns of a file have in common."""

    def __init__(self, cells: pa.Table, lines: NDArray[np.int64], given: Reading) -> None:
        self.lines, self.given = lines, given
        self.marks = pa.array(sorted(MARKS.union(given.missing)))
        codes = [read_written(pa.array([mark]), ".").values[0] for mark in given.missing]
        self.codes = [code for code in codes if not np.isnan(code)]
        samples = [c.to_pylist() for c in cells[:SAMPLE].columns if c.type == pa.string()]
        proofs = [mark for mark in map(proven_mark, samples) if mark]
        proofs += ["."] * (cells.num_columns - len(samples))
        self.proven = set(proofs)
        # Semicolons are what a spreadsheet separates with where commas are decimal.
        likely = "," if given.separator == ";" and "," in "".join(map("".join, samples)) else "."
        self.decimal = given.decimal or max(likely, OTHER_MARK[likely], key=proofs.count)

    def settles(self, mark: str) -> bool:
        """Whether a cell that fits both decimal marks, and holds this one, is beyond doubt."""
        return bool(self.given.decimal) or self.proven in ({"."}, {mark})


@dataclass
class Column:
    """Reads one column, with a report of its own so that columns can be read side by side."""

    name: str
    file: Conventions
    report: Report = field(default_factory=Report)
    day_first: bool | None = None

    def read(self, raw: pa.ChunkedArray) -> Any:
        parsed = raw.type == pa.float64()
        numbers = Numbers(raw.to_numpy(), ".") if parsed else read_plain(raw, self.file.decimal)
        if numbers and not (numbers.values.dtype == np.int64 and has_leading_zeros(raw)):
            quick = self._numbers(raw, numbers)
            if (gaps := np.isnan(numbers.values)).any():
                self._note_marks(as_text(raw.filter(gaps)))
            return quick
        text = self._trimmed(raw.combine_chunks())
        marked = self._find_marks(text)
        cells = keep_only(text, ~marked)
        if cells.null_count == len(cells):
            return self._text(text)
        for read in (self._try_booleans, self._try_numbers, self._try_dates):
            if (values := read(cells)) is not None:
                self._note_marks(text.filter(marked))
                return values
        return self._text(text)

    def _trimmed(self, text: pa.Array) -> pa.Array:
        # As signed bytes, spaces of every kind are at or below the plain one.
        if bytes_of(text).view(np.int8).min(initial=127) > ord(" "):
            return text
        if (zeros := pc.equal(text, ACCOUNTING_ZERO)).true_count:
            self._note("its padded dashes are zeros, as a spreadsheet's accounting format has them")
            text = pc.if_else(zeros, "0", text)
        return pc.utf8_trim_whitespace(text)

    def _find_marks(self, text: pa.Array) -> NDArray[np.bool_]:
        if self.file.given.missing or not ends_in_digit(text[:SAMPLE]).any():
            return np.asarray(pc.is_in(text, self.file.marks))
        marked = ~ends_in_digit(text)  # none of the usual marks does
        marked[marked] = np.asarray(pc.is_in(text.filter(marked), self.file.marks))
        return marked

    def _try_booleans(self, cells: pa.Array) -> Any:
        if cells[pc.index(cells.is_valid(), True).as_py()].as_py().lower() not in ("true", "false"):
            return None
        lower = pc.ascii_lower(cells)
        if not set(lower.unique().to_pylist()) <= {"true", "false", None}:
            return None
        values = pd.array(pc.equal(lower, "true").to_numpy(zero_copy_only=False), dtype="boolean")
        return values if cells.null_count else values.to_numpy(dtype=bool)

    def _try_numbers(self, cells: pa.Array) -> Any:
        if not has_digits(cells):
            return None
        decimal = self.file.decimal
        numbers = read_plain(without_words(cells), decimal) or read_written(cells, decimal)
        found = ~np.isnan(numbers.values)
        if not found.any():
            return None
        stray = ~found & np.asarray(cells.is_valid())
        if stray.any() and not _are_strays(cells.filter(stray), numbers.values[found]):
            if found.sum() >= stray.sum():
                words = quote_all(cells.filter(stray).unique()[:3].to_pylist())
                self._note(f"kept as text, because of cells such as {words} among its numbers")
            return None
        if _are_whole(numbers.values) and has_leading_zeros(cells):
            self._note("kept as text, because leading zeros mark its numbers as codes")
            return None
        self._report_strays(cells, stray, "number")
        return self._numbers(cells, numbers)

    def _numbers(self, cells: pa.Array | pa.ChunkedArray, numbers: Numbers) -> Any:
        if numbers.habits:
            self._note(f"read as numbers with {' and '.join(numbers.habits)}")
        if numbers.decimal != self.file.decimal:
            self._note(f"its numbers fit only the decimal mark {quote(numbers.decimal)}")
        if len(numbers.signs) > 1:
            self._doubt(f"its numbers mix {quote_all(numbers.signs)}, and none was converted")
        elif numbers.signs:
            self._note(f"read as numbers, without the {quote(numbers.signs[0])}")
        if not self.file.settles(".") and (cell := ambiguous_cell(cells, numbers)):
            self._doubt_decimal(cell, numbers)
        values = numbers.values
        faults = {"infinite": np.isinf(values)}
        if self.file.codes:
            faults["equal to a mark that you gave"] = np.isin(values, self.file.codes)
        for reason, unusable in faults.items():
            if unusable.any():
                values = np.where(unusable, np.nan, values)
                self._note(f"values {reason} are missing ({self._where(unusable)})")
        for code in suspect_codes(values):
            self._doubt(
                f"{code} ({self._where(values == float(code))}) is far from the other values and "
                "may be a code for “missing”, but it was read as a number",
                {f"Treat {code} as missing": self._also_missing([code])},
            )
        return np.require(values, requirements="W")  # Arrow's own memory is read-only

    def _doubt_decimal(self, cell: str, numbers: Numbers) -> None:
        mark, decimal = "." if "." in cell else ",", numbers.decimal
        # $1,200 is written the English way, whatever the file's other columns do.
        if not self.file.settles(mark) or {"$", "£"} & set(numbers.signs):
            fraction = cell.replace(",", ".").rstrip("0").rstrip(".")
            meaning = {mark: fraction, OTHER_MARK[mark]: cell.replace(mark, "")}
            self._doubt(
                f"the mark in {cell} may be decimal or may separate thousands, "
                f"and it was read as {meaning[decimal]}",
                {f"Read it as {value}": {"decimal": choice} for choice, value in meaning.items()},
            )

    def _try_dates(self, cells: pa.Array) -> Any:
        dates = read_dates(cells, self.file.given.day_first)
        if dates is None:
            return None
        if dates.ambiguous:
            self._doubt(
                f"dates such as {quote(cells.drop_null()[0].as_py())} do not show whether the "
                "day or the month comes first, so they stay text until you choose",
                {"Day first": {"day_first": True}, "Month first": {"day_first": False}},
            )
            return None
        stray = np.isnat(dates.values) & np.asarray(cells.is_valid())
        if stray.sum() > max(1, STRAY_SHARE * (len(cells) - cells.null_count)):
            return None
        self.day_first = dates.day_first
        order = {True: ["the day first"], False: ["the month first"], None: []}[dates.day_first]
        habits = " and ".join([*order, *dates.habits])
        self._note(f"read as dates with {habits}" if habits else "read as dates")
        self._report_strays(cells, stray, "date")
        return np.require(dates.values, requirements="W")

    def _text(self, text: pa.Array) -> Any:
        marks = TEXT_MARKS.union(self.file.given.missing)
        levels = text[: 2 * MAX_LEVELS].unique()
        if len(levels) <= MAX_LEVELS and len(levels := text.unique()) <= MAX_LEVELS:
            words = [word for word in levels.to_pylist() if word not in marks]
            if len(words) < 2 and all(word in MARKS and not word.isalpha() for word in words):
                self._note("has no values")
                return np.full(len(text), np.nan)
            if self._na_is_a_code(words, levels):
                marks -= {"NA"}
            text = self._unify_spellings(text, words)
            if len(words) == len(levels):
                return pd.array(text, dtype="str")
        marked = pc.is_in(text, pa.array(sorted(marks)))
        self._note_marks(text.filter(marked))
        return pd.array(pc.if_else(marked, None, text), dtype="str")

    def _na_is_a_code(self, words: list[str], levels: pa.Array) -> bool:
        """Among two-letter codes, NA is Namibia or North America."""
        codes = sum(bool(re.fullmatch("[A-Z]{2}", word)) for word in words)
        if codes <= len(words) / 2 or "NA" in self.file.given.missing:
            return False
        if "NA" in levels.to_pylist():
            self._doubt(
                "“NA” was kept as a value, because the others are two-letter codes too",
                {"Treat NA as missing": self._also_missing(["NA"])},
            )
        return True

    def _unify_spellings(self, text: pa.Array, words: list[str]) -> pa.Array:
        """Give "é" one spelling however it is stored, and point out near-duplicates."""
        alike = defaultdict(set)
        for word in words:
            composed = unicodedata.normalize("NFC", word)
            if composed != word:
                text = pc.if_else(pc.equal(text, word), composed, text)
            alike[unicodedata.normalize("NFKC", word).casefold().rstrip(".")].add(composed)
        if twins := next((group for group in alike.values() if len(group) > 1), None):
            self._note(f"{quote_all(sorted(twins))} look alike, but count as different values")
        return text

    def _report_strays(self, cells: pa.Array, stray: NDArray[np.bool_], kind: str) -> None:
        if not stray.any():
            return
        strays, lines = cells.filter(stray), self.file.lines[stray]
        distinct = strays.unique()
        words = distinct[:MAX_LISTED].to_pylist()
        places = [
            f"{quote(w)} on {name_lines(lines[np.asarray(pc.equal(strays, w))])}" for w in words
        ]
        others = len(distinct) - len(words)
        places += [f"{others:,} other words"] * (others > 0)
        message = f"a cell that is not a {kind} was read as missing: {'; '.join(places)}"
        if any(re.search(r"\d", word) for word in words):  # such as "<0.5", which holds a value
            self._doubt(message, {"Treat them as missing": self._also_missing(words)})
        else:
            self._note(message)

    def _note_marks(self, marked: pa.Array) -> None:
        if len(marked):
            marks = [quote(mark) if mark else "empty" for mark in marked.unique().to_pylist()]
            verb = "value is" if len(marked) == 1 else "values are"
            self._note(f"{len(marked):,} {verb} missing ({', '.join(marks)})")

    def _also_missing(self, marks: list[str]) -> dict[str, Any]:
        return {"missing": (*self.file.given.missing, *marks)}

    def _where(self, rows: NDArray[np.bool_]) -> str:
        lines = self.file.lines[rows]
        return (
            name_lines(lines) if len(lines) <= 3 else f"{len(lines):,} rows, from line {lines[0]}"
        )

    def _note(self, message: str) -> None:
        self.report.note(f"Column {quote(self.name)}: {message}.")

    def _doubt(self, message: str, choices: dict[str, dict[str, Any]] | None = None) -> None:
        self.report.doubt(self.name, f"Column {quote(self.name)}: {message}.", choices)


def _are_whole(values: NDArray[Any]) -> bool:
    return not any((np.floor(part) < part).any() for part in (values[:SAMPLE], values))


def _are_strays(words: pa.Array, numbers: NDArray[Any]) -> bool:
    """Whether the words are slips in a column of numbers, rather than values in their own right."""
    distinct_words = words.unique()
    distinct_numbers = len(pd.unique(numbers[:: len(numbers) // 10_000 + 1]))
    graded = distinct_numbers <= FEW_LEVELS and len(words) > max(2, len(distinct_words))
    if graded and all(re.search(r"\d", word) for word in distinct_words.to_pylist()):
        return False  # such as 0, 1, 2, 3+
    if len(words) <= STRAY_SHARE * (len(words) + len(numbers)):
        return True
    if len(words) <= 3:
        return len(numbers) > len(words)
    return len(distinct_words) <= 3 and distinct_numbers > FEW_LEVELS
