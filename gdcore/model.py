"""Joins a table to the solver: a model is set up once, and can then be run many times."""

import math
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from gdcore.arrays import Floats, Ints
from gdcore.data.design import design_of
from gdcore.solver import work
from gdcore.solver.bowl import Bowl
from gdcore.solver.descent import Trace
from gdcore.solver.problem import Problem
from gdcore.solver.rules import RULES
from gdcore.solver.settings import Settings
from gdcore.solver.status import Status
from gdcore.solver.tuning import solve
from gdcore.solver.verdict import Verdict, verdict_of
from gdcore.wording import count, number

INTERCEPT = "(Intercept)"


class Model:
    """A target and its features in one table."""

    def __init__(self, frame: pd.DataFrame, target: Hashable, features: Iterable[Hashable]) -> None:
        self.design = design = design_of(frame, target, features)
        self.problem = Problem(design.columns, design.terms, design.sources, design.target)
        self.row_names = frame.index
        self.has_row_names = not isinstance(frame.index, pd.RangeIndex)
        self.terms = [INTERCEPT, *design.terms]
        self.features = list(dict.fromkeys(design.sources))
        self.formula = f"{design.target} ~ {' + '.join(self.features)}"
        self._bowls: dict[bool, Bowl] = {}

    @cached_property
    def positions(self) -> Ints:
        """Where each of the rows used stands in the table."""
        kept = self.design.kept
        return np.arange(self.problem.m) if kept is None else np.flatnonzero(kept)

    def bowl(self, scale: bool) -> Bowl:
        if scale not in self._bowls:
            self._bowls[scale] = Bowl(self.problem, scale)
        return self._bowls[scale]

    def run(self, settings: Settings) -> "Run":
        return Run(self, *solve(self.bowl(settings.scale), settings))


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """What `fit` returns. docs/api.md describes each attribute."""

    model: Model
    trace: Trace
    status: Status

    @property
    def settings(self) -> Settings:
        """With α and the iterations filled in, if they were left open."""
        return self.trace.settings

    @property
    def theta(self) -> Floats:
        return np.array(self.trace.thetas[-1])

    @property
    def optimum(self) -> Floats:
        """Least squares' θ. Of many, the one that this run is heading for."""
        return self.trace.bowl.nearest_optimum(
            self.trace.thetas[0 if self.status == "diverged" else -1]
        )

    @property
    def coefficients(self) -> pd.Series:
        return self._in_own_units(self.theta, "descent")

    @property
    def exact(self) -> pd.Series:
        if len(self.trace.bowl.level):
            return self._in_own_units(self.optimum, "least squares")
        return pd.Series(self.model.problem.exact, self.model.terms, name="least squares")

    def _in_own_units(self, theta: Floats, name: str) -> pd.Series:
        return pd.Series(self.trace.bowl.scaling.coefficients(theta), self.model.terms, name=name)

    @property
    def cost(self) -> float:
        return float(self.trace.excess[-1]) + self.least_cost

    @property
    def least_cost(self) -> float:
        return self.model.problem.least_cost

    @cached_property
    def history(self) -> pd.DataFrame:
        thetas = {f"theta{j}": theta for j, theta in enumerate(self.trace.thetas.T)}
        return pd.DataFrame({"step": self.trace.steps, "cost": self.trace.costs, **thetas})

    @property
    def alpha_limit(self) -> float:
        return 2 / float(self.trace.bowl.curvatures[0])

    @property
    def condition_number(self) -> float:
        return self.trace.bowl.condition_number

    @property
    def rows_used(self) -> int:
        return self.model.problem.m

    @cached_property
    def verdict(self) -> Verdict:
        return verdict_of(self.trace, self.status)

    def scores(self, cost: float) -> tuple[float, float]:
        """R² and RMSE of a fit with this cost."""
        return max(1 - 2 * cost / self.model.problem.variance, -1e300), math.sqrt(2 * cost)

    @property
    def method(self) -> str:
        """The settings in words."""
        bowl, settings = self.trace.bowl, self.settings
        words = [
            batch_name(bowl, settings),
            "scaled" if settings.scale else "raw",
            *([RULES[settings.rule].label] if settings.rule != "plain" else []),
            f"α = {number(settings.alpha or 0, 6)}",
            *([f"{settings.schedule} decay"] if settings.schedule != "constant" else []),
            count(settings.iterations or 1, work.pass_name(bowl, settings)),
        ]
        return ", ".join(words)

    def __repr__(self) -> str:
        table = pd.concat([self.coefficients, self.exact], axis=1)
        lines = [
            f"{self.model.formula} ({count(self.rows_used, 'row')}; {self.method})",
            self.verdict.text,
            *(f"  {remedy.label}: {remedy.changes}" for remedy in self.verdict.remedies),
            "",
            table.to_string(float_format="{:.6g}".format),
            "",
            f"J = {number(self.cost, 6)}, least possible {number(self.least_cost, 6)}",
        ]
        return "\n".join(lines)


def batch_name(bowl: Bowl, settings: Settings) -> str:
    if not work.is_stochastic(bowl, settings):
        return "batch"
    return "stochastic" if settings.batch_size == 1 else f"mini-batches of {settings.batch_size:,}"
