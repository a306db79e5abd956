"""From a text file's bytes to UTF-8, which Arrow works in."""

import codecs
import re

import charset_normalizer

from gdcore.errors import InputError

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
    matches = charset_normalizer.from_bytes(raw, threshold=10, cp_isolation=["ascii", *ENCODINGS])
    if (match := matches.best()) is None:
        raise InputError(NOT_TEXT)
    if match.encoding in ("ascii", "utf_8"):
        return raw, "utf_8"
    # The library stops at a likely Chinese or Japanese match, before it tries Western.
    candidates = list(dict.fromkeys([*(other.encoding for other in matches), "cp1252"]))
    if match.encoding != "utf_16" and len(candidates) > 1:
        _doubt(str(match), [codec for codec in candidates if codec in ENCODINGS], report)
    return str(match).encode(), match.encoding


def _doubt(text: str, candidates: list[str], report: Report) -> None:
    at = found.start() if (found := re.search(r"[^\0-\x7f]", text)) else 0
    excerpt = " ".join(text[max(at - 10, 0) : at + 15].split())
    report.doubt(
        None,
        f"The encoding seems to be {ENCODINGS[candidates[0]]}, which gives {quote(excerpt)}: "
        "choose another if that looks wrong.",
        {ENCODINGS[codec]: {"encoding": codec} for codec in candidates},
    )
