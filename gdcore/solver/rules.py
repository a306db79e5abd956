"""The update rules, with PyTorch's formulas.

A rule gives the new value of one θ from its gradient g. What it keeps between steps is in `own`,
and starts at 0. To add a rule, write its function under `@rule(...)`: the page, the links and
`fit` pick it up.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from math import sqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gdcore.solver.speed.compiling import compilable


class Hyper(NamedTuple):
    momentum: float
    rho: float
    beta1: float
    beta2: float
    epsilon: float


class Step(NamedTuple):
    """The numbers that every θ shares in one update."""

    alpha: float  # after any decay
    t: float  # counts the updates from 1
    momentum: float
    rho: float
    beta1: float
    beta2: float
    epsilon: float


Memory = Any  # a record with a number for each name that the rule remembers
Memories = NDArray[np.void]  # one Memory for each θ
Update = Callable[[float, float, Memory, Step], float]


@dataclass(frozen=True)
class Rule:
    update: Update
    label: str
    formula: dict[str, str]  # each line as TeX, by what it assigns; $name stands for a quantity
    remembers: tuple[str, ...] = ()
    hyperparameters: tuple[str, ...] = ()
    adaptive: bool = False  # whether a step is about α long, however steep the slope
    limit: Callable[[Hyper], float] | None = None  # batch descent is stable for α·λmax below this
    epsilon: float = 1e-8  # unless another is given

    @cached_property
    def memory_type(self) -> np.dtype[np.void]:
        names = self.remembers or ("nothing",)  # NumPy has no empty records
        return np.dtype((np.record, [(name, float) for name in names]))


RULES: dict[str, Rule] = {}


def rule(label: str, formula: dict[str, str], **properties: Any) -> Callable[[Update], Update]:
    """`properties` are the other fields of a Rule."""

    def register(update: Update) -> Update:
        RULES[update.__name__] = Rule(compilable(update), label, formula, **properties)
        return update

    return register


@rule("Plain", {"theta": r"$theta - $alpha \cdot $g"}, limit=lambda h: 2)
def plain(theta: float, g: float, own: Memory, step: Step) -> float:
    return theta - step.alpha * g


@rule(
    "Momentum",
    {"v": r"$momentum \cdot $v + $g", "theta": r"$theta - $alpha \cdot $v"},
    remembers=("v",),
    hyperparameters=("momentum",),
    limit=lambda h: 2 * (1 + h.momentum),
)
def momentum(theta: float, g: float, own: Memory, step: Step) -> float:
    v: float = step.momentum * own.v + g
    own.v = v
    return theta - step.alpha * v


@rule(
    "Nesterov",
    {"v": r"$momentum \cdot $v + $g", "theta": r"$theta - $alpha \cdot ($g + $momentum \cdot $v)"},
    remembers=("v",),
    hyperparameters=("momentum",),
    limit=lambda h: 2 * (1 + h.momentum) / (1 + 2 * h.momentum),
)
def nesterov(theta: float, g: float, own: Memory, step: Step) -> float:
    v: float = step.momentum * own.v + g
    own.v = v
    return theta - step.alpha * (g + step.momentum * v)


@rule(
    "AdaGrad",
    {"s": r"$s + {$g}^2", "theta": r"$theta - $alpha \cdot \frac{$g}{\sqrt{$s} + $epsilon}"},
    remembers=("s",),
    hyperparameters=("epsilon",),
    adaptive=True,
    epsilon=1e-10,
)
def adagrad(theta: float, g: float, own: Memory, step: Step) -> float:
    own.s = own.s + g * g
    return theta - step.alpha * g / (sqrt(own.s) + step.epsilon)


@rule(
    "RMSProp",
    {
        "s": r"$rho \cdot $s + (1 - $rho) \cdot {$g}^2",
        "theta": r"$theta - $alpha \cdot \frac{$g}{\sqrt{$s} + $epsilon}",
    },
    remembers=("s",),
    hyperparameters=("rho", "epsilon"),
    adaptive=True,
)
def rmsprop(theta: float, g: float, own: Memory, step: Step) -> float:
    own.s = step.rho * own.s + (1 - step.rho) * g * g
    return theta - step.alpha * g / (sqrt(own.s) + step.epsilon)


@rule(
    "Adam",
    {
        "v": r"$beta1 \cdot $v + (1 - $beta1) \cdot $g",
        "s": r"$beta2 \cdot $s + (1 - $beta2) \cdot {$g}^2",
        "theta": r"$theta - $alpha \cdot \frac{$v / (1 - {$beta1}^{$t})}"
        r"{\sqrt{$s / (1 - {$beta2}^{$t})} + $epsilon}",
    },
    remembers=("v", "s"),
    hyperparameters=("beta1", "beta2", "epsilon"),
    adaptive=True,
)
def adam(theta: float, g: float, own: Memory, step: Step) -> float:
    own.v = step.beta1 * own.v + (1 - step.beta1) * g
    own.s = step.beta2 * own.s + (1 - step.beta2) * g * g
    v_hat: float = own.v / (1 - power(step.beta1, step.t))
    s_hat: float = own.s / (1 - power(step.beta2, step.t))
    return theta - step.alpha * v_hat / (sqrt(s_hat) + step.epsilon)


@compilable
def power(beta: float, t: float) -> float:
    """βᵗ, or 0 once that is too small to change 1 − βᵗ: a large power is slow to compute.

    With no `if` in it, the compiler works it out once for all the θ.
    """
    matters = 1.0 * (t * (1 - beta) < 40)
    return matters * float(beta ** (matters * t))
