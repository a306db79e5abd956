"""Every choice about how to descend, with its default and its limits."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from gdcore.errors import InputError
from gdcore.solver.losses import LOSSES
from gdcore.solver.rules import RULES, Hyper
from gdcore.solver.scalings import SCALINGS
from gdcore.solver.schedules import SCHEDULES

MAX_DEGREE = 30
MAX_RIDGE = 1e50
MAX_SEED = 2**32 - 1
MAX_START = 1e70
FINAL_SHARE = 0.01  # unless `decay` is given, a schedule ends at this share of α


@dataclass(frozen=True)
class Settings:
    """The keywords of `gdcore.fit`. Making one checks them."""

    scale: bool | str = True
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
    loss: str = "half-mse"
    degree: int = 1
    ridge: float = 0.0
    holdout: float = 0.0
    holdout_seed: int = 0
    intercept: bool = True

    def __post_init__(self) -> None:
        for name, check in _CHECKS.items():
            value, default = getattr(self, name), getattr(Settings, name)
            if value is not default:
                object.__setattr__(self, name, check(name, value))

    def but(self, **changes: Any) -> Settings:
        """A copy with these keywords changed. Only they are checked, since runs make many."""
        copy = object.__new__(Settings)
        vars(copy).update(vars(self))
        for name, value in changes.items():
            check = _CHECKS[one_of("The keyword", name, _CHECKS)]
            vars(copy)[name] = value if value is getattr(Settings, name) else check(name, value)
        return copy

    @property
    def model_key(self) -> tuple[int, float, int, bool]:
        """Settings that agree in this can run on one Model."""
        seed = self.holdout_seed if self.holdout else 0
        return self.degree, self.holdout, seed, LOSSES[self.loss].logistic

    @property
    def hyper(self) -> Hyper:
        epsilon = self.epsilon or RULES[self.rule].epsilon
        return Hyper(self.momentum, self.rho, self.beta1, self.beta2, epsilon)

    def decay_over(self, iterations: int) -> float:
        """The schedule's constant, per pass, in a run of this length."""
        if self.decay is not None:
            return self.decay
        fall = 1 / FINAL_SHARE - 1 if self.schedule == "inverse-time" else -math.log(FINAL_SHARE)
        return fall / iterations

    def changed(self) -> dict[str, Any]:
        """The keywords that differ from `fit`'s defaults."""
        values = {name: getattr(self, name) for name in _CHECKS}
        return {name: value for name, value in values.items() if value != getattr(Settings, name)}


def refusal(name: str, value: object, wanted: str) -> InputError:
    return InputError(f"{name} must be {wanted}, not {value!r:.60}.")


def is_number(value: Any, low: float, high: float) -> bool:
    if isinstance(value, np.generic):  # a float32 cannot even be compared with 1e300
        value = value.item()
    real = isinstance(value, int | float | Real) and not isinstance(value, bool)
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


def _share(name: str, value: Any) -> float:
    if not is_number(value, 0, 1) or value == 1:
        raise refusal(name, value, "a share of the rows, at least 0 and below 1, such as 0.25")
    return float(value)


def _penalty(name: str, value: Any) -> float:
    if not is_number(value, 0, MAX_RIDGE):
        raise refusal(name, value, f"a number from 0 to {MAX_RIDGE:g}, such as 1")
    return float(value)


def _scaling(name: str, value: Any) -> bool | str:
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if not isinstance(value, str) or value not in SCALINGS:
        named = ", ".join(key for key in SCALINGS if isinstance(key, str))
        raise refusal(name, value, f"true, false or one of {named}")
    return value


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
    "scale": _scaling,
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
    "loss": lambda name, value: one_of(name, value, LOSSES),
    "degree": lambda name, value: whole(name, value, 1, MAX_DEGREE),
    "ridge": _penalty,
    "holdout": _share,
    "holdout_seed": lambda name, value: whole(name, value, 0, MAX_SEED),
    "intercept": _switch,
}
