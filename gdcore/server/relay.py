"""The channel's messages through Streamlit's own traffic, where a host blocks its WebSocket.

ui/web/relay.js is the other end. Streamlit may merge or drop what either sends, so each repeats
all that the other has not acknowledged.

In   a component's state: the channel's hello, with every unanswered action, the number of this
     `relay`, and how many replies it has `seen`
Out  components' data: `{relay, first, replies, acknowledge}`, or `{relay, working}` for progress
"""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import partial
from itertools import count

import streamlit as st

from gdcore.server import messages
from gdcore.server.replies import Replies
from gdcore.ui import components, private, state
from gdcore.visit import store

MOST_UNSEEN = 3  # replies, beyond which the browser is asked to acknowledge without an action
PROGRESS_EVERY = 0.3  # seconds; each report has the browser render all of Streamlit's page


class Relay:
    """One connection of one Visit. Only the visitor's reruns use it, so it needs no lock."""

    def __init__(self, number: int, visit: store.Visit) -> None:
        self.number, self.replies = number, Replies(visit)
        self.heard = ""
        self.seen = 0
        self.unseen: list[str] = []

    def acknowledge(self, seen: int) -> None:
        if seen > self.seen:
            self.seen, self.unseen = seen, self.unseen[seen - self.seen :]

    def next_reply(self) -> str | None:
        try:
            return self.replies.next(state.yield_to_newer) if self.replies.is_due() else None
        except Exception:
            return self.replies.failure()


class Outbox:
    """One rerun's place for what the relay sends, if there is one. It is never visible."""

    def __init__(self, place: AbstractContextManager[object]) -> None:
        self.relay: Relay | None = st.session_state.get("relay")
        self.place = place
        self.slot: st.delta_generator.DeltaGenerator | None = None  # while it holds progress
        self.keys = (f"relayed-{index}" for index in count())
        self.sent = self.relay.seen if self.relay else 0
        self.next_progress = 0.0

    def send_progress(self, working: store.Working) -> None:
        """Sends progress, but not its end: the reply that follows takes its place."""
        if self.relay and working and time.monotonic() >= self.next_progress:
            self.next_progress = time.monotonic() + PROGRESS_EVERY
            with self.place:
                self.slot = self.slot or st.empty()
            self._send(self.relay, working=working)

    def send_replies(self, last: bool = False) -> None:
        """Sends a reply for the newest View, after any earlier ones that may not have arrived."""
        if not (relay := self.relay):
            return
        if reply := relay.next_reply():
            relay.unseen.append(reply)
        acknowledge = last and len(relay.unseen) > MOST_UNSEEN
        replies = relay.unseen[self.sent - relay.seen :]
        self._send(relay, first=self.sent, replies=replies, acknowledge=acknowledge)
        self.sent += len(replies)
        self.slot = None

    def _send(self, relay: Relay, **content: object) -> None:
        with self.slot or self.place:
            components.relayed(next(self.keys), {"relay": relay.number, **content})


@contextmanager
def rerun() -> Iterator[Outbox]:
    """Surrounds the page as `state.rerun` does, and relays its messages if the browser asks."""
    with state.rerun():
        _inbox()
        outbox = Outbox(st.container(key="outbox"))  # always, so that what follows keeps its place
        with store.progress_to(outbox.send_progress):
            yield outbox
    with store.progress_to(outbox.send_progress):
        outbox.send_replies(last=True)


@st.fragment
def _inbox() -> None:
    """Hears the browser. When it reruns alone, which is cheap, it answers too."""
    session: state.Session = st.session_state["session"]
    relay, text = st.session_state.get("relay"), components.relay()
    if not text:
        relay = None
    elif relay is None or text != relay.heard:
        with suppress(messages.Garbled):
            relay = _hear(text, relay, session)
    st.session_state["relay"], session.relayed = relay, relay is not None
    if session.in_rerun:
        return
    if private.changed_widgets() > 1:  # Streamlit has merged a control's rerun into this one
        st.rerun()
    outbox = Outbox(nullcontext())
    with store.progress_to(outbox.send_progress):
        outbox.send_replies(last=True)


def _hear(text: object, relay: Relay | None, session: state.Session) -> Relay | None:
    hello, visit = messages.parse(text), session.visit
    number, seen = messages.field(hello, "relay", int), messages.field(hello, "seen", int)
    if messages.field(hello, "token", str) != visit.token:
        return None  # it is for a visit that the server has lost, and the browser will start anew
    apply = state.apply if session.in_rerun else visit.apply
    if relay is None or relay.number != number:
        apply(partial(messages.greet, hello))
        relay = Relay(number, visit)
    else:
        for action in messages.field(hello, "actions", list):
            apply(partial(messages.act, action))
    relay.heard = str(text)
    relay.acknowledge(seen)
    return relay
