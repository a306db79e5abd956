"""The channel, served alone on loopback, and spoken to as ui/web/channel.js does."""

import json
import socket
import threading
from contextlib import ExitStack
from dataclasses import replace

import pytest
import uvicorn
from starlette.applications import Starlette
from streamlit import net_util
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from benchmarks.harness import wait_until
from gdcore.page import actions
from gdcore.server import channel, messages, routes
from gdcore.visit.file import File
from gdcore.visit.screen import Screen
from gdcore.visit.store import Visit

LONG = {"set": {"iterations": "10000000"}}  # of stochastic descent: some seconds


@pytest.fixture(scope="module")
def address():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        config = uvicorn.Config(Starlette(routes=routes.routes()), log_level="error")
        running = uvicorn.Server(config)
        thread = threading.Thread(target=running.run, args=([listener],))
        thread.start()
        yield f"127.0.0.1:{listener.getsockname()[1]}"
        running.should_exit = True
        thread.join()


@pytest.fixture(autouse=True)
def no_lookups(monkeypatch):
    """Given a strange origin, Streamlit would ask the network for this machine's addresses."""
    monkeypatch.setattr(net_util, "get_internal_ip", lambda: None)
    monkeypatch.setattr(net_util, "get_external_ip", lambda: None)


class Tab:
    def __init__(self, connection, visit, **hello):
        self.connection, self.visit, self.count, self.scene = connection, visit, 0, {}
        hello = {
            "token": visit.token,
            "link": visit.snapshot.first_link or "",
            "actions": [],
        } | hello
        connection.send(json.dumps(hello))

    def send(self, **action):
        self.count += 1
        self.connection.send(json.dumps({"n": self.count} | action))
        return self

    def until(self, wanted):
        while True:
            message = json.loads(self.connection.recv(timeout=90))
            self.scene |= message.get("scene") or {}
            if wanted(message):
                return message

    def answer(self):
        return self.until(lambda message: message.get("n", -1) >= self.count)


@pytest.fixture
def tab(address):
    with ExitStack() as stack:

        def tab(visit="", origin=f"http://{address}", **hello):
            url = f"ws://{address}/gdcore-channel"
            connection = connect(url, origin=origin, proxy=None, max_size=None)
            visit = Visit(visit) if isinstance(visit, str) else visit
            return Tab(stack.enter_context(connection), visit, **hello)

        yield tab


def closing_code(tab):
    with pytest.raises(ConnectionClosed) as closed:
        tab.until(lambda message: False)
    return closed.value.rcvd.code


def test_actions_are_applied_in_order_and_the_answer_has_their_link(tab):
    tab = tab()
    assert tab.answer()["link"] == ""
    for alpha in ("0.02", "0.03", "0,04"):
        tab.send(set={"alpha": alpha}, dragging=True)
    answer = tab.send(set={"iterations": "1e4"}).answer()
    assert answer["link"].endswith("alpha=0.04&iterations=10000")
    assert (answer["hasCharts"], answer["stale"]) == (True, False)
    assert tab.send(open="alpha=0.05").answer()["link"] == "alpha=0.05"


def test_a_refused_value_is_named_and_changes_nothing(tab):
    tab = tab()
    assert tab.send(set={"iterations": "7", "alpha": "-1"}).answer()["link"] == ""
    assert "above 0" in tab.scene["notice"]
    assert "10,000,000" in tab.send(set={"iterations": "1e9"}).answer()["scene"]["notice"]
    assert tab.send(set={"start": "1 2 3"}).answer()["link"] == ""
    assert "needs 2 numbers" in tab.scene["notice"]
    tab.send(set={"alpha": "0.05"}).answer()
    assert tab.scene["notice"] is None


def test_the_channel_keeps_the_pages_limit_on_work(tab):
    tab = tab("data=simulated&rows=100000&batch_size=1&alpha=0.01&iterations=1")
    tab.answer()
    assert "would take over 30 seconds" in json.dumps(tab.send(**LONG).answer()["scene"])
    assert "would take" not in json.dumps(tab.send(set={"iterations": "2"}).answer()["scene"])
    assert "would take" not in json.dumps(tab.scene)


