"""The update rules, with PyTorch's formulas.

A rule gives the new value of one θ from its gradient g. What it keeps between steps is in `own`,
and starts at 0. To add a rule, write its function under `@rule(...)`: see docs/extending.md.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gdcore.solver.setting import FRACTION, POSITIVE, Setting
from gdcore.solver.speed import compilable, power


class Step(NamedTuple):
    """The numbers that every θ shares in one update. Those after t are the hyperparameters."""

    alpha: float  # after any decay
    t: float  # counts the updates from 1
    momentum: Annotated[float, Setting(0.9, FRACTION, "Momentum μ", "μ")]
    rho: Annotated[float, Setting(0.99, FRACTION, "ρ", "ρ")]
    beta1: Annotated[float, Setting(0.9, FRACTION, "β₁", "β₁")]
    beta2: Annotated[float, Setting(0.999, FRACTION, "β₂", "β₂")]
    epsilon: Annotated[float, Setting(None, POSITIVE, "ε", "ε")]  # None is the rule's own


HYPERPARAMETERS: frozendict[str, Setting] = frozendict(
    {name: Step.__annotations__[name].__metadata__[0] for name in Step._fields[2:]}
)

type Memory = Any  # a record with a number for each name that the rule remembers
type Memories = NDArray[np.void]  # one Memory for each θ
type Update = Callable[[float, float, Memory, Step], float]


@dataclass(frozen=True)
class Rule:
    update: Update
    label: str
    formula: dict[str, str]  # for the page and the scripts: each line, by what it assigns
    remembers: tuple[str, ...] = ()
    hyperparameters: tuple[str, ...] = ()
    adaptive: bool = False  # whether a step is about α long, however steep the slope
    limit: Callable[..., float] | None = None  # of α·λmax in batch descent, by the hyperparameters
    epsilon: float = 1e-8  # unless another is given

    @cached_property
    def memory_type(self) -> np.dtype[np.void]:
        names = self.remembers or ("nothing",)  # NumPy has no empty records
        return np.dtype((np.record, [(name, float) for name in names]))


RULES: dict[str, Rule] = {}


def rule(label: str, formula: dict[str, str], **properties: Any) -> Callable[[Update], Update]:
    """Enters a function in RULES under its own name. `properties` are a Rule's other fields."""

    def register(update: Update) -> Update:
        RULES[update.__name__] = Rule(compilable(update), label, formula, **properties)
        return update

    return register


@rule("Plain", {"theta": "theta - alpha * g"}, limit=lambda: 2)
def plain(theta: float, g: float, own: Memory, step: Step) -> float:
    return theta - step.alpha * g


@rule(
    "Momentum",
    {"v": "momentum * v + g", "theta": "theta - alpha * v"},
    remembers=("v",),
    hyperparameters=("momentum",),
    limit=lambda momentum: 2 * (1 + momentum),
)
def momentum(theta: float, g: float, own: Memory, step: Step) -> float:
    v: float = step.momentum * own.v + g
    own.v = v
    return theta - step.alpha * v


@rule(
    "Nesterov",
    {"v": "momentum * v + g", "theta": "theta - alpha * (g + momentum * v)"},
    remembers=("v",),
    hyperparameters=("momentum",),
    limit=lambda momentum: 2 * (1 + momentum) / (1 + 2 * momentum),
)
def nesterov(theta: float, g: float, own: Memory, step: Step) -> float:
    v: float = step.momentum * own.v + g
    own.v = v
    return theta - step.alpha * (g + step.momentum * v)


@rule(
    "AdaGrad",
    {"s": "s + g**2", "theta": "theta - alpha * (g / (sqrt(s) + epsilon))"},
    remembers=("s",),
    hyperparameters=("epsilon",),
    adaptive=True,
    epsilon=1e-10,
)
def adagrad(theta: float, g: float, own: Memory, step: Step) -> float:
    own.s = own.s + g * g
    return theta - step.alpha * g / (math.sqrt(own.s) + step.epsilon)


@rule(
    "RMSProp",
    {"s": "rho * s + (1 - rho) * g**2", "theta": "theta - alpha * (g / (sqrt(s) + epsilon))"},
    remembers=("s",),
    hyperparameters=("rho", "epsilon"),
    adaptive=True,
)
def rmsprop(theta: float, g: float, own: Memory, step: Step) -> float:
    own.s = step.rho * own.s + (1 - step.rho) * g * g
    return theta - step.alpha * g / (math.sqrt(own.s) + step.epsilon)


@rule(
    "Adam",
    {
        "v": "beta1 * v + (1 - beta1) * g",
        "s": "beta2 * s + (1 - beta2) * g**2",
        "theta": "theta - alpha * (v / (1 - beta1**t) / (sqrt(s / (1 - beta2**t)) + epsilon))",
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
    return theta - step.alpha * v_hat / (math.sqrt(s_hat) + step.epsilon)
