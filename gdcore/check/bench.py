"""Runs any Program on one run's data, and keeps count of the work."""

from collections.abc import Iterable
from functools import cached_property, lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from gdcore.arrays import Floats, Ints
from gdcore.check import loop
from gdcore.check.program import CONVENTIONS, Program
from gdcore.solver import work
from gdcore.solver.descent import Plan
from gdcore.solver.losses import LOSSES, Loss
from gdcore.solver.record import Record
from gdcore.solver.rows import Reader, Rows
from gdcore.solver.rules import RULES, Step, plain
from gdcore.solver.scalings import Scaling
from gdcore.solver.schedules import SCHEDULES
from gdcore.solver.speed.lanes import LANES, empty_bundles, fill
from gdcore.solver.speed.loops import add_log_losses

KEPT_BYTES = 20_000_000  # of prepared rows, beyond the latest
MOST_TO_LEAP = 64  # terms, above which squaring a matrix is the slower way
TRIAL_SECONDS = 2e-4  # what any trial costs in Python
SATURATED = 36.74  # above this z, 1 − sigmoid(z) is exactly 0


class Prepared:
    """The rows as one program sees them: 1, the terms, then y."""

    def __init__(self, rows: Rows, scale: bool | str, shifts: bool, target: bool | str) -> None:
        self.rows, self.m = rows, rows.m
        shift, unit = CONVENTIONS[scale].shift_and_unit(rows)
        unit = np.where(rows.constant, 1, unit)
        self.scaling = Scaling(shift[:-1] if shifts else 0 * shift[:-1], unit[:-1], True)
        self._y_shift, self._y_unit = (v[-1] for v in CONVENTIONS[target].shift_and_unit(rows))

    def _with_target(self, rows: Floats) -> Floats:
        rows[:, -1] = (rows[:, -1] - self._y_shift * rows[:, 0]) / self._y_unit
        return rows

    @cached_property
    def reduced(self) -> Floats:
        return self._with_target(self.scaling.reduced(self.rows))

    @cached_property
    def every_row(self) -> Floats:
        rows = np.empty((self.m, len(self.rows.names) + 2))
        for first, block in self.rows.blocks():
            rows[first : first + block.shape[1]] = self.scaling.seen(block)
        return self._with_target(rows)

    @cached_property
    def bundles(self) -> Floats:
        return _bundled(self.every_row)

    @cached_property
    def reduced_bundles(self) -> Floats:
        return _bundled(self.reduced)


def _bundled(rows: Floats) -> Floats:
    bundles = empty_bundles(*rows.shape)
    fill(bundles, 0, rows)
    return bundles


def _read_later(read: Reader, lost: int, which: slice | Ints) -> Iterable[Floats]:
    if isinstance(which, slice):
        return read(slice(which.start + lost, which.stop + lost))
    return read(which + lost)


def bytes_needed(run: Record) -> int:
    one_by_one = run.stochastic or run.problem.logistic
    return 4 * 8 * run.problem.m * (run.problem.n + 2) if one_by_one else 0


