"""Converting a column of text cells to numbers, booleans, dates or text."""

import re
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gdcore.arrays import Ints, Mask
from gdcore.data.identifiers import IDENTIFIER
from gdcore.data.reading import number_formats as formats
from gdcore.data.reading.cells import BOOLEANS
from gdcore.data.reading.dates import SERIAL, is_date, read_dates
from gdcore.data.reading.levels import MAX_LEVELS, categorical, lookalikes, na_is_a_code, respelled
from gdcore.data.reading.missing import DASHES, MARKS, TEXT_MARKS, suspect_codes
from gdcore.data.reading.number_formats import OTHER_MARK, SAMPLE, Numbers, matches
from gdcore.data.reading.options import NUMBER_TYPES, Reading
from gdcore.data.reading.table import MAX_LISTED, Choices, Report
from gdcore.wording import listed, name_lines, quoted

STRAY_SHARE = 0.2  # of a column's cells, that can be words among its numbers or dates
FEW_LEVELS = 10  # a column with no more distinct values than this may be a set of categories
REPEATS = 0.75  # likewise, as a share of its cells
RUN_TOGETHER = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])([0-3]\d)?")  # 20240131, or 202401
ACCOUNTING_ZERO = " -   "  # only its padding tells it from the mark for a missing value


class FileContext:
    """What all of a file's columns share: its line numbers, overrides and decimal mark."""

    def __init__(self, cells: pa.Table, lines: Ints, given: Reading) -> None:
        self.lines, self.given = lines, given
        samples = [column.to_pylist() for column in cells[:SAMPLE].columns]
        proofs = [mark for mark in map(formats.proven_mark, samples) if mark]
        self.proven = set(proofs)
        # Semicolons are what a spreadsheet separates with where commas are decimal.
        likely = "," if given.separator == ";" and "," in "".join(map("".join, samples)) else "."
        self.decimal = given.decimal or max(likely, OTHER_MARK[likely], key=proofs.count)

    def is_settled(self, mark: str) -> bool:
        """Whether a cell that fits both decimal marks, and holds this one, is beyond doubt."""
        return bool(self.given.decimal) or self.proven in ({"."}, {mark})


