"""The Visit that this rerun serves: the Snapshot that it draws, and short ways to act on it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any
from urllib.parse import quote, urlencode

import streamlit as st

from gdcore.errors import InputError
from gdcore.page import actions
from gdcore.page.evaluate import Shown
from gdcore.page.view import Experiment, View
from gdcore.ui import private
from gdcore.ui.upload_state import Uploads
from gdcore.visit.screen import Aspect
from gdcore.visit.snapshot import Action, Snapshot
from gdcore.visit.store import Visit


@dataclass
class Session:
    """A Visit, and beside it what only Streamlit's reruns read and write."""

    visit: Visit
    uploads: Uploads = field(default_factory=Uploads)
    scaling: bool | str = True  # the kind that the toggle turns on
    in_rerun: bool = False
    relayed: bool = False  # whether reruns carry the player's messages: see server/relay.py
    actions: int = 0  # how many there have been
    revealing: int = 0  # the last of them whose notices the browser is to bring into view


# Not read from st.session_state each time: any use of that may end the rerun for a newer one,
# which would cut an action in half.
_session: ContextVar[Session] = ContextVar("session")
# It moves on only with the rerun's own actions, so the player cannot change it under a widget.
_snapshot: ContextVar[Snapshot] = ContextVar("snapshot")
session, snapshot = _session.get, _snapshot.get


@contextmanager
def rerun(whole: bool = True) -> Iterator[None]:
    """Surrounds the whole page, or a part of it that may rerun alone."""
    if "session" not in st.session_state:  # later the browser tells the channel of Back
        query = {key: st.query_params.get_all(key) for key in st.query_params}
        st.session_state["session"] = Session(Visit(urlencode(query, doseq=True, quote_via=quote)))
    current: Session = st.session_state["session"]
    if current.in_rerun:  # a part, within the whole
        yield
        return
    _session.set(current)
    _snapshot.set(current.visit.snapshot)
    number = current.visit.screen.rerun + 1
    forgotten = {"watched": frozendict(), "live": frozendict()} if whole else {}
    current.in_rerun = True
    try:
        record(rerun=number, phase="acting", **forgotten)
        if whole:  # the browser asks for one until it hears that one has begun
            current.visit.notify()
        yield
        st.html(f"<i data-gd-rerun={number}></i>")  # by which the browser sees that it has all
    finally:
        current.in_rerun = False
        record(phase="finished")
        current.visit.notify()
    if current.relayed and not whole:
        st.rerun()  # there is no channel to see to whatever else has changed


def begin_action(current: Session) -> None:
    """Clears the last action's warnings. A button's callback runs before `rerun`."""
    _session.set(current)
    current.actions += 1
    record(phase="acting")
    _snapshot.set(current.visit.apply(partial(replace, faults=(), left_lesson=None)))


def record(**changes: Any) -> None:
    """Changes fields of the Visit's Screen."""
    visit = session().visit
    visit.screen = replace(visit.screen, **changes)


def watch(aspect: Aspect) -> None:
    """Says what Streamlit is about to draw from. The page reruns when the player changes that."""
    watched = session().visit.screen.watched | {aspect: aspect(snapshot())}
    record(watched=watched, phase="drawing")


def yield_to_newer() -> None:
    """Ends this rerun here if a newer one is waiting."""
    if st.session_state["session"].relayed and private.rerun_is_waiting():
        st.rerun()  # the relay's fragment would wait its turn, so it is made part of a whole rerun


def shown() -> Shown[Any]:
    """Returns the evaluation of the newest View."""
    _snapshot.set(session().visit.evaluated(yield_to_newer))
    return snapshot().shown


def view() -> View:
    return snapshot().view


def experiment() -> Experiment:
    return view().experiment


def apply(action: Action) -> None:
    """Acts on the Visit. Bad input is reported, and changes nothing."""
    record(phase="acting")  # or the channel would end this rerun for what it changes itself
    try:
        _snapshot.set(session().visit.apply(action))
        session().visit.notify()
    except InputError as error:
        report(str(error))


def report(fault: str) -> None:
    """Shows a warning above the player, until the next action."""
    reveal_notices()
    apply(lambda now: now.with_fault(fault))


def reveal_notices() -> None:
    """Has the browser scroll to the top, and close a sidebar that covers the page."""
    session().revealing = session().actions


def act(action: Callable[..., View], *arguments: Any, **keywords: Any) -> None:
    """Applies a function of the View, such as those in page/actions.py."""
    apply(lambda now: now.with_view(action(now.view, *arguments, **keywords)))


def seek(step: int) -> None:
    """Pauses the player at this step."""
    apply(lambda now: replace(now, view=replace(now.view, step=step), seeks=now.seeks + 1))


change = partial(act, actions.change)  # keywords of `fit`; what the page chose, it chooses again
adopt = partial(act, actions.adopt)  # these keywords and no others
change_view = partial(act, replace)  # fields of the View
