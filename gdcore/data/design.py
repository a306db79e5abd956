"""From a table's chosen columns to the numbers that a model is fitted to."""

import unicodedata
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gdcore.arrays import Floats
from gdcore.data.reading import has_ambiguous_dates
from gdcore.errors import InputError
from gdcore.wording import count, listed, quoted

MAX_TERMS = 200
MAX_CELLS = 200_000_000  # rows × terms: 1.6 GB

Mask = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Design:
    columns: list[Floats]  # one for each term, then the target; complete rows only
    terms: list[str]
    sources: list[str]  # the feature that each term comes from
    target: str
    kept: Mask | None  # which of the table's rows are used, or None for all
    notes: list[str]  # how text and dates became numbers


def design_of(frame: pd.DataFrame, target: Hashable, features: Iterable[Hashable]) -> Design:
    """Rows are dropped only where a chosen column has no value."""
    if not isinstance(frame, pd.DataFrame):
        raise InputError("The data must be a pandas DataFrame, such as read_table(path).frame.")
    names = [features] if isinstance(features, str) or not np.iterable(features) else list(features)
    *chosen, outcome = (_column(frame, name) for name in [*names, target])
    _check_choice(names, target)
    if not is_numeric(outcome) and outcome.dtype.kind != "b":
        kind = "dates or times" if outcome.dtype.kind in "Mm" else "text"
        raise InputError(
            f"The target {quoted(target)} holds {kind}, and a regression predicts a number. "
            "Choose a column of numbers."
        )

    numbers = [_floats(column) if is_numeric(column) else None for column in chosen]
    y = _floats(outcome)
    kept = _complete_rows([*chosen, outcome], [*numbers, y])
    rows = slice(None) if kept is None else kept
    y = y[rows]

    columns: list[Floats] = []
    terms: list[str] = []
    sources, notes = [], []
    for column, values in zip(chosen, numbers, strict=True):
        name = str(column.name)
        if values is not None:
            made = {name: values[rows]}
        else:
            used = column.iloc[rows]
            made, note = _days(used) if used.dtype.kind in "Mm" else _indicators(used, len(terms))
            notes.append(note)
        columns += made.values()
        terms += made
        sources += [name] * len(made)
    _check_size(len(terms), len(y), "Choose fewer features.")
    return Design([*columns, y], terms, sources, str(target), kept, notes)


def is_numeric(column: pd.Series) -> bool:
    return column.dtype.kind in "fiu"


def _floats(column: pd.Series) -> Floats:
    if isinstance(column.dtype, np.dtype):
        return np.asarray(column.values, dtype=float)
    return column.to_numpy(dtype=float, na_value=np.nan)


def _column(frame: pd.DataFrame, name: object) -> pd.Series:
    if not isinstance(name, Hashable) or name not in frame.columns:
        raise InputError(
            f"There is no column {quoted(name)}. Choose from {listed(list(frame.columns), 12)}."
        )
    column = frame[name]
    if not isinstance(column, pd.Series):
        raise InputError(f"Several columns are named {quoted(name)}. Rename all but one.")
    if column.dtype.kind == "c":
        raise InputError(f"{quoted(name)} holds complex numbers. Choose a column of real ones.")
    if column.dtype == object:  # Python objects, which may all be numbers or dates
        kind = pd.api.types.infer_dtype(column)
        if kind in ("integer", "floating", "mixed-integer-float", "decimal", "empty"):
            return pd.to_numeric(column)
        if kind in ("date", "datetime"):
            return pd.to_datetime(column, utc=True)
    return column


def _check_choice(features: Sequence[object], target: Hashable) -> None:
    if not features:
        raise InputError(f"Choose at least one feature from which to predict {quoted(target)}.")
    if target in features:
        raise InputError(f"{quoted(target)} is the target. Remove it from the features.")
    if len(set(features)) < len(features):
        twice = next(name for name in features if features.count(name) > 1)
        raise InputError(f"{quoted(twice)} is among the features twice. Remove one.")
    _check_size(len(features), 1, "Choose fewer features.")


def _check_size(terms: int, rows: int, remedy: str) -> None:
    most = min(MAX_TERMS, MAX_CELLS // max(rows, 1))
    if terms > most:
        where = "" if most == MAX_TERMS else f" for {rows:,} rows"
        raise InputError(
            f"The model would have {terms:,} terms, and the limit{where} is {most}. {remedy}"
        )


def present(column: pd.Series) -> Mask:
    """Which rows have a value. Infinity is not one."""
    return np.isfinite(_floats(column)) if is_numeric(column) else column.notna().to_numpy()


def _complete_rows(columns: list[pd.Series], numbers: list[Floats | None]) -> Mask | None:
    kept = None
    for column, values in zip(columns, numbers, strict=True):
        has_value = present(column) if values is None else np.isfinite(values)
        if not has_value.all():
            if not has_value.any():
                raise InputError(f"{quoted(column.name)} has no values. Choose another column.")
            kept = has_value if kept is None else kept & has_value
    rows = len(columns[0]) if kept is None else np.count_nonzero(kept)
    if rows < 2:
        raise InputError(
            f"{listed([column.name for column in columns])} have {count(int(rows), 'complete row')}"
            ", and a fit needs at least 2. Add rows, or choose columns with fewer missing values."
        )
    return kept


def _days(column: pd.Series) -> tuple[dict[str, Floats], str]:
    unit = "days"
    if column.dtype.kind == "M":
        origin = column.min().normalize()
        column, unit = column - origin, f"days since {origin:%Y-%m-%d}"
    days = column.to_numpy() / np.timedelta64(1, "D")
    return {f"{column.name} ({unit})": days}, f"{quoted(column.name)} is counted in {unit}."


def _alphabetical(level: object) -> tuple[str, str]:
    """R's order: accents and case only break ties, lower case first."""
    letters = unicodedata.normalize("NFD", str(level).casefold())
    return "".join(c for c in letters if not unicodedata.combining(c)), str(level).swapcase()


def _indicators(column: pd.Series, earlier_terms: int) -> tuple[dict[str, Floats], str]:
    """A 0/1 column for each level but the first, which is the baseline."""
    name = quoted(column.name)
    if has_ambiguous_dates(column):
        raise InputError(
            f"The dates in {name} could be day first or month first. Say which: on the page, or "
            "with read_table's day_first."
        )
    codes, levels = pd.factorize(column)
    if len(levels) == 1:
        raise InputError(f"{name} is constant in the rows used. Remove it from the features.")
    if len(levels) == len(column) or len(levels) > max(10, len(column) / 2):
        raise InputError(
            f"{name} has {len(levels):,} different values in {len(column):,} rows, so it is an "
            "identifier or free text, not a set of categories. Remove it from the features."
        )
    remedy = f"{name} alone has {len(levels):,} categories: remove it, or merge some."
    _check_size(earlier_terms + len(levels) - 1, len(column), remedy)
    baseline, *others = sorted(range(len(levels)), key=lambda code: _alphabetical(levels[code]))
    made = {f"{column.name} = {levels[code]}": (codes == code).astype(float) for code in others}
    return made, f"The levels of {name} are compared with {quoted(levels[baseline])}."
