"""How α changes during a run. `passes` counts the passes over the data, fractions included."""

from math import exp

from gdcore.solver.speed.compiling import by_position, compilable


@compilable
def constant(alpha: float, decay: float, passes: float) -> float:
    return alpha


@compilable
def inverse_time(alpha: float, decay: float, passes: float) -> float:
    return alpha / (1 + decay * passes)


@compilable
def exponential(alpha: float, decay: float, passes: float) -> float:
    return alpha * exp(-decay * passes)


SCHEDULES = {"constant": constant, "inverse-time": inverse_time, "exponential": exponential}

# Takes a position in SCHEDULES first, so that one compiled loop serves them all.
scheduled = by_position(*SCHEDULES.values())
