"""Each kind of data but the server's named tables, declared once for links and the picker."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from gdcore.data.datasets import Simulation
from gdcore.data.reading import Reading
from gdcore.data.typed_points import TypedPoints
from gdcore.page.functions import TypedFunction

# A string is the name of a data set on the server.
Data = str | TypedFunction | TypedPoints | Reading | Simulation


@dataclass(frozen=True)
class Source:
    label: str  # in the picker
    opening: Data  # whose class tells that an experiment has this source
    columns: frozendict[str, Any] = frozendict()  # the target and features, if they are known
    # A link key that holds all of the data, as its `str`, and that implies this source.
    # Without one, each field of the data is a key.
    key: str = ""
    from_text: Callable[[str], Data] = str


# By the value of a link's `data`, in the picker's order.
SOURCES = frozendict(
    function=Source(
        "A function",
        TypedFunction(),
        key="function",
        from_text=TypedFunction.of,
    ),
    typed=Source(
        "Type points",
        TypedPoints(),
        columns=frozendict(target="y", features=("x",)),
        key="points",
        from_text=TypedPoints.from_text,
    ),
    upload=Source("Upload", Reading()),
    simulated=Source("Simulated", Simulation()),
)
SOURCE_NAMES = frozendict({type(source.opening): name for name, source in SOURCES.items()})
