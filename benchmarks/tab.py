"""A Chromium tab that nothing watches.

Playwright copies every WebSocket message to two more processes, which takes a sixth of the two
cores during a drag.
"""

import json
import os
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from websockets.sync.client import connect

from benchmarks.harness import PROJECTOR, chromium_path

FLAGS = (
    "--headless", "--remote-debugging-port=0", "--no-first-run", "--disable-quic",
    "--disable-background-networking", "--disable-component-update", "--disable-sync",
    "--disable-extensions", "--force-prefers-reduced-motion", "--enable-unsafe-swiftshader",
)  # fmt: skip


@contextmanager
def tab(url: str) -> Iterator[Callable[..., Any]]:
    """Gives a function that calls a JavaScript function on that page, and waits for its result."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command = [chromium_path(), *FLAGS, f"--user-data-dir={profile}"]
        command += ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            try:
                address = next(line for line in process.stderr if "ws://" in line).split()[-1]
                with connect(address, proxy=None) as socket:
                    yield _opened(socket, url)
            finally:
                process.terminate()


def _opened(socket: Any, url: str) -> Callable[..., Any]:
    session: dict[str, str] = {}

    def call(method: str, **params: object) -> Any:
        socket.send(json.dumps({"id": 1, "method": method, "params": params, **session}))
        return next(said for said in map(json.loads, socket) if "id" in said)["result"]

    def evaluate(function: str, argument: object = None) -> Any:
        expression = f"({function})({json.dumps(argument)})"
        return call("Runtime.evaluate", expression=expression, awaitPromise=True)["result"]["value"]

    target = call("Target.createTarget", url="about:blank")
    session["sessionId"] = call("Target.attachToTarget", **target, flatten=True)["sessionId"]
    call("Emulation.setDeviceMetricsOverride", **PROJECTOR, deviceScaleFactor=1, mobile=False)
    call("Page.navigate", url=url)
    return evaluate
