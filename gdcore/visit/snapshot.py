"""Everything that a visitor's actions have set, as one immutable, numbered value."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from gdcore.data.typed_points import TypedPoints
from gdcore.page import links
from gdcore.page.evaluate import Shown, axes_fault
from gdcore.page.functions import TypedFunction
from gdcore.page.view import View
from gdcore.solver.work import TooMuchWork
from gdcore.visit.file import File

type Action = Callable[[Snapshot], Snapshot]  # quick, and with no other effect


@dataclass(frozen=True)
class PlayerAction:
    """The last action that came from the player."""

    number: int = 0  # as the browser counts them
    dragged: tuple[str, ...] = ()  # the link keys that are still being dragged
    refusal: str | None = None  # why its value was not taken
    in_table: bool = False  # whether it came from the table of points, which then shows that


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A visit between two actions. Add a field here for whatever both connections must see."""

    view: View
    shown: Shown[Any]  # the last evaluation, which may be of an earlier View
    number: int = 0  # each action adds one
    file: File | None = None  # the upload in use
    faults: tuple[str, ...] = ()  # shown until the next action
    has_charts: bool = False  # whether the player has anything on it
    player_action: PlayerAction = PlayerAction()
    seeks: int = 0  # how often the player has been sent to the View's step

    # What the visitor can go back to.
    earlier: frozendict[str, View] = frozendict(mtcars=View())  # each source, as it was left
    left_lesson: View | None = None  # a lesson that an action in the player has just ended
    replaced_race: View | None = None  # the visitor's own, while a ready-made one has its place

    opened_link: str | None = None  # as it was typed, until an action changes it
    first_link: str | None = None  # Streamlit's, until the channel has compared the browser's
    resumed: bool = False  # whether the tab had an earlier visit, which the server has lost

    @property
    def link(self) -> str:
        """The address bar's query. One that was just opened stays, or Back would lead to it."""
        return links.to_text(self.view) if self.opened_link is None else self.opened_link

    @property
    def refused_in_player(self) -> bool:
        """Whether the player tells of the fault, over its last charts."""
        return self.has_charts and self.shown.fault is not None

    def with_view(self, view: View) -> Snapshot:
        same_link = self.opened_link is not None and links.write(view) == links.write(self.view)
        return replace(self, view=view, opened_link=self.opened_link if same_link else None)

    def with_fault(self, text: str) -> Snapshot:
        return replace(self, faults=(*self.faults, text))

    def with_source_kept(self) -> Snapshot:
        """Returns a copy that remembers the View, for when its source is chosen again."""
        source = links.source_name(self.view.experiment)
        return replace(self, earlier=self.earlier | {source: replace(self.view, rivals=())})

    def with_link(self, link: str) -> Snapshot:
        """Returns a copy that shows `link`: on arriving, and after Back or Forward."""
        view, faults = links.from_text(link)
        kept = self.with_source_kept()
        return replace(kept, view=view, faults=tuple(faults), opened_link=link, left_lesson=None)

    def with_result(self, of: Snapshot, shown: Shown) -> Snapshot:
        """Returns a copy with the evaluation of `of`, whose View it takes if that is still ours."""
        stays = self.has_charts and _keeps_charts(self.shown, shown)
        has_charts = (bool(shown.runs) or stays) and shown.view.answers != "check"
        after = replace(self, shown=shown, has_charts=has_charts)
        if self.view is not of.view or self.file is not of.file:
            return after
        if self.opened_link is not None and (fault := axes_fault(self.view, shown)):
            after = after.with_fault(fault)
        return replace(after, view=shown.view)


def _keeps_charts(before: Shown, now: Shown) -> bool:
    """Whether a slider can shorten the run that was refused, or the visitor is in mid-edit."""
    kinds = {type(each.view.experiment.data) for each in (before, now)}
    return kinds in ({TypedPoints}, {TypedFunction}) or isinstance(now.fault, TooMuchWork)
