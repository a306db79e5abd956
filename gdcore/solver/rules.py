"""The update rules and the schedules for α, with PyTorch's formulas.

A rule moves one coordinate of θ, given that coordinate's gradient g. It may remember two numbers,
v and s, which start at 0; t counts updates from 1. To add a rule, write its function under
`@rule(...)`: the page, the links and `fit` pick it up.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import exp, sqrt
from typing import NamedTuple

from gdcore.solver.compiling import compilable


class Hyper(NamedTuple):
    momentum: float
    rho: float
    beta1: float
    beta2: float
    epsilon: float


Moved = tuple[float, float, float]  # the new θ, v and s
Update = Callable[[float, float, float, float, float, float, Hyper], Moved]


@dataclass(frozen=True)
class Rule:
    update: Update
    label: str
    formula: dict[str, str]  # each line as TeX, by what it assigns; $name stands for a quantity
    limit: Callable[[Hyper], float] | None  # batch descent is stable while α·λmax is below this
    epsilon: float

    @property
    def hyperparameters(self) -> list[str]:
        return [name for name in Hyper._fields if f"${name}" in "".join(self.formula.values())]


RULES: dict[str, Rule] = {}


def rule(
    label: str,
    limit: Callable[[Hyper], float] | None = None,
    epsilon: float = 1e-8,
    **formula: str,
) -> Callable[[Update], Update]:
    def register(update: Update) -> Update:
        RULES[update.__name__] = Rule(compilable(update), label, formula, limit, epsilon)
        return update

    return register


@rule("Plain", limit=lambda h: 2, theta=r"$theta - $alpha \cdot $g")
def plain(theta: float, g: float, v: float, s: float, alpha: float, t: float, h: Hyper) -> Moved:
    return theta - alpha * g, v, s


@rule(
    "Momentum",
    limit=lambda h: 2 * (1 + h.momentum),
    v=r"$momentum \cdot $v + $g",
    theta=r"$theta - $alpha \cdot $v",
)
def momentum(theta: float, g: float, v: float, s: float, alpha: float, t: float, h: Hyper) -> Moved:
    v = h.momentum * v + g
    return theta - alpha * v, v, s


@rule(
    "Nesterov",
    limit=lambda h: 2 * (1 + h.momentum) / (1 + 2 * h.momentum),
    v=r"$momentum \cdot $v + $g",
    theta=r"$theta - $alpha \cdot ($g + $momentum \cdot $v)",
)
def nesterov(theta: float, g: float, v: float, s: float, alpha: float, t: float, h: Hyper) -> Moved:
    v = h.momentum * v + g
    return theta - alpha * (g + h.momentum * v), v, s


@rule(
    "AdaGrad",
    epsilon=1e-10,
    s=r"$s + {$g}^2",
    theta=r"$theta - $alpha \cdot \frac{$g}{\sqrt{$s} + $epsilon}",
)
def adagrad(theta: float, g: float, v: float, s: float, alpha: float, t: float, h: Hyper) -> Moved:
    s = s + g * g
    return theta - alpha * g / (sqrt(s) + h.epsilon), v, s


@rule(
    "RMSProp",
    s=r"$rho \cdot $s + (1 - $rho) \cdot {$g}^2",
    theta=r"$theta - $alpha \cdot \frac{$g}{\sqrt{$s} + $epsilon}",
)
def rmsprop(theta: float, g: float, v: float, s: float, alpha: float, t: float, h: Hyper) -> Moved:
    s = h.rho * s + (1 - h.rho) * g * g
    return theta - alpha * g / (sqrt(s) + h.epsilon), v, s


@rule(
    "Adam",
    v=r"$beta1 \cdot $v + (1 - $beta1) \cdot $g",
    s=r"$beta2 \cdot $s + (1 - $beta2) \cdot {$g}^2",
    theta=r"$theta - $alpha \cdot \frac{$v / (1 - {$beta1}^{$t})}"
    r"{\sqrt{$s / (1 - {$beta2}^{$t})} + $epsilon}",
)
def adam(theta: float, g: float, v: float, s: float, alpha: float, t: float, h: Hyper) -> Moved:
    v = h.beta1 * v + (1 - h.beta1) * g
    s = h.beta2 * s + (1 - h.beta2) * g * g
    v_hat = v / (1 - power(h.beta1, t))
    s_hat = s / (1 - power(h.beta2, t))
    return theta - alpha * v_hat / (sqrt(s_hat) + h.epsilon), v, s


@compilable
def power(beta: float, t: float) -> float:
    """βᵗ, or 0 once that is too small to change 1 − βᵗ: a large power is slow to compute."""
    matters = t * (1 - beta) < 40
    return matters * float(beta ** (matters * t))


SCHEDULES = ("constant", "inverse-time", "exponential")


@compilable
def scheduled(alpha: float, schedule: int, decay: float, step: int, steps_per_pass: int) -> float:
    """α after `step` updates, with `decay` per pass. `schedule` is a position in SCHEDULES."""
    if schedule == 1:
        return alpha / (1 + decay * step / steps_per_pass)
    if schedule == 2:
        return alpha * exp(-decay * step / steps_per_pass)
    return alpha
