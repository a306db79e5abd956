"""Places on the page that the browser fills: the player, single charts and live HTML."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st

from gdcore.charts.figure import Spec
from gdcore.page.evaluate import Shown
from gdcore.ui import bundle, state

_MOUNT = (Path(__file__).parent / "web" / "mount.js").read_text()


def _mount(kind: str, key: str, content: Spec, **callbacks: Any) -> Any:
    # Registered at each use, since a registration lasts only as long as one Streamlit runtime.
    component = st.components.v2.component("gdcore", js=_MOUNT, isolate_styles=False)
    # As one string, which Streamlit and React pass along without looking through it.
    data = json.dumps({"kind": kind, "key": key, "folder": bundle.folder(), **content})
    return component(key=key, data=data.encode(), **callbacks)


def player() -> None:
    """Places the player. The channel fills it, and asks for a rerun by its trigger."""
    session = state.session()
    content = {"token": session.visit.token, "revealing": session.revealing}
    _mount("player", "player", content, on_rerun_change=lambda: None)


def relay() -> object:
    """Places the means by which the browser speaks without the channel, and returns its message."""
    return _mount("relay", "inbox", {}, on_message_change=lambda: None).get("message")


def relayed(key: str, content: Spec) -> None:
    """Places what the server says without the channel."""
    _mount("relayed", key, content)


def chart(key: str, panel: Spec) -> None:
    """Places a chart by itself. What a click on it sets goes by the channel."""
    _mount("chart", key, {"panel": panel})


def slides() -> None:
    """Places buttons that download what the player shows, as pictures and as an animation."""
    _mount("slides", "slides", {})


def points_table() -> None:
    """Places the table of typed points, which the channel fills and hears from."""
    _mount("points", "points", {})


def live(key: str, html: Callable[[Shown[Any]], str]) -> None:
    """Places HTML that follows the run with no rerun. `html` must call no Streamlit."""
    state.record(live=state.session().visit.screen.live | {key: html})
    _mount("live", key, {})
