"""Calls a student's gradient or cost function, and names its fault. Only the API does this."""

from collections.abc import Callable, Iterator
from itertools import combinations
from typing import Any, ClassVar

import numpy as np

from gdcore.arrays import Floats
from gdcore.check.catalogue import possible
from gdcore.check.finding import Finding, Part, figure, named, paragraph, spoiler, vector
from gdcore.check.lines import cost_line, gradient_line
from gdcore.check.mistake import Mistakes, causes_of, go_together, made, odds_of
from gdcore.check.program import COSTING, Program
from gdcore.check.simulator import Simulator
from gdcore.errors import InputError
from gdcore.solver.losses import sigmoid
from gdcore.solver.record import Record

Function = Callable[[Any, Any, Any], Any]

PROBES = 3
MOST_TO_SQUARE = 2000  # rows, since the function may make an m × m array of them
TOLERANCE = 1e-6  # which allows for single precision, and for a small number added inside a log
FIELDS = {  # of a Program, that each kind of function can get wrong
    "gradient": {"weight", "sign", "summed", "penalty_alike", "missing_x", "loss"}
    | {"intercept_last", "ridge", "penalised_intercept"},
    "cost": {"cost_weight", "cost_rows", "cost_ridge", "cost_penalises_intercept", "loss"},
}
Slips = dict[str, tuple[str, Callable[[Floats, Floats], Any]]]
COST_SLIPS: Slips = {  # for predictions z, in the place of each row's loss
    "missing-square": ("the errors are not squared", lambda z, y: (z - y) / 2),
    "absolute-error": ("the errors are made positive, not squared", lambda z, y: abs(z - y) / 2),
    "square-of-sum": (
        "the errors are summed before they are squared",
        lambda z, y: (z - y).sum() ** 2 / 2 / len(y),
    ),
}
CLASSIFYING_SLIPS: Slips = {
    "missing-sigmoid": (
        "the prediction has no sigmoid",
        lambda z, y: -y * np.log(z) - (1 - y) * np.log(1 - z),
    ),
    "squared-error": ("the loss is squared error", lambda z, y: (sigmoid(z) - y) ** 2 / 2),
}


def check_function(run: Record, kind: str, function: Function) -> Finding:
    if not callable(function):
        other = "theta" if kind == "gradient" else "costs"
        raise InputError(f"{kind} must be a function of (X, y, theta). Give numbers as {other}.")
    return _Examination(run, kind, function).finding()


