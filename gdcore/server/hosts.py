"""Refuses requests that name any host but this computer."""

import asyncio
import socket
from fnmatch import fnmatchcase
from functools import cache
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from gdcore.ui.address import is_loopback

REFUSAL = (
    "This server answers only to its own computer's names and addresses. To allow another, such "
    "as a proxy's, start it with --server.allowedHosts NAME."
)


class OwnNamesOnly:
    """Middleware, without which any site could point its own name here and read a class's data."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        computer = socket.gethostname()
        short = computer.partition(".")[0]
        self.own_names = [computer, short, f"{short}.local"]

    def _patterns(self) -> list[str]:
        """Returns the allowed names as they are now, since Streamlit reloads its configuration."""
        given = [st.get_option("server.address"), st.get_option("browser.serverAddress")]
        names = [*self.own_names, *given, *st.get_option("server.allowedHosts")]
        return [name.strip().lower().rstrip(".") for name in names if name]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or await self._allows(scope):
            await self.app(scope, receive, send)
        elif scope["type"] == "websocket":
            await WebSocketClose(1008)(scope, receive, send)
        else:
            await PlainTextResponse(REFUSAL, 400)(scope, receive, send)

    async def _allows(self, scope: Scope) -> bool:
        try:
            name = urlsplit(f"//{Headers(scope=scope).get('host', '')}").hostname or ""
        except ValueError:
            return False
        name = name.rstrip(".")
        arrived_at = (scope.get("server") or [""])[0].removeprefix("::ffff:")
        return bool(name) and (
            name == arrived_at
            or is_loopback(name)
            or any(fnmatchcase(name, pattern) for pattern in self._patterns())
            or name == await asyncio.to_thread(_full_name)
        )


@cache
def _full_name() -> str:
    """Returns the computer's full name, which may wait on the network."""
    return socket.getfqdn().lower()
