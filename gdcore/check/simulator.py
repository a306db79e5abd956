"""Runs any Program on one run's data, and keeps count of the work."""

import numpy as np
from numpy.typing import NDArray

from gdcore import progress
from gdcore.arrays import Floats, Ints
from gdcore.cache import cached
from gdcore.check.flaws import Flaws, by_matrix_powers, flawed_update, move_plainly
from gdcore.check.program import CONVENTIONS, Program
from gdcore.solver import work
from gdcore.solver.losses import LOSSES
from gdcore.solver.optimizer import Optimizer
from gdcore.solver.problem import Problem
from gdcore.solver.problems import problem_of
from gdcore.solver.quadratic import QuadraticProblem
from gdcore.solver.record import Record
from gdcore.solver.rows import Rows
from gdcore.solver.scalings import Scaling
from gdcore.solver.settings import Settings

KEPT_BYTES = 20_000_000  # of problems, beyond the latest
MOST_TO_SQUARE = 64  # terms, above which squaring a matrix is the slower way
TRIAL_SECONDS = 2e-4  # what any trial costs in Python
SATURATED = 36.74  # above this z, 1 − sigmoid(z) is exactly 0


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


def bytes_needed(run: Record) -> int:
    one_by_one = run.stochastic or not run.problem.quadratic
    return 4 * 8 * run.problem.m * (run.problem.n + 2) if one_by_one else 0


class Simulator:
    def __init__(self, run: Record) -> None:
        self.run, self.problem, self.settings = run, run.problem, run.settings
        self.asked = Program.asked_for(run)
        self.n, self._asked_descent = len(self.asked.start), self.asked.descent
        self.spent = 0.0  # in estimated seconds, so that an answer is the same on any machine
        self._pass_seconds = work.seconds_per_pass(self.problem, self.settings)
        self.cost_seconds = 1e-9 * run.problem.m * (8 + self.n) * (not run.problem.quadratic)
        self._rows = {0: self.problem.rows}
        self._paths: dict[tuple[Program, bytes], Floats] = {}
        self._settings = run.settings.but(ridge=0, intercept=True, start=None)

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

    def batch_size(self, program: Program) -> int:
        return min(work.rows_per_step(self.problem, self.settings), self.m(program))

    def m(self, program: Program) -> int:
        return self.problem.m - program.lost_rows

    def steps_per_pass(self, program: Program) -> int:
        return -(-self.m(program) // self.batch_size(program))

    def _is_linear(self, program: Program) -> bool:
        """Whether a step is one small matrix."""
        method = self.settings.rule, self.settings.schedule, self.run.stochastic
        small = LOSSES[program.loss].quadratic and self.n <= MOST_TO_SQUARE
        return small and method == ("plain", "constant", False)

    def recorded(self, passes: Floats) -> NDArray[np.bool_]:
        """Whether the run's own history has each of these."""
        steps, stops = self.run.steps, np.rint(passes * self.run.steps_per_pass)
        found: NDArray[np.bool_] = steps.take(steps.searchsorted(stops), mode="clip") == stops
        return found

    def _is_recorded(self, program: Program, passes: Floats) -> bool:
        return program.descent == self._asked_descent and bool(self.recorded(passes).all())

    def seconds(self, program: Program, passes: Floats, costs: bool) -> float:
        """An estimate of the time to find θ after each of `passes`, and perhaps the cost."""
        turns, m, n = max(program.turns, default=0) + 1, self.problem.m, self.n
        seconds = TRIAL_SECONDS + len(passes) * n * 1e-7
        if self._is_linear(program):
            seconds += 1e-5 * n + 1e-8 * n**3
        elif not self._is_recorded(program, passes):
            seconds += self._pass_seconds * passes[-1] * turns
        if bytes_needed(self.run) or program.lost_rows not in self._rows:
            seconds += 1e-8 * m * n
        if costs:
            seconds += len(passes) * self.cost_seconds
        return float(seconds)

    def thetas(self, program: Program, passes: Floats) -> Floats:
        """θ after each of `passes`, which rise. From where it overflows it is not finite."""
        key = program.descent, passes.tobytes()
        if key in self._paths:
            self.spent += TRIAL_SECONDS / 2
            return self._paths[key]
        self.spent += self.seconds(program, passes, costs=False)
        stops = np.rint(passes * self.steps_per_pass(program)).astype(np.int64)
        if self._is_recorded(program, passes):
            thetas = np.zeros((len(stops), self.n))
            kept = self.run.steps.searchsorted(stops)
            thetas[:, self.n - self.problem.n :] = self.run.thetas[kept]
        else:
            thetas = self._descend(program, stops)
        if thetas.size < 2000:
            self._paths[key] = thetas
        return thetas

    def _descend(self, program: Program, stops: Ints) -> Floats:
        problem, start = self.problem_of(program), np.array(program.start)
        flaws = self._flaws(program, self.batch_size(program))
        if isinstance(problem, QuadraticProblem) and self._is_linear(program):
            return by_matrix_powers(program.alpha, flaws, problem.reduced, start, stops)
        optimizer = self._optimizer(problem).begin(program.alpha, self.run.iterations)
        optimizer.theta = start
        optimizer.memories = tuple(flaws), np.zeros((2, self.n)), optimizer.memories
        optimizer.plan = optimizer.plan._replace(shuffled=program.shuffle, overflow=np.inf)
        with progress.held_at(self.spent / (self.spent + 1)):
            reached = optimizer.advance(stops)
        return np.vstack([reached, np.full((len(stops) - len(reached), self.n), np.nan)])

    def _flaws(self, program: Program, batch_size: int) -> Flaws:
        weight, mini = program.sign * program.weight, batch_size < self.m(program)
        summed_weight = weight * batch_size if program.summed else weight
        turns = np.array(program.turns) if program.turns else np.zeros(self.n, np.int64)
        if not program.intercept:
            turns[0] = -1
        return Flaws(
            turns,
            max(program.turns, default=0),
            (weight if mini else summed_weight) / LOSSES[program.loss].weight,
            program.summed and mini,
            program.missing_x,
            program.carry,
            self.penalty(program) * (summed_weight if program.penalty_alike else self.asked.weight),
            0.0 if program.bias_correction else 1e18,
        )

    def penalty(self, program: Program) -> Floats:
        penalty = np.full(self.n, program.ridge / self.m(program))
        if not program.penalised_intercept:
            penalty[0] = 0
        return penalty

    def costs(self, program: Program, thetas: Floats) -> Floats:
        """The cost at each θ, as the program would print it."""
        self.spent += len(thetas) * self.cost_seconds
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
        if program.ridge and program.cost_has_penalty:
            losses += thetas**2 @ self.penalty(program) / 2
        costs: Floats = losses * program.cost_weight * problem.m**program.cost_rows
        return costs

    def gradients(self, program: Program, thetas: Floats) -> Floats:
        """The gradient over all the rows at each θ, as the program would find it."""
        problem, state = self.problem_of(program), np.zeros((2, self.n, len(thetas)))
        for rows in problem.blocks():
            state[1] += np.transpose([problem.gradient(rows, each) for each in thetas]) / problem.m
        move_plainly(0, self._flaws(program, problem.m), 0, thetas.T.copy(), state)
        return np.array(state[0].T)

    def warm_up(self) -> None:
        """Compiles what a check will need, if that was never done on this machine."""
        if self.problem.m * self.n < 1e5:
            for loss in {self.asked.loss, "half-mse"}:
                self._descend(self.asked._replace(loss=loss), np.array([1]))
