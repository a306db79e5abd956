"""The update at the player's step, worked with this run's numbers, and the code that made it."""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import streamlit as st

from gdcore.arrays import Ints
from gdcore.charts.coefficient_paths import coefficient_paths_panel
from gdcore.charts.frames import frames
from gdcore.errors import InputError
from gdcore.explain import formulas, notation
from gdcore.explain.worked_step import WorkedStep, worked_step
from gdcore.export import html_tables
from gdcore.page import limits
from gdcore.page.evaluate import Shown
from gdcore.run import BaseRun
from gdcore.solver import descent, work
from gdcore.solver.rules import RULES
from gdcore.solver.scalings import SCALINGS
from gdcore.solver.schedules import SCHEDULES
from gdcore.solver.settings import SETTINGS, Settings
from gdcore.ui import components, state
from gdcore.ui.widgets import busy, control, plain
from gdcore.wording import number, subscript

type Function = Callable[..., Any]

MOST_ROWS, MOST_CELLS = 100, 4000  # in the table of errors

_STYLE = """<style>
.st-key-formulas { row-gap: 0; }
.st-key-formulas > * { max-width: 100%; }
.st-key-worked p { margin: 0.6em 0; padding-left: 2em; text-indent: -2em; }
.st-key-worked .katex * { text-indent: 0; }
@media (max-width: 640px) { .st-key-formulas .katex { font-size: 0.95em; } }
</style>"""


def show(shown: Shown) -> None:
    run = shown.run
    step = step_control(run.steps[frames(run)])
    with st.container(), np.errstate(all="ignore"):  # one element, so that those below stay open
        try:
            update = _update_after(run, step)
        except InputError as error:
            st.info(plain(str(error)))
        else:
            _update(shown, update, step)
            _errors(run, update)
            if run.settings.scale and run.problem.rows.names:
                _unscaling(run, update)
    loss = run.problem.loss
    own = [*filter(None, [loss.probability]), loss.derivative]
    code(run.settings, own, [descent.predict, descent.gradient, descent.update, descent.descend])
    if len(run.problem.rows.names) > 1:
        components.chart(
            "coefficient-paths", coefficient_paths_panel(run, answers=not shown.withheld)
        )


def step_control(steps: Ints) -> int:
    """Draws the box that moves the player, and returns its step: one of those that it has."""
    step = int(steps[steps.searchsorted(state.view().step, side="right") - 1])

    def go(wanted: int) -> None:
        if wanted > step:
            index = min(int(steps.searchsorted(wanted)), len(steps) - 1)
        else:
            index = int(steps.searchsorted(wanted, side="right")) - 1
        state.seek(int(steps[index]))

    control(
        st.number_input, "Pause the player at step", "step", step, go,
        min_value=0, max_value=int(steps[-1]), width=200,
    )  # fmt: skip
    st.html(_STYLE)
    return step


def _update_after(run: BaseRun, step: int) -> WorkedStep:
    problem, settings = run.problem, run.settings
    passes = step / run.steps_per_pass + 1
    seconds = passes * work.seconds_per_pass(problem, settings) + 1e-8 * problem.m * problem.n
    with busy("Replaying the run…"), limits.turn(seconds, work.bytes_needed(problem, settings)):
        update = worked_step(run, step)
    numbers = np.vstack([*update.after.values(), update.gradient, update.alpha * update.gradient])
    if not np.all(abs(numbers) < 1e300):
        raise InputError("The next update overflows: its numbers are too large for a computer.")
    return update


def lines(tex: list[str]) -> None:
    st.latex(r"\begin{aligned}" + r"\\[3pt]".join(tex) + r"\end{aligned}", width="content")


def _wrapping_lines(lines: list[str]) -> None:
    """Draws them as formulas within text, which a narrow screen can break after a sign."""
    inline = (rf"$\displaystyle {line.replace('&', '')}$" for line in lines)
    with st.container(key="worked", width="content"):
        st.markdown("\n\n".join(inline))


def _update(shown: Shown, update: WorkedStep, step: int) -> None:
    run = shown.run
    numbered = zip(formulas.subscripts(run), run.terms, strict=True)
    names = [f"θ{subscript(j)}: {term}" for j, term in numbered]
    general = formulas.model_lines(run, update) + formulas.rule_lines(run)
    worked = formulas.worked_lines(run, update, step, shown.axes if run.problem.n > 1 else [0])
    worked_update(shown, update, step, names, general, worked)


def worked_update(
    shown: Shown[Any],
    update: WorkedStep,
    step: int,
    names: list[str],
    general: list[str],
    worked: list[str],
) -> None:
    """Draws the `general` formulas, the `worked` ones, and a table of the update."""
    run = shown.run
    whose = "Run 1, from" if len(shown.runs) > 1 else "From"
    st.markdown(f"**{whose} step {step:,} to step {step + 1:,}**")
    with st.container(horizontal=True, gap="medium", key="formulas"):
        lines(general)
        _wrapping_lines(worked)

    before, after = update.before["theta"], update.after["theta"]
    columns = {
        "Term" if shown.model else "Variable": names,
        "θ": before,
        "Gradient g": update.gradient,
    }
    if run.settings.rule == "plain":
        columns["α·g"] = update.alpha * update.gradient
    else:
        columns["Change"] = after - before
    columns["New θ"] = after
    st.html(html_tables.table("The update", list(columns), zip(*columns.values(), strict=True)))
    if update.follows_rounding:
        st.caption("Part of this gradient is 0 but for rounding, which the rule cannot know.")


