"""The routes and the middleware that gdcore adds to Streamlit's."""

from functools import partial

import streamlit as st
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route, WebSocketRoute

from gdcore.server import channel, gif
from gdcore.server.compression import Compression
from gdcore.server.hosts import OwnNamesOnly
from gdcore.server.reply_queue import ReplyQueue
from gdcore.server.upload_queue import UploadQueue
from gdcore.ui import bundle

# Each sees every request and WebSocket, Streamlit's own included.
MIDDLEWARE = (Middleware(OwnNamesOnly), Middleware(UploadQueue), Middleware(Compression))


def routes() -> list[BaseRoute]:
    """Returns the routes. The browser finds them relative to the page, whatever a proxy strips."""
    base = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    return [
        Route(f"{base}/{bundle.folder()}/{{attempt}}/{{path:path}}", _bundled_file),
        Route(f"{base}/gdcore-animation", gif.serve, methods=["PUT"]),
        WebSocketRoute(f"{base}/gdcore-channel", partial(channel.serve, ReplyQueue())),
    ]


def _bundled_file(request: Request) -> Response:
    path = request.path_params["path"]
    try:
        content = bundle.gzipped(path)
    except KeyError:
        return Response(status_code=404)
    headers = {"Content-Encoding": "gzip", "Cache-Control": "public, max-age=31536000, immutable"}
    kind = "text/css" if path.endswith(".css") else "text/javascript"
    return Response(content, media_type=kind, headers=headers)
