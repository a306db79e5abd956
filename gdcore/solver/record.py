"""A finished descent, and how it ended. `gdcore.Run` adds names and words to it."""

from functools import cached_property

import numpy as np

from gdcore.arrays import Floats
from gdcore.solver import theory
from gdcore.solver.status import Status, overshot, status_of
from gdcore.solver.trajectory import Trajectory


class Record(Trajectory):
    @cached_property
    def status(self) -> Status:
        return status_of(self)

    @property
    def passes_made(self) -> int:
        """The run's length: `iterations`, unless its stopping rule ended it sooner."""
        return self.last_step // self.steps_per_pass

    @property
    def gradient(self) -> Floats:
        """J's gradient at the last θ, over all the fitted rows."""
        with np.errstate(over="ignore", invalid="ignore"):
            return np.array(self.problem.gradients(self.thetas[-1:])[0])

    @property
    def final_excess(self) -> float:
        """The excess that is left: where the stopping rule left θ, or else the late mean."""
        return float(self.excess[-1]) if self.stopped else self.late_excess

    @property
    def optimum(self) -> Floats:
        """The best θ. Of many, the one that this run is heading for."""
        return self.problem.nearest_optimum(self.thetas[0 if self.status == "diverged" else -1])

    @property
    def limit(self) -> float | None:
        """The α above which this method must diverge, where theory gives one."""
        return theory.stability_limit(self.problem, self.settings)

    @cached_property
    def overshot(self) -> bool:
        """Whether J was ever many times what it started at."""
        if theory.only_descends(self.problem, self.settings, self.alpha):
            return False
        return overshot(self.problem, self.settings, self.costs.max())

    @property
    def ends_near(self) -> bool:
        """Whether the last J is within 1% of the least cost."""
        return bool(self.excess[-1] <= self.problem.near_enough)

    @cached_property
    def passes_to_near(self) -> float | None:
        """The passes over the data from which J stays within 1% of the least cost, for good."""
        (far,) = np.nonzero(self.excess > self.problem.near_enough)
        arrival = int(far[-1]) + 1 if len(far) else 0
        if arrival == len(self.steps) or self.status == "diverged":
            return None
        # Plain batch descent only ever goes down. Any other method may be flying through.
        downhill = theory.is_plain_batch(self.problem, self.settings)
        if downhill or self.status == "converged" or self.steps[arrival] <= 0.8 * self.last_step:
            return float(self.passes[arrival])
        return None
