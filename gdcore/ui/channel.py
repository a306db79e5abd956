"""The player's own WebSocket: actions come in, and pictures go out, with no rerun between.

The browser sends `{token, link, resumed}` and then numbered actions, each one of
`{n, set, dragging}`, `{n, step}` and `{n, open}`. An answer has the number of the last action that
it takes in, the link, what changed in the scene, and whether Streamlit's part is now stale.
web/channel.js is the other end.
"""

import asyncio
import json
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from starlette.websockets import WebSocket, WebSocketDisconnect

from gdcore.errors import InputError
from gdcore.page import actions, links
from gdcore.page.view import View
from gdcore.ui import private
from gdcore.ui.picture import Picture
from gdcore.ui.turns import Turns
from gdcore.ui.visit import VISITS, Visit

MAX_MESSAGE = 100_000  # characters
HELLO_SECONDS = 20
REFUSED, NO_SUCH_VISIT = 1008, 4404  # codes for closing


class _Garbled(Exception):
    """A message that the page's own script would not send."""


class _Gone(Exception):
    """The connection ended while its picture was being made."""


async def serve(turns: Turns, socket: WebSocket) -> None:
    origin, host = socket.headers.get("Origin"), socket.headers.get("Host")
    if not await asyncio.to_thread(private.is_origin_allowed, origin, host):
        await socket.close(REFUSED)
        return
    await socket.accept()
    with suppress(WebSocketDisconnect):
        try:
            hello = await asyncio.wait_for(_receive(socket), HELLO_SECONDS)
            visit = VISITS.get(_field(hello, "token", str))
            if visit is None:
                await socket.close(NO_SUCH_VISIT)
            else:
                await Channel(socket, visit, turns).run(hello)
        except _Garbled, TimeoutError:
            await socket.close(REFUSED)


async def _receive(socket: WebSocket) -> Any:
    message = await socket.receive()
    if message["type"] == "websocket.disconnect":
        raise WebSocketDisconnect
    text = message.get("text") or ""
    try:
        return json.loads(text) if len(text) <= MAX_MESSAGE else None
    except ValueError, RecursionError:
        return None


def _field(message: Any, name: str, kind: type) -> Any:
    if not isinstance(message, dict) or not isinstance(message.get(name), kind):
        raise _Garbled
    return message[name]


def _is_text(value: object) -> bool:
    return all(isinstance(item, str) for item in (value if isinstance(value, list) else [value]))


class Channel:
    def __init__(self, socket: WebSocket, visit: Visit, turns: Turns) -> None:
        self.socket, self.visit, self.turns, self.picture = socket, visit, turns, Picture(visit)
        self.loop, self.woken = asyncio.get_running_loop(), asyncio.Event()
        self.dragged: tuple[str, ...] = ()
        self.notice: str | None = None  # why the last typed value was refused
        self.said: dict[str, Any] = {}
        self.answering = 0  # the last action that the picture in hand takes in
        self.open = True

    async def run(self, hello: dict[str, Any]) -> None:
        visit = self.visit
        visit.wake, visit.tell = self._wake, self._tell
        self._greet(_field(hello, "link", str), bool(hello.get("resumed")))
        for action in _field(hello, "actions", list):
            self._apply(action)
        self.woken.set()
        tasks = [asyncio.create_task(self._listen()), asyncio.create_task(self._answer())]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            done.pop().result()
        finally:
            self.open = False
            for task in tasks:
                task.cancel()
            if visit.wake == self._wake:  # and not that of a newer connection
                visit.wake, visit.tell = lambda: None, lambda message: None

    def _greet(self, link: str, resumed: bool) -> None:
        """A new Visit takes the browser's word: Streamlit may have given it an older link."""
        visit = self.visit
        if not visit.greeted:
            visit.greeted, visit.resumed = True, resumed
            if resumed or links.from_text(link) != links.from_text(visit.first_link):
                visit.open(link)
        if resumed:  # a rerun will show whether Streamlit's session has lasted
            visit.watched[lambda shown: "resumed"], visit.redrawing = None, False

    async def _listen(self) -> None:
        while True:
            self._apply(await _receive(self.socket))
            self.woken.set()

    def _apply(self, action: Any) -> None:
        visit, number = self.visit, _field(action, "n", int)
        if number <= visit.answered:  # sent again, after a cut
            return
        self.notice, self.dragged = None, ()
        if "open" in action:
            visit.open(_field(action, "open", str))
        elif "step" in action:
            step = max(0, min(_field(action, "step", int), 2**62))
            visit.attempt(lambda view: replace(view, step=step))
        else:
            keys = _field(action, "set", dict)
            if not all(map(_is_text, keys.values())):
                raise _Garbled
            visit.faults = []
            self.dragged = tuple(keys) if action.get("dragging") else ()
            before = visit.view
            try:
                visit.attempt(partial(self._set, keys))
            except InputError as error:
                self.notice = str(error)
            if before.has_lesson and not visit.view.has_lesson:
                visit.left = before
        visit.answered = number

    def _set(self, keys: dict[str, Any], view: View) -> View:
        changed, last = actions.set_keys(view, keys), self.visit.last
        if list(keys) == ["start"] and last and last.runs:
            return actions.check_start(changed, last.run.problem.n)
        return changed

    async def _answer(self) -> None:
        """One picture at a time, always of the newest View: those in between are never made."""
        while True:
            await self.woken.wait()
            try:
                text = await self.turns.take(self._begin, bool(self.dragged))
            except _Gone:
                return
            except Exception:  # closing would only bring the browser back to the same fault
                logging.getLogger(__name__).exception("A picture could not be made")
                self.picture, self.said = Picture(self.visit), {}
                text = json.dumps({"n": self.answering, "failed": True})
            if text:
                await self._send(text)

    def _begin(self) -> Callable[[], str | None]:
        """Called when its turn comes, so that the picture takes in all that was heard till then."""
        self.woken.clear()
        self.answering = self.visit.answered
        return partial(self._compose, self.answering, self.dragged, self.notice)

    def _compose(self, answered: int, dragged: tuple[str, ...], notice: str | None) -> str | None:
        visit = self.visit
        shown = visit.shown(self._check_open)
        scene = self.picture.patch(shown, dragged, notice)
        live = {} if dragged else self.picture.live_html(shown)
        said = {
            "n": answered,
            "link": None if dragged else visit.link(shown),
            "stale": not dragged and visit.is_stale(shown),
            "drawn": scene is not None,
        }
        if said == self.said and not scene and not live:
            return None
        self.said = said
        return json.dumps(said | {"scene": scene, "live": live}, allow_nan=False)

    def _check_open(self) -> None:
        if not self.open:
            raise _Gone

    async def _send(self, text: str) -> None:
        with suppress(WebSocketDisconnect, RuntimeError):  # `_listen` hears that it has closed
            await self.socket.send_text(text)

    def _wake(self) -> None:
        self.loop.call_soon_threadsafe(self.woken.set)

    def _tell(self, message: dict[str, Any]) -> None:
        asyncio.run_coroutine_threadsafe(self._send(json.dumps(message)), self.loop)
