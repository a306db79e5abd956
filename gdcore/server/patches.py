"""The server's uses of parts of Streamlit that are not public, each with its reason.

requirements.txt pins Streamlit to one minor version for their sake.
tests/server/test_patches.py has a test for each.
"""

import gc
import io
import socket
import sys
from contextlib import suppress
from tempfile import SpooledTemporaryFile
from typing import Any, cast

from starlette import formparsers
from streamlit import cli_util, config
from streamlit.runtime import Runtime
from streamlit.runtime.state import SafeSessionState
from streamlit.typing import UploadedFile
from streamlit.web.server import server_util
from streamlit.web.server.starlette import starlette_websocket


def is_origin_allowed(origin: str | None, host: str | None) -> bool:
    """Whether Streamlit's own WebSocket would admit this page, as the channel must too."""
    return starlette_websocket._is_origin_allowed(origin, host)


def leave_hosts_to_middleware() -> None:
    """Stops Streamlit's own check of `server.allowedHosts`, which would shut out localhost.

    hosts.py has checked every request by then.
    """
    starlette_websocket.is_host_allowed = lambda host: True


def cap_uploads(nbytes: int) -> None:
    """Keeps `server.maxUploadSize` within this, also after Streamlit reloads its configuration."""

    def cap() -> None:
        if config.get_option("server.maxUploadSize") > (most := nbytes // 2**20):
            config.set_option("server.maxUploadSize", most)

    config.on_config_parsed(cap, force_connect=True)
    cap()


def drop_expired_sessions() -> bool:
    """Frees the uploads of visitors who have gone, and says whether there were any.

    Streamlit drops an expired session only when another one ends, which on an idle server is
    never, and keeps hold of the last one for good.
    """
    sessions: Any = Runtime.instance()._session_mgr
    with sessions._storage_lock:
        expired = sessions._session_storage._cache.expire()
    for _, gone in expired:
        gone.session.shutdown()
        gone.session.session_state.clear()
    return bool(expired)


def send_without_delay() -> None:
    """Turns off Nagle's algorithm, with which a quick second rerun takes 49 ms in place of 8.

    asyncio does that only for a socket made with IPPROTO_TCP, and Streamlit's is not. Nor does
    Streamlit hand it out, so it is searched for, once. Each connection inherits its options.
    """
    for candidate in gc.get_objects():
        if type(candidate) is socket.socket:
            with suppress(OSError):  # not a TCP socket
                candidate.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


def share_uploads_between_reruns() -> None:
    """Stops Streamlit from copying an upload at each rerun, which is most of a rerun's time."""
    UploadedFile.__deepcopy__ = lambda file, _: file  # type: ignore[attr-defined]


def keep_quick_clicks() -> None:
    """Makes a rerun act on its click before it gives way to a newer one, which does not hold it."""

    def will_rerun(state: SafeSessionState, *arguments: Any, **keywords: Any) -> None:
        with state._lock:
            state._state.on_script_will_rerun(*arguments, **keywords)

    SafeSessionState.on_script_will_rerun = will_rerun  # type: ignore[assignment]


class _InMemory(SpooledTemporaryFile[bytes]):
    def read(self, size: int = -1, /) -> bytes:
        """Returns the whole without a copy, which for 100 MB stops every visitor for 80 ms."""
        buffer: Any = self._file
        if size >= 0 or buffer.tell():
            return super().read(size)
        buffer.seek(0, io.SEEK_END)
        return cast(bytes, buffer.getvalue())


def keep_uploads_in_memory() -> None:
    """Stops Starlette from passing an upload of over 1 MB through the disk, and copying it."""
    formparsers.MultiPartParser.spool_max_size = sys.maxsize
    formparsers.SpooledTemporaryFile = _InMemory  # type: ignore[attr-defined, assignment]


def open_browser() -> None:
    """Opens the page, as `streamlit run` does for a script but not for an `st.App`."""
    if config.get_option("server.headless") or config._server_mode != "starlette-app":
        return
    address = server_util.get_display_address(config.get_option("server.address") or "localhost")
    if config.is_manually_set("browser.serverAddress"):
        address = config.get_option("browser.serverAddress")
    cli_util.open_browser(server_util.get_url(address))
