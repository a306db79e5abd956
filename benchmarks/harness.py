"""A dashboard on loopback and a Chromium to drive it, for the benchmarks and the browser tests."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

ROOT = Path(__file__).parent.parent
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")
DRAWN = ".js-plotly-plot .scatterlayer .point"  # a chart has been drawn
PROJECTOR = {"width": 1366, "height": 768}


@dataclass
class Server:
    url: str
    pid: int
    stop: Callable[[], None] = lambda: None

    def wait_until_idle(self) -> None:
        """Until it has compiled all that it will."""
        import psutil  # which the browser tests need not install

        process = psutil.Process(self.pid)
        while process.cpu_percent(interval=5) > 5:  # longer than its pause for a first page
            pass


def wait_until[Value](condition: Callable[[], Value], seconds: float = 90) -> Value:
    """Returns the first true value of `condition`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(0.025)
    return value


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for_port(port: int, process: subprocess.Popen[bytes]) -> None:
    """Waits until the process listens on this port, or has ended."""

    def listens() -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    wait_until(lambda: listens() or process.poll() is not None)


@contextmanager
def serving(
    script: str = "app.py",
    *flags: str,
    launcher: Sequence[str] = (),
    folder: Path = ROOT,
    port: int = 0,
    **environment: str,
) -> Iterator[Server]:
    port = port or free_port()
    command = [sys.executable, "-m", *(launcher or ["streamlit", "run", script]), *flags]
    command += ["--server.headless=true", "--server.address=127.0.0.1", f"--server.port={port}"]
    package = folder if (folder / "gdcore").is_dir() else ROOT
    environment = os.environ | {"PYTHONPATH": str(package)} | environment
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, env=environment)

    def stop() -> None:
        process.kill()
        process.wait()

    try:
        wait_for_port(port, process)
        yield Server(f"http://127.0.0.1:{port}", process.pid, stop)
    finally:
        stop()


def chromium_path() -> str | None:
    return next(filter(None, map(shutil.which, BROWSERS)), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        # The 3-D surface needs WebGL, which a machine with no graphics card has to emulate.
        flags = ["--enable-unsafe-swiftshader"]
        yield playwright.chromium.launch(executable_path=chromium_path(), args=flags)
