"""The routes and the middleware that gdcore adds to Streamlit's."""

from functools import partial

import streamlit as st
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Match, Route, WebSocketRoute
from starlette.types import ASGIApp, Receive, Scope, Send

from gdcore.server import channel, gif
from gdcore.server.compression import Compression
from gdcore.server.hosts import OwnNamesOnly
from gdcore.server.reply_queue import ReplyQueue
from gdcore.server.upload_queue import UploadQueue
from gdcore.ui import bundle


def routes() -> list[BaseRoute]:
    return [WebSocketRoute(_path("gdcore-channel"), partial(channel.serve, ReplyQueue()))]


class ComponentRoutes:
    """Middleware for the routes that lie under a path of Streamlit's, where it admits no Route."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self.routes = [
            Route(_path(f"{bundle.folder()}/{{attempt}}/{{path:path}}"), _bundled_file),
            Route(_path(f"{bundle.COMPONENTS}/gdcore-animation"), gif.serve, methods=["PUT"]),
        ]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        ours = (route for route in self.routes if route.matches(scope)[0] is Match.FULL)
        await next(ours, self.app)(scope, receive, send)


# Each sees every request and WebSocket, Streamlit's own included.
MIDDLEWARE = (
    Middleware(OwnNamesOnly),
    Middleware(UploadQueue),
    Middleware(Compression),
    Middleware(ComponentRoutes),
)


def _path(relative: str) -> str:
    """Returns the path of what the browser finds relative to the page, whatever a proxy strips."""
    return f"/{st.get_option('server.baseUrlPath').strip('/')}/{relative}".replace("//", "/")


def _bundled_file(request: Request) -> Response:
    path = request.path_params["path"]
    try:
        content = bundle.gzipped(path)
    except KeyError:
        return Response(status_code=404)
    headers = {"Content-Encoding": "gzip", "Cache-Control": "public, max-age=31536000, immutable"}
    kind = "text/css" if path.endswith(".css") else "text/javascript"
    return Response(content, media_type=kind, headers=headers)
