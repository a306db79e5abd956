"""Numbers as people write them: 1,234.5 and 1.234,5, $12, 58%, (300), 12 kg."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .buffers import ends_in_digit, keep_only, per_value, swap_marks

SAMPLE = 30  # cells that are looked at before work on a whole column
FEW_WORDS = 1_000  # cells that are quicker to look at one by one than to match a whole column
OTHER_MARK = {".": ",", ",": "."}
CURRENCIES = [*"$€£¥₹₩₽₺₪₫₱฿¢元円", "USD", "EUR", "GBP", "CHF", "kr", "zł", "Kč"]

_DECIMAL_COMMA = "a decimal comma"
_LOOKALIKES = {
    **dict.fromkeys("\u00a0\u2009\u202f", " "),
    **dict.fromkeys("−–－", "-"),
    **dict(zip("’０１２３４５６７８９．，％＋＄￥", "'0123456789.,%+$¥", strict=True)),
}
_TO_PLAIN = str.maketrans(_LOOKALIKES)
_DOLLAR_PREFIXES = "US|AU|CA|NZ|HK|NT|A|C|R|S"
_DECORATION = "".join(CURRENCIES) + _DOLLAR_PREFIXES + "%()+- "
# Without a space only well-known units count, since "4WD" and "1st" are words.
_WITH_UNIT = re.compile(
    r"[-+]?[0-9.,]*[0-9]( [^\W\d][^\s\d]{0,11}[23]?| ?°[CF]?|[kmc]?m|[km]?g|ml|lbs?|ft|hp|min)"
)


def _number_pattern(decimal: str) -> str:
    """A pattern that Python and Arrow read alike. Thousands must come in threes."""
    grouped = "|".join(rf"[1-9]\d?\d?(?:[{mark}]\d\d\d)+" for mark in OTHER_MARK[decimal] + " '")
    lakhs = r"|[1-9]\d?(?:,\d\d)+,\d\d\d" if decimal == "." else ""
    fraction = rf"(?:[{decimal}]\d*)?"
    plain = rf"(?:\d+{fraction}|[{decimal}]\d+)(?:[eE][-+]?\d+)?"
    digits = rf"(?:{plain}|(?:{grouped}{lakhs}){fraction})"
    money = rf"(?:(?:{_DOLLAR_PREFIXES})\$|{'|'.join(map(re.escape, CURRENCIES))})"
    before, after = rf"(?:{money} *)?", rf"(?: *(?:%|{money}))?"
    signed = rf"(?:[-+]?{before}|{before}[-+]){digits}{after}"
    bracketed = rf"{before}\({before}{digits}{after}\){after}"
    zero = rf"{money} *-|- *{money}"  # in a spreadsheet's accounting format
    return rf"^(?:{signed}|{bracketed}|{before}{digits}-{after}|{zero})$"


_NUMBER = {mark: re.compile(_number_pattern(mark), re.ASCII) for mark in OTHER_MARK}


@dataclass
class Numbers:
    """A column's values, NaN where a cell is missing or no number, and how they were written."""

    values: NDArray[np.float64] | NDArray[np.int64]
    decimal: str
    signs: tuple[str, ...] = ()  # the currency signs, percent sign or unit that were left out
    habits: tuple[str, ...] = ()  # other things worth a note


def is_number(cell: str) -> bool:
    return bool(_NUMBER["."].match(cell) or _fitting_marks(cell) or _WITH_UNIT.fullmatch(cell))


def _fitting_marks(cell: str) -> list[str]:
    plain = cell if cell.isascii() else cell.translate(_TO_PLAIN)
    return [mark for mark, pattern in _NUMBER.items() if pattern.match(plain)]


def proven_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark of the first cell that can be read one way only, such as 2,5."""
    for cell in cells:
        if ("." in cell or "," in cell) and len(marks := _fitting_marks(cell.strip())) == 1:
            return marks[0]
    return None


def ambiguous_cell(cells: pa.Array, numbers: Numbers) -> str | None:
    """A cell such as 25.461, if the column's numbers all fit the other decimal mark too."""
    if cells.type == pa.float64() or (numbers.values.dtype == np.int64 and not numbers.habits):
        return None
    if proven_mark(cells[:SAMPLE].drop_null().to_pylist()):
        return None
    written = _plain_characters(cells.filter(~np.isnan(numbers.values)))
    written = pc.utf8_rtrim(written, "".join(numbers.signs) + " ")
    marked = written.filter(pc.or_(*(pc.match_substring(written, mark) for mark in ".,")))
    if len(marked) and _fit(marked, OTHER_MARK[numbers.decimal]).all():
        return str(pc.utf8_trim(marked[0], _DECORATION))
    return None


def read_plain(cells: pa.Array | pa.ChunkedArray, decimal: str) -> Numbers | None:
    """The quick way, for a column that holds nothing but numbers as a program writes them."""
    sample = "".join(cells[:SAMPLE].drop_null().to_pylist())
    if re.search(rf"[^-+{decimal}\deE]", sample):
        return None  # a cast that fails on every cell is slow
    if not re.search(r"[.,eE]", sample):
        with suppress(pa.ArrowInvalid):
            return Numbers(cells.cast(pa.int64()).to_numpy(zero_copy_only=False), decimal)
    with suppress(pa.ArrowInvalid):
        chunks = cells.chunks if isinstance(cells, pa.ChunkedArray) else [cells]
        pointed = map(swap_marks, chunks) if decimal == "," else chunks
        values = pa.chunked_array([chunk.cast(pa.float64()) for chunk in pointed]).to_numpy()
        return Numbers(values, decimal, habits=(_DECIMAL_COMMA,) if decimal == "," else ())
    return None


