"""Read a table from a text file or a workbook, with an account of every decision.

A file becomes text cells (`delimited`, `workbook`). From there both kinds share the steps: find
the header (`header`), keep the rows of data (`rows`) and give each column a type (`columns`).
Those steps, and their libraries, are loaded only when a file is read.
"""

from typing import Any

import pandas as pd

from gdcore.data.reading.options import ENCODINGS, SEPARATORS, TYPES, Reading
from gdcore.data.reading.source import Source, load
from gdcore.data.reading.table import Doubt, Table

__all__ = [
    "ENCODINGS",
    "SEPARATORS",
    "TYPES",
    "Doubt",
    "Reading",
    "Table",
    "has_ambiguous_dates",
    "read_table",
]


def read_table(source: Source, *, language: str | None = None, **overrides: Any) -> Table:
    """Read a table from a local path, bytes or a binary file, holding text or a workbook.

    The overrides are the fields of `Reading`, which docs/data.md explains. Whatever is not given
    is decided from the file, and the decision is in the table's notes. `language`, such as "pl",
    says which older encoding to expect, and is the computer's unless given.
    """
    from gdcore.data.reading.read import read

    return read(load(source), Reading.of(overrides), language)


def has_ambiguous_dates(column: pd.Series) -> bool:
    """Whether a column of text holds dates that can be read in more than one way."""
    from gdcore.data.reading.dates import are_ambiguous

    return are_ambiguous(column)
