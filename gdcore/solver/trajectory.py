"""The steps, θ and costs of a finished descent, in plain arrays."""

from functools import cached_property

import numpy as np

from gdcore.arrays import Floats, Ints, Mask
from gdcore.solver import work
from gdcore.solver.objective import Objective
from gdcore.solver.optimizer import BaseOptimizer, Optimizer
from gdcore.solver.problem import Problem
from gdcore.solver.rules import RULES
from gdcore.solver.schedules import SCHEDULES
from gdcore.solver.settings import Settings

MAX_COST = 1e300


class BaseTrajectory[P: Objective]:
    """A descent's history, for as long as its cost was finite. Making one runs the descent."""

    def __init__(self, optimizer: BaseOptimizer[P], alpha: float, iterations: int) -> None:
        self.problem: P = optimizer.problem
        self.alpha, self.iterations = alpha, iterations
        self.settings: Settings = optimizer.settings.but(alpha=alpha, iterations=iterations)
        self.steps_per_pass = optimizer.steps_per_pass
        self.last_step = iterations * optimizer.steps_per_pass

        steps = work.kept_steps(self.last_step, work.most_costs(self.problem, iterations))
        thetas = optimizer.begin(alpha, iterations).advance(steps)
        self.stopped = optimizer.stopped_at is not None  # by its stopping rule
        if optimizer.stopped_at is not None:
            self.last_step = optimizer.stopped_at
            steps = np.append(steps[steps < self.last_step], self.last_step)
            thetas = thetas[: len(steps)]
        self.steps: Ints = steps[: len(thetas)]
        self.thetas: Floats = thetas
        self.overflowed = len(thetas) < len(steps)

    def keep_while(self, finite: Mask) -> int:
        """Cuts the history before the first record that is not `finite`, and returns its length."""
        if not finite.all():
            kept = int(np.argmin(finite))
            self.steps, self.thetas, self.overflowed = self.steps[:kept], self.thetas[:kept], True
        return len(self.steps)

    @cached_property
    def costs(self) -> Floats:
        return np.minimum(self.problem.costs(self.thetas), MAX_COST)

    @cached_property
    def passes(self) -> Floats:
        return self.steps / self.steps_per_pass

    @property
    def theta(self) -> Floats:
        return np.array(self.thetas[-1])

    @property
    def cost(self) -> float:
        return float(self.costs[-1])

    @property
    def stochastic(self) -> bool:
        return self.steps_per_pass > 1

    @property
    def noisy(self) -> bool:
        """Whether θ may go on moving at the optimum."""
        return self.stochastic or RULES[self.settings.rule].adaptive

    def alpha_after(self, passes: float) -> float:
        """α, as the schedule has lowered it after so many passes."""
        decay = self.settings.decay_over(self.iterations)
        return SCHEDULES[self.settings.schedule].rate(self.alpha, decay, passes)

    @property
    def pass_name(self) -> str:
        return work.pass_name(self.problem, self.settings)

    @property
    def late(self) -> slice:
        """The records of the run's last quarter."""
        return slice(self.steps.searchsorted(self.steps[-1] * 3 // 4), None)


class Trajectory(BaseTrajectory[Problem]):
    """That of a J which has one least cost to be measured from."""

    def __init__(self, optimizer: Optimizer, alpha: float, iterations: int) -> None:
        super().__init__(optimizer, alpha, iterations)
        if self.problem.quadratic:  # only a square can overflow while θ has not
            excess = self.problem.excess(self.thetas)
            self.excess = excess[: self.keep_while(excess < MAX_COST)]
            self.costs = self.excess + self.problem.floor

    @cached_property
    def excess(self) -> Floats:
        """J − least cost, or J itself where that is not known."""
        return np.maximum(self.costs - self.problem.floor, 0)

    @property
    def least_cost(self) -> float:
        return self.problem.least_cost

    @property
    def late_excess(self) -> float:
        """The mean excess over the run's last quarter, which evens out any noise."""
        return float(self.excess[self.late].mean())
