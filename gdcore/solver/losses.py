"""The losses. Each is a value and a derivative, for one row's prediction z and its target y."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from gdcore.solver.speed.compiling import compilable

Derivative = Callable[[Any, Any], Any]  # of numbers, or of arrays of them


@compilable
def squared_error(z: Any, y: Any) -> Any:
    return (z - y) * (z - y) / 2


@compilable
def squared_error_derivative(z: Any, y: Any) -> Any:
    return z - y


@compilable
def sigmoid(z: Any) -> Any:
    return 1 / (1 + np.exp(-z))


@compilable
def log_loss(z: Any, y: Any) -> Any:
    """−y·log p − (1 − y)·log(1 − p) for p = sigmoid(z), arranged so that it cannot overflow."""
    return (abs(z) + z) / 2 - y * z + np.log1p(np.exp(-abs(z)))


@compilable
def log_loss_derivative(z: Any, y: Any) -> Any:
    return sigmoid(z) - y


@dataclass(frozen=True)
class Loss:
    name: str
    label: str
    value: Callable[[Any, Any], Any]
    derivative: Derivative
    weight: float = 1.0  # J is this many times the mean value, penalty included

    @property
    def logistic(self) -> bool:
        return self.value is log_loss

    def link(self, z: Any) -> Any:
        """What is predicted: z itself, or its probability."""
        with np.errstate(over="ignore"):
            return sigmoid(z) if self.logistic else z


LOSSES = {
    loss.name: loss
    for loss in (
        Loss("half-mse", "Half the mean squared error", squared_error, squared_error_derivative),
        Loss("mse", "Mean squared error", squared_error, squared_error_derivative, weight=2.0),
        Loss("logistic", "Logistic (log loss)", log_loss, log_loss_derivative),
    )
}