class _Examination:
    def __init__(self, run: Record, kind: str, function: Function) -> None:
        self.simulator, self.kind, self.function = Simulator(run), kind, function
        self.asked, self.n = self.simulator.asked, run.problem.n
        self.rows = self.simulator.problem_of(self.asked).every_row()
        self.x, self.y = self.rows[:, -1 - self.n : -1], self.rows[:, -1]
        # Every term then counts alike in the prediction, and no sigmoid saturates.
        size = 1 if run.problem.loss.classifies else np.sqrt(np.mean(self.y**2))
        sizes = size / np.sqrt(np.mean(self.x**2, axis=0) * self.n)
        self.probes = np.zeros((PROBES, self.simulator.n))
        self.probes[:, -self.n :] = (
            np.random.default_rng(0).uniform(-1, 1, (PROBES, self.n)) * sizes
        )
        self.line = (gradient_line if kind == "gradient" else cost_line)(run)

    def finding(self) -> Finding:
        errors = []
        for columns, ones in ((False, True), (True, True), (False, False), (True, False)):
            try:
                squares = self._broadcasts(columns, ones)
                if squares and len(self.y) > MOST_TO_SQUARE:
                    return self._broadcast()
                given = [
                    self._call(theta, columns, ones) for theta in [*self.probes, self.probes[0]]
                ]
            except Exception as error:  # it may want other shapes, or add the ones itself
                errors.append(error)
            else:
                return self._judge(np.array(given[:-1]), given[-1], squares)
        words = (
            f"Your {self.kind} function raised {type(errors[0]).__name__}: {errors[0]}. It was "
            f"called as f(X, y, theta), with shapes {self.x.shape}, {self.y.shape} and ({self.n},)."
        )
        return self._broadcast() if self._squared else Finding(False, [], [Part(words, self.line)])

    _squared = False

    def _call(
        self,
        theta: Floats,
        columns: bool,
        ones: bool,
        kind: type = np.ndarray,
        m: int | None = None,
    ) -> Floats:
        x = self.x[:m] if ones or not self.asked.intercept else self.x[:m, 1:]
        y, theta = self.y[:m], theta[-self.n :]
        arguments = (x, y[:, None], theta[:, None]) if columns else (x, y, theta)
        result = self.function(*(each.copy().view(kind) for each in arguments))
        if result is None:
            raise TypeError("it returned nothing")
        parts = result if isinstance(result, tuple) else [result]
        return np.concatenate([np.array(part, dtype=float).ravel() for part in parts])

    def _broadcasts(self, columns: bool, ones: bool) -> bool:
        """Whether it makes an m × m array, as a column minus a flat array does."""
        m = min(len(self.y), MOST_TO_SQUARE)
        m -= m == self.n  # or X itself would be one

        class Watched(np.ndarray):
            shapes: ClassVar[set[tuple[int, ...]]] = set()

            def __array_finalize__(self, source: object) -> None:
                self.shapes.add(self.shape)

        try:
            size = len(self._call(self.probes[0], columns, ones, Watched, m))
        except Exception:
            size = 0  # the real call will tell
        squares = (m, m) in Watched.shapes or size in (m * m, m * self.n)
        self._squared |= squares and not columns
        return squares

    def _broadcast(self) -> Finding:
        words = (
            f"Your {self.kind} function makes an m × m array: a column of shape (m, 1) and a flat "
            "array of shape (m,) broadcast, so every prediction meets every y. Keep both flat."
        )
        return Finding(False, ["broadcast"], [Part(words, "y, theta = y.ravel(), theta.ravel()")])

    def _judge(self, given: Floats, again: Floats, squares: bool) -> Finding:
        right, opening = self._expected(self.asked), f"Your {self.kind} is what you get if"
        if _same(given, right):
            return Finding(True, [], [Part(f"Your {self.kind} function is right.")])
        if squares:
            return self._broadcast()
        if self.kind == "gradient" and not np.allclose(given[0], again, equal_nan=True):
            these = possible(self.asked, self.simulator.run)
            kept = next(each for each in these if each.cause == "gradient-not-reset")
            return Finding(False, [kept.cause], named((kept,), opening))
        for mistakes in self._candidates():
            if _same(given, self._expected(made(self.asked, mistakes))):
                causes = causes_of(mistakes)
                convention = all(mistake.convention for mistake in mistakes)
                return Finding(False, causes, named(mistakes, opening), convention)
        for cause, when, values in self._slips(right):
            if _same(given, values):
                part = paragraph(f"{opening} {when}.", spoiler("It should be:"), code=self.line)
                return Finding(False, [cause], [part])
        hint = f"Your {self.kind} function is not right, and no known mistake explains it."
        return Finding(False, [], [Part(self._how_far(given, right), self.line, hint)])

    def _candidates(self) -> list[Mistakes]:
        these = possible(self.asked, self.simulator.run)
        own = FIELDS[self.kind]
        seen = own | COSTING if self.kind == "gradient" else own  # a convention may change both
        these = [
            each
            for each in these
            if own & each.change.keys() and each.change.keys() <= seen and each.cause != "alpha"
        ]
        pairs = [pair for pair in combinations(these, 2) if go_together(*pair)]
        return sorted([*((each,) for each in these), *pairs], key=odds_of)

    def _expected(self, program: Program) -> Floats:
        if self.kind == "cost":
            return self.simulator.costs(program, self.probes)[:, None]
        gradients = self.simulator.gradients(program, self.probes)[:, -self.n :]
        return np.roll(gradients, -1, axis=1) if program.intercept_last else gradients

    def _slips(self, right: Floats) -> Iterator[tuple[str, str, Floats]]:
        """Faults that only a function shows, each with what it would return."""
        thetas = self.probes[:, -self.n :]
        if self.kind == "gradient":
            stepped = thetas - self.asked.alpha * right
            yield "returns-theta", "it returns the next θ, and not the gradient", stepped
            if self.asked.intercept:
                yield "missing-x", "it returns only the mean error, with no x", right[:, :1]
                for without in (right[:, 1:], right * (np.arange(self.n) > 0)):
                    yield "no-intercept", "θ₀'s entry is left out", without
            return
        z, m = thetas @ self.x.T, len(self.y)
        crossed = (z**2).mean(axis=1) - 2 * z.mean(axis=1) * self.y.mean() + np.mean(self.y**2)
        when = "a column and a flat array broadcast to m × m"  # unseen, if it made new arrays
        yield from (("broadcast", when, crossed[:, None] * k) for k in (0.5, 1, m / 2, m))
        slips = CLASSIFYING_SLIPS if self.simulator.problem.loss.classifies else COST_SLIPS
        for cause, (when, loss) in slips.items():
            values = np.array([[np.mean(loss(self.x @ theta, self.y))] for theta in thetas])
            yield from ((cause, when, values * weight) for weight in (1, 2, m, 2 * m))

    def _how_far(self, given: Floats, right: Floats) -> str:
        if given.shape != right.shape:
            return (
                f"Your {self.kind} function returns {given.shape[1]:,} numbers, and should return "
                f"{right.shape[1]:,}:"
            )
        ratio = given[0, 0] / right[0, 0]
        if np.isfinite(ratio) and _same(given, ratio * right):
            return f"Your {self.kind} is always {figure(ratio, 5)} times the right one:"
        show = vector if self.kind == "gradient" else lambda values: figure(values[0])
        return (
            f"No known mistake gives your {self.kind}. At θ = {vector(self.probes[0, -self.n :])} "
            f"it is {show(given[0])}, and should be {show(right[0])}:"
        )


def _same(given: Floats, right: Floats) -> bool:
    """Whether they agree, each entry to its own size: a large one would hide a small slip."""
    if given.shape != right.shape:
        return False
    sizes = np.fmax.reduce(abs(right), axis=0, initial=0)
    close = abs(given - right) <= TOLERANCE * sizes
    return bool(np.all(close | (np.isnan(given) & np.isnan(right))))
