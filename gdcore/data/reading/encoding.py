"""Converting a text file to UTF-8, which Arrow works in."""

import codecs
import locale
import os
import re
import sys

lazy import chardet

from gdcore.data.reading.source import SAVE_AS
from gdcore.errors import InputError
from gdcore.wording import quoted

# A spreadsheet saves in the code page of its user's language, and few words can't tell them apart.
CODE_PAGES = frozendict(
    cp1250=("Windows Central European", "bs|cs|hr|hu|pl|ro|sk|sl|sq|sr.latn"),
    cp1251=("Windows Cyrillic", "be|bg|kk|ky|mk|mn|ru|sr|uk"),
    cp1253=("Windows Greek", "el"),
    cp1254=("Windows Turkish", "az|tr"),
    cp1255=("Windows Hebrew", "he|yi"),
    cp1256=("Windows Arabic", "ar|fa|ur"),
    cp1257=("Windows Baltic", "et|lt|lv"),
    cp874=("Windows Thai", "th"),
    cp949=("Windows Korean", "ko"),
    cp950=("Big5", "zh.(hant|hk|mo|tw)"),
    gb18030=("GBK", "zh|cp936"),
    cp932=("Shift-JIS", "ja"),
)
UNICODE = frozendict(utf_8="UTF-8", utf_16="UTF-16")
ENCODINGS = UNICODE | {"cp1252": "Windows Western", "mac_roman": "Mac Roman"}
ENCODINGS |= {page: name for page, (name, _) in CODE_PAGES.items()}
MAC_LETTERS = re.compile(rb"[\x81\x86-\x90\x9a\x9d-\x9f]")  # without one, José would pass for it
CHARDET_NAMES = frozendict(ascii="utf_8", big5hkscs="cp950")


def to_utf8(raw: bytes, given: str | None, language: str | None) -> tuple[bytes, str]:
    """Returns the text as UTF-8, and the encoding that it came in."""
    raw = raw.removesuffix(b"\x1a")  # Ctrl-Z ends the files of some old programs
    found = _detect(raw, language) if given is None else given
    encoding = CHARDET_NAMES.get(found, found)
    try:
        text = "" if found == "ascii" and given is None else raw.decode(encoding)
    except (LookupError, ValueError) as error:
        raise InputError(
            f"The file is cut short, or its encoding is not {quoted(ENCODINGS.get(found, found))}: "
            "choose another encoding, or save it again as UTF-8."
        ) from error
    data = raw if encoding == "utf_8" else text.encode()
    if data.startswith(codecs.BOM_UTF8):
        data = data.replace(codecs.BOM_UTF8, b"")  # files that were joined have one each
    return data.replace(b"\0", b""), encoding


def _detect(raw: bytes, language: str | None) -> str:
    # Windows names no language in the environment, but does name its code page.
    tag = language or os.getenv("LC_ALL") or os.getenv("LANG") or locale.getencoding()
    own = [p for p, (_, of) in CODE_PAGES.items() if re.match(rf"(?i)({p}|{of})(?![a-z])", tag)]
    mac = ["mac_roman"] if MAC_LETTERS.search(raw, 0, 100_000) else []
    found = chardet.detect(
        raw,
        max_bytes=sys.maxsize,  # the only accent may be in the last row; any other bound is slower
        include_encodings=["ascii", *UNICODE, *(own[:1] or ["cp1252", "gb18030", "cp932", *mac])],
        no_match_encoding=None,
        compat_names=False,
    )["encoding"]
    if found is None:
        raise InputError(f"The file is binary or in an unknown encoding: choose one, or {SAVE_AS}.")
    return found.replace("-", "_")
