"""One update on a typed function, in symbols and with its numbers."""

import numpy as np

from gdcore.explain import formulas
from gdcore.explain.notation import tex
from gdcore.explain.worked_step import WorkedStep, states_around
from gdcore.solver.formula.optimizer import FormulaOptimizer
from gdcore.solver.formula.program import VARIABLES
from gdcore.solver.formula.record import FormulaRecord

LONGEST = 300  # characters of a formula that is worth printing


def worked_step(run: FormulaRecord, step: int) -> WorkedStep:
    problem = run.problem
    before, after = states_around(run, FormulaOptimizer(problem, run.settings.but(stop=None)), step)
    gradient = problem.gradients(before["theta"][None])[0]
    return WorkedStep(
        before, after, run.alpha_after(step), gradient, np.zeros(problem.n), None, False
    )


def symbols(run: FormulaRecord) -> list[str]:
    """Each variable in TeX."""
    return [f"{v[0]}_{{{v[1:]}}}" if v[1:] else v for v in run.problem.variables]


def model_lines(run: FormulaRecord) -> list[str]:
    """J and its slopes."""
    names = dict(zip(VARIABLES, symbols(run), strict=False))
    sides = ["J", *(rf"g_{{{n}}} = \frac{{\partial J}}{{\partial {n}}}" for n in names.values())]
    return [
        rf"{side} &= {tex(formula, names) if len(formula) <= LONGEST else r'\ldots'}"
        for side, formula in zip(sides, run.problem.formulas, strict=True)
    ]


def worked_lines(run: FormulaRecord, step: WorkedStep, done: int) -> list[str]:
    """The slopes, and then the rule's lines, with the numbers of the update after `done` others."""
    values = dict(zip(VARIABLES, step.before["theta"].tolist(), strict=False))
    slopes = [
        f"g_{{{name}}} &= {formulas.worked(formula if len(formula) <= LONGEST else '', values, g)}"
        for name, formula, g in zip(
            symbols(run), run.problem.formulas[1:], step.gradient, strict=True
        )
    ]
    named = {index: (name, name) for index, name in enumerate(symbols(run))}
    return slopes + formulas.update_lines(run, step, done, named)