def test_a_rerun_is_asked_for_only_when_what_streamlit_drew_has_changed(tab):
    tab = tab()
    watched = frozendict({lambda now: now.view.experiment.settings.scale: False})
    tab.visit.screen = Screen(7, "finished", watched)
    first = tab.send(set={"alpha": "0.05"}).answer()
    assert (first["stale"], first["rerun"]) == (False, 7)
    second = tab.send(set={"scale": "true"}).answer()
    assert (second["stale"], second["rerun"]) == (True, None)
    assert first["view"] < second["view"] == tab.visit.snapshot.number


def test_after_a_cut_only_a_new_rerun_will_do(tab):
    visit = Visit()
    visit.screen = Screen(7, "finished")
    tab = tab(visit, resumed=True)
    assert tab.answer()["stale"]
    visit.screen = Screen(8, "finished")
    visit.notify()
    assert tab.answer()["rerun"] == 8


def test_an_action_that_is_sent_again_after_a_cut_is_not_applied_again(tab):
    first = tab()
    first.send(set={"alpha": "0.02"}).answer()
    first.visit.apply(lambda now: now.with_view(actions.change(now.view, alpha=0.03)))
    again = [{"n": 1, "set": {"alpha": "0.02"}}, {"n": 2, "set": {"iterations": "5"}}]
    answer = tab(first.visit, actions=again, resumed=True).answer()
    assert answer["n"] == 2
    assert answer["link"].endswith("alpha=0.03&iterations=5")


def test_after_a_restart_the_browsers_link_and_unanswered_actions_count(tab):
    unanswered = [{"n": 8, "set": {"iterations": "5"}}]
    tab = tab("alpha=0.01", link="alpha=0.02", actions=unanswered, resumed=True)
    assert tab.answer()["link"].endswith("alpha=0.02&iterations=5")
    assert tab.visit.snapshot.resumed


def test_a_long_run_holds_up_nobody_and_gives_way(tab):
    slow = tab("scale=true&batch_size=1&alpha=0.01&iterations=5")
    slow.answer()
    slow.send(**LONG).until(lambda message: message.get("working"))
    assert tab().send(set={"alpha": "0.05"}).answer()["hasCharts"]
    assert slow.visit.snapshot.shown.run.iterations == 5  # so the long one has not finished
    first = slow.send(set={"iterations": "2"}).until(lambda message: "n" in message)
    assert first["link"].endswith("iterations=2&batch_size=1")


def test_an_upload_is_reached_only_with_its_own_visits_token(tab):
    mine = Visit("data=upload")
    mine.apply(lambda now: replace(now, file=File("a.csv", b"x,secret\n1,2\n3,5\n4,9\n", "en")))
    assert "secret" in json.dumps(tab(mine).answer())
    other = tab().send(open="data=upload&target=secret&features=x").answer()
    assert (other["hasCharts"], other["scene"]) == (False, None)
    assert closing_code(tab(token="")) == channel.NO_SUCH_VISIT


def test_another_sites_page_is_refused(tab):
    with pytest.raises(InvalidStatus, match="403"):
        tab(origin="http://elsewhere.example")


@pytest.mark.parametrize(
    "text",
    [
        "", "[]", "{", '{"n": "1"}', '{"n": 1}', '{"n": 1, "set": {"alpha": 1}}',
        '{"n": 1, "step": null}', '{"n": 1, "open": "' + "a" * messages.MAX_MESSAGE + '"}', b"\0",
    ],
    ids=lambda text: str(text)[:30],
)  # fmt: skip
def test_a_garbled_message_closes_the_channel_and_changes_nothing(tab, text):
    tab = tab()
    tab.answer()
    before = tab.visit.snapshot.view
    tab.connection.send(text)
    assert closing_code(tab) == channel.REFUSED
    assert tab.visit.snapshot.view == before


def test_the_channel_lets_go_of_a_visit_when_it_closes(tab):
    tab = tab()
    tab.answer()
    assert tab.visit.listener
    tab.connection.close()
    assert wait_until(lambda: tab.visit.listener is None)
