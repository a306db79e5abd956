"""What one connection's player has been sent, and what it needs next."""

from typing import Any

from gdcore.charts.scene import changes, refusal, scene_of
from gdcore.page.evaluate import Shown
from gdcore.solver.work import TooMuchWork
from gdcore.ui.visit import Visit

_UNDRAGGED: dict[str, Any] = {"alpha": None, "iterations": None, "start": None, "ridge": 0}


def player_refuses(visit: Visit, shown: Shown) -> bool:
    """Too much work is refused in the player if it is there, so that its sliders stay to hand."""
    return isinstance(shown.fault, TooMuchWork) and visit.has_charts


class Picture:
    def __init__(self, visit: Visit) -> None:
        self.visit = visit
        self.sent: dict[str, Any] = {}
        self.drawn: tuple[object, ...] = ()  # what the scene was last made from
        self.rest: tuple[object, ...] = ()
        self.live: dict[str, str] = {}
        self.live_of: tuple[object, ...] = ()

    def patch(self, shown: Shown, dragged: tuple[str, ...], notice: str | None) -> Any:
        """The parts of the scene that have changed, or None if there is nothing to draw."""
        visit, view = self.visit, shown.view
        scene: dict[str, Any] = {
            "notice": notice,
            "workedStep": view.step if view.tab == "arithmetic" else None,
            "seek": visit.seek,
        }
        # A dragged scene leaves out the rest, so it will not do if something else has changed too.
        rest = (view.experiment.but(**_UNDRAGGED), view.pins, view.axes, shown.model)
        dragged, self.rest = dragged if rest == self.rest else (), rest
        source = (
            *shown.runs, str(shown.fault), view.experiment, view.axes, view.log_cost, view.asking,
            view.answers_hidden, view.case, *map(id, view.rivals), dragged,
        )  # fmt: skip
        visit.has_charts = bool(shown.runs) or player_refuses(visit, shown)
        if not visit.has_charts:
            self.sent, self.drawn, self.rest, self.live_of = {}, (), (), ()  # frees the table
            return None
        if source != self.drawn:
            scene = _scene(shown, dragged) | scene
        patch = changes(self.sent, scene)
        self.sent |= patch
        self.drawn = source
        return patch

    def live_html(self, shown: Shown) -> dict[str, str]:
        if not shown.runs or shown.view.asking or self.live_of == (shown, self.visit.live):
            return {}
        self.live_of = shown, self.visit.live
        html = {key: render(shown) for key, render in self.visit.live.items()}
        changed = {key: text for key, text in html.items() if text != self.live.get(key)}
        self.live |= changed
        return changed


def _scene(shown: Shown, dragged: tuple[str, ...]) -> dict[str, Any]:
    view = shown.view
    if isinstance(shown.fault, TooMuchWork):
        most = shown.fault.iterations
        remedies = [(f"Run {most:,}", {"iterations": most})] if most else []
        return refusal(str(shown.fault), remedies, view.experiment.settings)
    return scene_of(
        shown.runs, view.axes, view.log_cost, asking=view.asking, answers=not view.answers_hidden,
        case=dict(view.case) or None, rivals=view.rivals, dragged=dragged,
    )  # fmt: skip
