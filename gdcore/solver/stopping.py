"""The stopping rules. A run ends after the first pass whose measure is below the tolerance."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from gdcore.arrays import Floats


class Measurable(Protocol):
    def costs(self, thetas: Floats) -> Floats: ...
    def gradients(self, thetas: Floats) -> Floats: ...


@dataclass(frozen=True)
class Stop:
    label: str  # in the page's picker
    symbol: str  # of its measure, in a sentence
    noun: str  # the same in words
    measure: Callable[[Measurable, Floats], Floats]  # of each pass, from θ before and after them
    formula: str  # for the scripts: `before` is θ at the start of the pass
    vanishes: bool = True  # whether its measure is 0 at the optimum, or else the least cost


def _lengths(vectors: Floats) -> Floats:
    lengths: Floats = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return lengths


STOPS: frozendict[str, Stop] = frozendict(
    gradient=Stop(
        "The gradient is small",
        "‖∇J‖",
        "the gradient's length",
        lambda problem, thetas: _lengths(problem.gradients(thetas[:-1])),
        "norm(gradient(before))",
    ),
    step=Stop(
        "The step is small",
        "‖Δθ‖",
        "the distance moved",
        lambda problem, thetas: _lengths(np.diff(thetas, axis=0)),
        "norm(theta - before)",
    ),
    cost=Stop(
        "J is small",
        "J",
        "J",
        lambda problem, thetas: problem.costs(thetas[1:]),
        "cost(theta)",
        vanishes=False,
    ),
    improvement=Stop(
        "J hardly changes",
        "|ΔJ|",
        "the change in J",
        lambda problem, thetas: abs(np.diff(problem.costs(thetas))),
        "abs(cost(theta) - cost(before))",
    ),
)
