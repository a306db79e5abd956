"""Runs any Program on one run's data, and estimates the work.

It remembers what it has run, but no result or estimate depends on that. So a class can share one.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gdcore.arrays import Floats
from gdcore.cache import cached
from gdcore.check.flaws import Flaws, by_matrix_powers, flawed_update, move_plainly
from gdcore.check.leaps import GROWTH, in_leaps, leaps_needed
from gdcore.check.mistake import round_counts
from gdcore.check.program import CONVENTIONS, Program
from gdcore.solver import work
from gdcore.solver.losses import LOSSES
from gdcore.solver.optimizer import Optimizer
from gdcore.solver.problem import Problem
from gdcore.solver.problems import problem_of
from gdcore.solver.quadratic import QuadraticProblem
from gdcore.solver.record import Record
from gdcore.solver.rows import Rows
from gdcore.solver.rules import RULES
from gdcore.solver.scalings import Scaling
from gdcore.solver.settings import MAX_RIDGE, Settings

KEPT_BYTES = 20_000_000  # of paths, and of problems beyond the latest
KEY_BYTES = 500  # what it takes to remember anything
MOST_TO_SQUARE = 64  # terms, above which squaring a matrix is the slower way
TRIAL_SECONDS = 2e-4  # what any trial costs in Python
NEWTON_SECONDS = 2e-3  # and what finding an optimum does
STEP_SECONDS = 4e-8
MOST_KEPT = 20_000  # numbers in a path that is remembered
SATURATED = 36.74  # above this z, 1 − sigmoid(z) is exactly 0

# Estimated seconds, by what they are for. Each job need be done only once, but for that of None.
type Jobs = dict[object, float]


def _problem(rows: Rows, settings: Settings, program: Program) -> Problem:
    """J as the program has it, but always with an intercept, and without the penalty."""
    own = Scaling.of(rows, CONVENTIONS[program.scale], intercept=program.shifts)
    scaling = Scaling(own.shift, np.where(rows.constant[:-1], 1, own.unit), intercept=True)
    if program.target_scale is not False:
        target = CONVENTIONS[program.target_scale or program.scale]
        shift, unit = np.zeros(len(rows.means)), np.ones((len(rows.means), 1))
        shift[-1], unit[-1] = target.shift.of(rows)[-1], target.unit.of(rows)[-1]
        rows = rows.transformed(lambda columns: columns / unit, shift)
    return problem_of(rows, settings.but(loss=program.loss), scaling)


def _scaling_matters(program: Program) -> bool:
    """Whether it moves the optimum, in the data's own units."""
    return bool(program.ridge) or not program.intercept or program.target_scale is None


def _optimum_key(program: Program) -> tuple[object, ...]:
    """Equal for programs whose optimum is the same in the data's own units."""
    model = program.loss, program.ridge, program.intercept, program.lost_rows, program.target_scale
    return *model, _scaling_matters(program) and (program.scale, program.shifts)


def bytes_needed(run: Record) -> int:
    one_by_one = run.stochastic or not run.problem.quadratic
    return 4 * 8 * run.problem.m * (run.problem.n + 2) if one_by_one else 0


