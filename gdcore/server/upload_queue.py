"""Admits large uploads a few at a time. Streamlit would take all of them into memory at once."""

import asyncio

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from gdcore.page.limits import FILE_BYTES, LIGHT_BYTES

MOST_BYTES = min(200_000_000, FILE_BYTES)  # on their way, though one file always may be
STALLED_SECONDS = 30  # after which an upload no longer keeps others waiting


class UploadQueue:
    """Middleware that leaves an upload unread until there is room. Its browser shows a slow bar."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self.arriving: dict[object, int] = {}
        self.queue = asyncio.Lock()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        size = _size(scope) if scope.get("method") == "PUT" else 0
        if size < LIGHT_BYTES:
            await self.app(scope, receive, send)
            return
        upload = object()
        async with self.queue:
            while self.arriving and sum(self.arriving.values()) + size > MOST_BYTES:
                await asyncio.sleep(0.05)
            self.arriving[upload] = size
        stalled = asyncio.get_running_loop().call_later(STALLED_SECONDS, self.arriving.pop, upload)
        try:
            await self.app(scope, receive, send)
        finally:
            stalled.cancel()
            self.arriving.pop(upload, None)


def _size(scope: Scope) -> int:
    length = Headers(scope=scope).get("content-length")
    return MOST_BYTES if length is None else int(length)
