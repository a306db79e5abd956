"""The server's replies on the channel, each of which holds only what has changed.

n          the last of the browser's actions that the reply takes in
view       the number of the Snapshot that it shows
link       for the address bar; null during a drag
stale      whether Streamlit must rerun
rerun      the finished rerun whose widgets are right for `view`, or null
hasCharts  whether the player is shown
table      the typed points' cells, and why an edit was refused; null during a drag
scene      the parts of the player's scene that are new
live       new HTML for the places that ui/components.py has made

`{n, failed}` stands for a reply that could not be made, and `{working}` tells of progress.
"""

import json
import logging
from collections.abc import Callable
from typing import Any

from gdcore.charts.figure import Spec
from gdcore.charts.fit import Window, window_of
from gdcore.charts.scene import changes, refusal, scene_of, typed_points
from gdcore.charts.sliders import SLIDERS
from gdcore.data.typed_points import MOST_POINTS, TypedPoints
from gdcore.page.evaluate import Shown
from gdcore.server import shared_scenes
from gdcore.solver.formula.problem import StartError
from gdcore.solver.settings import SETTINGS
from gdcore.solver.work import TooMuchWork
from gdcore.visit.screen import Screen
from gdcore.visit.snapshot import Snapshot
from gdcore.visit.store import Visit

_UNDRAGGED = frozendict({key: SETTINGS[key].default for key in (*SLIDERS, "start")})


class Replies:
    """Makes one connection's replies, and remembers what it has been sent."""

    def __init__(self, visit: Visit, least_rerun: int = 0) -> None:
        self.visit = visit
        self.least_rerun = least_rerun  # an earlier one is stale, whatever it drew
        self.tried = 0  # the last action for which a reply was begun
        self._forget_all()

    def _forget_all(self) -> None:
        self.status: dict[str, Any] = {}
        self.screen: Screen | None = None
        self._forget_scene()

    def _forget_scene(self) -> None:
        self.scene: dict[str, Any] = {}
        self.live: dict[str, str] = {}
        # What each was last made from.
        self.scene_source = self.undragged_source = self.live_source = object()

    def is_due(self) -> bool:
        """Whether anything has happened since the last reply was made."""
        visit = self.visit
        return (visit.snapshot.number, visit.screen) != (self.status.get("view"), self.screen)

    def next(self, check: Callable[[], object]) -> str | None:
        """Returns the next reply as JSON, or None if it would say nothing new."""
        self.tried = self.visit.snapshot.player_action.number
        now = self.visit.snapshot
        shared = shared_scenes.slot(now.view, self._dragged(now))[:1]
        if not shared:
            now = self.visit.evaluated(check)
        dragging = bool(now.player_action.dragged)
        scene = self.scene_changes(now, *shared)
        self.screen = screen = self.visit.screen
        live = {} if dragging else self.live_changes(now.shown, screen)
        # After a newer action the widgets may be ahead of `now`, and another reply will follow.
        settled = not dragging and now.number == self.visit.snapshot.number
        stale = screen.rerun < self.least_rerun or (settled and screen.is_stale(now))
        status = {
            "n": now.player_action.number,
            "view": now.number,
            "link": None if dragging else now.link,
            "stale": stale,
            "rerun": screen.rerun if settled and not stale and screen.phase == "finished" else None,
            "hasCharts": now.has_charts,
            "table": None if dragging else _table(now),
        }
        if status == self.status and not scene and not live:
            return None
        self.status = status
        return json.dumps(status | {"scene": scene, "live": live}, allow_nan=False)

    def failure(self) -> str:
        """Logs the error that `next` has just raised, and returns the reply that tells of it."""
        logging.getLogger(__name__).exception("A reply could not be made")
        self._forget_all()
        return json.dumps({"n": self.tried, "failed": True})

    def _dragged(self, now: Snapshot) -> tuple[str, ...]:
        """A dragged scene leaves out the rest, so it won't do if something else has changed too."""
        dragged = now.player_action.dragged
        alone = not dragged or "points" in dragged or _undragged(now) == self.undragged_source
        return dragged if alone else ()

    def scene_changes(self, now: Snapshot, shared: Spec | None = None) -> Spec | None:
        """Returns the parts of the player's scene that are new, or None if there is no scene.

        With a `shared` scene, `now` need not have been evaluated.
        """
        if not now.has_charts:
            self._forget_scene()  # which frees the table
            return None
        shown, view = now.shown, now.view
        scene: dict[str, Any] = {
            "notice": None if now.player_action.in_table else now.player_action.refusal,
            "points": typed_points(shown.view),
            "workedStep": view.step if view.tab == "arithmetic" else None,
            "seek": {"id": now.seeks, "step": view.step} if now.seeks else None,
        }
        dragged = self._dragged(now)
        source = (
            *shown.runs, str(shown.fault), view.experiment, view.axes, view.log_cost, view.asking,
            view.is_homework, view.case, *map(id, view.rivals), dragged,
        )  # fmt: skip
        if shared:
            scene = shared | scene
        elif source != self.scene_source:
            window = window_of(self.scene.get("fit")) if scene["points"] else None
            made = _scene(shown, dragged, window)
            if dragged and shown.runs and not shown.aside:  # a refusal may be for want of room
                shared_scenes.slot(view, dragged)[:] = [made]
            scene = made | scene
        self.scene_source, self.undragged_source = source, _undragged(now)
        changed: dict[str, Any] = changes(self.scene, scene)
        self.scene |= changed
        return changed

    def live_changes(self, shown: Shown, screen: Screen) -> dict[str, str]:
        """Returns the live HTML that is new, by its key."""
        if not shown.runs or shown.view.asking or self.live_source == (shown, screen.live):
            return {}
        self.live_source = shown, screen.live
        html = {key: render(shown) for key, render in screen.live.items()}
        changed = {key: text for key, text in html.items() if text != self.live.get(key)}
        self.live |= changed
        return changed


def _undragged(now: Snapshot) -> object:
    view = now.view
    return view.experiment.but(**_UNDRAGGED), view.pins, view.axes, now.shown.model


def _table(now: Snapshot) -> dict[str, Any] | None:
    data, action = now.view.experiment.data, now.player_action
    if not isinstance(data, TypedPoints):
        return None
    said = action.refusal if action.in_table else None
    return {"cells": data.cells, "most": MOST_POINTS, "refusal": said}


def _scene(shown: Shown, dragged: tuple[str, ...], window: Window | None) -> dict[str, Any]:
    view = shown.view
    if shown.fault:
        most = shown.fault.iterations if isinstance(shown.fault, TooMuchWork) else None
        remedies: dict[str, Any] = {f"Run {most:,}": {"iterations": most}} if most else {}
        if isinstance(shown.fault, StartError):
            remedies = {"Choose a start for me": {"start": None}}
        return refusal(str(shown.fault), remedies.items(), view.experiment.settings, dragged)
    return scene_of(
        shown.runs, view.axes, view.log_cost, asking=view.asking, answers=not view.is_homework,
        case=dict(view.case) or None, rivals=view.rivals, dragged=dragged, window=window,
    )  # fmt: skip
