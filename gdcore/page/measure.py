"""What the runs of a race are compared by, where each may have a J of its own."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gdcore.arrays import Floats
from gdcore.run import BaseRun
from gdcore.solver.rows import Rows
from gdcore.solver.trajectory import MAX_COST


@dataclass(frozen=True)
class Measure:
    """A number that means the same for each run of a race."""

    name: str
    one_least: bool = False  # whether the runs have one J, and one least of it
    is_j: bool = False
    is_loss: bool = True  # whether it is each run's own J less its penalty, as a held-out cost is
    caveat: str = ""

    @property
    def reason(self) -> str:
        said = f"The runs' J differ, so they are compared by {self.name}{self.caveat}."
        return "" if self.is_j else said

    def of(self, run: BaseRun, thetas: Floats, held: Rows | None = None) -> Floats:
        """Its value at each θ: on the fitted rows, or else on those that are `held` out."""
        problem, rows = run.problem, held or run.model.rows
        if self.is_j and held is None:
            values = problem.costs(thetas)
        elif self.is_loss:
            values = problem.unpenalised_costs(rows, thetas)
        else:
            values = np.sqrt(problem.mean_squared_errors(rows, thetas))
        return np.fmin(values, MAX_COST)

    def at_optimum(self, run: BaseRun) -> float:
        return run.problem.floor if self.is_j else float(self.of(run, run.optimum[None])[0])


ONE_J = Measure("J", one_least=True, is_j=True)
J = Measure("J", is_j=True)  # with other terms, some runs can get lower than others
UNPENALISED = Measure("J without the penalty")
RMSE = Measure("RMSE", is_loss=False)


def shared_measure(runs: Sequence[BaseRun]) -> Measure:
    """The measure nearest to their own J that runs on the same rows share."""
    if len({(run.settings.loss, run.problem.loss_parameters) for run in runs}) > 1:
        squared = all(run.problem.quadratic for run in runs)
        return RMSE if squared else replace(RMSE, caveat=", which favours squared error")
    # A penalty is on θ, which other terms or another scaling give another meaning.
    penalties = {(run.settings.ridge, run.settings.scale, *run.terms) for run in runs}
    if len(penalties) > 1 and any(run.settings.ridge for run in runs):
        return UNPENALISED
    least, rounding = runs[0].problem.floor, 1e-12 * runs[0].problem.typical_cost
    alike = all(math.isclose(run.problem.floor, least, abs_tol=rounding) for run in runs)
    return ONE_J if alike else J
