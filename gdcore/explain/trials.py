"""What would happen with other settings. A verdict names nothing that it has not tried."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from gdcore.arrays import Floats
from gdcore.cache import cached
from gdcore.solver import theory, tuning, work
from gdcore.solver.optimizer import Optimizer
from gdcore.solver.problem import TOLERANCE, Problem
from gdcore.solver.problems import Problems
from gdcore.solver.record import Record
from gdcore.solver.rules import RULES
from gdcore.solver.settings import Settings
from gdcore.wording import round_down, round_up

MOST_ITERATIONS = 10_000_000  # that a remedy proposes
# Estimates, not clocks, so that a run has the same verdict everywhere.
SECONDS_IN_ALL = 0.6
SECONDS_EACH = 0.12
REMEMBERED = 300  # trials for each problem: most do not depend on α, so a drag repeats them


@dataclass(frozen=True, eq=False)
class Trial:
    settings: Settings
    alpha: float
    theta: Floats
    excess: float  # the mean near its end
    near: bool  # within 1% of the least cost, and staying there
    converged: bool


class Trials:
    """Variations on one run. Each method gives None for what would take too long."""

    def __init__(self, problems: Problems, run: Record) -> None:
        self.problems, self.run = problems, run
        self._seconds_left = SECONDS_IN_ALL
        self._paid: set[object] = set()

    def with_changes(self, **changes: Any) -> Trial | None:
        """The run with these keywords changed. `alpha=None` looks for a good α."""
        settings = self.run.settings.but(**changes)
        return self._try(self.problems(settings), settings)

    def with_best_alpha(self) -> Trial | None:
        """The run with a good α.

        A regression whose rows pull only so hard crawls at a safe α, and may do with a larger one.
        """
        best, loss = self.with_changes(alpha=None), self.run.problem.loss
        while loss.bounded and not loss.classifies and best is not None and not best.converged:
            larger = self.with_changes(alpha=round_down(2 * best.alpha))
            if larger is None or larger.excess >= best.excess:
                break
            best = larger
        return best

    def longer(self, changes: dict[str, Any], most_times: float = np.inf) -> Iterator[Trial]:
        """Ever longer trials, or just one that is long enough, where theory knows how long."""
        settings = self.run.settings.but(**changes)
        problem = self.problems(settings)
        lengths = [lead * 10**power for power in range(1, 8) for lead in (1, 3)]
        lengths = [n for n in lengths if 2 <= n / self.run.iterations <= most_times]
        if theory.is_predictable(problem, settings):
            needed = iterations_needed(problem, settings)
            lengths = [] if needed is None else [max(round_up(needed + 1), self.run.iterations)]
        most = min(MOST_ITERATIONS, work.most_iterations(problem, settings))
        for length in lengths:
            trial = self._try(problem, settings.but(iterations=length)) if length <= most else None
            if trial is None:
                return
            yield trial

    def without_noise(self) -> Trial | None:
        """The same updates, but each on all the rows."""
        run, settings = self.run, self.run.settings
        decay = settings.decay_over(run.iterations) / run.steps_per_pass
        return self.with_changes(
            batch_size=None, iterations=run.last_step, decay=max(decay, 1e-300)
        )

    def without_correlation(self) -> Trial | None:
        """The run on scaled terms that span the same space but are uncorrelated."""
        settings = self.run.settings.but(scale=True, start=None)
        if not settings.intercept or len(self.problems(settings.but(ridge=0)).flat_directions):
            return None
        return self._try(_uncorrelated(self.problems(settings), settings), settings)

    def _try(self, problem: Problem, settings: Settings) -> Trial | None:
        seconds = _seconds(problem, settings, problem is self.run.problem)
        if (problem, settings) not in self._paid:
            if seconds > min(SECONDS_EACH, self._seconds_left):
                return None
            self._seconds_left -= seconds
            self._paid.add((problem, settings))
        return _make(problem, settings)


@cached(REMEMBERED, key=lambda settings: settings.but(iterations=None))
def iterations_needed(problem: Problem, settings: Settings) -> int | None:
    """The iteration from which a predictable run stays converged, or None."""
    return theory.iterations_needed(problem, settings, theory.batch_alpha(problem, settings))


@cached(key=lambda settings: None)
def _uncorrelated(problem: Problem, settings: Settings) -> Problem:
    rows, mixture = problem.rows, np.eye(problem.n)
    mixture[:-1, :-1] = np.linalg.inv(rows.factor[1:-1, 1:-1]).T
    return Problems(rows.transformed(mixture.dot, np.append(rows.means[:-1], 0)))(settings)


def _seconds(problem: Problem, settings: Settings, solved: bool) -> float:
    if theory.is_predictable(problem, settings):
        return 0.0
    stochastic = work.is_stochastic(problem, settings)
    by_trial = settings.alpha is None and (stochastic or RULES[settings.rule].limit is None)
    one = work.seconds(problem, settings)
    search = tuning.TRIALS / 2 * min(one, tuning.TRIAL_SECONDS) if by_trial else 0
    copying = 5e-9 if stochastic else 0
    newton = 5e-8 if not (problem.quadratic or solved) else 0
    return one + search + problem.m * problem.n * (copying + newton)


@cached(REMEMBERED)
def _make(problem: Problem, settings: Settings) -> Trial:
    iterations = settings.iterations
    assert iterations is not None, "a variation on a run has a length"
    if theory.is_predictable(problem, settings):
        alpha = theory.batch_alpha(problem, settings)
        thetas, excess = np.full((1, problem.n), np.inf), np.array([np.inf])
        if alpha * problem.max_curvature <= 2:
            thetas = theory.closed_form(problem, settings, alpha)(np.array([float(iterations)]))
            excess = problem.excess(thetas)
    else:
        optimizer = Optimizer(problem, settings)
        alpha = tuning.choose_alpha(optimizer, iterations)
        steps = iterations * optimizer.steps_per_pass
        thetas, excess = tuning.ending(
            optimizer.begin(alpha, iterations), steps, after=0.74, looks=150
        )
    limit = theory.stability_limit(problem, settings)
    stable = limit is None or alpha <= limit
    # Only some of a noisy run's last steps are seen, so they must leave room for the others.
    margin = 2 if work.is_stochastic(problem, settings) else 1
    near = stable and excess.max() <= problem.near_enough >= margin * excess.mean()
    converged = stable and problem.mismatch(thetas[-1]) <= TOLERANCE
    settled = settings.but(alpha=alpha)
    mean = float(excess.mean()) if stable else np.inf
    return Trial(settled, alpha, thetas[-1], mean, bool(near), bool(converged and near))
