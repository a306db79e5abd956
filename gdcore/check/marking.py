"""Marks a whole class: one finding for each answer, as a table."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from gdcore import progress
from gdcore.check.finding import Finding
from gdcore.check.pasted.text import as_shown
from gdcore.errors import InputError
from gdcore.wording import written

MAX_ANSWERS = 5000


def table(check: Callable[[Any], Finding], answers: Any, numbers: bool) -> pd.DataFrame:
    """The mark, causes and feedback that `check` gives each answer."""
    index, cells = _cells(answers)
    rows = []
    for place, cell in enumerate(cells):
        progress.report(place / len(cells))
        with progress.held_at(place / len(cells)):
            rows.append(_row(check, cell, numbers))
    return pd.DataFrame(rows, index, ["mark", "causes", "feedback"])


def _cells(answers: Any) -> tuple[pd.Index, list[Any]]:
    if isinstance(answers, pd.DataFrame):
        raise InputError('answers is a whole table. Give one column, such as table["Response 1"].')
    if isinstance(answers, np.ndarray | pd.Index | pd.api.extensions.ExtensionArray):
        answers = answers.tolist()
    if not isinstance(answers, Mapping | pd.Series | list | tuple):
        raise InputError(
            f"answers must be a list, dict or Series with one answer each, not {written(answers)}."
        )
    if len(answers) > MAX_ANSWERS:
        raise InputError(f"That is {len(answers):,} answers. Mark up to {MAX_ANSWERS:,} at a time.")
    if isinstance(answers, Mapping):
        return pd.Index(list(answers), tupleize_cols=False), list(answers.values())
    index = answers.index if isinstance(answers, pd.Series) else pd.RangeIndex(len(answers))
    return index, list(answers)


def _is_blank(cell: Any) -> bool:
    if isinstance(cell, str):
        return as_shown(cell, "θ").strip() in ("", "-")  # Moodle writes a dash for no answer
    if isinstance(cell, list | tuple | dict):
        return not cell
    if isinstance(cell, np.ndarray):
        return not cell.size
    return pd.api.types.is_scalar(cell) and pd.isna(cell)


def _row(check: Callable[[Any], Finding], cell: Any, numbers: bool) -> tuple[str, list[str], str]:
    try:
        if _is_blank(cell):
            return "blank", [], ""
        finding = check(cell)
    except InputError as error:
        return "unclear", [], str(error)
    except ArithmeticError, LookupError, TypeError, ValueError:  # a cell may hold anything at all
        return "unclear", [], "This answer could not be read. Paste just your last θ."
    word = "right" if finding.matches else "unclear" if finding.unclear else "wrong"
    return word, finding.causes, (finding if numbers else finding.without_numbers()).text
