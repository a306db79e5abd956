"""What the server does besides running the page: its own routes, warming up and tidying up."""

import asyncio
import gc
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace

import pyarrow as pa
import streamlit as st
from starlette.formparsers import MultiPartParser
from starlette.routing import BaseRoute, Route, WebSocketRoute

from gdcore.page.datasets import mtcars
from gdcore.page.evaluate import evaluate
from gdcore.page.view import OPENING, View
from gdcore.solver.rules import RULES
from gdcore.ui import channel, private, script

TIDY_SECONDS = 10


def routes() -> list[BaseRoute]:
    """The browser finds both relative to the page, so a proxy may add or strip a prefix."""
    base = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    return [
        Route(f"{base}/{script.name()}", script.serve),
        WebSocketRoute(f"{base}/gdcore-channel", channel.serve),
    ]


def _warm_up() -> None:
    """Compiles every rule, the opening one first, so that nobody waits on choosing one."""
    evaluate(View(), mtcars())
    for rule in RULES:
        experiment = OPENING.but(alpha=0.01, iterations=1, batch_size=1, rule=rule)
        evaluate(replace(View(), experiment=experiment), mtcars())
    gc.collect()
    gc.freeze()  # the libraries' objects live for ever, so collections need not look at them


async def _tidy_up() -> None:
    while True:
        await asyncio.sleep(TIDY_SECONDS)
        private.drop_expired_sessions()
        gc.collect()
        pa.default_memory_pool().release_unused()


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    MultiPartParser.spool_max_size = sys.maxsize  # or uploads over 1 MB pass through the disk
    private.share_uploads_between_reruns()
    private.send_without_delay()
    private.open_browser()
    threading.Thread(target=_warm_up, daemon=True).start()
    tidying = asyncio.create_task(_tidy_up())
    yield
    tidying.cancel()
