"""Puts the player and single charts on the page, and hears their clicks."""

import json
import zlib
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import streamlit as st

from gdcore.charts import assets
from gdcore.charts.figure import Spec
from gdcore.charts.scene import scene_of
from gdcore.ui import lesson, state
from gdcore.ui.runs import Showing
from gdcore.ui.widgets import action, control
from gdcore.wording import subscript

_MOUNT = Path(__file__).with_name("mount.js").read_text(encoding="utf-8")


@cache
def script_path() -> str:
    """Named after its contents, so that browsers may keep it for good."""
    base = st.get_option("server.baseUrlPath").strip("/")
    return f"{'/' * bool(base)}{base}/gdcore-{zlib.crc32(assets.script().encode()):08x}.js"


def _mount(kind: str, key: str, content: Spec, **listeners: Callable[[Any], object]) -> None:
    def hearing(event: str) -> Callable[[], None]:
        return action(lambda: listeners[event](st.session_state[key][event]))

    # Registered at each use, since a registration lasts only as long as one Streamlit runtime.
    component = st.components.v2.component("gdcore", js=_MOUNT, isolate_styles=False)
    callbacks: dict[str, Any] = {f"on_{event}_change": hearing(event) for event in listeners}
    # As one string, which Streamlit and React pass along without looking through it.
    data = json.dumps({"kind": kind, "script": script_path(), **content}, allow_nan=False)
    component(key=key, data=data.encode(), **callbacks)


def chart(key: str, panel: Spec, clicked: Callable[[float], object] | None = None) -> None:
    listeners = {"x": clicked} if clicked else {}
    _mount("Single", key, panel | {"takesClicks": bool(clicked)}, **listeners)


def worked_step() -> int:
    """The step at which the player last rested while the Arithmetic tab was open."""
    return int(st.session_state.get("worked step", 0))


def seek(step: int) -> None:
    requests = st.session_state.get("seek", {"id": 0})["id"]
    st.session_state["seek"] = {"id": requests + 1, "step": step}
    st.session_state["worked step"] = step


def player(showing: Showing) -> None:
    view, axes = state.view(), showing.axes
    start = showing.run.trace.thetas[0].tolist()

    def move_start(point: list[float]) -> None:
        start[axes[0]], start[axes[1]] = point
        state.change(start=start)

    scene = scene_of(showing.runs, axes, view.log_cost) | {
        "held": lesson.is_asking(),
        "workedStep": worked_step() if view.tab == "arithmetic" else None,
        "seek": st.session_state.get("seek"),
    }
    _mount(
        "Player", "player", scene,
        start=move_start,
        log=lambda on: state.change_view(log_cost=bool(on)),
        step=lambda step: st.session_state.update({"worked step": step}),
    )  # fmt: skip
    if len(start) > 2:
        _axes_controls(showing.run.model.terms, axes)


def _axes_controls(terms: list[str], axes: tuple[int, int]) -> None:
    def choose(which: int, term: int) -> None:
        pair = [axes[1], axes[0]] if term in axes else list(axes)
        pair[which] = term
        state.change_view(axes=tuple(pair))

    with st.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center"):
        st.caption("Landscape's axes", width="content")
        for which, label in enumerate(("Landscape across", "Landscape up")):
            control(
                st.selectbox, label, label, axes[which], partial(choose, which),
                options=range(len(terms)), width=170, label_visibility="collapsed",
                format_func=lambda index: f"θ{subscript(index)}: {terms[index]}",
            )  # fmt: skip
