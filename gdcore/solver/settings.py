"""Every choice about how to descend, with its default and its limits."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from gdcore.errors import InputError
from gdcore.solver.rules import RULES, SCHEDULES, Hyper

MAX_PAGE_ITERATIONS = 10_000_000
MAX_SECONDS = 30  # of estimated work in one run: see work.py
MAX_SEED = 2**32 - 1
MAX_SIZE = 1e50  # of any value in the data, so that fourth powers stay finite
MAX_START = 1e70
FINAL_SHARE = 0.01  # unless `decay` is given, a schedule ends at this share of α


@dataclass(frozen=True)
class Settings:
    """The keywords of `gdcore.fit`. Making one checks them."""

    scale: bool = True
    alpha: float | None = None
    iterations: int | None = None
    start: tuple[float, ...] | None = None
    batch_size: int | None = None
    rule: str = "plain"
    schedule: str = "constant"
    decay: float | None = None
    shuffle: bool = True
    seed: int = 0
    momentum: float = 0.9
    rho: float = 0.99
    beta1: float = 0.9
    beta2: float = 0.999
    epsilon: float | None = None

    def __post_init__(self) -> None:
        for name, check in _CHECKS.items():
            value, default = getattr(self, name), getattr(Settings, name)
            if value is not default:
                object.__setattr__(self, name, check(name, value))

    @property
    def hyper(self) -> Hyper:
        epsilon = self.epsilon or RULES[self.rule].epsilon
        return Hyper(self.momentum, self.rho, self.beta1, self.beta2, epsilon)

    @property
    def decay_rate(self) -> float:
        """The schedule's constant, per pass."""
        if self.decay is not None:
            return self.decay
        fall = 1 / FINAL_SHARE - 1 if self.schedule == "inverse-time" else -math.log(FINAL_SHARE)
        return fall / (self.iterations or 1)

    def changed(self) -> dict[str, Any]:
        """The keywords that differ from `fit`'s defaults."""
        values = {name: getattr(self, name) for name in _CHECKS}
        return {name: value for name, value in values.items() if value != getattr(Settings, name)}


def refusal(name: str, value: object, wanted: str) -> InputError:
    return InputError(f"{name} must be {wanted}, not {value!r:.60}.")


def is_number(value: Any, low: float, high: float) -> bool:
    real = isinstance(value, Real) and not isinstance(value, bool)
    return real and bool(low <= value <= high)


def whole(name: str, value: Any, low: int = 1, high: int = 10**15) -> int:
    if not (is_number(value, low, high) and value == int(value)):
        raise refusal(name, value, f"a whole number from {low:,} to {high:,}")
    return int(value)


def _positive(name: str, value: Any) -> float:
    if not is_number(value, 1e-300, 1e300):
        raise refusal(name, value, "a finite number above 0, such as 0.01")
    return float(value)


def _fraction(name: str, value: Any) -> float:
    if not is_number(value, 0, 1) or value == 1:
        raise refusal(name, value, "at least 0 and below 1, such as 0.9")
    return float(value)


def _switch(name: str, value: Any) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise refusal(name, value, "true or false")
    return bool(value)


def one_of(name: str, value: Any, choices: Iterable[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise refusal(name, value, f"one of {', '.join(choices)}")
    return value


def _point(name: str, value: Any) -> tuple[float, ...]:
    values: list[Any] = list(value) if np.iterable(value) else [None]
    if not all(is_number(item, -MAX_START, MAX_START) for item in values):
        raise refusal(name, value, f"a list of numbers within ±{MAX_START:g}, intercept first")
    return tuple(float(item) for item in values)


_CHECKS: dict[str, Any] = {
    "scale": _switch,
    "alpha": _positive,
    "iterations": whole,
    "start": _point,
    "batch_size": whole,
    "rule": lambda name, value: one_of(name, value, RULES),
    "schedule": lambda name, value: one_of(name, value, SCHEDULES),
    "decay": _positive,
    "shuffle": _switch,
    "seed": lambda name, value: whole(name, value, 0, MAX_SEED),
    "momentum": _fraction,
    "rho": _fraction,
    "beta1": _fraction,
    "beta2": _fraction,
    "epsilon": _positive,
}
