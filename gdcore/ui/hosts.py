"""Which names the server answers to, and the address at which others can reach it."""

import asyncio
import ipaddress
import socket
from fnmatch import fnmatchcase
from functools import cache
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from gdcore.ui import private

REFUSAL = (
    "This server answers only to its own computer's names and addresses. To allow another, such "
    "as a proxy's, start it with --server.allowedHosts NAME."
)


def middleware() -> list[Middleware]:
    """Runs before every request and WebSocket, Streamlit's own included."""
    return [Middleware(OwnNamesOnly)]


class OwnNamesOnly:
    """Otherwise any web site could point a name of its own here, and read the class's data."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        computer = socket.gethostname()
        short = computer.partition(".")[0]
        given = [st.get_option("server.address"), st.get_option("browser.serverAddress")]
        names = [computer, short, f"{short}.local", *given, *private.take_allowed_hosts()]
        self.patterns = [name.strip().lower().rstrip(".") for name in names if name]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or await self._allows(scope):
            await self.app(scope, receive, send)
        elif scope["type"] == "websocket":
            await WebSocketClose(1008)(scope, receive, send)
        else:
            await PlainTextResponse(REFUSAL, 400)(scope, receive, send)

    async def _allows(self, scope: Scope) -> bool:
        try:
            name = (urlsplit(f"//{Headers(scope=scope).get('host', '')}").hostname or "").rstrip(
                "."
            )
        except ValueError:
            return False
        arrived_at = (scope.get("server") or [""])[0].removeprefix("::ffff:")
        return bool(name) and (
            name == arrived_at
            or _is_loopback(name)
            or any(fnmatchcase(name, pattern) for pattern in self.patterns)
            or name == await asyncio.to_thread(_full_name)
        )


@cache
def _full_name() -> str:
    """Asked for last, since it may wait on the network."""
    return socket.getfqdn().lower()


def _is_loopback(name: str) -> bool:
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return name == "localhost"


def for_the_room(address: str) -> str | None:
    """The page's address as other devices can reach it, or None if they cannot."""
    url = urlsplit(address)
    everywhere = ("0.0.0.0", "::")
    if url.hostname and url.hostname not in everywhere and not _is_loopback(url.hostname):
        return address
    listening = st.get_option("server.address") or everywhere[0]
    name = private.network_address() if listening in everywhere else listening
    if not name or _is_loopback(name) or name.startswith("unix://"):
        return None
    host = f"[{name}]" if ":" in name else name
    return url._replace(netloc=f"{host}:{url.port}" if url.port else host).geturl()
