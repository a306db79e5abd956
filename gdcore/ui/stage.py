"""Places on the page that the browser fills: the player, single charts and live HTML."""

import json
import secrets
from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st

from gdcore.charts.figure import Spec
from gdcore.page.evaluate import Shown
from gdcore.ui import script, state

_MOUNT = (Path(__file__).parent / "web" / "mount.js").read_text()


def _mount(kind: str, key: str, content: Spec, **callbacks: Any) -> None:
    # Registered at each use, since a registration lasts only as long as one Streamlit runtime.
    component = st.components.v2.component("gdcore", js=_MOUNT, isolate_styles=False)
    # As one string, which Streamlit and React pass along without looking through it.
    data = json.dumps({"kind": kind, "key": key, "folder": script.folder(), **content})
    component(key=key, data=data.encode(), **callbacks)


def player() -> None:
    """All that the player shows comes by the channel, which asks for a rerun by this trigger."""
    visit = state.visit()
    visit.live = {}
    _mount("player", "player", {"token": visit.token}, on_rerun_change=lambda: None)


def chart(key: str, panel: Spec) -> None:
    """A chart by itself. What a click on it sets goes by the channel."""
    _mount("chart", key, {"panel": panel})


def slides() -> None:
    """Buttons that download what the player shows, as pictures and as an animation."""
    _mount("slides", "slides", {})


def live(key: str, html: Callable[[Shown], str]) -> None:
    """HTML that follows the run with no rerun. `html` must escape names, and call no Streamlit."""
    visit = state.visit()
    visit.live = visit.live | {key: html}
    _mount("live", key, {})


def worked_step() -> int:
    """The step at which the player last rested while the Arithmetic tab was open."""
    return state.view().step


def seek(step: int) -> None:
    state.visit().seek = {"id": secrets.randbits(32), "step": step}
    state.change_view(step=step)
