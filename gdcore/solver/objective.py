"""What the descent itself asks of a J: problem.py has one over rows, and formula/ a typed one."""

from typing import Protocol

from gdcore.arrays import Floats


class Objective(Protocol):
    n: int  # how many θ there are
    m: int  # and how many rows
    quadratic: bool  # whether they are reduced to a few
    compiles: bool
    extra_nanoseconds: int  # an estimate for each row, beyond what a loss takes

    def costs(self, thetas: Floats) -> Floats: ...
    def gradients(self, thetas: Floats) -> Floats: ...
