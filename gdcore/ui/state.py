"""The Visit that this rerun serves, and short ways to read and change its View."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from gdcore.page import actions
from gdcore.page.evaluate import Shown
from gdcore.page.view import Experiment, View
from gdcore.ui.visit import Aspect, Visit

# Not read from st.session_state each time: any use of that may end the rerun for a newer one,
# which would cut an action in half.
current: ContextVar[Visit] = ContextVar("visit")
visit = current.get


def begin() -> None:
    """The address bar is read once. After that the browser tells the channel of Back."""
    if "visit" not in st.session_state:
        query = {key: st.query_params.get_all(key) for key in st.query_params}
        st.session_state["visit"] = Visit(urlencode(query, doseq=True))
    current.set(st.session_state["visit"])
    visit().watched, visit().redrawing = {}, False
    visit().wake()  # the browser asks for a rerun until it hears that one has begun


def end() -> None:
    """The channel sends the live HTML that this rerun asked for, and checks what it watched."""
    visit().wake()


@contextmanager
def drawing_part() -> Iterator[None]:
    """Stands for `begin` and `end` in a part of the page that may rerun alone."""
    current.set(st.session_state["visit"])
    try:
        yield
    finally:
        visit().redrawing = False
        visit().wake()


def give_way() -> None:
    """Ends this rerun here if a newer one is waiting."""
    st.session_state.get("visit")


def shown() -> Shown:
    return visit().shown(give_way)


def watch(shown: Shown, aspect: Aspect) -> None:
    """Says what Streamlit is about to draw from. The page reruns when the player changes that."""
    visit().watched[aspect] = aspect(shown)


def view() -> View:
    return visit().view


def experiment() -> Experiment:
    return view().experiment


def act(action: Callable[..., View], *arguments: Any, **keywords: Any) -> None:
    """Applies a function of the View, such as those in page/actions.py."""
    visit().act(lambda view: action(view, *arguments, **keywords))


change = partial(act, actions.change)  # keywords of `fit`; what the page chose, it chooses again
adopt = partial(act, actions.adopt)  # these keywords and no others
change_view = partial(act, replace)  # fields of the View
show = partial(act, View.showing)  # another experiment, and perhaps other pins
