"""Each private part of Streamlit that the page uses. tests/browser has the expired sessions."""

import ast
import asyncio
import copy
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser
from streamlit import cli_util, config, net_util
from streamlit.proto.Common_pb2 import FileURLs
from streamlit.proto.WidgetStates_pb2 import WidgetState, WidgetStates
from streamlit.runtime.state import SafeSessionState, SessionState
from streamlit.runtime.uploaded_file_manager import UploadedFile, UploadedFileRec
from streamlit.testing.v1.util import patch_config_options

from gdcore.server import patches
from tests.support import ROOT


def test_no_other_file_imports_a_private_part():
    for path in [*ROOT.glob("gdcore/ui/**/*.py"), *ROOT.glob("gdcore/server/*.py")]:
        nodes = ast.walk(ast.parse(path.read_text()))
        modules = {node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)}
        inner = {name for name in modules if name.startswith("streamlit")} - {"streamlit.typing"}
        assert path.name in ("private.py", "patches.py") or not inner, path


def test_the_origin_check_follows_streamlits_options(monkeypatch):
    for lookup in ("get_internal_ip", "get_external_ip"):  # they would use the network
        monkeypatch.setattr(net_util, lookup, lambda: None)
    assert patches.is_origin_allowed("http://room.example:8501", "room.example:8501")
    assert not patches.is_origin_allowed("http://other.example", "room.example:8501")
    with patch_config_options({"server.corsAllowedOrigins": ["http://other.example"]}):
        assert patches.is_origin_allowed("http://other.example", "room.example:8501")


@pytest.mark.parametrize(("configured", "capped"), [(200, 64), (20, 20)])
def test_the_cap_on_uploads_only_lowers_and_outlasts_a_reload(configured, capped):
    code = f"""if True:
        from streamlit import config
        from gdcore.server import patches
        flags = {{"server.maxUploadSize": {configured}}}
        config.get_config_options(True, flags)
        patches.cap_uploads(64 * 2**20)
        print(config.get_option("server.maxUploadSize"))
        print(config.get_config_options(True, flags)["server.maxUploadSize"].value)
    """  # in a process of its own, since it changes the options for good
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True)
    assert printed.split() == [str(capped)] * 2


def test_connections_send_without_delay():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        patches.send_without_delay()
        with socket.create_connection(listener.getsockname()), listener.accept()[0] as accepted:
            assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def test_a_click_is_applied_though_a_newer_rerun_is_waiting():
    def give_way():
        raise RuntimeError("a newer rerun is waiting")

    patches.keep_quick_clicks()
    state = SafeSessionState(inner := SessionState(), give_way)
    state.on_script_will_rerun(WidgetStates(widgets=[WidgetState(id="go", trigger_value=True)]))
    assert [widget.id for widget in inner._new_widget_state.as_widget_states()] == ["go"]


def test_an_upload_is_not_copied():
    patches.share_uploads_between_reruns()
    file = UploadedFile(UploadedFileRec("id", "a.csv", "text/csv", b"x,y"), FileURLs())
    assert copy.deepcopy(file) is file


@pytest.mark.parametrize(("headless", "urls"), [(False, ["http://127.0.0.1:8600"]), (True, [])])
def test_the_browser_opens_unless_headless(monkeypatch, headless, urls):
    opened = []
    monkeypatch.setattr(cli_util, "open_browser", opened.append)
    monkeypatch.setattr(config, "_server_mode", "starlette-app")
    options = {"server.headless": headless, "server.address": "127.0.0.1", "server.port": 8600}
    with patch_config_options(options):
        patches.open_browser()
    assert opened == urls


def test_a_large_upload_is_parsed_in_memory_and_handed_over_uncopied():
    content = b"1,2\n" * 500_000

    async def body():
        yield b'--p\r\nContent-Disposition: form-data; name="f"; filename="a.csv"\r\n\r\n'
        yield content + b"\r\n--p--\r\n"

    async def read_twice():
        headers = Headers({"Content-Type": "multipart/form-data; boundary=p"})
        file = (await MultiPartParser(headers, body()).parse())["f"]
        first, rest = await file.read(), await file.read()
        await file.seek(0)
        return first, rest, await file.read()

    patches.keep_uploads_in_memory()
    with ThreadPoolExecutor(1) as thread:  # Playwright may have this thread's event loop
        first, rest, again = thread.submit(asyncio.run, read_twice()).result()
    assert (first, rest) == (content, b"")
    assert again is first
