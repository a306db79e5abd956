"""From a text file's bytes to UTF-8, which Arrow works in."""

import codecs
import io
import re
from collections import deque
from itertools import filterfalse, islice

import charset_normalizer

from gdcore.errors import InputError

from .buffers import blocks
from .source import SAVE_AS
from .table import Report, quote

ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "cp1252": "Windows Western",
    "cp950": "Big5",
    "gb18030": "GBK",
    "cp932": "Shift-JIS",
}
CONTROL_CHARACTER = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1e]")
NOT_TEXT = f"The file is binary, or text in an unknown encoding: {SAVE_AS}, or set the encoding."
TELLING_LINES = 5_000  # with characters outside ASCII, that the encoding is judged by

# The later bytes of a Chinese or Japanese character can be ASCII, but never a space or a comma.
_TELLING_WORD = re.compile(rb"[A-Za-z]{0,20}[\x80-\xff][0-9@-\xff]*")
_PROSE = b"these are the names and values in a table of data that is to be read "


def to_utf8(raw: bytes, encoding: str | None, report: Report) -> tuple[bytes, str]:
    """The text as UTF-8, and the encoding that it came in."""
    if encoding is None:
        data, encoding = _decode(raw, report)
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
        raise InputError(NOT_TEXT)
    report.note(f"Read the text as {ENCODINGS.get(encoding, encoding)}.")
    # Ctrl-Z ends the files of some old programs.
    data = data.removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a")
    return data.replace(b"\0", b"") if b"\0" in data else data, encoding


def _decode(raw: bytes, report: Report) -> tuple[bytes, str]:
    # Tables are full of symbols, which the default threshold takes for garbled text. And only
    # once it has tried ASCII does the library prefer good UTF-8 to a code page.
    matches = charset_normalizer.from_bytes(
        _evidence(raw), steps=1, chunk_size=2**13, threshold=10, cp_isolation=["ascii", *ENCODINGS]
    )
    if (match := matches.best()) is None:
        raise InputError(NOT_TEXT)
    if match.encoding == "ascii":
        return raw, "utf_8"
    parts = codecs.iterdecode((raw[block] for block in blocks(raw)), match.encoding)
    try:
        if match.encoding == "utf_8":
            deque(parts, maxlen=0)  # checks the text, which needs no copy
            return raw, "utf_8"
        encoded = [part.encode() for part in parts]
    except UnicodeError as error:
        raise InputError(NOT_TEXT) from error
    # The library stops at a likely Chinese or Japanese match, before it tries Western.
    candidates = list(dict.fromkeys([*(other.encoding for other in matches), "cp1252"]))
    if match.encoding != "utf_16" and len(candidates) > 1:
        _doubt(next(filterfalse(bytes.isascii, encoded), b"").decode(), candidates, report)
    return b"".join(encoded), match.encoding


def _evidence(raw: bytes) -> bytes:
    """The bytes that can tell encodings apart: a byte-order mark, or the words outside ASCII."""
    if mark := re.match(rb"\xef\xbb\xbf|\xff\xfe|\xfe\xff", raw):
        return mark[0]
    spans = list(blocks(raw))
    words: dict[bytes, None] = {}
    for block in filterfalse(bytes.isascii, (raw[span] for span in spans)):
        lines = filterfalse(bytes.isascii, io.BytesIO(block))
        telling = b" ".join(islice(lines, TELLING_LINES // len(spans)))
        words |= dict.fromkeys(_TELLING_WORD.findall(telling))
    # The library is made for prose. It weighs rare Chinese characters only from four on, and
    # without a sentence in Latin letters it would take "°C" for one.
    return _PROSE + b"".join(word + b" " for word in words) * 4


def _doubt(text: str, candidates: list[str], report: Report) -> None:
    at = found.start() if (found := re.search(r"[^\0-\x7f]", text)) else 0
    excerpt = " ".join(text[max(at - 10, 0) : at + 15].split())
    report.doubt(
        None,
        f"The encoding seems to be {ENCODINGS[candidates[0]]}, which gives {quote(excerpt)}: "
        "choose another if that looks wrong.",
        {ENCODINGS[codec]: {"encoding": codec} for codec in candidates},
    )
