"""Giving a run a table of its own, which nothing that the caller edits later can reach."""

import sys
from functools import cache
from weakref import WeakValueDictionary

import numpy as np
import pandas as pd

from gdcore.arrays import Floats

ALWAYS_COPIED = 200_000  # cells: copying so few is quicker than finding out whether it is needed

# Memory that only pandas could write to when it was first seen. Since then, runs hold it too.
_private: WeakValueDictionary[int, Floats] = WeakValueDictionary()


def owned(frame: pd.DataFrame) -> pd.DataFrame:
    """Returns a copy that shares only the memory which pandas guards, by copying before it writes.

    That leaves out an array which the frame views, as after `DataFrame(array, copy=False)`.
    """
    if frame.size <= ALWAYS_COPIED and pd.ArrowDtype not in map(type, frame.dtypes.to_numpy()):
        own = frame.copy()
    else:
        safe = [_is_private(frame, j) for j in range(frame.shape[1])]  # before we make any view
        columns = {j: c if safe[j] else _copied(c) for j, (_, c) in enumerate(frame.items())}
        own = pd.DataFrame(columns, frame.index, copy=False).set_axis(frame.columns, axis=1)
    own.index = frame.index.copy(deep=True)  # which may view an array too
    return own


def _copied(column: pd.Series) -> pd.Series:
    if isinstance(column.dtype, pd.ArrowDtype):  # whose `copy` shares, though it may view an array
        return pd.Series(column.array.take(np.arange(len(column))), column.index, copy=False)
    return column.copy()


def _is_private(frame: pd.DataFrame, j: int) -> bool:
    memory, holders = _memory(frame, j)
    if memory is not None and holders == _fewest_holders():
        _private[id(memory)] = memory
    return id(memory) in _private


def _memory(frame: pd.DataFrame, j: int) -> tuple[Floats | None, int]:
    """The array that owns a column's values, if one does, and the references to it.

    pandas does not record whether it was lent an array, but a lender still refers to it.
    """
    column = frame.iloc[:, j]
    memory = column.to_numpy().base if isinstance(column.dtype, np.dtype) else None
    del column  # which holds it too
    holders = sys.getrefcount(memory)
    return memory if isinstance(memory, np.ndarray) and memory.flags.owndata else None, holders


@cache
def _fewest_holders() -> int:
    return _memory(pd.DataFrame({"x": [0.0]}), 0)[1]
