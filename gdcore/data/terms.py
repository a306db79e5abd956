"""Turning a table's columns into a model's terms, in the same way for the fit and new rows."""

import math
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
lazy import pyarrow as pa

from gdcore.arrays import Floats, Mask
from gdcore.data.dataframes import column_of, frame_of
from gdcore.data.reading import Reading
from gdcore.errors import InputError
from gdcore.wording import listed, quoted, superscript
lazy from gdcore.data.reading.dates import is_date, read_dates
lazy from gdcore.data.reading.missing import MARKS

MAX_TERMS = 200
MAX_CELLS = 200_000_000  # rows × terms

type Codes = NDArray[Any]  # a column as one number for each row: its value, its days or its level


@dataclass(frozen=True)
class Feature:
    """A column of numbers, or of dates (with an `origin`), or of categories (with `levels`)."""

    name: Any
    label: str
    origin: pd.Timestamp | pd.Timedelta | None = None
    levels: tuple[Any, ...] = ()  # the first is the baseline
    note: str = ""

    def encode(self, column: pd.Series) -> Codes:
        if self.levels:
            return level_codes(column, self.levels)
        if self.origin is not None:
            days: Codes = (column - self.origin).to_numpy() / np.timedelta64(1, "D")
            return days
        return numbers(column)

    def read(self, column: pd.Series) -> Codes:
        """Encodes new rows, whose values may be text. Raises InputError for an unusable one."""
        if self.levels:
            codes = level_codes(column, self.levels)
            codes = np.where(codes < 0, level_codes(column.map(str), map(str, self.levels)), codes)
            usable, wanted = codes >= 0, f"one of the levels in the fit: {listed(self.levels, 12)}"
        elif isinstance(self.origin, pd.Timestamp):
            dates = pd.to_datetime(column.map(str), errors="coerce", format="ISO8601", utc=True)
            codes = self.encode(dates.dt.tz_convert(self.origin.tz))
            usable, wanted = np.isfinite(codes), "a date such as 2024-01-31"
        else:
            is_span = column.dtype.kind == "m"
            codes = self.encode(column) if is_span else numbers(pd.to_numeric(column, "coerce"))
            usable, wanted = np.isfinite(codes), "a number"
        if not usable.all():
            raise self.refusal(column[~usable].iloc[0], wanted)
        return codes

    def refusal(self, value: object, wanted: str) -> InputError:
        return InputError(f"{quoted(self.name)} must be {wanted}, not {quoted(value)}.")


class Terms:
    """A model's terms: each feature's own, in order, then the products of the numeric ones."""

    def __init__(self, features: Sequence[Feature], degree: int, rows: int) -> None:
        self.features = list(features)
        self.names: list[str] = []
        self.sources: list[str] = []  # the feature that each term comes from; a product's last
        places = []  # of each feature's first term
        for feature in features:
            places.append(len(self.names))
            own = [f"{feature.name} = {level}" for level in feature.levels[1:]] or [feature.label]
            self.names += own
            self.sources += [str(feature.name)] * len(own)
        check_size(len(self.names), rows, "Choose fewer features.")

        numeric = [index for index, feature in enumerate(features) if not feature.levels]
        products = math.comb(len(numeric) + degree, degree) - len(numeric) - 1
        check_size(len(self.names) + products, rows, "Choose a lower degree, or fewer features.")
        self.products = [
            factors
            for power in range(2, degree + 1)
            for factors in combinations_with_replacement(numeric, power)
        ]
        self.term_products = [tuple(places[i] for i in factors) for factors in self.products]
        for factors in self.products:
            self.names.append("·".join(self._power(*each) for each in Counter(factors).items()))
            self.sources.append(str(features[factors[-1]].name))

    def _power(self, index: int, times: int) -> str:
        label = self.features[index].label
        return label if times == 1 else label + superscript(times)

    def values(self, codes: Sequence[Codes]) -> Iterator[Codes]:
        """Yields each term's values, given each feature's codes."""
        for feature, column in zip(self.features, codes, strict=True):
            if feature.levels:
                yield from (column == level for level in range(1, len(feature.levels)))
            else:
                yield column
        made: dict[tuple[int, ...], Codes] = {(i,): column for i, column in enumerate(codes)}
        for factors in self.products:
            made[factors] = np.multiply(made[factors[:-1]], codes[factors[-1]], dtype=float)
            yield made[factors]

    def apply(self, rows: Any) -> Floats:
        """Returns X for new rows, given as a table, a dict, or values in the features' order."""
        frame = self._as_frame(rows)
        if not self.features:
            return np.empty((len(frame), 0))
        codes = [feature.read(column_of(frame, feature.name)) for feature in self.features]
        with np.errstate(over="ignore"):
            return np.array(list(self.values(codes)), dtype=float).T

    def _as_frame(self, rows: Any) -> pd.DataFrame:
        names = [feature.name for feature in self.features]
        # One row of a table. Without features to look for, only its labels tell it from a column.
        if isinstance(rows, pd.Series) and set(names) <= set(rows.index):
            rows = rows.to_dict() if names or rows.index.inferred_type == "string" else rows
        if isinstance(rows, dict) and not any(np.ndim(value) for value in rows.values()):
            return pd.DataFrame({name: [value] for name, value in rows.items()}, index=[0])
        if isinstance(rows, dict) or hasattr(rows, "columns"):
            return frame_of(rows)
        if isinstance(rows, list) and rows and isinstance(rows[0], dict):
            return pd.DataFrame(rows)
        cells = np.array(rows, dtype=None if isinstance(rows, np.ndarray) else object)
        if not names:  # only the number of cases matters, and [] is one with no values
            return pd.DataFrame(
                index=range(len(cells) if cells.ndim and cells.shape != (0,) else 1)
            )
        if cells.ndim < 2:  # several cases of one feature, or one case of several
            cells = cells.reshape((-1, 1) if len(names) == 1 else (1, -1))
        if cells.shape[1:] != (len(names),):
            raise InputError(f"Each row needs a value for each of {listed(names, 12)}, in order.")
        return pd.DataFrame(cells, columns=names)


