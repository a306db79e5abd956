"""Read a table from a text file or a workbook, with an account of every decision.

A file becomes text cells (`delimited`, `workbook`). From there both kinds share the steps: find
the header (`header`), keep the rows of data (`rows`) and give each column a type (`columns`).
"""

from .dates import has_ambiguous_dates
from .encoding import ENCODINGS
from .read import read_table
from .separators import SEPARATORS
from .table import Doubt, Reading, Table

__all__ = [
    "ENCODINGS",
    "SEPARATORS",
    "Doubt",
    "Reading",
    "Table",
    "has_ambiguous_dates",
    "read_table",
]
