"""Loading a path or an upload as bytes, and the limits on a file's size and shape."""

import os
import re
from pathlib import Path
from typing import BinaryIO

from gdcore.errors import InputError
from gdcore.wording import quoted

HEAD_ROWS = 200  # rows that the separator and the header are judged by
MAX_BYTES = 200 * 2**20
MAX_COLUMNS = 2_000
MAX_CELLS = MAX_BYTES  # a full table takes a byte a cell, so only blank padding can pass this

SAVE_AS = "save the table as CSV or .xlsx"
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06", b"\xd0\xcf\x11\xe0")  # two of zip, and .xls
OTHER_FORMATS = frozendict({
    rb"%PDF-": "a PDF",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP": "an image",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a": "a compressed archive",
    rb"\{\\rtf": "a rich-text document",
    rb"(?i)\s*<(!doctype|html|\?xml|table)": "a web page or XML",
    rb'\s*(\[\s*)?\{\s*"[^"]*"\s*:': "JSON",
    rb"(?i)(\xef\xbb\xbf)?(\s*+%[^\r\n]*+)*+\s*+@relation\s": "in Weka's ARFF format",
})  # fmt: skip

type Source = str | os.PathLike[str] | bytes | BinaryIO


def load(source: Source) -> bytes:
    """Returns the file's bytes. Refuses one that is too large, or of a kind with no table."""
    raw: object = source
    try:
        if isinstance(source, str | os.PathLike):
            with Path(source).open("rb") as file:
                raw = file.read(MAX_BYTES + 1)
        elif not isinstance(source, bytes) and hasattr(source, "read"):
            if source.seekable():
                source.seek(0)  # an upload may have been read before
            raw = source.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        name = f" {quoted(str(source))}" if isinstance(source, str | os.PathLike) else ""
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"The file{name} cannot be read ({cause}): give a local file.") from error
    if not isinstance(raw, bytes | bytearray | memoryview):
        raise InputError("The source is not a file: give a path, bytes or a file in binary mode.")
    if len(raw) > MAX_BYTES:
        raise InputError(f"The file is over {MAX_BYTES // 2**20} MB: keep fewer rows or columns.")
    for signature, kind in OTHER_FORMATS.items():
        if re.match(signature, raw):
            raise InputError(f"The file is {kind}, which cannot be read: {SAVE_AS}.")
    return bytes(raw)


def check_shape(rows: int, columns: int, max_cells: int = MAX_CELLS) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(
            f"The table has {columns:,} columns, over the limit of {MAX_COLUMNS:,}: "
            "keep only those that you need."
        )
    if rows * columns > max_cells:
        raise InputError(
            f"The table spans {rows:,} rows by {columns:,} columns, over the limit of "
            f"{max_cells:,} cells: delete the blank or unused ones."
        )