def feature_of(column: pd.Series, kept: Mask | None, earlier_terms: int) -> Feature:
    """Returns the Feature for a column. `kept` marks the rows that have every chosen value."""
    name = column.name
    if is_numeric(column):
        return Feature(name, str(name))
    used = column if kept is None else column[kept]
    if used.dtype.kind in "Mm":
        origin = used.min().normalize() if used.dtype.kind == "M" else pd.Timedelta(0)
        unit = f"days since {origin:%Y-%m-%d}" if used.dtype.kind == "M" else "days"
        return Feature(
            name, f"{name} ({unit})", origin, note=f"{quoted(name)} is counted in {unit}."
        )
    _check_categories(used, earlier_terms)
    levels = levels_of(used)
    note = f"The levels of {quoted(name)} are compared with {quoted(levels[0])}."
    return Feature(name, str(name), levels=levels, note=note)


def _check_categories(column: pd.Series, earlier_terms: int) -> None:
    name, levels = quoted(column.name), column.nunique()
    if has_ambiguous_dates(column):
        raise InputError(
            f"The dates in {name} can be read in more than one way: say which is meant."
        )
    if levels == 1:
        raise InputError(f"{name} is constant in the rows used. Remove it from the features.")
    if levels == len(column) or levels > max(10, len(column) / 2):
        raise InputError(
            f"{name} has {levels:,} different values in {len(column):,} rows, too many for a set "
            "of categories. If it holds numbers or dates, read it as such; otherwise remove it "
            "from the features."
        )
    remedy = f"{name} alone has {levels:,} categories: remove it, or merge some."
    check_size(earlier_terms + levels - 1, len(column), remedy)


def has_ambiguous_dates(column: pd.Series) -> bool:
    """Whether a column of text holds dates that can be read in more than one way."""
    first = column.iloc[:300].dropna().unique()
    if isinstance(column.dtype, pd.CategoricalDtype) or not any(is_date(str(c)) for c in first):
        return False
    cells = pa.array([str(cell) for cell in column.dropna().unique() if cell not in MARKS])
    dates = read_dates(cells, Reading(), "")
    return bool(dates and dates.question)


def levels_of(column: pd.Series) -> tuple[Any, ...]:
    """Returns the distinct values: in a Categorical's own order, ascending, or alphabetical."""
    found = column.unique()
    if isinstance(found, pd.Categorical):
        return tuple(found.remove_unused_categories().categories)
    return tuple(sorted(found.tolist(), key=None if is_numeric(column) else _alphabetical))


def _alphabetical(level: object) -> tuple[str, str]:
    """Returns a sort key in which accents and case only break ties, lower case first."""
    letters = unicodedata.normalize("NFD", str(level).casefold())
    return "".join(c for c in letters if not unicodedata.combining(c)), str(level).swapcase()


def level_codes(column: pd.Series, levels: Any) -> Codes:
    """Returns each row's place among `levels`, or −1."""
    codes, found = pd.factorize(column)
    places = {level: place for place, level in enumerate(levels)}
    return np.array([*(places.get(level, -1) for level in found), -1], dtype=np.int16)[codes]


def is_numeric(column: pd.Series) -> bool:
    return column.dtype.kind in "fiu"


def numbers(column: pd.Series) -> Codes:
    """Returns the column as a NumPy array, without copying it if it is one already."""
    if isinstance(column.dtype, np.dtype):
        return np.asarray(column.values)
    return column.to_numpy(dtype=float, na_value=np.nan)


def present(column: pd.Series) -> Mask:
    """Returns which rows have a value. Infinity counts as missing."""
    return np.isfinite(numbers(column)) if is_numeric(column) else column.notna().to_numpy()


def check_size(terms: int, rows: int, remedy: str) -> None:
    most = min(MAX_TERMS, MAX_CELLS // max(rows, 1))
    if terms > most:
        where = "" if most == MAX_TERMS else f" for {rows:,} rows"
        raise InputError(
            f"The model would have {terms:,} terms, and the limit{where} is {most}. {remedy}"
        )
