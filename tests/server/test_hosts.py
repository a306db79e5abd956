import asyncio
import socket
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from streamlit import net_util

from benchmarks.harness import ROOT, serving, wait_until
from gdcore.server import hosts
from gdcore.ui import address, bundle

MODULE = f"/{bundle.folder()}/0/ui/web/page.js"
PATHS = ["/", "/_stcore/health", "/_stcore/host-config", "/favicon.png", MODULE]
SOCKETS = ["/_stcore/stream", "/gdcore-channel"]
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "MDEyMzQ1Njc4OWFiY2RlZg==",
}
OWN = ["localhost:8501", "LOCALHOST.", "127.0.0.1", "[::1]:8501", socket.gethostname()]
FOREIGN = ["other.example", "localhost.other.example", "127.0.0.1.example", "192.0.2.7", "[", ""]


def status(server, host, path, method="GET"):
    """Always asks the server on loopback. Only the name in the request varies."""
    connection = HTTPConnection(urlsplit(server.url).netloc, timeout=60)
    upgrade = UPGRADE | {"Origin": f"http://{host}"} if path in SOCKETS else {}
    connection.request(method, path, headers={"Host": host} | upgrade)
    code = connection.getresponse().status
    connection.close()
    return code


def statuses(server, host):
    return [status(server, host, path) for path in PATHS + SOCKETS]


ANSWERED = [200] * len(PATHS) + [101, 101]
REFUSED = [400] * len(PATHS) + [403, 403]


def test_by_default_only_this_computers_names_are_answered():
    with serving() as server:
        assert {host: statuses(server, host) for host in OWN} == dict.fromkeys(OWN, ANSWERED)
        assert {host: statuses(server, host) for host in FOREIGN} == dict.fromkeys(FOREIGN, REFUSED)
        assert status(server, "other.example", "/_stcore/upload_file/a/b", "PUT") == 400


def test_a_proxys_name_is_allowed_as_well_as_the_computers():
    flags = ["--server.allowedHosts=Class.example", "--server.allowedHosts=*.hub.example"]
    with serving("app.py", *flags) as server:
        for host in ["class.example:8080", "a.hub.example", "localhost"]:
            assert statuses(server, host) == ANSWERED
        for host in ["other.example", "subclass.example", "myhub.example"]:
            assert statuses(server, host) == REFUSED


def test_the_list_follows_a_reloaded_configuration_and_never_shuts_out_localhost(tmp_path):
    file = tmp_path / ".streamlit" / "config.toml"
    file.parent.mkdir()
    file.write_text('[server]\nallowedHosts = ["old.example"]')
    with serving(str(ROOT / "app.py"), folder=tmp_path) as server:
        assert statuses(server, "old.example") == ANSWERED
        file.write_text('[server]\nallowedHosts = ["newer.example"]')
        wait_until(lambda: status(server, "newer.example", "/") == 200)
        assert statuses(server, "newer.example") == statuses(server, "localhost") == ANSWERED
        assert statuses(server, "old.example") == REFUSED


@pytest.mark.parametrize(("host", "allowed"), [("192.0.2.7:8501", True), ("192.0.2.8", False)])
def test_the_address_at_which_a_request_arrived_is_the_computers_own(host, allowed):
    scope = {"headers": [(b"host", host.encode())], "server": ("192.0.2.7", 8501)}
    assert asyncio.run(hosts.OwnNamesOnly(None)._allows(scope)) == allowed


@pytest.mark.parametrize(
    ("listening", "opened", "for_the_room"),
    [
        ("127.0.0.1", "http://localhost:8501", None),
        ("0.0.0.0", "http://localhost:8501/gd", "http://192.0.2.7:8501/gd"),
        ("0.0.0.0", "http://0.0.0.0:8501", "http://192.0.2.7:8501"),
        ("192.0.2.9", "http://127.0.0.1:8600", "http://192.0.2.9:8600"),
        ("127.0.0.1", "http://laptop.local:8501", None),
        ("0.0.0.0", "http://laptop.local:8501", "http://laptop.local:8501"),
        ("127.0.0.1", "https://class.example/gd", "https://class.example/gd"),
    ],
)
def test_the_address_for_the_room(monkeypatch, listening, opened, for_the_room):
    monkeypatch.setattr(net_util, "get_internal_ip", lambda: "192.0.2.7")
    monkeypatch.setattr(
        address.st, "get_option", {"server.address": listening, "server.port": 8501}.get
    )
    assert address.for_the_room(opened) == for_the_room
