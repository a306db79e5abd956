"""The student's run, for the race against the right one."""

import numpy as np

from gdcore.arrays import Floats
from gdcore.check.answer import Answer, Comparison
from gdcore.check.ending import length
from gdcore.check.finding import StudentRun
from gdcore.check.program import Program
from gdcore.check.simulator import Simulator
from gdcore.solver import work

MOST_FRAMES = 2000


def _in_right_theta(simulator: Simulator, coefficients: Floats) -> Floats:
    return simulator.problem.scaling.theta(coefficients[:, -simulator.problem.n :])


@np.errstate(all="ignore")
def of_program(simulator: Simulator, program: Program) -> StudentRun:
    """The run that this program makes. An exact fit has only its end."""
    per_pass, passes = simulator.run.steps_per_pass, length(simulator, program)
    most = min(MOST_FRAMES, work.most_costs(simulator.problem, passes))
    steps = work.kept_steps(passes * per_pass, most)[-1 if program.exact else 0 :]
    thetas = simulator.thetas(program, steps / per_pass)
    lines = _in_right_theta(simulator, simulator.problem_of(program).scaling.coefficients(thetas))
    true_costs = program.costing == simulator.asked.costing
    return StudentRun(steps, lines, None if true_costs else simulator.costs(program, thetas))


def as_pasted(answer: Answer, right: Comparison) -> StudentRun | None:
    """The run where no program explains it: only the given costs, or the last θ."""
    run = answer.simulator.run
    if answer.costs and len(answer.costs.values) > 1 and not right.costs_fit:
        steps, first = np.unique(np.rint(right.passes * run.steps_per_pass), return_index=True)
        return StudentRun(steps.astype(np.int64), None, answer.costs.values[first])
    if answer.theta and len(answer.theta.values) == run.problem.n and not right.theta_fits:
        theta = answer.theta.values[None]
        theta = _in_right_theta(answer.simulator, theta) if right.own_units else theta
        return StudentRun(np.array([run.last_step]), theta, None)
    return None
