"""The scenes of a slider's drag, each made once for a class that drags the same run."""

from functools import lru_cache
from typing import Any

from gdcore.data.reading import Reading
from gdcore.data.typed_points import TypedPoints
from gdcore.page import limits
from gdcore.page.view import View

# A slider has a few hundred values, and a scene of two runs takes up to some 75 kB.
MOST_KEPT = limits.SERVER_BYTES // 2_000_000
_SLIDERS = (("alpha",), ("iterations",), ("momentum",))

type Slot = list[dict[str, Any]]  # empty, or with the scene, which nobody may change


def slot(view: View, dragged: tuple[str, ...]) -> Slot:
    """Returns the place for this scene. For a visitor's own data, it is one that nobody shares."""
    own = isinstance(view.experiment.data, Reading | TypedPoints) or view.rivals or view.case
    if own or dragged not in _SLIDERS or len(view.pins) > 1:
        return []
    return _slot(view, dragged)


@lru_cache(MOST_KEPT)
def _slot(view: View, dragged: tuple[str, ...]) -> Slot:
    return []
