"""Numbers as people write them: 1,234.5 and 1.234,5, $12, 58%, (300), 12 kg."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

SAMPLE = 30  # cells that are looked at before work on a whole column
OTHER_MARK = frozendict({".": ",", ",": "."})
CURRENCIES = [*"$€£¥₹₩₽₺₪₫₱฿¢元円", "USD", "EUR", "GBP", "CHF", "kr", "zł", "Kč"]

_DECIMAL_COMMA = "a decimal comma"
_LOOKALIKES = {
    **dict.fromkeys("\u00a0\u2009\u202f", " "),
    **dict.fromkeys("−–－", "-"),
    **dict(zip("’０１２３４５６７８９．，％＋＄￥", "'0123456789.,%+$¥", strict=True)),
}
TO_ASCII = str.maketrans(_LOOKALIKES)
_DOLLAR_PREFIXES = "US|AU|CA|NZ|HK|NT|A|C|R|S"
_DECORATION = "".join(CURRENCIES) + _DOLLAR_PREFIXES + "%()+- "
MULTIPLES = frozendict(K=1e3, k=1e3, M=1e6, mn=1e6, B=1e9, bn=1e9, T=1e12)
MULTIPLES |= frozendict(thousand=1e3, lakh=1e5, million=1e6, crore=1e7, billion=1e9)
_WITH_UNIT = re.compile(r"[-+]?[0-9.,]*[0-9]( ?(?:[^\W\d]|°)[^\s\d]{0,11}[23]?)")
# "4WD" and "2024年" may be words, so without a space only a well-known unit makes a number.
_KNOWN_UNIT = re.compile(r" .*|°[CF]?|[kmc]?m|[km]?g|[KMGT]B|ml|lbs?|ft|hp|min")
_NUMBER_IN_TEXT = (
    r"^(?:[A-Za-z]+\.)?\D*?(?P<number>[-+]?[$€£¥]?[.,]?\d(?:[\d.,' ]*\d)?(?:[eE][-+]?\d+)?)"
    r" *(?P<after>\D*?(?:m[23])?)(?:[+*#†‡ ]|\[\w+\]|±.*)*$"
)
_SIXTIETHS = r"[0-5]\d(?:\.\d+)?"
CLOCK = rf"(?i)^(?P<a>\d+):(?P<b>{_SIXTIETHS})(?::(?P<c>{_SIXTIETHS}))? ?(?P<half>[AP]\.?M\.?)?$"


def plain_pattern(decimal: str) -> str:
    """Returns a regex for an unsigned number without thousands marks, such as 1234.5 or 1e-3."""
    return rf"(?:\d+(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"


def grouped_pattern(decimal: str) -> str:
    """Returns a regex for an unsigned number with thousands marks, such as 1,234.5."""
    threes = "|".join(rf"[1-9]\d?\d?(?:[{mark}]\d\d\d)+" for mark in OTHER_MARK[decimal] + " '")
    lakhs = r"|[1-9]\d?(?:,\d\d)+,\d\d\d" if decimal == "." else ""
    return rf"(?:{threes}{lakhs})(?:[{decimal}]\d*)?"


def _number_pattern(decimal: str) -> str:
    """Returns a regex for a cell that is a number. Python and Arrow read it alike."""
    digits = f"(?:{plain_pattern(decimal)}|{grouped_pattern(decimal)})"
    money = rf"(?:(?:{_DOLLAR_PREFIXES})\$|{'|'.join(map(re.escape, CURRENCIES))})"
    before, after = rf"(?:{money} *)?", rf"(?: *(?:%|{money}))?"
    signed = rf"(?:[-+]?{before}|{before}[-+]){digits}{after}"
    bracketed = rf"{before}\({before}{digits}{after}\){after}"
    zero = rf"{money} *-|- *{money}"  # in a spreadsheet's accounting format
    return rf"^(?:{signed}|{bracketed}|{before}{digits}-{after}|{zero})$"


_NUMBER = {mark: re.compile(_number_pattern(mark), re.ASCII) for mark in OTHER_MARK}


@dataclass
class Numbers:
    """A column's values, with NaN for a cell that is no number, and how they were written."""

    values: NDArray[np.float64] | NDArray[np.int64]
    decimal: str
    signs: tuple[str, ...] = ()  # the currency signs, percent sign or unit that were left out
    notations: tuple[str, ...] = ()  # such as "thousands separators", for a note
    letter: str = ""  # such as K, if it was taken as a unit but may be a multiple
    doubt: str = ""


def is_number(cell: str) -> bool:
    if _NUMBER["."].match(cell) or _fitting_marks(cell):
        return True
    return bool((unit := _WITH_UNIT.fullmatch(cell)) and _KNOWN_UNIT.fullmatch(unit[1]))


def holds_number(cell: str) -> bool:
    """Whether the cell is one number with something around it, and no name such as "R2"."""
    match = len(cell) < 100 and re.match(_NUMBER_IN_TEXT, cell.translate(TO_ASCII))
    one = match and is_number(match["number"]) and not re.match(r"\D*[^\W\d]-?\d", cell)
    return bool(one or re.match(CLOCK, cell))


