"""A record of what Streamlit has drawn, from which the channel tells whether it must rerun."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from gdcore.page.evaluate import Shown
from gdcore.visit.snapshot import Snapshot

type Aspect = Callable[[Snapshot], object]  # returns all that some widgets are drawn from


@dataclass(frozen=True, eq=False)
class Screen:
    rerun: int = 0  # how many have begun
    phase: Literal["acting", "drawing", "finished"] = "acting"  # of the last one
    watched: frozendict[Aspect, object] = frozendict()  # each with its value when it was drawn
    live: frozendict[str, Callable[[Shown], str]] = frozendict()  # HTML that needs no rerun

    def is_stale(self, now: Snapshot) -> bool:
        """Whether a widget would now be drawn otherwise, and is not about to be anyway."""
        changed = (aspect(now) != drawn for aspect, drawn in self.watched.items())
        return self.phase != "acting" and any(changed)
