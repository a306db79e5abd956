"""The losses. Each is a function of one row's z = θ·x and its target y, and J is its mean or sum.

To add one, write its functions in ordinary NumPy and enter it in LOSSES: see docs/extending.md.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gdcore.arrays import Floats
from gdcore.solver.setting import Number, Setting
from gdcore.solver.speed import on_arrays

type RowFunction = Callable[..., Any]  # of z, y and the loss's parameters: numbers, or arrays


@dataclass(frozen=True, eq=False, kw_only=True)
class Loss:
    """A convex loss. Unless it has a `probability`, it is least where z = y."""

    label: str  # in the page's picker
    name: str  # in a sentence
    value: RowFunction
    derivative: RowFunction  # of the value, by z
    curvature: RowFunction  # the derivative of that
    max_curvature: Callable[..., float]  # at any z and y, from the parameters
    formula: str  # the value, for the Arithmetic tab and the scripts; y_hat is what is predicted
    derivative_formula: str
    parameters: Mapping[str, Setting] = frozendict()
    weight: float = 1.0  # J is this many times the mean value, penalty included
    summed: bool = False  # whether J is that many times their sum instead
    quadratic: bool = False  # whether it is (z − y)² / 2, for which there is exact theory
    bounded: bool = False  # whether the derivative is, so that too large an α only bounces
    optimum: str = "the optimum"  # what the exact fit is called
    best: str = "best"  # as in "the best line"

    # For a target with two values, 0 and 1:
    probability: Callable[[Any], Any] | None = None  # of a 1, from z
    probability_formula: str = ""
    finite_formula: str = ""  # the value from z, where a probability would round to 0 or 1

    @property
    def classifies(self) -> bool:
        return self.probability is not None

    def weight_over(self, rows: int) -> float:
        """How many times their mean value the J of so many rows is."""
        return self.weight * rows if self.summed else self.weight

    def per_row(self, function: RowFunction, z: Any, y: Any, parameters: Iterable[float]) -> Floats:
        """One of its functions for arrays of z and y, without the weight."""
        with np.errstate(all="ignore"):
            values: Floats = on_arrays(function)(z, y, *parameters)
        return values

    def prediction(self, z: Any) -> Any:
        """ŷ: z itself, or its probability."""
        with np.errstate(over="ignore"):
            return z if self.probability is None else self.probability(z)


LOSSES: dict[str, Loss] = {}


def squared_error(z: Any, y: Any) -> Any:
    return (z - y) ** 2 / 2


def squared_error_derivative(z: Any, y: Any) -> Any:
    return z - y


LOSSES["half-mse"] = Loss(
    label="Half the mean squared error",
    name="half MSE",
    value=squared_error,
    derivative=squared_error_derivative,
    curvature=lambda z, y: (z - y) ** 0,
    max_curvature=lambda: 1,
    formula="(y_hat - y)**2 / 2",
    derivative_formula="y_hat - y",
    quadratic=True,
    optimum="least squares",
    best="least-squares",
)
LOSSES["mse"] = replace(LOSSES["half-mse"], label="Mean squared error", name="MSE", weight=2.0)
LOSSES["sse"] = replace(LOSSES["mse"], label="Sum of squared errors", name="SSE", summed=True)


def huber(z: Any, y: Any, delta: float) -> Any:
    """Squared error up to δ, and a straight line beyond, so that an outlier pulls no harder."""
    size = abs(z - y)
    return np.where(size <= delta, size**2 / 2, delta * (size - delta / 2))


def huber_derivative(z: Any, y: Any, delta: float) -> Any:
    return np.clip(z - y, -delta, delta)


LOSSES["huber"] = Loss(
    label="Huber (resists outliers)",
    name="Huber",
    value=huber,
    derivative=huber_derivative,
    curvature=lambda z, y, delta: 1.0 * (abs(z - y) <= delta),
    max_curvature=lambda delta: 1,
    formula="where(abs(y_hat - y) <= delta, (y_hat - y)**2 / 2, "
    "delta * (abs(y_hat - y) - delta / 2))",
    derivative_formula="clip(y_hat - y, -delta, delta)",
    parameters={
        "delta": Setting(
            1.0,
            Number(1e-50, 1e50, "a number from 1e-50 to 1e50, such as 1"),
            label="Huber's δ",
            symbol="δ",
            help="In the target's units. A row that is further off than this pulls no harder.",
        )
    },
    bounded=True,
    optimum="the Huber optimum",
    best="best Huber",
)


def sigmoid(z: Any) -> Any:
    return 1 / (1 + np.exp(-z))


def log_loss(z: Any, y: Any) -> Any:
    """−y·log p − (1 − y)·log(1 − p) for p = sigmoid(z), arranged so that it cannot overflow."""
    return np.maximum(z, 0) - y * z + np.log1p(np.exp(-abs(z)))


def log_loss_derivative(z: Any, y: Any) -> Any:
    return sigmoid(z) - y


LOSSES["logistic"] = Loss(
    label="Logistic (log loss)",
    name="logistic",
    value=log_loss,
    derivative=log_loss_derivative,
    curvature=lambda z, y: (p := sigmoid(z)) * (1 - p),
    max_curvature=lambda: 1 / 4,
    formula="-(y * log(y_hat) + (1 - y) * log(1 - y_hat))",
    derivative_formula="y_hat - y",
    bounded=True,
    optimum="maximum likelihood",
    best="maximum-likelihood",
    probability=sigmoid,
    probability_formula="1 / (1 + exp(-z))",
    finite_formula="maximum(z, 0) - y * z + log1p(exp(-abs(z)))",
)
