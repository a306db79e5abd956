"""What the server does besides running the page: its own routes, warming up and tidying up."""

import asyncio
import gc
import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from itertools import product

import pyarrow as pa
import streamlit as st
from starlette.middleware import Middleware
from starlette.routing import BaseRoute, Route, WebSocketRoute

from gdcore.charts import assets
from gdcore.page import limits
from gdcore.page.catalog import mtcars
from gdcore.page.evaluate import evaluate
from gdcore.page.view import OPENING, View
from gdcore.solver.rules import RULES
from gdcore.ui import animation, arrivals, channel, hosts, private, script, squeezing
from gdcore.ui.turns import Turns

TIDY_SECONDS = 10
WORTH_COLLECTING = 500_000_000  # bytes held, of which some may be garbage that keeps others out
FIRST_PAGE_SECONDS = 4  # for which the first visitor has the cores to herself


def routes() -> list[BaseRoute]:
    """The browser finds them relative to the page, so a proxy may add or strip a prefix."""
    base = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    return [
        Route(f"{base}/{script.folder()}/{{attempt}}/{{path:path}}", script.serve),
        Route(f"{base}/gdcore-animation", animation.serve, methods=["PUT"]),
        WebSocketRoute(f"{base}/gdcore-channel", partial(channel.serve, Turns())),
    ]


def middleware() -> list[Middleware]:
    return [*hosts.middleware(), Middleware(arrivals.InTurn), Middleware(squeezing.Squeezed)]


def _warm_up() -> None:
    """Compiles the loops that a class is likely to want, so that nobody waits on choosing one."""
    assets.plotly_gzipped()
    evaluate(View(), mtcars())
    time.sleep(FIRST_PAGE_SECONDS)
    gearbox = OPENING.but(target="am", loss="logistic")
    for model, rule, size in product((OPENING, gearbox), RULES, (None, 1)):
        evaluate(View(model.but(alpha=0.01, iterations=1, rule=rule, batch_size=size)), mtcars())


async def _tidy_up() -> None:
    while True:
        await asyncio.sleep(TIDY_SECONDS)
        # Only where there may be something to free, since a collection stops everyone a moment.
        if private.drop_expired_sessions() or limits.held() > WORTH_COLLECTING:
            gc.collect()
            pa.default_memory_pool().release_unused()


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    private.keep_uploads_in_memory()
    private.share_uploads_between_reruns()
    private.send_without_delay()
    private.open_browser()
    gc.freeze()  # the libraries' objects live for ever, so collections need not look at them
    threading.Thread(target=_warm_up, daemon=True).start()
    tidying = asyncio.create_task(_tidy_up())
    yield
    tidying.cancel()
