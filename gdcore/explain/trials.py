"""What would happen with other settings. A verdict names no cause that it has not tried."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from gdcore.arrays import Floats
from gdcore.cache import cached
from gdcore.explain import diagnosis
from gdcore.solver import status, theory, tuning, work
from gdcore.solver.optimizer import Optimizer
from gdcore.solver.problem import Problem
from gdcore.solver.problems import Problems
from gdcore.solver.record import Record
from gdcore.solver.rules import RULES
from gdcore.solver.schedules import SCHEDULES
from gdcore.solver.setting import MAX_START
from gdcore.solver.settings import Settings
from gdcore.wording import round_up

type Changes = dict[str, Any]  # keywords of `fit`

MOST_ITERATIONS = 10_000_000  # that a remedy proposes
# Estimates, not clocks, so that a run has the same verdict everywhere.
SECONDS_IN_ALL = 0.6
SECONDS_EACH = 0.12
REMEMBERED = 300  # trials for each problem: most do not depend on α, so a drag repeats them
_EARLY = np.unique(np.geomspace(0.9, 1e12, 60).astype(np.int64))  # steps at which J may have peaked


@dataclass(frozen=True, eq=False)
class Trial:
    settings: Settings
    alpha: float
    theta: Floats
    cost: float
    excess: float  # the mean near its end, or the last where a formula gives it
    least_excess: float  # near its end
    near: bool  # within 1% of the least cost, and staying there
    converged: bool
    overshot: bool  # or bounced
    stopped: bool  # by its stopping rule


class Trials:
    """Variations on one run. Each method gives None for what would take too long."""

    def __init__(self, problems: Problems, run: Record) -> None:
        self.problems, self.run = problems, run
        self.seconds_left = SECONDS_IN_ALL
        self._paid: set[object] = set()

    def mends(self, trial: Trial | None) -> bool:
        """Whether the trial gets to within 1% of the least cost or, if the run did too, further."""
        run = self.run
        if trial is None:
            return False
        if run.passes_to_near is None and run.status != "converged":
            # An adaptive rule's first steps may be too long at every α that is any use.
            excused = RULES[run.settings.rule].adaptive and not run.overshot
            # A run that only just strays past 1% is not mended by one that only just does not.
            closer = run.overshot or not run.ends_near or trial.excess < 0.8 * run.final_excess
            return trial.near and closer and (excused or not trial.overshot)
        if trial.overshot:
            return False
        if run.stochastic and run.status != "converged":
            return trial.near and trial.excess < run.final_excess / (2 if trial.converged else 10)
        return trial.converged

    def finishes(self, trial: Trial | None) -> bool:
        """Whether it mends the run, and converges too unless the run is noisy."""
        return trial is not None and self.mends(trial) and (trial.converged or self.run.noisy)

    def with_changes(self, **changes: Any) -> Trial | None:
        """The run with these keywords changed. `alpha=None` takes the α that `fit` would."""
        settings = self.run.settings.but(**changes)
        return self._try(self.problems(settings), settings)

    @cached_property
    def scaling(self) -> Changes:
        """The changes that scale the features, or none if J's contours would be no rounder."""
        scaled = self.problems(self.run.settings.but(scale=True))
        helpful = diagnosis.scaling_would_help(self.run.problem, scaled)
        return {"scale": True, "start": None} if helpful else {}

    def scaled(self, **changes: Any) -> Trial | None:
        """The run on scaled features, from the same first line."""
        settings = self.run.settings.but(scale=True, **changes)
        problem = self.problems(settings)
        return self._try(problem, self._from_same_line(problem, settings))

    def uncorrelated(self, **changes: Any) -> Trial | None:
        """The same, on terms that span the same space but are uncorrelated."""
        settings = self.run.settings.but(scale=True, **changes)
        if not settings.intercept or len(self.problems(settings.but(ridge=0)).flat_directions):
            return None
        problem = _uncorrelated(self.problems(settings), settings)
        return self._try(problem, self._from_same_line(problem, settings))

    def _from_same_line(self, problem: Problem, settings: Settings) -> Settings:
        if settings.start is None:
            return settings
        own = self.run.problem
        before, after = (each.scaling.reduced(each.rows)[:, :-1] for each in (own, problem))
        start = np.linalg.lstsq(after, before @ settings.start)[0]
        return settings.but(start=start.clip(-MAX_START, MAX_START))

    def longer(self, changes: Changes, most_times: float = np.inf) -> Iterator[Trial]:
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
            batch_size=None, iterations=run.last_step, decay=max(decay, 1e-300), stop=None,
            alpha=self.alpha_on_all_rows,
        )  # fmt: skip

    @property
    def alpha_on_all_rows(self) -> float:
        """The α at which a step on all the rows is as long as one on the run's batches."""
        run = self.run
        share = run.problem.share(work.rows_per_step(run.problem, run.settings))
        return run.alpha if RULES[run.settings.rule].adaptive else run.alpha * share

    def _try(self, problem: Problem, settings: Settings) -> Trial | None:
        seconds = _seconds(problem, settings, problem is self.run.problem)
        if (problem, settings) not in self._paid:
            if seconds > min(SECONDS_EACH, self.seconds_left):
                return None
            self.seconds_left -= seconds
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


def _has_formula(problem: Problem, settings: Settings) -> bool:
    """Whether theory gives the run's end. It goes by way of the optimum, which must keep digits."""
    if not (theory.is_predictable(problem, settings) and problem.resolved):
        return False
    return bool(problem.max_curvature < 1e16 * problem.curvatures[-1])


def _seconds(problem: Problem, settings: Settings, solved: bool) -> float:
    if _has_formula(problem, settings):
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
    overshot = stopped = False
    if _has_formula(problem, settings):
        alpha = theory.batch_alpha(problem, settings)
        steps = np.array([float(iterations)])
        thetas = theory.closed_form(problem, settings, min(alpha, 2 / problem.max_curvature))(steps)
        excess = problem.excess(thetas)
    else:
        optimizer = Optimizer(problem, settings)
        alpha = tuning.choose_alpha(optimizer, iterations)
        late = tuning.last_steps(
            optimizer, iterations * optimizer.steps_per_pass, after=0.74, looks=150
        )
        early = _EARLY[: _EARLY.searchsorted(late[0])]
        thetas, excess = tuning.observe(optimizer.begin(alpha, iterations), np.append(early, late))
        costs, stopped = excess + problem.floor, optimizer.stopped_at is not None
        overshot = status.overshot(problem, settings, costs.max())
        overshot |= status.bounces(problem, settings, costs)
        thetas, excess = thetas[len(early) :], excess[len(early) :]
    limit = theory.stability_limit(problem, settings)
    last_alpha = SCHEDULES[settings.schedule].rate(
        alpha, settings.decay_over(iterations), iterations
    )
    if (limit and alpha > limit) or status.penalty_overshoots(problem, settings, last_alpha):
        excess = np.array([np.inf])
    values = excess.tolist()
    mean, most = sum(values) / len(values), max(values)
    converged = problem.is_converged(thetas[-1:], np.array([most]))[0]
    # Only some of a noisy run's last steps are seen, so they must leave room for the others.
    margin = 2 if work.is_stochastic(problem, settings) else 1
    near = converged or most <= problem.near_enough >= margin * mean
    return Trial(
        settings=settings.but(alpha=alpha),
        alpha=alpha,
        theta=thetas[-1],
        cost=values[-1] + problem.floor,
        excess=mean,
        least_excess=min(values),
        near=bool(near),
        converged=bool(converged),
        overshot=overshot,
        stopped=stopped,
    )
