"""A descent on a formula: descent.py's loop, rules and schedules, with the formula's gradient."""

import math
from typing import Any

from gdcore.arrays import Floats
from gdcore.solver.descent import Batch, Plan
from gdcore.solver.formula.problem import FormulaProblem
from gdcore.solver.formula.program import execute
from gdcore.solver.optimizer import BaseOptimizer
from gdcore.solver.rules import Memories, Step, Update
from gdcore.solver.settings import Settings
from gdcore.solver.speed import compilable, note_cost, note_update


@compilable
def formula_update(
    compute: Any,
    rule: Update,
    plan: Plan,
    penalty: None,
    batch: Batch,
    theta: Floats,
    memories: Memories,
    step: Step,
) -> None:
    """Moves every θⱼ against its gradient, all of which are found before any θ moves."""
    program: Any = batch.rows  # a formula has no rows, and its program stands in their place
    values = batch.sums
    compute(program, values, theta)
    cost = values[program[0, 0]]
    note_cost(plan.watch, cost)
    for j in range(len(theta)):
        g = cost if math.isnan(cost) else values[program[0, 1 + j]]  # log x has no slope below 0
        note_update(plan.watch, j, theta[j], g)
        theta[j] = rule(theta[j], g, memories[j], step)


class FormulaOptimizer(BaseOptimizer[FormulaProblem]):
    notes_cost = True

    def __init__(self, problem: FormulaProblem, settings: Settings) -> None:
        program = problem.program
        super().__init__(
            problem,
            settings,
            problem.start(settings),
            (formula_update, execute),
            (program.instructions, program.workspace()),
            batch_size=len(program.instructions),
        )
