"""The steps, θ and costs of a finished descent, in plain arrays."""

from functools import cached_property

import numpy as np

from gdcore.arrays import Floats, Ints
from gdcore.solver import work
from gdcore.solver.optimizer import Optimizer
from gdcore.solver.problem import Problem
from gdcore.solver.rules import RULES
from gdcore.solver.schedules import SCHEDULES
from gdcore.solver.settings import Settings

MAX_COST = 1e300


class Trajectory:
    """A descent's history, for as long as its cost was finite. Making one runs the descent."""

    def __init__(self, optimizer: Optimizer, alpha: float, iterations: int) -> None:
        self.problem: Problem = optimizer.problem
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
        kept = len(thetas)
        if self.problem.quadratic:  # only a square can overflow while θ has not
            excess = self.problem.excess(thetas)
            finite = excess < MAX_COST
            kept = kept if finite.all() else int(np.argmin(finite))
            self.excess = excess[:kept]
        self.steps: Ints = steps[:kept]
        self.thetas: Floats = thetas[:kept]
        self.overflowed = kept < len(steps)

    @cached_property
    def costs(self) -> Floats:
        if self.problem.quadratic:
            return self.excess + self.problem.floor
        return np.minimum(self.problem.costs(self.thetas), MAX_COST)

    @cached_property
    def excess(self) -> Floats:
        """J − least cost, or J itself where that is not known."""
        return np.maximum(self.costs - self.problem.floor, 0)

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
    def least_cost(self) -> float:
        return self.problem.least_cost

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

    @property
    def late_excess(self) -> float:
        """The mean excess over the run's last quarter, which evens out any noise."""
        return float(self.excess[self.late].mean())
