"""The update at the player's step, worked with this run's numbers."""

import inspect
from string import Template

import numpy as np
import streamlit as st

from gdcore.charts.courses import courses_panel
from gdcore.charts.fit import SMALL
from gdcore.charts.frames import frames
from gdcore.explain.arithmetic import Update, update_after
from gdcore.export import markup
from gdcore.page.evaluate import Shown
from gdcore.run import Run
from gdcore.solver.rules import RULES
from gdcore.ui import stage
from gdcore.ui.widgets import busy, control
from gdcore.wording import number, subscript

_STATE = ("theta", "v", "s")
_SYMBOLS = {
    "theta": r"\theta_j", "g": "g_j", "v": "v_j", "s": "s_j", "t": "t", "alpha": r"\alpha",
    "momentum": r"\mu", "rho": r"\rho", "beta1": r"\beta_1", "beta2": r"\beta_2",
    "epsilon": r"\varepsilon",
}  # fmt: skip


def show(shown: Shown) -> None:
    run = shown.run
    step = _step_control(run)
    with busy("Replaying the run…"), np.errstate(all="ignore"):
        update = update_after(run, step)
    if np.all(abs(np.vstack([update.after, update.gradient])) < 1e300):
        _update(run, update, step, shown.axes)
        if run.settings.scale:
            _unscaling(run, update)
        if run.rows_used <= SMALL:
            _errors(run, update)
    else:
        st.info("The next update overflows: its numbers are too large for a computer to hold.")

    st.markdown("**The rule's source**, as it runs")
    source = inspect.getsource(RULES[run.settings.rule].update)
    st.code(source[source.index("def ") :], wrap_lines=True)
    if len(run.terms) > 2:
        stage.chart("courses", courses_panel(run))


def _step_control(run: Run) -> int:
    """Moves the player, and so keeps to the steps that the player has."""
    steps = run.steps[frames(run)]
    step = int(steps[steps.searchsorted(stage.worked_step(), side="right") - 1])

    def go(wanted: int) -> None:
        index = int(steps.searchsorted(wanted, side="left" if wanted > step else "right"))
        stage.seek(int(steps[min(index - (wanted <= step), len(steps) - 1)]))

    control(
        st.number_input, "Pause the player at step", "step", step, go,
        min_value=0, max_value=int(steps[-1]), width=200,
    )  # fmt: skip
    return step


def tex(value: float, bracketed: bool = True) -> str:
    mantissa, _, exponent = f"{value + 0.0:.6g}".partition("e")
    text = rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else mantissa
    return f"({text})" if bracketed and (value < 0 or exponent) else text


def _lines(lines: list[str]) -> None:
    st.latex(r"\begin{aligned}" + r"\\[3pt]".join(lines) + r"\end{aligned}", width="content")


def _update(run: Run, update: Update, step: int, axes: tuple[int, int]) -> None:
    formula = {name: Template(line) for name, line in RULES[run.settings.rule].formula.items()}
    size = run.rows_used if update.used is None else len(update.used)
    st.markdown(f"**From step {step:,} to step {step + 1:,}**")
    _lines(
        [rf"g_j &= \frac{{1}}{{{size}}} \sum_i (\hat y_i - y_i)\, x_{{ij}}"]
        + [
            rf"{_SYMBOLS[name]} &\gets {line.substitute(_SYMBOLS)}"
            for name, line in formula.items()
        ]
    )
    worked = []
    for j in axes:
        values = run.settings.hyper._asdict() | dict(zip(_STATE, update.before[:, j], strict=True))
        values |= {"g": update.gradient[j], "alpha": update.alpha, "t": step + 1}
        for name, line in formula.items():
            numbers = line.substitute({key: tex(value) for key, value in values.items()})
            values[name] = update.after[_STATE.index(name), j]
            symbol = _SYMBOLS[name].replace("_j", f"_{{{j}}}")
            worked.append(rf"{symbol} &\gets {numbers} = {tex(values[name], False)}")
    _lines(worked)

    names = [f"θ{subscript(j)}: {term}" for j, term in enumerate(run.terms)]
    columns = (
        update.before["theta"],
        update.gradient,
        update.alpha * update.gradient,
        update.after["theta"],
    )
    header = ["Term", "θ", "Gradient g", "α·g", "New θ"]
    st.html(markup.table("The update", header, zip(names, *columns, strict=True)))


def _errors(run: Run, update: Update) -> None:
    used = np.arange(run.rows_used) if update.used is None else update.used
    rows = run.problem.every_row()[used]
    x, y = rows[:, :-1], rows[:, -1]
    predicted = x @ update.before["theta"]
    errors, others = predicted - y, range(1, x.shape[1])
    positions = run.model.positions[used]
    names = run.model.row_names[positions] if run.model.has_row_names else positions + 1
    header = ["Row", *(f"x{subscript(j)}" for j in others), "y", "ŷ", "ŷ − y"]
    header += [f"(ŷ − y)·x{subscript(j)}" for j in others]
    values = np.column_stack([x[:, 1:], y, predicted, errors[:, None] * x])
    body = [[str(name), *row] for name, row in zip(names, values.tolist(), strict=True)]
    mean = ["Mean: the gradient", *[""] * (len(others) + 2), *update.gradient]
    st.markdown("**The errors that make up the gradient**")
    st.html(markup.table("The rows' errors", header, [mean, *body]))


def _unscaling(run: Run, update: Update) -> None:
    theta, scaling = update.before["theta"], run.problem.scaling
    b = scaling.coefficients(theta)
    st.markdown("**From θ back to the data's own units**")
    _lines([r"b_j &= \theta_j / \text{sd}_j", r"b_0 &= \theta_0 - \sum_j b_j \cdot \text{mean}_j"])
    n = [[number(value, 6) for value in row] for row in (theta, b, scaling.shift, scaling.unit)]
    rows = [
        [term, mean, sd, f"({scaled}) / {sd}", slope]
        for term, scaled, slope, mean, sd in zip(
            run.terms[1:], n[0][1:], n[1][1:], n[2], n[3], strict=True
        )
    ]
    products = [f"({slope})·({mean})" for slope, mean in zip(n[1][1:], n[2], strict=True)]
    total = " − ".join(products) if len(products) <= 2 else f"({number(theta[0] - b[0], 6)})"
    rows.append([run.terms[0], "", "", f"{n[0][0]} − {total}", n[1][0]])
    st.html(markup.table("Undoing the scaling", ["Term", "Mean", "sd", "Working", "b"], rows))