class Bench:
    def __init__(self, run: Record) -> None:
        self.run, self.problem, self.settings = run, run.problem, run.settings
        self.asked = Program.asked_for(run)
        self.n, self._asked_descent = len(self.asked.start), self.asked.descent
        self.spent = 0.0  # in estimated seconds, so that an answer is the same on any machine
        self._pass_seconds = work.seconds_per_pass(self.problem, self.settings)
        self.cost_seconds = 1e-9 * run.problem.m * (8 + self.n) if run.problem.logistic else 0.0
        self._rows = {0: self.problem.rows}
        self._paths: dict[tuple[Program, bytes], Floats] = {}
        kept = 1 + KEPT_BYTES // max(bytes_needed(run), 100 * self.n**2)
        self._prepare = lru_cache(kept)(Prepared)

    def data(self, program: Program) -> Prepared:
        lost, rows = program.lost_rows, self.problem.rows
        if lost not in self._rows:
            read = partial(_read_later, rows.read, lost)
            self._rows[lost] = Rows(read, rows.m - lost, rows.names, rows.sources, rows.target)
        target = program.scale if program.target_scale is None else program.target_scale
        return self._prepare(self._rows[lost], program.scale, program.shifts, target)

    def batch_size(self, program: Program) -> int:
        return min(work.rows_per_step(self.problem, self.settings), self.m(program))

    def m(self, program: Program) -> int:
        return self.problem.m - program.lost_rows

    def steps_per_pass(self, program: Program) -> int:
        return -(-self.m(program) // self.batch_size(program))

    def _leaps(self, program: Program) -> bool:
        method = self.settings.rule, self.settings.schedule, self.run.stochastic, program.sigmoid
        return method == ("plain", "constant", False, False) and self.n <= MOST_TO_LEAP

    def recorded(self, passes: Floats) -> NDArray[np.bool_]:
        """Whether the run's own history has each of these."""
        steps, stops = self.run.steps, np.rint(passes * self.run.steps_per_pass)
        found: NDArray[np.bool_] = steps.take(steps.searchsorted(stops), mode="clip") == stops
        return found

    def _is_recorded(self, program: Program, passes: Floats) -> bool:
        return program.descent == self._asked_descent and bool(self.recorded(passes).all())

    def seconds(self, program: Program, passes: Floats, costs: bool) -> float:
        """An estimate, for θ after each of `passes`, and perhaps the cost."""
        turns, m, n = max(program.turns, default=0) + 1, self.problem.m, self.n
        seconds = TRIAL_SECONDS + len(passes) * n * 1e-7
        if self._leaps(program):
            seconds += 1e-5 * n + 1e-8 * n**3
        elif not self._is_recorded(program, passes):
            seconds += self._pass_seconds * passes[-1] * turns
        if self.run.stochastic or self.problem.logistic or program.lost_rows not in self._rows:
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
        data, (plan, flaws) = self.data(program), self._method(program, self.run.stochastic)
        state = np.zeros((3, self.n))
        state[0] = program.start
        if self._leaps(program):
            return loop.leap(plan, flaws, data.reduced, state[0], stops)
        bundled = not self.run.stochastic
        if bundled:
            rows = data.bundles if program.sigmoid else data.reduced_bundles
            weight = plan.weight * len(rows) / (data.m if program.sigmoid else 1)
            plan, sums = (
                plan._replace(batch_size=len(rows), weight=weight),
                empty_bundles(1, self.n)[0],
            )
        else:
            rows, sums = data.every_row, np.zeros(self.n)
        rule, path = RULES[self.settings.rule], np.full((len(stops), self.n), np.nan)
        order, memories = np.arange(len(rows), dtype=np.uint32), np.zeros(self.n, rule.memory_type)
        descend = loop.loop_for(_loss(program).derivative, rule.update, bundled)
        descend(tuple(plan), tuple(flaws), rows, order, sums, state, memories, stops, path)
        return path

    def _method(self, program: Program, stochastic: bool) -> tuple[Plan, loop.Flaws]:
        settings, size = self.settings, self.batch_size(program) if stochastic else self.m(program)
        weight = program.sign * program.weight
        summed_weight = weight * size if program.summed else weight
        plan = Plan(
            program.alpha,
            list(SCHEDULES).index(settings.schedule),
            settings.decay_over(self.run.iterations),
            size,
            program.shuffle,
            settings.seed,
            float(weight if stochastic else summed_weight),
            self.penalty(program) * (summed_weight if program.penalty_alike else self.asked.weight),
            tuple(settings.hyper),  # type: ignore[arg-type]
        )
        turns = np.array(program.turns) if program.turns else np.zeros(self.n, np.int64)
        if not program.intercept:
            turns[0] = -1
        last_turn, summed = max(program.turns, default=0), program.summed and stochastic
        head_start = 0.0 if program.bias_correction else 1e18
        return plan, loop.Flaws(
            turns, last_turn, summed, program.missing_x, program.carry, head_start
        )

    def penalty(self, program: Program) -> Floats:
        penalty = np.full(self.n, program.ridge / self.m(program))
        if not program.penalised_intercept:
            penalty[0] = 0
        return penalty

    def costs(self, program: Program, thetas: Floats) -> Floats:
        """As the program would print them."""
        data = self.data(program)
        if self.problem.logistic:
            self.spent += len(thetas) * self.cost_seconds
            totals = np.zeros(len(thetas))
            add_log_losses(data.bundles, np.array(thetas, order="C"), totals)
            losses = (totals - (len(data.bundles) * LANES - data.m) * np.log(2)) / data.m
            x, y = data.every_row[:, :-1], data.every_row[:, -1]
            if not program.cost_sigmoid:
                each = (y * np.log(x @ t) + (1 - y) * np.log(1 - x @ t) for t in thetas)
                losses = -np.array([values.mean() for values in each])
            if program.naive_log:
                losses[[(x @ theta).max() > SATURATED for theta in thetas]] = np.nan
        else:
            errors = thetas @ data.reduced[:, :-1].T - data.reduced[:, -1]
            losses = np.einsum("ij,ij->i", errors, errors) / 2
        if program.ridge and program.cost_has_penalty:
            losses += thetas**2 @ self.penalty(program) / 2
        costs: Floats = losses * program.cost_weight * data.m**program.cost_rows
        return costs

    def gradients(self, program: Program, thetas: Floats) -> Floats:
        """Over all the rows, as the program would find them."""
        rows, (plan, flaws) = self.data(program).every_row, self._method(program, False)
        x, y, state = rows[:, :-1], rows[:, -1:], np.zeros((3, self.n, len(thetas)))
        state[0], state[2] = thetas.T, x.T @ _loss(program).derivative(x @ thetas.T, y) / len(x)
        step = Step(plan.alpha, 1.0, *plan.hyperparameters)
        loop.move(plain, plan, flaws, 0, state, [None] * self.n, step)
        return np.array(state[1].T)

    def warm_up(self) -> None:
        """Compiles what a check will need, if that was never done on this machine."""
        if self.problem.m * self.n < 1e5:
            for program in {self.asked, self.asked._replace(sigmoid=False)}:
                self._descend(program, np.array([1]))


def _loss(program: Program) -> Loss:
    return LOSSES["logistic" if program.sigmoid else "half-mse"]
