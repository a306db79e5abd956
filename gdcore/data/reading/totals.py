"""Recognising a spreadsheet's row of totals, which would be the fit's worst outlier."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

TOTAL_LABEL = re.compile(
    r"(?i)((grand |sub-?)?totals?|totale|totaal|sum|summe|suma|somme|gesamt|mean|average|median"
    r"|合計|合计|總計|总计|総計|平均)( \(.*\)| général)?:?"
)
FEWEST_TERMS = 3  # 1, 2, 3 is a sum by chance
ROUNDING = 1e-3  # a spreadsheet saves the digits that it shows, but sums those that it holds


def ends_in_sums(columns: Sequence[Any]) -> bool:
    """Whether the last row leaves an otherwise full column empty, and its numbers are all sums."""
    last = [column[-1] for column in columns]
    gaps = (column for column, cell in zip(columns, last, strict=True) if pd.isna(cell))
    if not any(pd.notna(column[:-1]).all() for column in gaps):
        return False
    numbers = [c for c in columns if c.dtype.kind in "if" and not np.isnan(c[-1])]
    return bool(numbers) and all(_is_sum(column[:-1], float(column[-1])) for column in numbers)


def _is_sum(terms: Any, total: float) -> bool:
    with np.errstate(over="ignore", invalid="ignore"):
        close = abs(np.nansum(terms, dtype=float) - total) < ROUNDING * abs(total)
    return bool(close and np.count_nonzero(np.nan_to_num(terms)) >= FEWEST_TERMS)
