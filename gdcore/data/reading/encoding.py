"""From a text file's bytes to UTF-8, which Arrow works in."""

import codecs
import re
import sys

import chardet

from gdcore.errors import InputError

from .source import SAVE_AS
from .table import Report, quote

UNICODE = {"utf_8": "UTF-8", "utf_16": "UTF-16"}
CODE_PAGES = {
    "cp1252": "Windows Western",
    "cp950": "Big5",
    "gb18030": "GBK",
    "cp932": "Shift-JIS",
}
ENCODINGS = UNICODE | CODE_PAGES
NAMES = ENCODINGS | {"ascii": "UTF-8", "big5hkscs": "Big5"}  # with chardet's names for two
NOT_TEXT = f"The file is binary, or text in an unknown encoding: {SAVE_AS}, or set the encoding."
UNKNOWN = "The file is cut short or in an unknown encoding: save it as UTF-8, or set the encoding."
EXCERPT_BYTES = 2**16


def to_utf8(raw: bytes, given: str | None, report: Report) -> tuple[bytes, str]:
    """The text as UTF-8, and the encoding that it came in."""
    raw = raw.removesuffix(b"\x1a")  # Ctrl-Z ends the files of some old programs
    encoding = _detect(raw) if given is None else given
    try:
        if given is None and NAMES[encoding] == "UTF-8":
            raw[raw.rfind(b"\n") + 1 :].decode()  # chardet has checked all but the last character
            data, encoding = raw, "utf_8"
        else:
            data = raw.decode(encoding).encode()
    except (LookupError, ValueError) as error:
        if given is None:
            raise InputError(UNKNOWN) from error
        raise InputError(
            f"The file cannot be read in the encoding {quote(given)}: "
            f"leave that unset, or choose another of {', '.join(ENCODINGS)}."
        ) from error
    report.note(f"Read the text as {NAMES.get(encoding, encoding)}.")
    if given is None and encoding not in UNICODE:
        _offer_others(raw, encoding, report)
    if data.startswith(codecs.BOM_UTF8):
        data = data.replace(codecs.BOM_UTF8, b"")  # files that were joined have one each
    return data.replace(b"\0", b"") if b"\0" in data else data, encoding


def _detect(raw: bytes) -> str:
    found = chardet.detect(
        raw,
        max_bytes=sys.maxsize,  # the only accent may be in the last row
        include_encodings=["ascii", *ENCODINGS],
        no_match_encoding="cp932",  # it passes over Japanese of very few distinct characters
        compat_names=False,
    )["encoding"]
    if found is None:
        raise InputError(NOT_TEXT)
    return found.replace("-", "_")


def _offer_others(raw: bytes, found: str, report: Report) -> None:
    """A few words can fit several code pages, and only a reader can tell which makes sense."""
    if not (first := re.search(rb"[\x80-\xff]", raw)):
        return
    sample = raw[max(first.start() - 12, 0) : first.start() + EXCERPT_BYTES]
    choices = {}
    for codec, name in CODE_PAGES.items():
        text = sample.decode(codec, "replace")
        if "\ufffd" not in text[:-3]:  # the sample may end inside a character
            choices[f"{quote(_first_word(text))} ({name})"] = {"encoding": codec}
    if any(NAMES[choice["encoding"]] != NAMES[found] for choice in choices.values()):
        report.doubt(
            None,
            f"The file fits several encodings, and was read as {NAMES[found]}, which gives "
            f"{quote(_first_word(sample.decode(found, 'replace')))}: choose the one that is right.",
            choices,
        )


def _first_word(text: str) -> str:
    """The start of the first cell that is not plain ASCII."""
    return next(cell for cell in re.split(r'[,;"\t\r\n]', text) if not cell.isascii())[:20].strip()