class Column:
    """Reads one column, with a report of its own so that columns can be read side by side."""

    def __init__(self, name: str, file: FileContext) -> None:
        self.name, self.file, self.given = name, file, file.given
        self.report = Report(self.given.rename.get(name, name))
        self._note, self._doubt = self.report.note, self.report.doubt
        self.type = self.given.types.get(name, "")
        self.own_marks = {*self.given.missing, *self.given.missing_in.get(name, ())}
        self.zero_marks = self.given.zero_in.get(name, ())
        self.day_first: bool | None = None

    def read(self, raw: pa.ChunkedArray) -> Any:
        plain = None if self.type or self.zero_marks else formats.read_plain(raw, self.file.decimal)
        is_code = plain and plain.values.dtype == np.int64 and formats.has_leading_zeros(raw)
        if plain and not is_code and not np.isnan(plain.values).any():
            return self._numbers(raw, plain)
        text = pc.utf8_trim_whitespace(raw).combine_chunks()
        zeros = np.asarray(pc.equal(raw, ACCOUNTING_ZERO))
        zeros = zeros | _among(text, self.zero_marks) if self.zero_marks else zeros
        marked = _among(text, MARKS | self.own_marks) & ~zeros
        cells = pc.if_else(marked | zeros, None, text) if (marked | zeros).any() else text
        if cells.null_count == len(cells) or self.type == "category":
            return self._text(text)
        present = np.flatnonzero(~(marked | zeros))
        sample = cells.take(present[:: len(present) // 100 + 1]).to_pylist()
        values = _booleans(cells) if sample[0].lower() in BOOLEANS and not self.type else None
        numeric = re.search(r"\d", "".join(sample)) and not all(map(is_date, sample[:5]))
        wanted = self.type in NUMBER_TYPES or re.match(formats.CLOCK, sample[0])  # 3:45 has no date
        if values is None and (wanted if self.type else numeric):
            values = self._try_numbers(cells, zeros)
        if values is None:
            values = self._try_dates(cells)
        if values is None:
            if not IDENTIFIER.search(self.name):
                self._offer_types(sample)
            return self._text(text)
        self._note_marks(text.filter(marked), are_numbers=values.dtype.kind == "f")
        return values

    def _try_numbers(self, cells: pa.Array, zeros: Mask) -> Any:
        extract = partial(formats.extract_numbers, multiply=NUMBER_TYPES.get(self.type))
        numbers = (extract if self.type else formats.read_numbers)(cells, self.file.decimal)
        found = ~np.isnan(numbers.values)
        stray = ~found & np.asarray(cells.is_valid())
        if not self.type:
            is_whole = not (np.floor(numbers.values) < numbers.values).any()
            is_code = is_whole and formats.has_leading_zeros(cells)
            if is_code or not _are_strays(cells.filter(stray), numbers.values[found]):
                return None
        self._report_strays(cells, stray, "number", numbers.values)
        if zeros.any():
            numbers.values = np.where(zeros, 0, numbers.values)
            self._note(f"marks for zero were read as 0 ({name_lines(self.file.lines[zeros])})")
        return self._numbers(cells, numbers)

    def _numbers(self, cells: pa.Array | pa.ChunkedArray, numbers: Numbers) -> Any:
        if numbers.notations:
            self._note(f"read as numbers with {' and '.join(numbers.notations)}")
        if numbers.decimal != self.file.decimal:
            self._note(f"its numbers fit only the decimal mark {quoted(numbers.decimal)}")
        if numbers.doubt:
            self._doubt(numbers.doubt)
        if numbers.letter:
            unclear = f"{quoted(numbers.letter)} was read as a unit, but may be a multiple"
            self._doubt(unclear, self._readings("number", numbers.letter))
        elif len(numbers.signs) > 1:
            self._doubt(f"its numbers mix {listed(numbers.signs)}, and none was converted")
        elif numbers.signs:
            self._note(f"read as numbers, without the {quoted(numbers.signs[0])}")
        if not self.file.is_settled(".") and (cell := formats.ambiguous_cell(cells, numbers)):
            self._doubt_decimal(cell, numbers)
        written = cells[:SAMPLE].drop_null().to_pylist()
        if not self.type and len(set(written)) > 2 and all(map(RUN_TOGETHER.fullmatch, written)):
            self._doubt(f"{written[0]} is a number, but may be a date", self._readings("date"))
        values, lines = numbers.values, self.file.lines
        codes = [formats.read_numbers(pa.array([mark]), ".").values[0] for mark in self.own_marks]
        faults = {"infinite": np.isinf(values), "equal to your own mark": np.isin(values, codes)}
        for reason, unusable in faults.items():
            if unusable.any():
                values = np.where(unusable, np.nan, values)
                self._note(f"values {reason} are missing ({name_lines(lines[unusable])})")
        for code in suspect_codes(values):
            self._doubt(
                f"{code} ({name_lines(lines[values == float(code)])}) is far from the rest and "
                "may be a code for “missing”, but it was read as a number",
                {f"Treat {code} as missing": self._with_marks("missing_in", [code])},
            )
        return np.require(values, requirements="W")  # Arrow's own memory is read-only

    def _doubt_decimal(self, cell: str, numbers: Numbers) -> None:
        mark, decimal = "." if "." in cell else ",", numbers.decimal
        # $1,200 is written the English way, whatever the file's other columns do.
        if not self.file.is_settled(mark) or {"$", "£"} & set(numbers.signs):
            fraction = cell.replace(",", ".").rstrip("0").rstrip(".")
            meaning = {mark: fraction, OTHER_MARK[mark]: cell.replace(mark, "")}
            self._doubt(
                f"the mark in {cell} may be decimal or may separate thousands, "
                f"and it was read as {meaning[decimal]}",
                {f"Read it as {value}": {"decimal": choice} for choice, value in meaning.items()},
            )

    def _try_dates(self, cells: pa.Array) -> Any:
        dates = read_dates(cells, self.given, self.name)
        if dates is None:
            return None
        if dates.question:
            self._doubt(f"{dates.question}, so they stay text until you choose", dates.choices)
            return None
        stray = np.isnat(dates.values) & np.asarray(cells.is_valid())
        if not self.type and stray.sum() > max(1, STRAY_SHARE * (len(cells) - cells.null_count)):
            self._offer("date", cells.filter(stray)[0].as_py())
            return None
        self.day_first = dates.day_first
        self._note(" and ".join(["read as dates", *dates.notations]).replace(" and ", " with ", 1))
        self._report_strays(cells, stray, "date", dates.values)
        return np.require(dates.values, requirements="W")

    def _offer_types(self, sample: list[str]) -> None:
        """Adds a doubt if the text looks like numbers or dates, but not for levels like "4WD"."""
        varied = len(set(sample)) > min(FEW_LEVELS, len(sample) / 2 + 1)
        for kind, looks_so in {"date": is_date, "number": formats.holds_number}.items():
            alike = [cell for cell in sample if looks_so(cell)]
            bare = [c for c in alike if re.match(r"\d" if len(set(alike)) > 3 else r"[\d.,]+$", c)]
            if len(alike if varied else bare) >= len(sample) / 2 and not self.report.doubts:
                cell = next((c for c in sample if c not in alike), max(sample, key=len))
                self._offer(kind, cell, formats.extract_numbers(pa.array(alike), ".").letter)

    def _offer(self, kind: str, cell: str, letter: str = "") -> None:
        message = f"it looks like {kind}s, but stayed text because of cells such as {quoted(cell)}"
        self._doubt(message, self._readings(kind, letter))

    def _readings(self, kind: str, letter: str = "") -> Choices:
        if not letter:
            return {f"Read as {kind}s": self._as(kind)}
        multiple = f"{letter} means {formats.MULTIPLES[letter]:,.0f}"
        return {multiple: self._as("abbreviated"), f"{letter} is a unit": self._as("measurement")}

    def _as(self, kind: str) -> dict[str, Any]:
        return {"types": {self.name: kind}}

    def _text(self, text: pa.Array) -> Any:
        marks = TEXT_MARKS | self.own_marks
        merge = self.name in self.given.merge_levels
        if merge or len(text[: 2 * MAX_LEVELS].unique()) <= MAX_LEVELS:
            levels = text.unique().to_pylist()
            words = [word for word in levels if word not in marks]
            if len(words) < 2 and all(word in MARKS and not word.isalpha() for word in words):
                self._note("has no values")
                return np.full(len(text), np.nan)
            if "NA" in levels and "NA" not in self.own_marks and na_is_a_code(words):
                marks -= {"NA"}
                self._doubt(
                    "“NA” was kept as a value, because the others are two-letter codes too",
                    {"Treat NA as missing": self._with_marks("missing_in", ["NA"])},
                )
            if (alike := lookalikes(words)) and merge:
                self._note(f"levels that look alike, such as {listed(alike)}, were merged")
            elif alike:
                self._doubt(
                    f"{listed(alike)} look alike, but count as different values",
                    {"Merge them": {"merge_levels": (*self.given.merge_levels, self.name)}},
                )
            text = respelled(text, words, merge)
        marked = _among(text, marks)
        self._note_marks(text.filter(marked), are_numbers=False)
        values = pd.array(pc.if_else(marked, None, text) if marked.any() else text, dtype="str")
        return categorical(values, self.file.decimal) if self.type == "category" else values

    def _report_strays(self, cells: pa.Array, stray: Mask, kind: str, values: np.ndarray) -> None:
        if not stray.any():
            return
        strays, lines = cells.filter(stray), self.file.lines[stray]
        distinct = strays.unique()
        words = distinct[:MAX_LISTED].to_pylist()
        places = [f"{quoted(w)} on {name_lines(lines[_among(strays, [w])])}" for w in words[:3]]
        others = f"; {len(distinct) - 3:,} more" if len(distinct) > 3 else ""
        message = f"a cell that is not a {kind} was read as missing: {'; '.join(places)}{others}"
        choices: Choices = {}
        if kind == "number" and any(map(formats.holds_number, words)):
            choices["Take the numbers out"] = self._as("number")
        if matches(cells, SERIAL).any() and (kind == "date" or any(map(is_date, words))):
            choices["Read Excel's day numbers"] = self._as("date")
        few = min(FEW_LEVELS, REPEATS * len(values))
        if kind == "number" and len(pd.unique(values[:10_000])) <= few:
            choices["Read as categories"] = self._as("category")
        if len(distinct) <= MAX_LISTED:
            choices["Treat as missing"] = self._with_marks("missing_in", words)
        self._doubt(message, {} if self.type else choices)

    def _note_marks(self, marked: pa.Array, are_numbers: bool) -> None:
        if marks := marked.unique().to_pylist():
            spelled = ", ".join(quoted(mark) if mark else "empty" for mark in marks)
            verb = "value is" if len(marked) == 1 else "values are"
            self._note(f"{len(marked):,} {verb} missing ({spelled})")
        if are_numbers and (dashes := sorted(DASHES.intersection(marks) - self.own_marks)):
            choices = {"It is 0": self._with_marks("zero_in", dashes)}
            choices["It is missing"] = self._with_marks("missing_in", dashes)
            self._doubt(f"{listed(dashes)} was read as missing, but a dash can mean zero", choices)

    def _with_marks(self, key: str, marks: list[str]) -> dict[str, Any]:
        return {key: {self.name: (*getattr(self.given, key).get(self.name, ()), *marks)}}


def _among(text: pa.Array, words: Any) -> Mask:
    return np.asarray(pc.is_in(text, pa.array(list(words), pa.string())))


def _booleans(cells: pa.Array) -> Any:
    lower = pc.ascii_lower(cells)
    if not set(lower.unique().to_pylist()) <= {*BOOLEANS, None}:
        return None
    values = pd.array(pc.equal(lower, "true").to_numpy(zero_copy_only=False), dtype="boolean")
    return values if cells.null_count else values.to_numpy(dtype=bool)


def _are_strays(words: pa.Array, numbers: np.ndarray) -> bool:
    """Whether the words are mistakes in a column of numbers, and not values of their own."""
    distinct_words = len(words.unique())
    distinct_numbers = len(pd.unique(numbers[:: len(numbers) // 10_000 + 1]))
    if distinct_numbers <= min(FEW_LEVELS, REPEATS * len(numbers)) and len(words) > distinct_words:
        return False  # such as Studio, 1, 2, 3+
    if len(words) <= STRAY_SHARE * (len(words) + len(numbers)):
        return True
    if len(words) <= 3:
        return len(numbers) > len(words)
    return distinct_words <= 3 and distinct_numbers > FEW_LEVELS