def _errors(run: BaseRun, update: WorkedStep) -> None:
    problem = run.problem
    size = problem.m if update.used is None else len(update.used)
    if size > MOST_ROWS or size * 2 * problem.n > MOST_CELLS:
        return
    used = np.arange(size) if update.used is None else update.used
    rows, loss, first = problem.take(used), problem.loss, problem.first_slope
    x, y, z = rows[:, :-1], rows[:, -1], rows[:, :-1] @ update.before["theta"]
    errors = problem.per_row(loss.derivative, z, y)
    products = errors[:, None] * x
    features = [f"x{subscript(j)}" for j in formulas.subscripts(run)[first:]]
    error, symbols = loss.derivative_formula, {p: SETTINGS[p].symbol for p in loss.parameters}
    header = ["Row", *features, "y", "ŷ", notation.plain(error, symbols)]
    header += [notation.plain(f"({error}) * x", symbols | {"x": name}) for name in features]
    values = np.column_stack([x[:, first:], y, loss.prediction(z), errors, products[:, first:]])
    positions = run.model.positions[used]
    names = run.model.row_names[positions] if run.model.has_row_names else positions + 1
    body = [[str(name), *row] for name, row in zip(names, values.tolist(), strict=True)]

    cancelled = (update.gradient == 0) & (update.from_penalty == 0)
    how, total = ("Sum", products.sum(axis=0)) if loss.summed else ("Mean", products.mean(axis=0))
    sums = {how: np.where(cancelled, 0.0, total)}
    if loss.weight != 1:
        times = "Twice" if loss.weight == 2 else f"{number(loss.weight)} times"
        sums[f"{times} that"] = loss.weight * sums[how]
    if problem.ridge and features:
        sums |= {"The penalty adds": update.from_penalty, "In all": update.gradient}
    labels = [*list(sums)[:-1], f"{list(sums)[-1]}: the gradient"]
    blanks = [""] * (len(header) - 1 - problem.n)
    totals = [[label, *blanks, *each] for label, each in zip(labels, sums.values(), strict=True)]
    st.markdown("**The errors that make up the gradient**")
    st.html(html_tables.table("The rows' errors", header, [*totals, *body]))


def _unscaling(run: BaseRun, update: WorkedStep) -> None:
    theta, scaling, first = update.before["theta"], run.problem.scaling, run.problem.first_slope
    b = scaling.coefficients(theta)
    convention = SCALINGS[run.settings.scale]
    shift_name, unit_name = convention.shift.word, convention.unit.word
    pairs = zip(theta[first:], scaling.unit, strict=True)
    columns: dict[str, list[Any]] = {
        "Term": list(run.problem.rows.names),
        shift_name: scaling.shift.tolist(),
        unit_name: scaling.unit.tolist(),
        "Working": [f"({number(scaled, 6)}) / {number(unit, 6)}" for scaled, unit in pairs],
        "b": b[first:].tolist(),
    }
    if run.problem.intercept:
        pairs = zip(b[1:], scaling.shift, strict=True)
        products = [f"({number(slope, 6)}) · ({number(shift, 6)})" for slope, shift in pairs]
        total = (
            products[0] if len(products) == 1 else f"({number(float(b[1:] @ scaling.shift), 6)})"
        )
        last = [run.terms[0], "", "", f"{number(theta[0], 6)} − {total}", b[0]]
        for column, cell in zip(columns.values(), last, strict=True):
            column.append(cell)
    else:
        del columns[shift_name]
    st.markdown("**From θ back to the data's own units**")
    lines(formulas.unscaling_lines(run))
    st.html(
        html_tables.table("Undoing the scaling", list(columns), zip(*columns.values(), strict=True))
    )


def code(settings: Settings, own: list[Function], loop: list[Function]) -> None:
    """Draws the source of the problem's `own` functions and of the rule, and then of the `loop`."""
    chosen: list[Function] = [*own, RULES[settings.rule].update]
    chosen += [] if settings.schedule == "constant" else [SCHEDULES[settings.schedule].rate]
    st.markdown(f"**The code**, as it runs: this run's {'`derivative` and ' * bool(own)}`rule`")
    st.code(_source(*chosen), wrap_lines=True)
    with st.expander("The loop that calls them, in `solver/descent.py`"):
        st.code(_source(*loop))


@cache
def _source(*functions: Function) -> str:
    """The functions' source, without their decorators, which only register them."""
    sources = map(inspect.getsource, functions)
    return "\n\n".join(source[max(source.find("def "), 0) :] for source in sources)
