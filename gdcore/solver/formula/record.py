"""A finished descent on a formula, and how it ended."""

from functools import cached_property
from typing import Literal

import numpy as np

from gdcore.arrays import Floats, Mask
from gdcore.solver.formula.features import LevelPoint, endless_fall, level_point
from gdcore.solver.formula.optimizer import FormulaOptimizer
from gdcore.solver.formula.problem import FormulaProblem
from gdcore.solver.problem import TOLERANCE
from gdcore.solver.rules import RULES
from gdcore.solver.status import FORESIGHT, Status
from gdcore.solver.trajectory import MAX_COST, BaseTrajectory

type Ending = Literal["arrived", "outside", "falling", "rising", "hopping", "wandering", "underway"]

_STATUS: frozendict[str, Status] = frozendict(
    arrived="converged", outside="diverged", falling="diverged", rising="diverged",
    hopping="hovering", wandering="hovering", underway="unfinished",
)  # fmt: skip


class FormulaRecord(BaseTrajectory[FormulaProblem]):
    """`later` holds θ from the last on record onwards, had the run gone on for a while.

    If J comes to have no finite value there, `last_finite` is the place before that.
    """

    def __init__(self, optimizer: FormulaOptimizer, alpha: float, iterations: int) -> None:
        super().__init__(optimizer, alpha, iterations)
        costs = self.problem.costs(self.thetas)
        self.costs = costs[: self.keep_while(abs(costs) < MAX_COST)]
        if self.overflowed:  # the history is thinned, so it may end a little before the run does
            optimizer.begin(alpha, iterations).advance(self.steps[-1:])
        last = int(self.steps[-1])
        later = optimizer.advance(np.arange(last + 1, last + FORESIGHT + last // 400))
        self.later = np.vstack([self.theta, later, optimizer.theta])
        self.later_costs = self.problem.costs(self.later)
        finite = (abs(self.later_costs) < MAX_COST) & (abs(self.later) < 1e150).all(axis=1)
        self.last_finite = None if finite.all() else int(finite.argmin()) - 1

    @property
    def gradient(self) -> Floats:
        return np.array(self.problem.gradients(self.thetas[-1:])[0])

    @property
    def status(self) -> Status:
        return _STATUS[self.ending]

    def allowed_by(self, theta: Floats) -> float | None:
        """The largest α with which this method is stable at θ's curvature, where theory says."""
        limit, steepest = RULES[self.settings.rule].limit, self.problem.curvatures(theta)[-1]
        if limit is None or not steepest > 1e-150:
            return None
        return float(limit(**self.settings.hyperparameters) / steepest)

    @cached_property
    def limit(self) -> float | None:
        """The α above which this method is unstable everywhere, which only a quadratic has."""
        steady = self.problem.has_constant_curvature and self.settings.schedule == "constant"
        return self.allowed_by(self.theta) if steady else None

    @cached_property
    def point(self) -> LevelPoint | None:
        """The level point at which it has arrived, if it has."""
        point = None if self.overflowed else level_point(self.problem, self.theta)
        if point is None or not self.is_near(point, self.later[:3]).all():
            return None
        allowed = self.allowed_by(point.theta)
        too_long = allowed is not None and self.alpha_after(self.iterations) > allowed
        unstable = too_long or point.kind not in ("minimum", "level")
        now, then = abs(self.later[[0, -1]] - point.theta)
        passes_by = unstable and not self.stopped and not np.all(then <= now)
        return None if passes_by else point

    def is_near(self, point: LevelPoint, thetas: Floats) -> Mask:
        """Whether each θ is within 0.1% of the point's size, and of the way there."""
        way = abs(self.thetas[0] - point.theta).max()
        size = np.maximum(abs(point.theta), 1)
        reach = TOLERANCE * np.minimum(size, way) + 1e-12 * abs(point.theta)
        near: Mask = (abs(thetas - point.theta) <= reach).all(axis=1)
        return near

    @cached_property
    def arrival(self) -> int | None:
        """The first step on record from which θ stays at its level point."""
        if self.point is None:
            return None
        far = np.flatnonzero(~self.is_near(self.point, self.thetas))
        return int(self.steps[far.max(initial=-1) + 1])

    @property
    def least_cost(self) -> float:
        """The least J, if the run has arrived at what is known to be that. Otherwise NaN."""
        return self.point.cost if self.point and self.point.is_least else np.nan

    @cached_property
    def fall(self) -> Floats | None:
        """The direction in which θ is heading, if J falls for ever that way."""
        end = len(self.later) - 1 if self.last_finite is None else self.last_finite + 1
        path = np.vstack([self.thetas[-3:-1], self.later[:end]])
        costs = self.problem.costs(path[-3:])
        if len(path) < 2 or np.any(np.diff(costs) > 0) or costs[-1] >= self.costs[0]:
            return None
        return endless_fall(self.problem, path[-1], path[-1] - path[-2])

    @cached_property
    def ending(self) -> Ending:
        if self.point is not None:
            return "arrived"
        if self.last_finite is not None and self._leaves_domain(self.last_finite):
            return "outside" if self.overflowed else "underway"
        if self.fall is not None:
            return "falling"
        if self.last_finite is not None or self._grows():
            return "rising" if self.overflowed or self._has_overshot() else "underway"
        if self._hops():
            return "hopping"
        return "wandering" if self._wanders() else "underway"

    def _leaves_domain(self, last: int) -> bool:
        """Whether J or its slope has no value at a θ that is nowhere near overflowing."""
        thetas, costs = self.later[last : last + 2], self.later_costs[last : last + 2]
        if not (abs(costs[0]) < 1e30 and abs(thetas[0]).max() < 1e15):
            return False
        if not np.isfinite(self.problem.gradients(thetas[:1])).all():
            return True
        return bool(abs(thetas[1]).max() < 1e15 and not self.problem.overflows(thetas[1]))

    def _grows(self) -> bool:
        unstable = self.limit is not None and self.alpha > self.limit * (1 + 1e-12)
        return bool(unstable and self.later_costs[-1] > self.later_costs[-4])

    def _has_overshot(self) -> bool:
        return self._grows() or bool(np.any(np.diff(self.costs) > 0)) or self.limit is not None

    def _hops(self) -> bool:
        """Whether θ goes back and forth between two points, and is still at them much later."""
        if len(self.steps) < 3 or len(self.later) < 5:
            return False
        one, other = self.later[:2]
        hop = abs(one - other).max()
        far = self.later[:-1]
        repeats = max(abs(far[::2] - one).max(), abs(far[1::2] - other).max()) <= 1e-3 * hop
        return bool(repeats and hop > 1e-9 * abs(one).max())

    def _wanders(self) -> bool:
        """Whether J goes up and down at the end, and does so as widely much later."""
        now, then = self.costs[self.late], self.later_costs[-FORESIGHT // 4 :]
        if len(now) < 5 or not np.any(np.diff(now) > 1e-12 * abs(now[1:])):
            return False
        return bool(np.any(np.diff(then) > 0) and np.ptp(then) > np.ptp(now) / 2)
