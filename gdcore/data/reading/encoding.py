"""Converting a text file to UTF-8, which Arrow works in."""

import codecs
import locale
import os
import re
import sys

import chardet

from gdcore.data.reading.options import ENCODINGS
from gdcore.data.reading.source import SAVE_AS
from gdcore.data.reading.table import Report, quote
from gdcore.errors import InputError

# A spreadsheet saves in the code page of its user's language, and few words can't tell them apart.
LANGUAGES = frozendict(
    cp1250="bs|cs|hr|hu|pl|ro|sk|sl|sq|sr.latn",
    cp1251="be|bg|kk|ky|mk|mn|ru|sr|uk",
    cp1253="el",
    cp1254="az|tr",
    cp949="ko",
    cp950="zh.(hant|hk|mo|tw)",
    gb18030="zh|cp936",
    cp932="ja",
)
FOR_OTHER_LANGUAGES = ("cp1252", "gb18030", "cp932")
CHARDET_NAMES = frozendict(ascii="utf_8", big5hkscs="cp950")


def to_utf8(
    raw: bytes, given: str | None, language: str | None, report: Report
) -> tuple[bytes, str]:
    """Returns the text as UTF-8, and the encoding that it came in."""
    raw = raw.removesuffix(b"\x1a")  # Ctrl-Z ends the files of some old programs
    found = _detect(raw, language) if given is None else given
    encoding = CHARDET_NAMES.get(found, found)
    try:
        text = "" if found == "ascii" and given is None else raw.decode(encoding)
    except (LookupError, ValueError) as error:
        raise InputError(
            f"The file is cut short, or its encoding is not {quote(ENCODINGS.get(found, found))}: "
            "choose another encoding, or save it again as UTF-8."
        ) from error
    data = raw if encoding == "utf_8" else text.encode()
    report.note(f"Read the text as {ENCODINGS.get(encoding, encoding)}.")
    if data.startswith(codecs.BOM_UTF8):
        data = data.replace(codecs.BOM_UTF8, b"")  # files that were joined have one each
    return data.replace(b"\0", b""), encoding


def _detect(raw: bytes, language: str | None) -> str:
    # Windows names no language in the environment, but does name its code page.
    tag = language or os.getenv("LC_ALL") or os.getenv("LANG") or locale.getencoding()
    own = [p for p, tags in LANGUAGES.items() if re.match(rf"(?i)({p}|{tags})(?![a-z])", tag)]
    found = chardet.detect(
        raw,
        max_bytes=sys.maxsize,  # the only accent may be in the last row
        include_encodings=["ascii", "utf_8", "utf_16", *(own[:1] or FOR_OTHER_LANGUAGES)],
        no_match_encoding=None,
        compat_names=False,
    )["encoding"]
    if found is None:
        raise InputError(f"The file is binary or in an unknown encoding: choose one, or {SAVE_AS}.")
    return found.replace("-", "_")
