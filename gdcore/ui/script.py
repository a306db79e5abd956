"""The one script that the page adds to Streamlit's: the player, and its end of the channel."""

import gzip
import zlib
from functools import cache
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response

from gdcore.charts import assets

_PARTS = ("channel.js", "page.js")  # each uses those before it


@cache
def _text() -> bytes:
    web = Path(__file__).parent / "web"
    ours = "\n".join((web / part).read_text() for part in _PARTS)
    return f"{assets.script()}\n;(() => {{\n'use strict';\n{ours}}})();".encode()


@cache
def name() -> str:
    """Named after its contents, so that browsers may keep it for good."""
    return f"gdcore-{zlib.crc32(_text()):08x}.js"


@cache
def _compressed() -> bytes:
    return gzip.compress(_text(), 6)


def serve(_: Request) -> Response:
    headers = {"Content-Encoding": "gzip", "Cache-Control": "public, max-age=31536000, immutable"}
    return Response(_compressed(), media_type="text/javascript", headers=headers)
