"""What the server does besides running the page: serve the charts' script, warm up, tidy up."""

import asyncio
import gc
import gzip
import socket
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import cache
from typing import Any

import pyarrow as pa
from starlette.formparsers import MultiPartParser
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from streamlit.runtime import Runtime

from gdcore.charts import assets
from gdcore.charts.scene import scene_of
from gdcore.solver.rules import RULES
from gdcore.solver.settings import Settings
from gdcore.ui.dataset import mtcars
from gdcore.ui.stage import script_path

TIDY_SECONDS = 10


@cache
def _compressed_script() -> bytes:
    return gzip.compress(assets.script().encode(), 6)


def _script(_: Request) -> Response:
    headers = {"Content-Encoding": "gzip", "Cache-Control": "public, max-age=31536000, immutable"}
    return Response(_compressed_script(), media_type="text/javascript", headers=headers)


def routes() -> list[Route]:
    return [Route(script_path(), _script)]


def _warm_up() -> None:
    """Compiles every rule, the opening one first, so that nobody waits on choosing one."""
    model = mtcars().model("mpg", ("wt",))
    for rule in RULES:
        run = model.run(Settings(alpha=0.01, iterations=1, batch_size=1, rule=rule))
        _compressed_script()
    scene_of([run], (0, 1), log_cost=False)
    gc.collect()
    gc.freeze()  # the libraries' objects live for ever, so collections need not look at them


async def _tidy_up() -> None:
    """Frees the uploads of visitors who have gone.

    Streamlit drops an expired session only when another one ends, which on an idle server is
    never, and keeps hold of the last one for good. It offers no public way to ask.
    """
    while True:
        await asyncio.sleep(TIDY_SECONDS)
        sessions: Any = Runtime.instance()._session_mgr
        with sessions._storage_lock:
            expired = sessions._session_storage._cache.expire()
        for _, gone in expired:
            gone.session.shutdown()
            gone.session.session_state.clear()
        gc.collect()
        pa.default_memory_pool().release_unused()


def _send_without_delay() -> None:
    """Streamlit leaves Nagle's algorithm on, which holds each reply back by up to 40 ms.

    It does not hand out its listening socket, whose options each connection inherits.
    """
    for candidate in gc.get_objects():
        if type(candidate) is socket.socket:
            with suppress(OSError):  # not a TCP socket
                candidate.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    MultiPartParser.spool_max_size = sys.maxsize  # or uploads over 1 MB pass through the disk
    _send_without_delay()
    threading.Thread(target=_warm_up, daemon=True).start()
    tidying = asyncio.create_task(_tidy_up())
    yield
    tidying.cancel()
