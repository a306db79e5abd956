"""Gradient descent for regression: exact, quick, and able to explain itself."""

import sys

# An older Python must be able to parse this file, and to get this far.
if sys.version_info < (3, 15):  # noqa: UP036
    sys.exit(f"gdcore needs Python 3.15 or newer, and this is Python {sys.version.split()[0]}.")

from gdcore.api import FunctionRun, Run, fit, from_link, minimize, suggest
from gdcore.data.datasets import load_dataset, simulate
from gdcore.data.reading import Table, read_table
from gdcore.errors import InputError

__all__ = [
    "FunctionRun",
    "InputError",
    "Run",
    "Table",
    "fit",
    "from_link",
    "load_dataset",
    "minimize",
    "read_table",
    "simulate",
    "suggest",
]
