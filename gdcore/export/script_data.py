"""The numbers that a script starts from: a column for each feature, then the target.

A date is its days and a category is its level's number, so they are never larger than the table.
The rows that were fitted come first, and then any that were held out.
"""

import io
from collections.abc import Iterator
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.csv

from gdcore.arrays import Floats
from gdcore.data.model import Model
from gdcore.export.tables import inert

MOST_INLINE = 5000  # values that a script holds itself
MOST_AS_TEXT = 500_000  # values; more are slow to write as digits, and slower for R to read
BLOCK = 2**16  # values handled at a time

Form = Literal["inline", "csv", "bin"]


def shape(model: Model) -> tuple[int, int]:
    return model.rows.m + len(model.held_positions), len(model.columns)


def form(model: Model) -> Form:
    """Where the numbers go: in the script, or in a file with this ending."""
    rows, columns = shape(model)
    if rows * columns <= MOST_INLINE:
        return "inline"
    return "csv" if rows * columns <= MOST_AS_TEXT else "bin"


def blocks(model: Model) -> Iterator[Floats]:
    for columns in model.coded(BLOCK // len(model.columns)):
        yield np.stack(columns, axis=1, dtype="<f8")


def data_file(model: Model) -> bytes:
    """CSV or, for a large table, one 8-byte little-endian number after another, row by row."""
    file = io.BytesIO()
    if form(model) == "bin":
        for block in blocks(model):
            file.write(block.data)
    else:
        names = [*(feature.label for feature in model.terms.features), model.target]
        columns = list(np.vstack(list(blocks(model))).T)
        pyarrow.csv.write_csv(pa.table(columns, names=list(map(inert, names))), file)
    return file.getvalue()


def terms_bytes(model: Model) -> int:
    """Returns the most that `terms_file` can come to."""
    return 25 * model.rows.m * (len(model.rows.names) + 1)


def terms_file(model: Model) -> bytes:
    """CSV of the fitted rows, ready for a loop: each term, unscaled, and then the target."""
    file, names = io.BytesIO(), [inert(name) for name in (*model.rows.names, model.target)]
    schema = pa.schema((name, pa.float64()) for name in names)
    with pyarrow.csv.CSVWriter(file, schema) as writer:
        for _, block in model.rows.blocks():
            writer.write(pa.table(list(block[1:]), schema=schema))
    return file.getvalue()
