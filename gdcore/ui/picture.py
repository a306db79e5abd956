"""What one connection's player has been sent, and what it needs next."""

from typing import Any

from gdcore.charts import scene as _charts
from gdcore.page.evaluate import Shown
from gdcore.solver.work import TooMuchWork
from gdcore.ui.visit import Visit

# Until the new player has landed.
_new: Any = _charts
if hasattr(_new, "changes"):
    changes, refusal, scene_of = _new.changes, _new.refusal, _new.scene_of
else:
    changes = lambda sent, scene: {k: v for k, v in scene.items() if sent.get(k) != v}  # noqa: E731
    refusal = lambda *_: {}  # noqa: E731
    scene_of = lambda *a, **k: _new.scene_of(*a) | {"old": True, "held": k["asking"]}  # noqa: E731


def player_refuses(visit: Visit, shown: Shown) -> bool:
    """Too much work is refused in the player if it is there, so that its sliders stay to hand."""
    return isinstance(shown.fault, TooMuchWork) and visit.has_charts


class Picture:
    def __init__(self, visit: Visit) -> None:
        self.visit = visit
        self.sent: dict[str, Any] = {}
        self.drawn: tuple[object, ...] = ()  # what the scene was last made from
        self.live: dict[str, str] = {}

    def patch(self, shown: Shown, dragged: tuple[str, ...], notice: str | None) -> Any:
        """The parts of the scene that have changed, or None if there is nothing to draw."""
        visit, view = self.visit, shown.view
        scene: dict[str, Any] = {
            "notice": notice,
            "workedStep": view.step if view.tab == "arithmetic" else None,
            "seek": visit.seek,
        }
        source = (
            *shown.runs, str(shown.fault), view.axes, view.log_cost, view.asking,
            view.answers_hidden, view.case, *map(id, view.rivals), dragged,
        )  # fmt: skip
        visit.has_charts = bool(shown.runs) or player_refuses(visit, shown)
        if not visit.has_charts:
            self.sent, self.drawn = {}, ()  # which lets go of the runs, and so of their table
            return None
        if source != self.drawn:
            scene = _scene(shown, dragged) | scene
        patch = changes(self.sent, scene)
        self.sent |= patch
        self.drawn = source
        return patch

    def live_html(self, shown: Shown) -> dict[str, str]:
        if not shown.runs or shown.view.asking:
            return {}
        html = {key: render(shown) for key, render in self.visit.live.items()}
        changed = {key: text for key, text in html.items() if text != self.live.get(key)}
        self.live |= changed
        return changed


def _scene(shown: Shown, dragged: tuple[str, ...]) -> Any:
    view = shown.view
    if isinstance(shown.fault, TooMuchWork):
        most = shown.fault.iterations
        return refusal(str(shown.fault), [(f"Run {most:,}", {"iterations": most})] if most else [])
    return scene_of(
        shown.runs, view.axes, view.log_cost, asking=view.asking, answers=not view.answers_hidden,
        case=dict(view.case) or None, rivals=view.rivals, dragged=dragged,
    )  # fmt: skip
