"""What the server does on starting: it opens a class, compiles, and begins to free memory."""

import asyncio
import gc
import os
import sys
import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from itertools import product
from pathlib import Path

import pyarrow as pa
import streamlit as st
from threadpoolctl import threadpool_limits

from gdcore.charts import assets
from gdcore.errors import InputError
from gdcore.page import class_folder, limits, machine
from gdcore.page.catalog import mtcars
from gdcore.page.evaluate import evaluate
from gdcore.page.functions import TypedFunction
from gdcore.page.view import OPENING, Experiment, View
from gdcore.server import patches
from gdcore.solver.losses import LOSSES
from gdcore.solver.rules import RULES

TIDY_SECONDS = 10
WORTH_COLLECTING = limits.WORKING_BYTES  # held, of which some may be garbage that keeps others out
FULL_COLLECTION_EVERY = 100  # lesser ones, in place of 10: it stops every visitor for 0.2 s
FIRST_PAGE_SECONDS = 4  # for which the first visitor has all the cores


@cache
def open_class() -> None:
    """Opens the class that GDCORE_CLASS names, or exits with its mistake."""
    if "GDCORE_CLASS" not in os.environ:
        st.secrets.load_if_toml_exists()  # where Streamlit Community Cloud keeps its variables
    if not (folder := os.environ.get("GDCORE_CLASS")):
        return
    try:
        doubts = class_folder.open_class(Path(folder).expanduser())
    except InputError as error:
        sys.exit(str(error))
    if doubts:
        print("Check how the class's files were read:", *doubts, sep="\n  ", file=sys.stderr)


def _warm_up() -> None:
    """Compiles the loops that a class is likely to want, so that nobody waits on choosing one."""
    assets.plotly_gzipped()
    evaluate(View(), mtcars())
    time.sleep(FIRST_PAGE_SECONDS)
    function = Experiment(TypedFunction())
    evaluate(View(function), None)  # which loads SymPy
    for (name, loss), rule, size in product(LOSSES.items(), RULES, (None, 1)):
        model = OPENING.but(target="am" if loss.classifies else "mpg", loss=name)
        evaluate(View(model.but(alpha=0.01, iterations=1, rule=rule, batch_size=size)), mtcars())
    for rule in RULES:
        evaluate(View(function.but(rule=rule)), None)


async def _tidy_up() -> None:
    while True:
        await asyncio.sleep(TIDY_SECONDS)
        # Only where there may be something to free, since a collection stops everyone a moment.
        if patches.drop_expired_sessions() or limits.held() > WORTH_COLLECTING:
            gc.collect()
            pa.default_memory_pool().release_unused()


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    patches.leave_hosts_to_middleware()
    patches.cap_uploads(limits.FILE_BYTES)
    patches.keep_uploads_in_memory()
    patches.share_uploads_between_reruns()
    patches.keep_quick_clicks()
    patches.send_without_delay()
    patches.open_browser()
    threadpool_limits(1, "blas")  # or one visitor's wide model would take every core
    pa.set_cpu_count(min(pa.cpu_count(), machine.cores()))  # it knows of no container's quota
    gc.freeze()  # the libraries' objects live for ever, so collections need not look at them
    gc.set_threshold(*gc.get_threshold()[:2], FULL_COLLECTION_EVERY)
    threading.Thread(target=_warm_up, daemon=True).start()
    tidying = asyncio.create_task(_tidy_up())
    yield
    tidying.cancel()
