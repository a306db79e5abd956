"""From a path or an upload to bytes and to text, within the limits."""

import codecs
import os
import re
from pathlib import Path
from typing import BinaryIO

import charset_normalizer

from gdcore.errors import InputError

from .table import Report, quote

MAX_BYTES = 200 * 2**20
MAX_COLUMNS = 2_000
MAX_CELLS = MAX_BYTES  # a full table takes a byte a cell, so only blank padding can pass this

ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "cp1252": "Windows Western",
    "cp950": "Big5",
    "gb18030": "GBK",
    "cp932": "Shift-JIS",
}
SAVE_AS = "save the table as CSV or .xlsx"
OTHER_FORMATS = {
    rb"\xd0\xcf\x11\xe0": "an old .xls workbook or a password-protected one",
    rb"%PDF-": "a PDF",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP": "an image",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a": "a compressed archive",
    rb"\{\\rtf": "a rich-text document",
    rb"(?i)\s*<(!doctype|html|\?xml|table)": "a web page or XML",
    rb'\s*(\[\s*)?\{\s*"[^"]*"\s*:': "JSON",
}
CONTROL_CHARACTER = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1e]")

Source = str | os.PathLike[str] | bytes | BinaryIO


def load(source: Source) -> bytes:
    """The file's bytes, unless it is too large or of a kind that holds no table."""
    raw: object
    try:
        if isinstance(source, str | os.PathLike):
            _check_bytes(Path(source).stat().st_size)
            with Path(source).open("rb") as file:
                raw = file.read(MAX_BYTES + 1)
        elif not isinstance(source, bytes) and hasattr(source, "read"):
            if source.seekable():
                source.seek(0)  # an upload may have been read before
            raw = source.read(MAX_BYTES + 1)
        else:
            raw = source
    except InputError:
        raise
    except (OSError, ValueError) as error:
        name = f" {quote(str(source))}" if isinstance(source, str | os.PathLike) else ""
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"The file{name} cannot be read ({cause}): give a local file.") from error
    if not isinstance(raw, bytes | bytearray | memoryview):
        raise InputError("The source is not a file: give a path, bytes or a file in binary mode.")
    _check_bytes(len(raw))
    for signature, kind in OTHER_FORMATS.items():
        if re.match(signature, raw):
            raise InputError(f"The file is {kind}, which cannot be read: {SAVE_AS}.")
    return bytes(raw)


def _check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        limit = MAX_BYTES // 2**20
        raise InputError(f"The file is larger than {limit} MB: keep fewer rows or columns.")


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


def _doubt_encoding(text: str, candidates: list[str], report: Report) -> None:
    at = found.start() if (found := re.search(r"[^\0-\x7f]", text)) else 0
    excerpt = " ".join(text[max(at - 10, 0) : at + 15].split())
    report.doubt(
        None,
        f"The encoding seems to be {ENCODINGS[candidates[0]]}, which gives {quote(excerpt)}: "
        "choose another if that looks wrong.",
        {ENCODINGS[codec]: {"encoding": codec} for codec in candidates},
    )


def to_utf8(raw: bytes, encoding: str | None, report: Report) -> tuple[bytes, str]:
    """The text as UTF-8, which Arrow works in, and the encoding that it came in."""
    not_text = InputError(
        f"The file is binary, or text in an unknown encoding: {SAVE_AS}, or set the encoding."
    )
    if encoding is None:
        # Tables are full of symbols, which the default threshold takes for garbled text. And only
        # once it has tried ASCII does the library prefer good UTF-8 to a code page.
        matches = charset_normalizer.from_bytes(
            raw, cp_isolation=["ascii", *ENCODINGS], threshold=10
        )
        if (match := matches.best()) is None:
            raise not_text
        encoding = "utf_8" if match.encoding == "ascii" else match.encoding
        data = raw if encoding == "utf_8" else str(match).encode()
        # The library stops at a likely Chinese or Japanese match, before it tries Western.
        candidates = list(dict.fromkeys([*(other.encoding for other in matches), "cp1252"]))
        if not encoding.startswith("utf") and len(candidates) > 1:
            _doubt_encoding(str(match), [c for c in candidates if c in ENCODINGS], report)
    else:
        try:
            data = raw.decode(encoding).encode()
        except (LookupError, ValueError) as error:
            raise InputError(
                f"The file cannot be read in the encoding {quote(encoding)}: "
                f"leave that unset, or choose another of {', '.join(ENCODINGS)}."
            ) from error
    start = data[:4096]
    if len(CONTROL_CHARACTER.findall(start)) > len(start) / 20:
        raise not_text
    report.note(f"Read the text as {ENCODINGS.get(encoding, encoding)}.")
    # Ctrl-Z ends the files of some old programs.
    return data.removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a").replace(b"\0", b""), encoding
