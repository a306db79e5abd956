"""The relay on a real server, spoken to as ui/web/relay.js does."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from streamlit.proto.WidgetStates_pb2 import WidgetState

from benchmarks.harness import serving
from benchmarks.visitor import visiting
from gdcore.server import messages, relay


@pytest.fixture(scope="module")
def url():
    with serving() as server:
        yield server.url


@pytest.fixture
def with_visitor(url):
    """Runs `use(visitor, sent)`, where `sent` gathers the replies of each of the server's parts."""

    async def visit(use):
        async with visiting(url, relayed=True) as visitor:
            sent, mount = [], visitor._mount

            async def note(content):
                sent.extend([content] * ("replies" in content))
                await mount(content)

            visitor._mount = note
            await use(visitor, sent)
            assert not visitor.errors

    with ThreadPoolExecutor(1) as thread:  # Playwright may have this thread's event loop
        yield lambda use: thread.submit(asyncio.run, visit(use)).result()


def say(visitor, message):
    return visitor.change("inbox", json_value=json.dumps({"message": message}))


def test_a_reply_is_repeated_until_it_is_acknowledged(with_visitor):
    async def use(visitor, sent):
        await visitor.set(alpha=0.05)
        [reply] = sent[-1]["replies"]
        assert "alpha=0.05" in json.loads(reply)["link"]
        await visitor.rerun()
        assert sent[-2]["replies"][0] == reply
        await visitor.relay()
        assert reply not in sent[-1]["replies"]

    with_visitor(use)


def test_replies_do_not_pile_up_for_one_who_uses_only_the_sidebar(with_visitor):
    async def use(visitor, sent):
        for turn in range(12):
            await visitor.change("scale", bool_value=turn % 2 == 0)
            assert ("scale=true" in visitor.link) == (turn % 2 == 0)
        assert max(len(each["replies"]) for each in sent) <= 2 * relay.MOST_UNSEEN + 2

    with_visitor(use)


def test_an_action_reruns_the_page_only_if_a_control_came_with_it(with_visitor):
    async def use(visitor, sent):
        await visitor.set(alpha=0.05)
        assert len(sent) == 1  # a whole rerun sends twice
        toggle = visitor.widgets["scale"]
        visitor.kept[toggle] = WidgetState(id=toggle, bool_value=True)
        await visitor.set(alpha=0.06)
        assert "scale=true&alpha=0.06" in visitor.link

    with_visitor(use)


def test_a_garbled_message_or_another_visits_changes_nothing(with_visitor):
    async def use(visitor, sent):
        action = {"n": 1, "set": {"alpha": "0.07"}}
        hello = visitor.hello() | {"relay": 2, "seen": 0, "actions": [action]}
        faults = [{"seen": "1"}, {"actions": [1]}, {"link": "a" * messages.MAX_MESSAGE}]
        texts = [json.dumps(hello | fault) for fault in [*faults, {"token": "another"}]]
        for message in [7, "{", "[]", *texts]:
            await say(visitor, message)
        visitor.seen = 0
        await say(visitor, json.dumps(hello | {"actions": []}))
        assert json.loads(sent[-1]["replies"][0])["link"] == ""

    with_visitor(use)
