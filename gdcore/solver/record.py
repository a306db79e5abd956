"""The record of a finished descent, in plain arrays. `gdcore.Run` adds names and words to it."""

from functools import cached_property

import numpy as np

from gdcore.arrays import Floats, Ints
from gdcore.solver import theory, work
from gdcore.solver.optimizer import Optimizer
from gdcore.solver.problem import Problem
from gdcore.solver.rules import RULES
from gdcore.solver.settings import Settings
from gdcore.solver.status import Status, status_of

MAX_COST = 1e300


class Record:
    """Making one descends. Its history lasts for as long as the cost was finite."""

    def __init__(self, optimizer: Optimizer, alpha: float, iterations: int) -> None:
        self.problem: Problem = optimizer.problem
        self.alpha, self.iterations = alpha, iterations
        self.settings: Settings = optimizer.settings.but(alpha=alpha, iterations=iterations)
        self.steps_per_pass = optimizer.steps_per_pass
        self.last_step = iterations * optimizer.steps_per_pass

        steps = work.kept_steps(self.last_step, work.most_costs(self.problem, iterations))
        thetas = optimizer.begin(alpha, iterations).advance(steps)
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
            return self.excess + self.least_cost
        return np.minimum(self.problem.costs(self.thetas), MAX_COST)

    @cached_property
    def excess(self) -> Floats:
        """J − least cost."""
        return np.maximum(self.costs - self.least_cost, 0)

    @cached_property
    def passes(self) -> Floats:
        return self.steps / self.steps_per_pass

    @cached_property
    def status(self) -> Status:
        return status_of(self)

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
    def optimum(self) -> Floats:
        """The best θ. Of many, the one that this run is heading for."""
        return self.problem.nearest_optimum(self.thetas[0 if self.status == "diverged" else -1])

    @property
    def stochastic(self) -> bool:
        return self.steps_per_pass > 1

    @property
    def noisy(self) -> bool:
        """Whether θ may go on moving at the optimum."""
        return self.stochastic or RULES[self.settings.rule].adaptive

    @property
    def pass_name(self) -> str:
        return work.pass_name(self.problem, self.settings)

    @property
    def limit(self) -> float | None:
        """The α above which this method must diverge, where theory gives one."""
        return theory.stability_limit(self.problem, self.settings)

    @property
    def late_excess(self) -> float:
        """The mean over the run's last quarter, which evens out any noise."""
        return float(self.excess[self.steps.searchsorted(self.steps[-1] * 3 // 4) :].mean())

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
        downhill = self.settings.rule == "plain" and not self.stochastic
        if downhill or self.status == "converged" or self.steps[arrival] <= 0.8 * self.last_step:
            return float(self.passes[arrival])
        return None
