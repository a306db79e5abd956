"""Finding the rows to hold out: a random share, those with a value, or a second table's."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from gdcore.arrays import Ints, Mask
from gdcore.data.dataframes import column_of, frame_of, target_values
from gdcore.data.terms import Codes, Feature, is_numeric, level_codes, levels_of, present
from gdcore.errors import InputError
from gdcore.solver.holdout import HoldoutError, as_text
from gdcore.wording import count, listed, quoted, written


def at_random(rows: int, share: float, seed: int) -> Mask:
    aside = round(share * rows)
    if not 1 <= aside <= rows - 2:
        raise InputError(
            f"Holding out {written(share)} of {count(rows, 'row')} sets {aside:,} "
            "aside. Choose a share that sets aside at least 1 and leaves at least 2."
        )
    held = np.zeros(rows, bool)
    # NumPy promises that RandomState's numbers never change, and links rely on that.
    held[np.random.RandomState(seed).permutation(rows)[:aside]] = True
    return held


def by_value(frame: pd.DataFrame, name: Hashable, value: object, kept: Mask | None) -> Mask:
    """Returns which of the `kept` rows have this value, which may be spelt as text."""
    try:
        column = column_of(frame, name)
    except InputError as error:
        raise HoldoutError(f"No rows can be held out by {quoted(name)}. {error}") from None
    held, mark = _equal(column, value), quoted(as_text(value))
    if not held.any():
        values = values_of(column)
        others = f"Choose from {listed(values, 12)}." if values else "It has no values."
        raise HoldoutError(f"No row to hold out has {mark} in {quoted(name)}. {others}")
    held = held if kept is None else held & kept
    left = (len(frame) if kept is None else int(kept.sum())) - int(held.sum())
    which = f"the rows where {quoted(name)} is {mark}"
    if not held.any():
        raise HoldoutError(f"Each of {which} lacks a value that the model needs.")
    if left < 2:
        raise HoldoutError(
            f"Holding out {which} leaves {count(left, 'complete row')}, and a fit needs at least 2."
        )
    return held


def values_of(column: pd.Series) -> list[str]:
    """Returns a column's distinct values in order, as a link spells them."""
    return [as_text(value) for value in levels_of(column.dropna())]


def _equal(column: pd.Series, value: Any) -> Mask:
    text, kind = as_text(value), column.dtype.kind
    if kind not in "fiubMm":
        codes, levels = pd.factorize(column)
        return np.isin(codes, [i for i, level in enumerate(levels) if as_text(level) == text])
    with suppress(ValueError, TypeError, OverflowError):  # then no cell is equal to it
        wanted: Any
        if kind == "M":
            wanted = pd.to_datetime(text, format="ISO8601")
            wanted = wanted if wanted.tz else wanted.tz_localize(column.dt.tz)
        elif kind == "m":
            wanted = pd.Timedelta(text)
        else:
            digits = {"true": "1", "false": "0"}.get(text.lower(), text)
            wanted = int(digits) if digits.lstrip("-").isdecimal() else float(digits)
        equal: Mask = (column == wanted).to_numpy(bool, na_value=False)
        return equal
    return np.zeros(len(column), bool)


def second_frame(data: Any, first: pd.DataFrame, target: Hashable) -> pd.DataFrame:
    """Returns a second table, or (X, y), as a DataFrame. An array takes the first's names."""
    is_pair = isinstance(data, tuple | list) and len(data) == 2
    if is_pair and isinstance(data, list):  # which may as well be a table's two rows
        is_pair = not isinstance(data[0], list | tuple | dict)
    rows = data[0] if is_pair else data
    try:
        frame = frame_of(rows)
        y = target_values(frame, data[1]) if is_pair else None
    except InputError as error:
        raise HoldoutError(f"The held-out table cannot be used. {error}") from None
    names = [name for name in first.columns if not is_pair or name != target]
    numbered = list(frame.columns) == [f"x{j + 1}" for j in range(frame.shape[1])]
    if numbered and not isinstance(rows, dict) and not hasattr(rows, "columns"):
        if frame.shape[1] != len(names):
            raise HoldoutError(
                f"The held-out array has {count(frame.shape[1], 'column')}, and needs one for each "
                f"of {listed(names, 12)}.{'' if is_pair else ' Or give holdout=(X, y).'}"
            )
        frame = frame.set_axis(names, axis="columns")
    if y is not None:
        frame = frame.copy(deep=False)
        frame[target] = y
    return frame


def complete_rows(second: pd.DataFrame, names: Sequence[Hashable]) -> tuple[list[pd.Series], Ints]:
    """Returns a second table's columns, and the positions of the rows with a value in each."""
    if absent := [name for name in names if name not in second.columns]:
        has = f"It has {listed(list(second.columns), 12)}." if second.size else "It is empty."
        raise HoldoutError(f"The held-out table lacks {listed(absent)}. {has}")
    try:
        columns = [column_of(second, name) for name in names]
    except InputError as error:
        raise HoldoutError(f"The held-out table cannot be used. {error}") from None
    positions = np.flatnonzero(np.all([present(column) for column in columns], axis=0))
    if not len(positions):
        raise HoldoutError(
            f"No row of the held-out table has a value in each of {listed(names, 12)}."
        )
    return columns, positions


def encoded(feature: Feature, fitted: pd.Series, held: pd.Series) -> Codes:
    """Encodes held-out values as the fitted ones were, or says why they cannot be."""
    name = quoted(feature.name)
    if not feature.levels:
        if _kind(held) != _kind(fitted):
            raise HoldoutError(
                f"{name} holds {_kind(fitted)} in the fitted rows, but {_kind(held)} in the "
                f"held-out ones{_example(held) if is_numeric(fitted) else ''}."
            )
        return feature.encode(held)
    codes = level_codes(held, feature.levels)
    if (codes < 0).any():  # the same level may be a number in one table and text in the other
        texts = held.astype(object).map(as_text)
        codes = np.where(codes < 0, level_codes(texts, map(as_text, feature.levels)), codes)
    if (codes < 0).any():
        raise HoldoutError(
            f"The held-out rows have {listed(values_of(held[codes < 0]))} in {name}, which no "
            f"fitted row has. The fit knows only {listed(feature.levels, 12)}."
        )
    return codes


def _kind(column: pd.Series) -> str:
    if column.dtype.kind == "M":
        return "dates" if column.dt.tz is None else "dates with a time zone"
    if column.dtype.kind == "m":
        return "durations"
    return "numbers" if column.dtype.kind in "fiub" else "text"


def _example(column: pd.Series) -> str:
    """Returns words that point at a cell which is no number, or else at the first."""
    first = column.head(10_000).astype(str)
    return f", such as {quoted(first.iloc[pd.to_numeric(first, 'coerce').isna().argmax()])}"
