"""A visitor without a browser: it speaks Streamlit's websocket protocol to a server on loopback."""

import asyncio
import time
import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import chain

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect


class Visitor:
    def __init__(self, url: str, socket: ClientConnection, link: str) -> None:
        self.url, self.socket, self.link = url, socket, link
        self.widgets: dict[str, str] = {}  # each key's id
        self.kept: list[WidgetState] = []  # what a browser would send again with each rerun
        self.session = ""
        self.errors = 0

    async def rerun(self, *changes: WidgetState) -> float:
        """The milliseconds from sending these changes to the end of the rerun."""
        request = BackMsg()
        request.rerun_script.query_string = self.link
        request.rerun_script.widget_states.widgets.extend([*self.kept, *changes])
        start = time.perf_counter()
        await self.socket.send(request.SerializeToString())
        drawn = False
        while (kind := (message := await self._receive()).WhichOneof("type")) != "script_finished":
            if kind == "page_info_changed":
                self.link = message.page_info_changed.query_string
            elif kind == "new_session":
                self.session = message.new_session.initialize.session_id
            elif shown := message.delta.new_element.WhichOneof("type"):
                identity = getattr(getattr(message.delta.new_element, shown), "id", "")
                self.widgets[identity.split("-", 2)[-1]] = identity
                self.errors += shown == "exception"
                drawn |= shown == "bidi_component"
        self.errors += bool(changes) and not drawn
        return 1000 * (time.perf_counter() - start)

    async def _receive(self) -> ForwardMsg:
        return ForwardMsg.FromString(await asyncio.wait_for(self.socket.recv(decode=False), 120))

    async def change(self, key: str, **value: object) -> float:
        return await self.rerun(WidgetState(id=self.widgets[key], **value))

    async def upload(self, name: str, content: bytes) -> float:
        file_id = str(uuid.uuid4())
        await asyncio.to_thread(self._put, file_id, name, content)
        state = WidgetState(id=self.widgets["file"])
        state.file_uploader_state_value.uploaded_file_info.add(file_id=file_id, name=name)
        self.kept = []
        taken = await self.rerun(state)
        self.kept = [state]
        return taken

    def _put(self, file_id: str, name: str, content: bytes) -> None:
        with requests.Session() as http:
            http.trust_env = False  # loopback needs no proxy
            token = http.get(f"{self.url}/_stcore/health").cookies["_streamlit_xsrf"]
            # Sent in parts: joining them would stall this process, and so the others' timings.
            head = f'--part\r\nContent-Disposition: form-data; name="f"; filename="{name}"\r\n\r\n'
            blocks = (content[first : first + 2**20] for first in range(0, len(content), 2**20))
            http.put(
                f"{self.url}/_stcore/upload_file/{self.session}/{file_id}",
                data=chain([head.encode()], blocks, [b"\r\n--part--\r\n"]),
                headers={
                    "X-Xsrftoken": token,
                    "Content-Type": "multipart/form-data; boundary=part",
                },
            ).raise_for_status()


@asynccontextmanager
async def visiting(url: str, link: str = "") -> AsyncIterator[Visitor]:
    address = f"ws{url.removeprefix('http')}/_stcore/stream"
    async with connect(address, max_size=None, proxy=None, open_timeout=60) as socket:
        visitor = Visitor(url, socket, link)
        await visitor.rerun()
        yield visitor