def _fitting_marks(cell: str) -> list[str]:
    plain = cell if cell.isascii() else cell.translate(TO_ASCII)
    return [mark for mark, pattern in _NUMBER.items() if pattern.match(plain)]


def proven_mark(cells: Iterable[str]) -> str | None:
    """Returns the decimal mark of the first cell that has only one reading, such as 2,5."""
    fitting = (_fitting_marks(cell.strip()) for cell in cells if "." in cell or "," in cell)
    return next((marks[0] for marks in fitting if len(marks) == 1), None)


def ambiguous_cell(cells: pa.Array, numbers: Numbers) -> str | None:
    """Returns a cell such as 25.461, if all the numbers fit the other decimal mark too."""
    unmarked = numbers.values.dtype == np.int64 and not numbers.notations
    if unmarked or proven_mark(cells[:SAMPLE].drop_null().to_pylist()):
        return None
    written = _to_ascii(cells.filter(~np.isnan(numbers.values)))
    written = pc.utf8_rtrim(written, "".join(numbers.signs) + " ")
    marked = written.filter(pc.or_(*(pc.match_substring(written, mark) for mark in ".,")))
    if len(marked) and _fit(marked, OTHER_MARK[numbers.decimal]).all():
        return str(pc.utf8_trim(marked[0], _DECORATION))
    return None


def read_plain(cells: pa.Array | pa.ChunkedArray, decimal: str) -> Numbers | None:
    """Reads a column of only plain numbers by a quick cast. Returns None for any other."""
    sample = "".join(cells[:SAMPLE].drop_null().to_pylist())
    if re.search(rf"[^-+{decimal}\deE]", sample):
        return None  # a cast that fails on every cell is slow
    if not re.search(r"[.,eE]", sample):
        with suppress(pa.ArrowInvalid):
            return Numbers(cells.cast(pa.int64()).to_numpy(zero_copy_only=False), decimal)
    with suppress(pa.ArrowInvalid):
        chunks = cells.chunks if isinstance(cells, pa.ChunkedArray) else [cells]
        pointed = map(_swap_marks, chunks) if decimal == "," else chunks
        values = pa.chunked_array([chunk.cast(pa.float64()) for chunk in pointed]).to_numpy()
        return Numbers(values, decimal, notations=(_DECIMAL_COMMA,) if decimal == "," else ())
    return None


def _swap_marks(cells: pa.Array) -> pa.Array:
    """Swaps points and commas in the array's buffer, which is far faster than Arrow's replace."""
    valid, bounds, text = cells.buffers()
    codes, bit = np.frombuffer(text or b"", np.uint8), np.uint8(ord(".") ^ ord(","))
    swapped = pa.py_buffer(codes ^ bit * (codes | bit == ord(".")))
    return pa.Array.from_buffers(cells.type, len(cells), [valid, bounds, swapped], -1, cells.offset)


def read_numbers(cells: pa.Array, decimal: str) -> Numbers:
    return read_plain(cells, decimal) or _read_formatted(cells, decimal)


def extract_numbers(cells: pa.Array, decimal: str, multiply: bool | None = None) -> Numbers:
    """Reads the one number in each cell, whatever stands around it: 78115 b, <0.5, 29.65K."""
    cells = _to_ascii(cells)
    parts = pc.extract_regex(cells, _NUMBER_IN_TEXT)
    whole = _fit(cells, ".") | _fit(cells, ",")
    numbers = read_numbers(pc.if_else(whole, cells, pc.struct_field(parts, "number")), decimal)
    after = pc.if_else(np.isnan(numbers.values), None, pc.if_else(whole, "", parts.field("after")))
    after = after.dictionary_encode()
    endings = after.dictionary.to_pylist()
    # Beside 500k, 1.2m is a million. Alone it is metres, and a lone b is a flag.
    multiples = MULTIPLES | ({"m": 1e6, "b": 1e9} if multiply or MULTIPLES.keys() & endings else {})
    factors = [multiples.get(e.lower() if len(e) > 1 else e, 1) for e in endings]
    letters = [ending for ending, factor in zip(endings, factors, strict=True) if factor > 1]
    # One letter throughout may be a unit, as in 273K or 0.1M, unless the numbers are money.
    unclear = len("".join({e.upper() for e in letters})) == 1 and not numbers.signs
    if unclear and multiply is None:
        numbers.letter = min(letters)  # a capital, if there is one
    elif letters and multiply is not False:
        numbers.values = numbers.values * np.take(factors, after.indices.fill_null(0))
        if (odd := {*"mbB"} & {*letters}) and not (multiply or numbers.signs or "M" in letters):
            numbers.doubt = f"“{min(odd)}” was read as a multiple, but may be a unit"  # 800m, 5K
        numbers.notations += ("letters for thousands or millions",)
        endings = list(dict.fromkeys("" if ending in letters else ending for ending in endings))
    if any(endings):
        numbers.signs += tuple(ending or "no unit" for ending in endings)
    return _with_times(numbers, cells) if ":" in _all_text(cells) else numbers


