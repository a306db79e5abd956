"""Compresses Streamlit's scripts, once each, and leaves downloads of raw numbers uncompressed.

Streamlit would send the first to every phone as they are, and spend seconds on the second, which
hardly shrink.
"""

import asyncio
import gzip
import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# The hash in the name means that its contents never change.
_STATIC = re.compile(r"/static/(js|css)/[\w.-]+\.[\w-]{8}\.(js|css)$")


class Compression:
    """Middleware that keeps each script's compressed answer."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self.files: dict[str, tuple[Message, bytes]] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("path", "").endswith(".bin"):
            headers = [pair for pair in scope["headers"] if pair[0] != b"accept-encoding"]
            scope = {**scope, "headers": headers}
        file = _STATIC.search(scope["path"]) if scope.get("method") == "GET" else None
        if file is None or "gzip" not in Headers(scope=scope).get("accept-encoding", ""):
            await self.app(scope, receive, send)
            return
        start, body = self.files.get(file[0]) or await self._compress(scope, receive)
        if start["status"] == 200:
            self.files[file[0]] = start, body
        await send(dict(start))
        await send({"type": "http.response.body", "body": body})

    async def _compress(self, scope: Scope, receive: Receive) -> tuple[Message, bytes]:
        messages: list[Message] = []

        async def keep(message: Message) -> None:
            messages.append(message)

        # With no conditions, ranges or encodings, the answer is the whole file as it is.
        await self.app({**scope, "headers": [], "extensions": {}}, receive, keep)
        start, *parts = messages
        body = await asyncio.to_thread(gzip.compress, b"".join(part["body"] for part in parts), 4)
        headers = MutableHeaders(scope=start)
        headers.update({"content-encoding": "gzip", "content-length": str(len(body))})
        headers.add_vary_header("accept-encoding")
        return start, body
