"""Converting the data that a caller gives to a DataFrame, and its columns to plain types."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from gdcore.arrays import Floats
from gdcore.errors import InputError
from gdcore.wording import listed, quoted, written

SMALL_CELLS = 5000
_PLAIN = (np.dtypes.Float64DType, np.dtypes.Int64DType)


def frame_of(data: Any) -> pd.DataFrame:
    """Returns a DataFrame from pandas, Polars, Arrow, a dict, or rows (as columns x1, x2, …)."""
    if isinstance(data, pd.DataFrame):
        return data
    if isinstance(data, pd.Series):
        return data.to_frame("x1" if data.name is None else data.name)
    try:
        if isinstance(data, Mapping):
            return pd.DataFrame(dict(data))
        if hasattr(data, "__arrow_c_stream__") and hasattr(data, "columns"):
            table: pd.DataFrame = pd.DataFrame.from_arrow(data)  # type: ignore[attr-defined]
            return table
        if np.ndim(data) in (1, 2):
            frame = pd.DataFrame(data if isinstance(data, list) else np.asarray(data))
            return frame.rename(columns=lambda name: f"x{name + 1}" if type(name) is int else name)
    except ValueError as error:
        raise InputError("The data's rows, or its columns, must all be of one length.") from error
    raise InputError(
        "The data must be a table, such as a pandas DataFrame or read_table(path).frame, "
        "or an array with a row for each case."
    )


def table_for(
    data: Any, target: Any, features: Any, held_by: Hashable = None
) -> tuple[pd.DataFrame, Hashable, list[Any]]:
    """Returns `fit`'s table, target and features. The target may be given as a name or values."""
    # pandas copies a column before it edits one that another frame holds, so a run keeps its own.
    frame = frame_of(data).copy(deep=False)
    if np.iterable(target) and not isinstance(target, str | bytes):
        is_name = isinstance(target, tuple) and isinstance(frame.columns, pd.MultiIndex)
        if not is_name:
            frame, target = _with_target(frame, target)
    if features is None:
        return frame, target, [name for name in frame.columns if name not in (target, held_by)]
    is_list = isinstance(features, Iterable) and not isinstance(features, str)
    return frame, target, list(features) if is_list else [features]


def target_values(frame: pd.DataFrame, values: Any) -> pd.Series:
    """Returns a target that was given as values, with one for each of the frame's rows."""
    given = frame_of(values)
    if given.shape != (len(frame), 1):
        raise InputError(
            f"The target has {len(given):,} × {given.shape[1]} values. It needs one for each of "
            f"the data's {len(frame):,} rows."
        )
    labelled = isinstance(values, pd.Series | pd.DataFrame) and given.index.is_unique
    if labelled and frame.index.is_unique and given.index.isin(frame.index).all():
        given = given.reindex(frame.index)  # the same rows, perhaps in another order
    return given.iloc[:, 0].set_axis(frame.index)


def _with_target(frame: pd.DataFrame, values: Any) -> tuple[pd.DataFrame, str]:
    y = target_values(frame, values)
    name = "y" if y.name == "x1" else str(y.name)
    while name in frame.columns and not frame[name].equals(y):
        name += "′"
    return frame.assign(**{name: y}), name


def plain_numbers(frame: pd.DataFrame, names: list[Any]) -> list[Floats] | None:
    """Returns the named columns if the table is small, numeric and complete, or else None.

    It only saves time: asking pandas for many columns takes longer than a small descent.
    """
    if len(names) < 5 or len(frame) < 2 or frame.size > SMALL_CELLS:
        return None
    places = {name: j for j, name in enumerate(frame.columns.tolist())}
    known = len(places) == frame.shape[1] and all(type(n) is str and n in places for n in names)
    if not known or not all(type(kind) in _PLAIN for kind in frame.dtypes.to_numpy()):
        return None
    chosen = frame.to_numpy(float).T[[places[name] for name in names]]
    return list(chosen) if np.isfinite(chosen).all() else None


def column_of(frame: pd.DataFrame, name: object) -> pd.Series:
    if not isinstance(name, Hashable):
        raise InputError(f"A column is chosen by its name, not by {written(name)}.")
    if name not in frame.columns:
        raise InputError(
            f"There is no column {quoted(name)}. Choose from {listed(list(frame.columns), 12)}."
        )
    column = frame[name]
    if not isinstance(column, pd.Series):
        raise InputError(f"Several columns are named {quoted(name)}. Rename all but one.")
    kind = column.dtype
    if kind.kind == "c":
        raise InputError(f"{quoted(name)} holds complex numbers. Choose a column of real ones.")
    if isinstance(kind, pd.ArrowDtype) and kind.kind not in "fiubU":
        return _from_objects(column.astype(object))
    return _from_objects(column) if kind == np.dtype(object) else column


def _from_objects(column: pd.Series) -> pd.Series:
    """Converts a column of Python objects to numbers, dates or durations, if they all are such."""
    kind = pd.api.types.infer_dtype(column)
    if kind in ("integer", "floating", "mixed-integer-float", "decimal", "empty"):
        return column.where(column.notna(), np.nan).astype(float)
    if kind in ("date", "datetime"):
        return pd.to_datetime(column, utc=True)
    if kind == "timedelta":
        return pd.to_timedelta(column)
    if kind.startswith("mixed") and not all(isinstance(cell, Hashable) for cell in column):
        raise InputError(
            f"The cells of {quoted(column.name)} hold lists or other collections. "
            "Give each value a column of its own."
        )
    return column
