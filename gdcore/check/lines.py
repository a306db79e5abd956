"""The right lines of code, and each way of scaling in words."""

from functools import cache

from gdcore.explain import notation
from gdcore.solver.losses import Loss
from gdcore.solver.record import Record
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


def gradient_line(run: Record) -> str:
    """Code for this run's gradient, with its penalty."""
    line = _lines(run.problem.loss)[0]
    if not run.problem.ridge:
        return line
    slopes = "[1:]" * run.problem.intercept
    m = run.problem.m if run.stochastic else "len(y)"  # all the rows, and not a batch's
    lam = f"lam / {m}"
    if run.problem.loss.summed:
        lam = f"lam * len(y) / {m}" if run.stochastic else "lam"
    penalty = notation.times(f"{lam} * theta{slopes}", run.problem.loss.weight)
    return f"{line}\ngradient{slopes} += {penalty}"


def step_line(run: Record) -> str:
    """Code for the gradient and, under the plain rule, for the step."""
    return gradient_line(run) + "\ntheta = theta - alpha * gradient" * (
        run.settings.rule == "plain"
    )


def cost_line(run: Record) -> str:
    """Code for this run's cost, with its penalty."""
    line = _lines(run.problem.loss)[1]
    if not run.problem.ridge:
        return line
    lam = "lam" if run.problem.loss.summed else "lam / len(y)"
    squares = f"{lam} * np.sum(theta{'[1:]' * run.problem.intercept} ** 2)"
    return f"{line}\ncost += {notation.times(squares, run.problem.loss.weight / 2)}"


@cache
def _lines(loss: Loss) -> tuple[str, str]:
    def code(formula: str) -> str:
        if loss.classifies:  # a student may have no function called sigmoid
            formula = notation.code(formula, {"y_hat": f"({loss.probability_formula})"})
        return notation.in_x_and_theta(loss, formula, {}, "np.")

    formula, divisor = notation.without_divisor(loss.finite_formula or loss.formula)
    total, divided = ("sum", "") if loss.summed else ("mean", " / len(y)")
    gradient = notation.times(f"X.T @ ({code(loss.derivative_formula)}){divided}", loss.weight)
    cost = notation.times(f"np.{total}({code(formula)})", loss.weight / divisor)
    return f"gradient = {gradient}", f"cost = {cost}"