def _with_times(numbers: Numbers, cells: pa.Array) -> Numbers:
    """Adds cells such as 3:45, which is 3.75 whether it counts hours or minutes."""
    *parts, half = pc.extract_regex(cells, CLOCK).flatten()
    a, b, c = (np.asarray(pc.if_else(pc.equal(p, ""), None, p).cast("double")) for p in parts)
    twelve_hour, is_time = matches(half, "."), ~np.isnan(a)
    times = np.where(twelve_hour, a % 12 + 12 * matches(half, "[Pp]"), a) + b / 60
    times += np.nan_to_num(c) / 3600
    if (short := is_time & np.isnan(c) & ~twelve_hour).any() and not np.isnan(c).all():
        minutes = a[short].min() > a[~np.isnan(c)].max()  # as 59:30 is beside 1:02:03
        times[short] /= 60 if minutes else 1
        numbers.doubt = f"{cells.filter(short)[0]} was read as {'minutes' if minutes else 'hours'}"
    numbers.values = np.where(is_time, times, numbers.values)
    numbers.notations += ("sixtieths after a colon, so that 3:45 is 3.75",) * bool(is_time.any())
    return numbers


def _read_formatted(cells: pa.Array, decimal: str) -> Numbers:
    """Reads the cells that are numbers, with the other decimal mark if most need that."""
    cells = _to_ascii(cells)
    if unit := _shared_unit(cells.drop_null()[:SAMPLE].to_pylist()):
        cells = pc.replace_substring_regex(cells, f" ?{re.escape(unit.strip())}$", "")
    fits = _fit(cells, decimal)
    # One mistyped cell among cells such as 1.250 must not decide what they all mean.
    others = _fit(cells.filter(~fits).drop_null(), OTHER_MARK[decimal]).sum()
    if others and others > matches(cells.filter(fits), "[.,]").sum() / 4:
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
    if decimal_comma := decimal == "," and "," in inside:
        digits = _swap_marks(digits)
    dashes = pc.equal(digits, "")
    sizes = pc.if_else(dashes, "0", digits).cast(pa.float64()).to_numpy()
    if "-" in text or "(" in text:
        sizes = np.where(matches(written, r"^\D*[-(]|-\D*$") & (sizes != 0), -sizes, sizes)
    values = np.full(len(cells), np.nan)
    values[fits] = sizes
    notations = {
        _DECIMAL_COMMA: decimal_comma,
        "thousands separators": bool(separators),
        "brackets for negative values": "(" in text,
        "a dash for zero": bool(dashes.true_count),
    }
    signs = [sign for sign in [*CURRENCIES, "%"] if sign[0] in text and sign in text]
    partly = "%" in signs and not matches(written.filter(sizes != 0), "%").all()  # 5% and 0.07
    signs += ["no sign"] if partly else unit.split()
    return Numbers(values, decimal, tuple(signs), tuple(h for h in notations if notations[h]))


def has_leading_zeros(cells: pa.Array | pa.ChunkedArray) -> bool:
    """Whether some cell is a code such as 007. Two digits, as in a month or an hour, are not."""
    cells = cells.filter(pc.starts_with(cells, "0"))
    return bool(matches(cells.filter(pc.greater(pc.binary_length(cells), 2)), r"^\d+$").any())


def _shared_unit(sample: list[str]) -> str:
    """Returns the unit that follows every number in the sample, if there is one."""
    numbers = {cell for cell in sample if re.search(r"\d", cell)}
    units = {match[1] if (match := _WITH_UNIT.fullmatch(cell)) else "" for cell in numbers}
    unit = min(units, default="")  # with its space, if any cell has one
    credible = _KNOWN_UNIT.fullmatch(unit) or (len(numbers) > 2 and unit not in MULTIPLES)
    return unit if credible and {each.strip() for each in units} == {unit.strip()} else ""


def _to_ascii(cells: pa.Array | pa.ChunkedArray) -> pa.Array:
    cells = cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells
    text = _all_text(cells)
    for lookalike, plain in _LOOKALIKES.items():
        if lookalike in text:
            cells = pc.replace_substring(cells, lookalike, plain)
    return cells


def _all_text(cells: pa.Array) -> str:
    """Returns all the cells as one string, which shows quickly what slow steps can be skipped."""
    return str(cells.buffers()[2] or b"", "utf-8", "ignore")


def _fit(cells: pa.Array, decimal: str) -> NDArray[np.bool_]:
    return matches(cells, _NUMBER[decimal].pattern)


def matches(cells: pa.Array | pa.ChunkedArray, pattern: str) -> NDArray[np.bool_]:
    return np.asarray(pc.match_substring_regex(cells, pattern).fill_null(False))
