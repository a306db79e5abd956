"""A run's formulas as lines of TeX: in symbols, and with the numbers of one update."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

from gdcore.explain.notation import tex, without_divisor
from gdcore.explain.worked_step import WorkedStep
from gdcore.solver.record import Record
from gdcore.solver.rules import RULES
from gdcore.solver.scalings import SCALINGS
from gdcore.solver.schedules import SCHEDULES
from gdcore.solver.settings import SETTINGS
from gdcore.solver.trajectory import BaseTrajectory

_SYMBOLS = frozendict(
    {name: setting.symbol for name, setting in SETTINGS.items()},
    alpha=r"\alpha", t="t", passes=r"\text{passes}", y_hat=r"\hat y_i", y="y_i", z="z_i",
)  # fmt: skip


def _number(value: float, bracketed: bool = True) -> str:
    mantissa, _, exponent = f"{value + 0.0:.6g}".partition("e")
    text = rf"{{{mantissa} \times 10^{{{int(exponent)}}}}}" if exponent else mantissa
    return f"({text})" if bracketed and (value < 0 or exponent) else text


def subscripts(run: Record) -> range:
    """The number of each θ. θ₀ is only ever the intercept."""
    first = 1 - run.problem.first_slope
    return range(first, first + run.problem.n)


def _own(name: str, j: object) -> str:
    """The symbol of a quantity of which each θ has its own."""
    return rf"\theta_{{{j}}}" if name == "theta" else f"{name}_{{{j}}}"


def _factor(above: float, below: float, symbol: str, rows: int | None) -> str:
    """above·symbol / (below·rows), without what is 1. A sum has no `rows` to divide by."""
    above, below = (1, 1) if above == below else (above, below)
    top = symbol if above == 1 else f"{above:g}{symbol}"
    bottom = r" \cdot ".join([f"{below:g}"] * (below != 1) + [str(rows)] * (rows is not None))
    return rf"\frac{{{top or 1}}}{{{bottom}}}" if bottom else top


def _share(run: Record, below: float, symbol: str = "", rows: int | None = None) -> str:
    loss = run.problem.loss
    return _factor(loss.weight, below, symbol, None if loss.summed else rows or run.problem.m)


def cost_lines(run: Record) -> list[str]:
    """The prediction and the cost."""
    problem, loss, share = run.problem, run.problem.loss, partial(_share, run)
    has_features = bool(problem.rows.names)
    prediction = r"\textstyle\sum_j \theta_j x_{ij}" if has_features else r"\theta_0"
    if loss.classifies:
        prediction = rf"{tex(loss.probability_formula, _SYMBOLS)}, \quad z_i = {prediction}"
    lines = [rf"\hat y_i &= {prediction}"]

    formula, divisor = without_divisor(loss.formula)
    value = tex(formula, _SYMBOLS)
    if value != tex(formula, _SYMBOLS, bracketed=True):  # so it gets a line of its own
        lines.append(rf"\ell_i &= {value}")
        value = r"\ell_i"
    cost = rf"{share(divisor)} \sum_i {value}"
    if problem.ridge and has_features:
        cost += rf" + {share(2, r'\lambda')} \sum_{{j \ge 1}} \theta_j^2"
    return [*lines, f"J &= {cost}"]


def model_lines(run: Record, step: WorkedStep) -> list[str]:
    """The prediction, the cost and the gradient."""
    problem, loss, share = run.problem, run.problem.loss, partial(_share, run)
    has_features = bool(problem.rows.names)
    size, rows = (problem.m, "i") if step.used is None else (len(step.used), r"i \in \text{batch}")
    error = tex(loss.derivative_formula, _SYMBOLS, bracketed=True)
    gradient = rf"{share(1, rows=size)} \sum_{{{rows}}} {error}"
    gradient += r"\, x_{ij}" * has_features
    if problem.ridge and has_features:
        part = rf"\frac{{{size}}}{{{problem.m}}} \cdot " * (problem.share(size) != 1)
        gradient += rf" + {part}{share(1, r'\lambda')} \theta_j"
        gradient += r"\;{\scriptstyle (j \ge 1)}" if problem.intercept else ""
    return [*cost_lines(run), f"g_{{j}} &= {gradient}"]


def rule_lines(run: BaseTrajectory[Any]) -> list[str]:
    """The schedule, if α has one, and the update rule."""
    settings, lines = run.settings, []
    formula = RULES[settings.rule].formula
    symbols = _SYMBOLS | {name: _own(name, "j") for name in ("g", *formula)}
    if settings.schedule != "constant":
        rate = tex(SCHEDULES[settings.schedule].formula, symbols | {"alpha": r"\alpha_0"})
        lines.append(rf"\alpha &= {rate}")
    return lines + [
        rf"{symbols[name]} &\gets {tex(line, symbols)}" for name, line in formula.items()
    ]


def worked(formula: str, values: Mapping[str, float], result: float) -> str:
    """The formula, if there is one, with these numbers put in, and then its result."""
    numbers = {name: _number(value) for name, value in values.items()}
    return f"{f'{tex(formula, numbers)} = ' if formula else ''}{_number(result, False)}"


def worked_lines(run: Record, step: WorkedStep, done: int, indices: Iterable[int]) -> list[str]:
    """`update_lines` for these θ of a regression."""
    numbered = ((index, subscripts(run)[index]) for index in indices)
    return update_lines(run, step, done, {index: (_own("theta", j), j) for index, j in numbered})


def update_lines(
    run: BaseTrajectory[Any], step: WorkedStep, done: int, named: Mapping[int, tuple[str, object]]
) -> list[str]:
    """The rule's lines, with the numbers of the update after `done` others put in.

    `named` has the symbol and the subscript of each θ that is wanted, by its place.
    """
    settings, lines = run.settings, []
    if settings.schedule != "constant":
        decay, passes = settings.decay_over(run.iterations), done / run.steps_per_pass
        values = {"alpha": run.alpha, "decay": decay, "passes": passes}
        lines.append(
            rf"\alpha &= {worked(SCHEDULES[settings.schedule].formula, values, step.alpha)}"
        )
    for index, (symbol, j) in named.items():
        g, penalty = step.gradient[index], step.penalty[index]
        values = {name: each[index] for name, each in step.before.items()}
        values |= settings.hyperparameters | {"alpha": step.alpha, "t": done + 1, "g": g}
        if penalty:
            parts = {"rows": g - step.from_penalty[index], "penalty": penalty}
            lines.append(f"{_own('g', j)} &= {worked('rows + penalty * theta', values | parts, g)}")
        for name, line in RULES[settings.rule].formula.items():
            own = symbol if name == "theta" else _own(name, j)
            lines.append(rf"{own} &\gets {worked(line, values, step.after[name][index])}")
            values[name] = step.after[name][index]
    return lines


def unscaling_lines(run: Record) -> list[str]:
    """The coefficients b in the data's own units, from θ."""
    scaling = SCALINGS[run.settings.scale]
    lines = [rf"b_j &= \theta_j / \text{{{scaling.unit.word}}}_j"]
    if run.problem.intercept:
        lines.append(
            rf"b_0 &= \theta_0 - \textstyle\sum_j b_j \cdot \text{{{scaling.shift.word}}}_j"
        )
    return lines
