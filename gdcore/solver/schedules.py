"""How α changes during a run. `passes` counts the passes over the data, fractions included.

To add a schedule, write its function under `@schedule(...)`: see docs/extending.md.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

from gdcore.solver.speed import compilable

type Rate = Callable[[float, float, float], float]


@dataclass(frozen=True)
class Schedule:
    rate: Rate
    label: str
    formula: str  # for the page and the scripts
    falls_to: Callable[[float], float]  # the decay × passes at which the rate is this share of α


SCHEDULES: dict[str, Schedule] = {}


def schedule(formula: str, falls_to: Callable[[float], float]) -> Callable[[Rate], Rate]:
    """Enters a function in SCHEDULES under its own name, with - for _."""

    def register(rate: Rate) -> Rate:
        name = rate.__name__.replace("_", "-")
        SCHEDULES[name] = Schedule(compilable(rate), name.capitalize(), formula, falls_to)
        return rate

    return register


@schedule("alpha", falls_to=lambda share: 1)  # it never does, and reads no decay
def constant(alpha: float, decay: float, passes: float) -> float:
    return alpha


@schedule("alpha / (1 + decay * passes)", falls_to=lambda share: 1 / share - 1)
def inverse_time(alpha: float, decay: float, passes: float) -> float:
    return alpha / (1 + decay * passes)


@schedule("alpha * exp(-decay * passes)", falls_to=lambda share: -math.log(share))
def exponential(alpha: float, decay: float, passes: float) -> float:
    return alpha * math.exp(-decay * passes)
