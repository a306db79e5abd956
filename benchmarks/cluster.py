"""Servers behind nginx, set up as in docs/serving.md, and the load that one and two can bear."""

import asyncio
import re
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from benchmarks.harness import ROOT, Server, serving

NGINX = ("nginx", "/usr/sbin/nginx")
PREFIX = "gd"
VISITORS, DRAGGERS = 300, 30

# What Debian's own nginx.conf would give, but for one user and with nothing outside one folder.
_AROUND = """
daemon off; master_process off; pid nginx.pid;
events { worker_connections 4096; }
http {
    access_log off;
    client_body_temp_path temp; proxy_temp_path temp;
    fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;
    include site.conf;
}
"""


@contextmanager
def cluster(count: int, *flags: str, **options: Any) -> Iterator[tuple[str, list[Server]]]:
    """The proxy's address on loopback, and the servers behind it."""
    with ExitStack() as stack:
        flags = (*flags, f"--server.baseUrlPath={PREFIX}")
        servers = [stack.enter_context(serving("app.py", *flags, **options)) for _ in range(count)]
        yield f"http://127.0.0.1:{stack.enter_context(_nginx(servers))}/{PREFIX}", servers


@contextmanager
def _nginx(servers: Sequence[Server]) -> Iterator[int]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    upstream = "".join(f"server {server.url.removeprefix('http://')};\n" for server in servers)
    site = (ROOT / "docs" / "nginx.conf").read_text()
    site, found = re.subn(r"( *server 127.0.0.1:\d+;\n)+", upstream, site)
    assert found == 1 and "listen 80;" in site
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "site.conf").write_text(
            site.replace("listen 80;", f"listen 127.0.0.1:{port};")
        )
        Path(folder, "nginx.conf").write_text(_AROUND)
        program = next(filter(None, map(shutil.which, NGINX)))
        process = subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"])
        try:
            while not Path(folder, "nginx.pid").exists():  # it is written once the port is open
                assert process.poll() is None, "nginx did not start"
                time.sleep(0.02)
            yield port
        finally:
            process.kill()
            process.wait()


def _lectures() -> Iterator[Sequence[object]]:
    import psutil  # which the browser tests need not install

    from benchmarks.load import ARRIVING, SECONDS, lecture

    async def loads(servers: Sequence[Server]) -> str:
        processes = [psutil.Process(server.pid) for server in servers]
        for wait in (ARRIVING, SECONDS):
            await asyncio.sleep(wait)
            percents = [process.cpu_percent() for process in processes]
        return " + ".join(f"{percent:.0f}%" for percent in percents)

    async def measure(url: str, servers: Sequence[Server], draggers: int) -> list[object]:
        hall = lecture(Server(url, servers[0].pid), draggers, visitors=VISITORS)
        (*figures, _), load = await asyncio.gather(hall, loads(servers))
        return [*figures, load]

    for count in (1, 2):
        with cluster(count) as (url, servers):
            for server in servers:
                server.wait_until_idle()
            for draggers in (0, DRAGGERS):
                yield count, draggers, *asyncio.run(measure(url, servers, draggers))


def main() -> None:
    from benchmarks.timing import print_table

    print_table(
        f"{VISITORS} visitors behind nginx, each changing something every 1–3 s or dragging "
        "(ms to the picture)",
        [
            "Servers", "Dragging", "Changes", "Median", "95th percentile", "Slowest",
            "Pictures a second for each who drags", "Errors", "Each server's CPU",
        ],
        _lectures(),
    )  # fmt: skip


if __name__ == "__main__":
    main()
