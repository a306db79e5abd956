"""Reading a table from a text file or a workbook, with a note of every decision.

`read.py` has the steps in order. A file becomes text cells (`delimited`, `workbook`). Both kinds
then share the rest: find the header (`header`), keep the rows of data (`data_lines`) and give each
column a type (`columns`). The steps and their libraries load when the first file is read.

`responses/` reads a class's answers with the same first steps, and leaves every cell as it is.
"""

from typing import Any

from gdcore.data.reading.options import SEPARATORS, TYPES, Reading
from gdcore.data.reading.source import Source, load
from gdcore.data.reading.table import Doubt, Table
lazy from gdcore.data.reading.read import read_bytes

__all__ = ["SEPARATORS", "TYPES", "Doubt", "Reading", "Table", "read_table"]


def read_table(source: Source, *, language: str | None = None, **overrides: Any) -> Table:
    """Read a table from a local path, bytes or a binary file, holding text or a workbook.

    The overrides are the fields of `Reading`, which docs/data.md explains. Whatever is not given
    is decided from the file, and the decision is in the table's notes. `language`, such as "pl",
    says which older encoding to expect, and is the computer's unless given.
    """
    return read_bytes(load(source), Reading.of(overrides), language)
