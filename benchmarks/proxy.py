"""A proxy on loopback that stands in for a school's network, or for JupyterHub."""

import asyncio
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from urllib.parse import urlsplit

from websockets.server import ServerProtocol

_REQUEST = re.compile(rb"(GET|PUT|POST|DELETE) (/\S*) HTTP/1")

NOT_STREAMLITS = r"^/(?!$|\?|_stcore/|static/|media/|favicon\.png)"  # paths, to block
REFUSALS = ("404", "drop", "hang", "accept and close")
_NOT_FOUND = b"HTTP/1.1 404 Not Found\r\nContent-Type: text/html\r\nContent-Length: 0\r\n\r\n"


class Proxy:
    """Adds `delay` seconds each way, and strips `prefix` from paths, refusing those without it.

    A request whose path matches `blocked` gets `refusal`: one of REFUSALS. With `host`, that
    takes the place of the name that the browser asked for.
    """

    def __init__(self, url: str, delay: float, prefix: str) -> None:
        self.port, self.delay, self.prefix = urlsplit(url).port, delay, prefix.encode()
        self.loop = asyncio.new_event_loop()
        self.listener = self.loop.run_until_complete(asyncio.start_server(self._serve, "127.0.0.1"))
        self.url = f"http://127.0.0.1:{self.listener.sockets[0].getsockname()[1]}{prefix}"
        self.downloaded = 0  # bytes
        self.down = False
        self.blocked: str | None = None
        self.refusal = "404"
        self.host: str | None = None
        self._ends: set[asyncio.StreamWriter] = set()

    def cut(self) -> None:
        """Drops every connection, and refuses new ones until `down` is False again."""
        self.down = True
        for end in list(self._ends):
            self.loop.call_soon_threadsafe(end.transport.abort)

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        ends = {writer}
        with suppress(OSError, asyncio.CancelledError):
            if not self.down:
                answers, server = await asyncio.open_connection("127.0.0.1", self.port)
                self._ends |= (ends := {writer, server})
                await asyncio.gather(
                    self._carry(reader, server, partial(self._passed, writer)),
                    self._carry(answers, writer, self._counted),
                )
        self._ends -= ends
        for end in ends:
            end.transport.abort()

    async def _carry(
        self,
        reader: asyncio.StreamReader,
        writer: asyncio.StreamWriter,
        change: Callable[[bytes], bytes],
    ) -> None:
        last: asyncio.Task[None] | None = None

        async def deliver(data: bytes, before: asyncio.Task[None] | None) -> None:
            await asyncio.sleep(self.delay)
            if before:
                await before
            if not writer.is_closing():
                writer.write(data)

        while data := await reader.read(2**20):
            last = asyncio.create_task(deliver(change(data), last))
        if last:
            await last
        writer.close()

    def _passed(self, browser: asyncio.StreamWriter, data: bytes) -> bytes:
        """Returns what the server gets of the browser's data."""
        if (request := _REQUEST.match(data)) is None:
            return data
        if not request[2].startswith(self.prefix + b"/"):
            raise ConnectionRefusedError
        if self.blocked and re.search(self.blocked, request[2].removeprefix(self.prefix).decode()):
            self._refuse(browser, data)
            return b""
        if self.host:
            data = re.sub(rb"(?im)^Host: [^\r]*", f"Host: {self.host}".encode(), data, count=1)
        return data.replace(self.prefix, b"", 1)

    def _refuse(self, browser: asyncio.StreamWriter, request: bytes) -> None:
        if self.refusal == "404":
            browser.write(_NOT_FOUND)
        elif self.refusal == "accept and close":
            socket = ServerProtocol()
            socket.receive_data(request)
            socket.send_response(socket.accept(socket.events_received()[0]))
            browser.writelines(socket.data_to_send())
        if self.refusal != "hang":
            raise ConnectionRefusedError

    def _counted(self, data: bytes) -> bytes:
        self.downloaded += len(data)
        return data

    async def close(self) -> None:
        self.listener.close()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)


@contextmanager
def proxying(url: str, delay: float = 0, prefix: str = "") -> Iterator[Proxy]:
    """In front of the server at `url`, which is on loopback too."""
    made: list[Proxy] = []
    ready = threading.Event()

    def run() -> None:  # in a thread of its own, since Playwright has this one's event loop
        made.append(Proxy(url, delay, prefix))
        ready.set()
        made[0].loop.run_forever()
        made[0].loop.close()

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    ready.wait()
    try:
        yield made[0]
    finally:
        asyncio.run_coroutine_threadsafe(made[0].close(), made[0].loop).result()
        made[0].loop.call_soon_threadsafe(made[0].loop.stop)
        thread.join()
