"""A run's formulas as lines of TeX: in symbols, and with the numbers of one update."""

from collections.abc import Iterable
from string import Template

from gdcore.explain.worked_step import Update
from gdcore.solver.record import Record
from gdcore.solver.rules import RULES

_SYMBOLS = {
    "alpha": r"\alpha", "t": "t", "momentum": r"\mu", "rho": r"\rho", "beta1": r"\beta_1",
    "beta2": r"\beta_2", "epsilon": r"\varepsilon", "first": r"\alpha_0", "decay": "k",
    "passes": r"\text{passes}",
}  # fmt: skip
_SCHEDULES = {
    "inverse-time": Template(r"\frac{$first}{1 + $decay \cdot $passes}"),
    "exponential": Template(r"$first \cdot e^{-$decay \cdot $passes}"),
}
# What each scaling subtracts, and what it divides by.
SCALING_WORDS = {
    True: ("mean", "sd"),
    "population": ("mean", "sd"),
    "range": ("mean", "range"),
    "min-max": ("min", "range"),
}


def tex(value: float, bracketed: bool = True) -> str:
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


def model_lines(run: Record, update: Update) -> list[str]:
    """The prediction, the cost and the gradient."""
    problem, m, weight = run.problem, run.problem.m, int(run.problem.loss.weight)
    z = r"\textstyle\sum_j \theta_j x_{ij}"
    divisor = str(m) if weight == 2 else rf"2 \cdot {m}"
    if problem.logistic:
        prediction = rf"\frac{{1}}{{1 + e^{{-z_i}}}}, \quad z_i = {z}"
        cost = (
            rf"-\frac{{1}}{{{m}}} \sum_i \big(y_i \log \hat y_i \\ "
            r"&\qquad + (1 - y_i) \log (1 - \hat y_i)\big)"
        )
    else:
        prediction, cost = z, rf"\frac{{1}}{{{divisor}}} \sum_i (\hat y_i - y_i)^2"
    size, rows = (m, "i") if update.used is None else (len(update.used), r"i \in \text{batch}")
    gradient = rf"\frac{{{weight}}}{{{size}}} \sum_{{{rows}}} (\hat y_i - y_i)\, x_{{ij}}"
    if problem.ridge:
        cost += r"\\ &\qquad" if problem.logistic else ""
        cost += rf" + \frac{{\lambda}}{{{divisor}}} \sum_{{j \ge 1}} \theta_j^2"
        gradient += rf" + \frac{{{'2' if weight == 2 else ''}\lambda}}{{{m}}} \theta_j"
        gradient += r"\;{\scriptstyle (j \ge 1)}" if problem.intercept else ""
    return [rf"\hat y_i &= {prediction}", f"J &= {cost}", f"g_{{j}} &= {gradient}"]


def rule_lines(run: Record) -> list[str]:
    rule, lines = RULES[run.settings.rule], []
    symbols = _SYMBOLS | {name: _own(name, "j") for name in ("g", *rule.formula)}
    if schedule := _SCHEDULES.get(run.settings.schedule):
        lines.append(rf"\alpha &= {schedule.substitute(symbols)}")
    for name, line in rule.formula.items():
        lines.append(rf"{symbols[name]} &\gets {Template(line).substitute(symbols)}")
    return lines


def worked_lines(run: Record, update: Update, step: int, indices: Iterable[int]) -> list[str]:
    """The rule's lines for these θ, with the numbers put in."""
    settings, lines = run.settings, []
    shared = settings.hyper._asdict() | {"alpha": update.alpha, "t": step + 1}
    if schedule := _SCHEDULES.get(settings.schedule):
        decay, passes = settings.decay_over(run.iterations), step / run.steps_per_pass
        numbers = schedule.substitute(first=tex(run.alpha), decay=tex(decay), passes=tex(passes))
        lines.append(rf"\alpha &= {numbers} = {tex(update.alpha, False)}")
    for index in indices:
        j, g, penalty = subscripts(run)[index], update.gradient[index], update.from_penalty[index]
        if run.problem.penalty[index]:
            parts = rf"{tex(run.problem.penalty[index])} \cdot {tex(update.before['theta'][index])}"
            lines.append(f"{_own('g', j)} &= {tex(g - penalty, False)} + {parts} = {tex(g, False)}")
        values = shared | {name: each[index] for name, each in update.before.items()} | {"g": g}
        for name, line in RULES[settings.rule].formula.items():
            numbers = Template(line).substitute({key: tex(value) for key, value in values.items()})
            values[name] = update.after[name][index]
            lines.append(rf"{_own(name, j)} &\gets {numbers} = {tex(values[name], False)}")
    return lines


def unscaling_lines(run: Record) -> list[str]:
    shift, unit = (rf"\text{{{word}}}_j" for word in SCALING_WORDS[run.settings.scale])
    lines = [rf"b_j &= \theta_j / {unit}"]
    if run.problem.intercept:
        lines.append(rf"b_0 &= \theta_0 - \textstyle\sum_j b_j \cdot {shift}")
    return lines