def are_decimals(cells: Sequence[str]) -> bool:
    """Whether a column's first cells are plain fractions that leave no doubt about the point."""
    plain = not re.search(r"[^-+.0-9eE]", "".join(cells))
    fractions = (cell for cell in cells[:SAMPLE] if re.search(r"\.0*[1-9]", cell))
    return plain and proven_mark(fractions) == "."


def without_words(cells: pa.Array) -> pa.Array:
    """The cells with nulls for a few stray words, so that the rest can be read the quick way."""
    digit = ends_in_digit(cells)
    others = cells.filter(~digit).drop_null()
    if not 0 < len(others) <= FEW_WORDS or any(map(is_number, others.unique().to_pylist())):
        return cells
    return keep_only(cells, digit)


def read_written(cells: pa.Array, decimal: str) -> Numbers:
    """Read whichever cells are numbers, with the other decimal mark if more of them fit that."""
    cells = _plain_characters(cells)
    if unit := _shared_unit(cells[:SAMPLE].drop_null().to_pylist()):
        cells = pc.if_else(
            pc.ends_with(cells, unit), pc.utf8_slice_codeunits(cells, 0, -len(unit)), cells
        )
    fits = _fit(cells, decimal)
    rest = cells.filter(~fits).drop_null()
    if re.search("[.,]", _all_text(rest)) and _fit(rest, OTHER_MARK[decimal]).any():
        other_fits = _fit(cells, OTHER_MARK[decimal])
        if other_fits.sum() > fits.sum():
            decimal, fits = OTHER_MARK[decimal], other_fits
    written = cells if fits.all() else cells.filter(fits)
    text = _all_text(written)
    digits = pc.utf8_trim(written, _DECORATION)
    inside = _all_text(digits)
    separators = [mark for mark in OTHER_MARK[decimal] + " '" if mark in inside]
    for mark in separators:
        digits = pc.replace_substring(digits, mark, "")
    if decimal == "," and "," in inside:
        digits = swap_marks(digits)
    dashes = pc.equal(digits, "")
    if dashes.true_count:
        digits = pc.if_else(dashes, "0", digits)
    sizes = digits.cast(pa.float64()).to_numpy()
    if "-" in text or "(" in text:
        negative = np.asarray(pc.starts_with(written, "-"))
        if "(" in text or text.count("-") > negative.sum():
            negative = _matches(written, r"^\D*[-(]|-\D*$")
        sizes = np.where(negative & (sizes != 0), -sizes, sizes)
    values = np.full(len(cells), np.nan)
    values[fits] = sizes
    habits = {
        _DECIMAL_COMMA: decimal == "," and "," in inside,
        "thousands separators": bool(separators),
        "brackets for negative values": "(" in text,
        "a dash for zero": bool(dashes.true_count),
    }
    signs = [sign for sign in [*CURRENCIES, "%"] if sign[0] in text and sign in text]
    signs += [unit.strip()] * bool(unit)
    return Numbers(values, decimal, tuple(signs), tuple(h for h in habits if habits[h]))


def has_leading_zeros(cells: pa.Array | pa.ChunkedArray) -> bool:
    """Whether some cell is a code such as 007. Two digits, as in a month or an hour, are not."""
    cells = cells.filter(pc.starts_with(cells, "0"))
    return bool(_matches(cells.filter(pc.greater(pc.binary_length(cells), 2)), r"^\d+$").any())


def _shared_unit(sample: list[str]) -> str:
    """The unit that follows every number in the sample, if there is one."""
    matches = [_WITH_UNIT.fullmatch(cell) for cell in sample if is_number(cell)]
    units = {match[1] if match else "" for match in matches}
    return units.pop() if len(units) == 1 else ""


def _plain_characters(cells: pa.Array | pa.ChunkedArray) -> pa.Array:
    cells = cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells
    text = _all_text(cells)
    for lookalike, plain in _LOOKALIKES.items():
        if lookalike in text:
            cells = pc.replace_substring(cells, lookalike, plain)
    return cells


def _all_text(cells: pa.Array) -> str:
    """The cells run together, to learn at a glance which slow steps a column does not need."""
    return str(cells.buffers()[2] or b"", "utf-8", "ignore")


def _fit(cells: pa.Array, decimal: str) -> NDArray[np.bool_]:
    pattern = _NUMBER[decimal].pattern
    fits = per_value(cells, lambda distinct: pa.array(_matches(distinct, pattern)))
    return np.asarray(fits.fill_null(False))


def _matches(cells: pa.Array | pa.ChunkedArray, pattern: str) -> NDArray[np.bool_]:
    if not len(cells):
        return np.zeros(0, dtype=bool)  # Arrow would compile the pattern all the same
    return np.asarray(pc.match_substring_regex(cells, pattern).fill_null(False))
