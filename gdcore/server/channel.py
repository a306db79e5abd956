"""The player's own WebSocket: actions come in, and scenes go out, with no rerun between.

messages.py reads what comes in, replies.py writes what goes out, and ui/web/channel.js is the
other end. relay.py carries the same messages where this is blocked.
"""

import asyncio
import json
from contextlib import suppress
from functools import partial
from typing import Any

from starlette.websockets import WebSocket, WebSocketDisconnect

from gdcore.server import messages, patches
from gdcore.server.replies import Replies
from gdcore.server.reply_queue import ReplyQueue
from gdcore.visit.store import VISITS, Visit, Working

HELLO_SECONDS = 20
REFUSED, NO_SUCH_VISIT = 1008, 4404  # codes for closing


async def serve(queue: ReplyQueue, socket: WebSocket) -> None:
    origin, host = socket.headers.get("Origin"), socket.headers.get("Host")
    if not await asyncio.to_thread(patches.is_origin_allowed, origin, host):
        await socket.close(REFUSED)
        return
    await socket.accept()
    with suppress(WebSocketDisconnect):
        try:
            hello = await asyncio.wait_for(_receive(socket), HELLO_SECONDS)
            visit = VISITS.get(messages.field(hello, "token", str))
            if visit is None:
                await socket.close(NO_SUCH_VISIT)
            else:
                await Channel(socket, visit, queue).run(hello)
        except messages.Garbled, TimeoutError:
            await socket.close(REFUSED)


async def _receive(socket: WebSocket) -> Any:
    message = await socket.receive()
    if message["type"] == "websocket.disconnect":
        raise WebSocketDisconnect
    return messages.parse(message.get("text"))


class Channel:
    """One connection of one Visit."""

    def __init__(self, socket: WebSocket, visit: Visit, queue: ReplyQueue) -> None:
        self.socket, self.visit, self.queue = socket, visit, queue
        self.loop, self.changed = asyncio.get_running_loop(), asyncio.Event()
        self.open = True

    async def run(self, hello: dict[str, Any]) -> None:
        visit = self.visit
        visit.apply(partial(messages.greet, hello))
        # After a cut, only a new rerun shows whether Streamlit's session has lasted.
        least_rerun = visit.screen.rerun + 1 if hello.get("resumed") else 0
        visit.listener = self
        self.changed.set()
        tasks = [asyncio.create_task(self._listen()), asyncio.create_task(self._reply(least_rerun))]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            done.pop().result()
        finally:
            self.open = False
            for task in tasks:
                task.cancel()
            if visit.listener is self:  # and not a newer connection
                visit.listener = None

    async def _listen(self) -> None:
        while True:
            self.visit.apply(partial(messages.act, await _receive(self.socket)))
            self.changed.set()

    async def _reply(self, least_rerun: int) -> None:
        """Sends one reply at a time, always for the newest View: those between are never made."""
        replies = Replies(self.visit, least_rerun)
        while await self.changed.wait():
            self.changed.clear()
            if not replies.is_due():
                continue
            dragging = bool(self.visit.snapshot.player_action.dragged)
            try:
                text = await self.queue.run(partial(replies.next, self._check_open), dragging)
            except Exception:  # closing would only bring the browser back to the same fault
                text = replies.failure()
            if text:
                await self._send(text)

    def _check_open(self) -> None:
        if not self.open:
            raise WebSocketDisconnect  # which ends work that nobody waits for

    async def _send(self, text: str) -> None:
        with suppress(WebSocketDisconnect, RuntimeError):  # `_listen` hears that it has closed
            await self.socket.send_text(text)

    def notify(self) -> None:
        self.loop.call_soon_threadsafe(self.changed.set)

    def send_progress(self, working: Working) -> None:
        asyncio.run_coroutine_threadsafe(self._send(json.dumps({"working": working})), self.loop)
