"""J as a typed formula: it has no rows, and may have many minima or none."""

import ast
from functools import cached_property

import numpy as np

from gdcore.arrays import Floats
from gdcore.errors import InputError
from gdcore.solver.formula.algebra import gradient
from gdcore.solver.formula.bounds import bounds, degree
from gdcore.solver.formula.parsing import parse
from gdcore.solver.formula.program import Program
from gdcore.solver.settings import Settings
from gdcore.solver.trajectory import MAX_COST
from gdcore.wording import count, joined, number, subscript

NUDGE = 1e-5  # of θ's size: the distance over which curvature is measured
USUAL_STARTS = (
    (1, 1),
    (2, 1),
    (1, 2),
    (0.5, 0.5),
    (-1, -1),
    (-1, 1),
    (1, -1),
    (10, 10),
    (-10, -10),
)


class StartError(InputError):
    """The start does not suit the function."""


class FormulaProblem:
    m, quadratic, compiles = 1, False, True  # as an Objective: an update is a pass

    def __init__(self, text: str) -> None:
        self.tree, self.variables = parse(text)
        self.text, self.n = " ".join(text.split()), len(self.variables)
        self._gradient = gradient(self.tree, self.n)
        self.has_constant_curvature = degree(self.tree) <= 2
        self.program = Program([self.tree, *self._gradient])
        self.extra_nanoseconds = self.program.nanoseconds
        self._value = Program([self.tree])

    @property
    def names(self) -> list[str]:
        """The variables as they are shown: x₁."""
        return [name[0] + subscript(name[1:]) for name in self.variables]

    @property
    def formulas(self) -> list[str]:
        """J and each of its slopes, as formulas in v0 and v1 that notation.py can print."""
        return [ast.unparse(tree) for tree in (self.tree, *self._gradient)]

    def place(self, theta: Floats, digits: int = 4) -> str:
        """A point in words: x = 2, or (x, y) = (2, 3)."""
        names, values = ", ".join(self.names), ", ".join(number(each, digits) for each in theta)
        return f"{names} = {values}" if self.n == 1 else f"({names}) = ({values})"

    def start(self, settings: Settings) -> Floats:
        """The given start, or else the first usual one at which J has a value and a slope."""
        start = self._usual_start if settings.start is None else np.array(settings.start)
        if len(start) != self.n:
            raise StartError(
                f"start has {count(len(start), 'number')}, but this function needs {self.n}: "
                f"{joined(self.names)}."
            )
        if not abs(cost := self.costs(start[None])[0]) < MAX_COST:
            fault = "not defined" if np.isnan(cost) else "infinite, or too large,"
            raise StartError(f"J is {fault} at the start, {self.place(start)}. Choose another.")
        return start

    @cached_property
    def _usual_start(self) -> Floats:
        starts = np.array(USUAL_STARTS, float)[:, : self.n]
        values = self.program(starts)
        usable = (abs(values) < MAX_COST).all(axis=1)
        return np.array(starts[np.argmax(2 * usable + (usable & values[:, 1:].any(axis=1)))])

    def costs(self, thetas: Floats) -> Floats:
        """J for each θ: NaN where it is not defined."""
        return self._value(thetas)[:, 0]

    def overflows(self, theta: Floats) -> bool:
        """Whether J lacks a value at θ only because some part of it is too large to hold."""
        parts = self._value.workspace()
        self._value(theta[None], parts)
        return bool(np.isinf(parts).any() and abs(parts[np.isfinite(parts)]).max() > 700)

    def gradients(self, thetas: Floats) -> Floats:
        values = self.program(thetas)
        return np.where(np.isnan(values[:, :1]), np.nan, values[:, 1:])

    def hessian(self, theta: Floats, nudge: float = NUDGE) -> Floats:
        """How the exact gradient changes across θ. It is 0 where that is not defined."""
        if self.has_constant_curvature:
            theta, nudge = np.full(self.n, 2.0), 0.5
        widths = nudge * np.maximum(abs(theta), 1e-3)
        ahead, behind = np.split(self.gradients(theta + np.vstack([d := np.diag(widths), -d])), 2)
        with np.errstate(all="ignore"):
            change = (ahead - behind) / (2 * widths[:, None])
        return (change + change.T) / 2 if np.all(abs(change) < MAX_COST) else 0 * d

    def curvatures(self, theta: Floats, nudge: float = NUDGE) -> Floats:
        """The Hessian's eigenvalues at θ, in rising order."""
        curvatures: Floats = np.linalg.eigvalsh(self.hessian(theta, nudge))
        return curvatures

    @cached_property
    def lower_bound(self) -> float:
        """What J's form shows that it never goes below. It may be −∞."""
        return bounds(self.tree)[0]
