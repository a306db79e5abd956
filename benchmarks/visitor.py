"""A visitor without a browser, who sends a server on loopback all that a browser would."""

import asyncio
import json
import time
import uuid
from collections.abc import AsyncIterator, Coroutine, Iterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect

TIMEOUT = 300
GAVE_WAY = ForwardMsg.FINISHED_EARLY_FOR_RERUN


class _Parts:
    """A body of known length. Joining it would stall this process, and so the others' timings."""

    def __init__(self, parts: list[bytes]) -> None:
        self.parts = parts

    def __iter__(self) -> Iterator[bytes]:
        return iter(self.parts)

    def __len__(self) -> int:
        return sum(map(len, self.parts))


class Visitor:
    """Speaks Streamlit's protocol and the channel's or, without that, the relay's."""

    def __init__(self, url: str, socket: ClientConnection, link: str) -> None:
        self.url, self.socket, self.link = url, socket, link
        self.widgets: dict[str, str] = {}  # each name's id
        self.fragments: dict[str, str] = {}  # for each id, the part that reruns alone, if any
        self.kept: dict[str, WidgetState] = {}  # what a browser sends again with each rerun
        self.cached: set[str] = set()  # the large messages that a browser would not be sent again
        self.session = self.token = ""
        self.channel: ClientConnection | None = None
        self.sent = self.seen = self.reruns = self.errors = 0
        self.unanswered: list[dict[str, Any]] = []
        self.tasks: set[asyncio.Task[None]] = set()
        self.alerts: list[str] = []
        self.drawn = False
        self._heard, self._rerunning = asyncio.Condition(), asyncio.Lock()
        self._asked: asyncio.Task[None] | None = None

    async def rerun(self, *changes: WidgetState, fragment: str = "") -> None:
        async with self._rerunning:
            self.kept |= {change.id: change for change in changes}
            request = BackMsg()
            request.rerun_script.fragment_id = fragment
            request.rerun_script.query_string = self.link
            request.rerun_script.widget_states.widgets.extend(self.kept.values())
            request.rerun_script.cached_message_hashes.extend(self.cached)
            await self.socket.send(request.SerializeToString())
            self.reruns, self.alerts = self.reruns + 1, []
            while await self._read(await asyncio.wait_for(self.socket.recv(decode=False), TIMEOUT)):
                pass

    async def _read(self, data: bytes) -> bool:
        """Whether the rerun goes on."""
        message = ForwardMsg.FromString(data)
        kind, element = message.WhichOneof("type"), message.delta.new_element
        if message.metadata.cacheable:
            self.cached.add(message.hash)
        if kind == "page_info_changed":
            self.link = message.page_info_changed.query_string
        elif kind == "new_session":
            self.session = message.new_session.initialize.session_id
        elif shown := element.WhichOneof("type"):
            identity = getattr(getattr(element, shown), "id", "")
            self.widgets[identity.split("-", 2)[-1].partition("--")[0]] = identity
            self.fragments[identity] = message.delta.fragment_id
            self.errors += shown == "exception"
            if shown == "alert":
                self.alerts.append(element.alert.body)
            elif shown == "bidi_component":
                await self._mount(json.loads(element.bidi_component.bytes))
        return kind != "script_finished" or message.script_finished == GAVE_WAY

    async def _mount(self, content: dict[str, Any]) -> None:
        self.token = content.get("token", self.token)
        if "replies" in content:
            for text in content["replies"][self.seen - content["first"] :]:
                self.seen += 1
                await self._hear(text)
            if content["acknowledge"]:
                self._in_background(self.relay())

    def hello(self) -> dict[str, Any]:
        return {"token": self.token, "link": self.link, "actions": self.unanswered}

    async def relay(self) -> None:
        """Sends what ui/web/relay.js would."""
        message = json.dumps(self.hello() | {"relay": 1, "seen": self.seen})
        await self.change("inbox", json_value=json.dumps({"message": message}))

    async def listen(self, channel: ClientConnection) -> None:
        async for text in channel:
            await self._hear(str(text))

    async def _hear(self, text: str) -> None:
        # The scene comes last, and reading it would take this process's share of the cores.
        head, scene, _ = text.partition(', "scene": ')
        message = json.loads(head + "}" if scene else head)
        if "n" not in message:
            return
        self.errors += "failed" in message
        self.unanswered = [action for action in self.unanswered if action["n"] > message["n"]]
        self.drawn = message.get("hasCharts", False)
        self.link = message.get("link") or self.link
        if message.get("stale") and (self._asked is None or self._asked.done()):
            self._asked = self._in_background(self.rerun())
        async with self._heard:
            self._heard.notify_all()

    def _in_background(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        self.tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self.tasks.discard)
        return task

    async def set(self, dragging: bool = False, **keys: Any) -> float:
        """The milliseconds from an action in the player to its picture."""
        start = time.perf_counter()
        self.sent += 1
        action = {"n": self.sent, "set": {key: str(keys[key]) for key in keys}}
        self.unanswered.append(action := action | {"dragging": dragging})
        if self.channel:
            await self.channel.send(json.dumps(action))
        else:
            self._in_background(self.relay())
        async with self._heard:
            await asyncio.wait_for(self._heard.wait_for(lambda: not self.unanswered), TIMEOUT)
        self.errors += not self.drawn
        return 1000 * (time.perf_counter() - start)

    async def change(self, name: str, **value: Any) -> None:
        """Of one of Streamlit's controls."""
        identity = self.widgets[name]
        await self.rerun(WidgetState(id=identity, **value), fragment=self.fragments[identity])

    async def upload(self, name: str, content: bytes) -> None:
        file_id = str(uuid.uuid4())
        await asyncio.to_thread(self._put, file_id, name, content)
        state = WidgetState(id=self.widgets["file"])
        state.file_uploader_state_value.uploaded_file_info.add(file_id=file_id, name=name)
        await self.rerun(state)
        if state.id != self.widgets["file"]:  # the uploader has emptied itself
            del self.kept[state.id]

    def _put(self, file_id: str, name: str, content: bytes) -> None:
        with requests.Session() as http:
            http.trust_env = False  # loopback needs no proxy
            token = http.get(f"{self.url}/_stcore/health").cookies["_streamlit_xsrf"]
            head = f'--part\r\nContent-Disposition: form-data; name="f"; filename="{name}"\r\n\r\n'
            answer = http.put(
                f"{self.url}/_stcore/upload_file/{self.session}/{file_id}",
                data=_Parts([head.encode(), content, b"\r\n--part--\r\n"]),
                headers={
                    "X-Xsrftoken": token,
                    "Content-Type": "multipart/form-data; boundary=part",
                },
            )
            answer.raise_for_status()


def _connect(url: str, path: str, cookie: str) -> connect:
    address = f"ws{url.removeprefix('http')}/{path}"
    return connect(
        address,
        additional_headers={"Cookie": cookie},
        max_size=None,
        proxy=None,
        open_timeout=TIMEOUT,
        ping_interval=None,
    )


@asynccontextmanager
async def visiting(url: str, link: str = "", relayed: bool = False) -> AsyncIterator[Visitor]:
    cookie = f"gdcore={uuid.uuid4().hex}"  # by which a proxy keeps a browser to one server
    async with AsyncExitStack() as sockets:
        socket = await sockets.enter_async_context(_connect(url, "_stcore/stream", cookie))
        visitor = Visitor(url, socket, link)
        await visitor.rerun()
        if relayed:
            await visitor.relay()
        else:
            channel = await sockets.enter_async_context(_connect(url, "gdcore-channel", cookie))
            await channel.send(json.dumps(visitor.hello()))
            visitor.channel = channel
            visitor._in_background(visitor.listen(channel))
        try:
            yield visitor
        finally:
            async with visitor._rerunning:
                for task in visitor.tasks:
                    task.cancel()
