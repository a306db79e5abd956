"""The right lines of code, and each way of scaling in words."""

from functools import cache

from gdcore.check.program import Program
from gdcore.explain import notation
from gdcore.solver.losses import LOSSES, Loss
from gdcore.solver.scalings import SCALINGS

SCALED = frozendict({scale: f"are {each.name}" for scale, each in SCALINGS.items()}) | {
    False: "are not scaled",
    True: "are divided by the deviation with n − 1, as in R, pandas and Octave",
    "population": "are divided by the deviation with n, as in NumPy and scikit-learn",
    "range": "are centred and divided by their range",
    "min-max": "are scaled from 0 to 1",
    "matrix": "share one mean and one deviation, those of the whole matrix",
    "matrix-population": "share one mean and one deviation, those of the whole matrix",
    "centred": "are centred but not divided",
    "max": "are divided by their largest values",
}


def scaling_line(scale: bool | str) -> str:
    return f"X = (X - {SCALINGS[scale].shift.numpy}) / {SCALINGS[scale].unit.numpy}"


def gradient_line(asked: Program) -> str:
    return _lines(LOSSES[asked.loss])[0]


def cost_line(asked: Program) -> str:
    return _lines(LOSSES[asked.loss])[1]


@cache
def _lines(loss: Loss) -> tuple[str, str]:
    errors = notation.in_x_and_theta(loss, loss.derivative_formula, {}, "np.")
    formula, divisor = notation.without_divisor(loss.finite_formula or loss.formula)
    losses = notation.in_x_and_theta(loss, formula, {}, "np.")
    gradient = notation.times(f"X.T @ ({errors}) / len(y)", loss.weight)
    cost = notation.times(f"np.mean({losses})", loss.weight / divisor)
    return f"gradient = {gradient}", f"cost = {cost}"