class Simulator:
    def __init__(self, run: Record) -> None:
        self.run, self.problem, self.settings = run, run.problem, run.settings
        self.asked = Program.asked_for(run)
        self.n, self._asked_descent = len(self.asked.start), self.asked.descent
        self._pass_seconds = work.seconds_per_pass(self.problem, self.settings)
        if not (run.stochastic or run.problem.quadratic):  # rows go 16 at a time, in this loop too
            self._pass_seconds = 0.6 * self._pass_seconds + STEP_SECONDS
        self.cost_seconds = 1e-9 * run.problem.m * (8 + self.n) * (not run.problem.quadratic)
        method = self.settings.rule, self.settings.schedule, run.stochastic
        self._plain = method == ("plain", "constant", False)
        self._adaptive = RULES[self.settings.rule].adaptive
        self._rows = {0: self.problem.rows}
        self.first_look = min(run.iterations, 2 * run.passes_made + 50)  # for a stopping rule
        self._paths: dict[object, Floats] = {}
        self._kept_bytes = 0
        self._settings = run.settings.but(ridge=0, intercept=True, start=None, stop=None)

    @cached(
        most=lambda problem: 1 + KEPT_BYTES // problem.nbytes,
        key=lambda p: (p.lost_rows, p.scale, p.shifts, p.target_scale, p.loss),
    )
    def problem_of(self, program: Program) -> Problem:
        if program.lost_rows not in self._rows:
            self._rows[program.lost_rows] = self.problem.rows.without(0)
        return _problem(self._rows[program.lost_rows], self._settings, program)

    @cached(most=lambda each: 1 + KEPT_BYTES // (16 * each.problem.m * each.problem.n))  # its rows
    def _optimizer(self, problem: Problem) -> Optimizer:
        return Optimizer(problem, self._settings, flawed_update)

    @cached_property
    def descent_seconds(self) -> float:
        """An estimate for one whole descent that is not on record."""
        other = self.asked._replace(lost_rows=1)
        return self.seconds(other, np.array([float(self.run.passes_made)]), costs=False)

    def batch_size(self, program: Program) -> int:
        return min(work.rows_per_step(self.problem, self.settings), self.m(program))

    def m(self, program: Program) -> int:
        return self.problem.m - program.lost_rows

    def steps_per_pass(self, program: Program) -> int:
        return -(-self.m(program) // self.batch_size(program))

    def _is_linear(self, program: Program) -> bool:
        """Whether a step is one small matrix."""
        return self._plain and LOSSES[program.loss].quadratic and self.n <= MOST_TO_SQUARE

    def longest_leap(self, program: Program) -> int:
        """How many of its steps can be taken as one, for a rough θ. It is 1 where that won't do."""
        steps = self.run.iterations
        if self.asked.stop or not steps:  # a stopping rule looks at every pass
            return 1
        if not self._plain or self._is_linear(program) or program.exact or program.carry == 1:
            return 1
        if self._pass_seconds * (steps - 2 * leaps_needed(steps, steps)) < TRIAL_SECONDS:
            return 1
        flaws = self._flaws(program, self.m(program))
        curvature = self.problem_of(program).max_curvature * abs(flaws.weight)
        curvature *= self.n if program.missing_x else 1
        longest = 0.5 * (1 - flaws.carry) / program.alpha / (curvature + abs(flaws.penalty).max())
        runs_away = program.alpha * steps * flaws.penalty.min() < -0.5  # as an error then would
        return int(min(longest, steps)) if longest >= GROWTH and not runs_away else 1

    def recorded(self, passes: Floats) -> NDArray[np.bool_]:
        """Whether the run's own history has each of these."""
        steps, stops = self.run.steps, np.rint(passes * self.run.steps_per_pass)
        found: NDArray[np.bool_] = steps.take(steps.searchsorted(stops), mode="clip") == stops
        return found

    def _on_record(self, program: Program, passes: Floats) -> bool:
        return program.descent == self._asked_descent and bool(self.recorded(passes).all())

    def _standard(self, program: Program) -> Program:
        """One program for all that take the same path, as with 2α or a doubled gradient."""
        if program.weight != 1 and program.penalty_alike and not self._adaptive:
            return program._replace(alpha=program.alpha * program.weight, weight=1.0)
        return program

    def _path_key(self, program: Program, passes: Floats, leap: int) -> object:
        stops = self._with_shared(passes, self._is_linear(program))[1]
        return self._standard(program).descent, leap, stops

    def jobs(self, program: Program, passes: Floats, costs: bool, leap: int = 1) -> Jobs:
        """The work of finding θ after each of `passes`, and perhaps the cost."""
        jobs: Jobs = {None: TRIAL_SECONDS / 2 + (len(passes) * self.cost_seconds if costs else 0)}
        if self._on_record(program, passes):
            return jobs
        turns, m, n = max(program.turns, default=0) + 1, self.problem.m, self.n
        seconds = TRIAL_SECONDS / 2 + len(passes) * n * 1e-7
        if program.exact:
            if not LOSSES[program.loss].quadratic:
                jobs[_optimum_key(program)] = NEWTON_SECONDS + 2e-8 * m * n * (4 + n / 10)
        elif self._is_linear(program):
            seconds += 1e-5 * n + 1e-8 * n**3
        else:
            steps = passes[-1] if leap == 1 else leaps_needed(leap, passes[-1])
            seconds += self._pass_seconds * steps * turns
        if bytes_needed(self.run):
            seconds += 1e-8 * m * n
        elif program.lost_rows:
            jobs["the rows without their first"] = 1e-8 * m * n
        jobs[self._path_key(program, passes, leap)] = float(seconds)
        return jobs

    def seconds(self, program: Program, passes: Floats, costs: bool) -> float:
        """An estimate for all of those jobs."""
        return sum(self.jobs(program, passes, costs).values())

    def thetas(self, program: Program, passes: Floats, leap: int = 1) -> Floats:
        """θ after each of `passes`, which rise. From where it overflows it is not finite."""
        if self._on_record(program, passes):
            kept = self.run.steps.searchsorted(np.rint(passes * self.run.steps_per_pass))
            thetas = np.zeros((len(passes), self.n))
            thetas[:, self.n - self.problem.n :] = self.run.thetas[kept]
            return thetas
        if program.exact:
            return np.tile(self._optimum(program), (len(passes), 1))
        stops = self._with_shared(passes, self._is_linear(program))[0]
        key = self._path_key(program, passes, leap)
        if (path := self._paths.get(key)) is None:
            path = self.descend(self._standard(program), stops, leap)
            if path.size <= MOST_KEPT and self._kept_bytes < KEPT_BYTES:  # the likeliest come first
                self._paths[key] = path
                self._kept_bytes += path.nbytes + KEY_BYTES
        return path[stops.searchsorted(passes)]

    @cached(
        most=lambda shared: 1 + KEPT_BYTES // (30 * len(shared[1]) + KEY_BYTES),
        key=lambda passes, linear: (passes.tobytes(), linear),
    )
    def _with_shared(self, passes: Floats, linear: bool) -> tuple[Floats, bytes]:
        """These passes and those that other trials want, so that one descent serves them all.

        They come as an array, and as a key.
        """
        last = self.run.passes_made
        if self.asked.stop and self.first_look * self.n < MOST_KEPT:
            watched = np.arange(self.first_look + 1.0)
            among = passes[-1] <= self.first_look and not (passes % 1).any()
            passes = watched if among else np.union1d(passes, watched)
        elif passes[-1] >= last - 1:
            counts = np.r_[0:3, last - 18 : last + 2, [] if linear else round_counts(last)]
            passes = np.union1d(passes, counts[(counts >= 0) & (counts <= last + 1)])
        return passes, passes.tobytes()

    def descend(self, program: Program, passes: Floats, leap: int = 1) -> Floats:
        """`thetas`, from a new descent."""
        stops = np.rint(passes * self.steps_per_pass(program)).astype(np.int64)
        problem, start = self.problem_of(program), np.array(program.start)
        flaws = self._flaws(program, self.batch_size(program))
        if isinstance(problem, QuadraticProblem) and self._is_linear(program):
            return by_matrix_powers(program.alpha, flaws, problem.reduced, start, stops)
        optimizer = self._optimizer(problem).begin(program.alpha, self.run.iterations)
        optimizer.theta = start
        optimizer.memories = tuple(flaws), np.zeros((2, self.n)), optimizer.memories
        optimizer.plan = optimizer.plan._replace(shuffled=program.shuffle, overflow=np.inf)
        reached = optimizer.advance(stops) if leap == 1 else in_leaps(optimizer, leap, passes)
        return np.vstack([reached, np.full((len(stops) - len(reached), self.n), np.nan)])

    def _optimum(self, program: Program) -> Floats:
        """The θ at which the program's J is least, or NaN if there is none."""
        if not 0 <= program.ridge <= MAX_RIDGE:
            return np.full(self.n, np.nan)
        return self.problem_of(program).scaling.theta(self._best_coefficients(program))

    @cached(most=1000, key=_optimum_key)
    def _best_coefficients(self, program: Program) -> Floats:
        problem = self.problem
        if _optimum_key(program) != _optimum_key(self.asked):
            if not _scaling_matters(program):  # then any program with its key gets the same
                program = program._replace(scale=self.asked.scale, shifts=True)
            unpenalised = self.problem_of(program)
            changes = {name: getattr(program, name) for name in ("loss", "ridge", "intercept")}
            scaling = replace(unpenalised.scaling, intercept=program.intercept)
            problem = problem_of(unpenalised.rows, self._settings.but(**changes), scaling)
        theta = np.zeros(self.n)
        theta[-problem.n :] = problem.optimum if problem.has_optimum else np.nan
        return replace(problem.scaling, intercept=True).coefficients(theta)

    def _flaws(self, program: Program, batch_size: int) -> Flaws:
        weight, mini = program.sign * program.weight, batch_size < self.m(program)
        summed_weight = weight * batch_size if program.summed else weight
        like = program if program.penalty_alike else self.asked
        by_row = like.summed and mini and not program.whole_penalty
        times = like.sign * like.weight * (self.m(program) if like.summed and not by_row else 1)
        turns = np.array(program.turns) if program.turns else np.zeros(self.n, np.int64)
        if not program.intercept:
            turns[0] = -1
        return Flaws(
            turns,
            max(program.turns, default=0),
            (weight if mini else summed_weight) / self.problem_of(program).weight,
            program.summed and mini,
            program.missing_x,
            program.carry,
            self._penalty(program, program.ridge, program.penalised_intercept) * times,
            by_row,
            0.0 if program.bias_correction else 1e18,
        )

    def _penalty(self, program: Program, ridge: float, of_intercept: bool) -> Floats:
        penalty = np.full(self.n, ridge / self.m(program))
        penalty[0] *= of_intercept
        return penalty

    def costs(self, program: Program, thetas: Floats) -> Floats:
        """The cost at each θ, as the program would print it."""
        if self.problem.loss.classifies:  # a missing sigmoid leaves the cost as it is
            program = program._replace(loss=self.asked.loss)
        problem = self.problem_of(program)
        losses = problem.mean_losses(problem.rows, thetas) / problem.loss.weight
        if program.naive_log or not program.cost_sigmoid:
            rows = problem.every_row()
            x, y = rows[:, :-1], rows[:, -1]
            if not program.cost_sigmoid:
                each = (y * np.log(x @ t) + (1 - y) * np.log(1 - x @ t) for t in thetas)
                losses = -np.array([values.mean() for values in each])
            if program.naive_log:
                losses[[(x @ theta).max() > SATURATED for theta in thetas]] = np.nan
        if program.cost_ridge:
            penalty = self._penalty(program, program.cost_ridge, program.cost_penalises_intercept)
            losses += thetas**2 @ penalty / 2
        costs: Floats = losses * program.cost_weight * problem.m**program.cost_rows
        return costs

    def gradients(self, program: Program, thetas: Floats) -> Floats:
        """The gradient over all the rows at each θ, as the program would find it."""
        problem, state = self.problem_of(program), np.zeros((2, self.n, len(thetas)))
        state[1] = problem.gradients(thetas).T
        move_plainly(0, self._flaws(program, problem.m), 0, thetas.T.copy(), state)
        return np.array(state[0].T)

    def warm_up(self) -> None:
        """Compiles what a check will need, if that was never done on this machine."""
        if self.problem.m * self.n < 1e5:
            for loss in {self.asked.loss, "half-mse"}:
                self.descend(self.asked._replace(loss=loss), np.ones(1))
