"""A descent's record, with the names of its data and a verdict. api.py adds its charts."""

import math
from collections.abc import Hashable, Iterable
from functools import cached_property, partial
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from gdcore.arrays import Floats
from gdcore.check import Finding, Function, RowsChecker, check, mark
from gdcore.data.model import Model
from gdcore.explain import summary
from gdcore.explain.verdict import Verdict, verdict_of
from gdcore.solver.optimizer import Optimizer
from gdcore.solver.record import Record
from gdcore.solver.settings import Settings
from gdcore.solver.trajectory import MAX_COST
from gdcore.solver.tuning import solve

INTERCEPT = "(Intercept)"


class Quality(NamedTuple):
    """How well a θ fits: R² and RMSE for a regression, or the accuracy for classes."""

    r_squared: float | None = None  # against predicting the mean, with an intercept or without
    rmse: float | None = None
    accuracy: float | None = None
    uncentred_r_squared: float | None = None  # against predicting 0: R's, without an intercept


def _explained(squared: float, total: float) -> float:
    """R². Predicting the mean gives exactly 0, and not what rounding leaves."""
    return (
        0.0 if math.isclose(squared, total, rel_tol=1e-14) else max(1 - squared / total, -MAX_COST)
    )


class BaseRun(Record):
    """A finished descent on a model. docs/api.md describes each attribute."""

    def __init__(self, model: Model, optimizer: Optimizer, alpha: float, iterations: int) -> None:
        super().__init__(optimizer, alpha, iterations)
        self.model = model

    @classmethod
    def of(cls, model: Model, settings: Settings) -> Self:
        return solve(model.problem(settings), settings, partial(cls, model))

    def with_settings(self, settings: Settings) -> Self:
        """The run for other settings that have the same `model_key`."""
        return self.of(self.model, settings)

    def refit(self, features: Iterable[Hashable] | None = None, **keywords: Any) -> Self:
        """The same run with these keywords of `fit` changed, such as a remedy's `changes`."""
        model, settings = self.model, self.settings.but(**keywords)
        if features is not None or settings.model_key != self.settings.model_key:
            model = model.but(features, settings)
        return self.of(model, settings)

    @property
    def terms(self) -> list[str]:
        """A name for each θ."""
        names = self.model.rows.names
        return [INTERCEPT, *names] if self.problem.intercept else names

    @property
    def coefficients(self) -> pd.Series:
        return self._in_own_units(self.theta, "descent")

    @property
    def exact(self) -> pd.Series:
        """The optimum's coefficients: NaN for separable classes, which have none."""
        problem = self.problem
        optimum = self.optimum if problem.has_many_optima else problem.optimum
        return self._in_own_units(
            optimum if problem.has_optimum else np.full(problem.n, np.nan), self.reference
        )

    @property
    def reference(self) -> str:
        """What the exact answer is called."""
        return self.problem.optimum_name

    def _in_own_units(self, theta: Floats, name: str) -> pd.Series:
        return pd.Series(self.problem.scaling.coefficients(theta), self.terms, name=name)

    @cached_property
    def history(self) -> pd.DataFrame:
        held = {} if self.held_out_costs is None else {"held_out_cost": self.held_out_costs}
        first = 1 - self.problem.first_slope  # θ₀ is only ever the intercept
        thetas = {f"theta{j}": theta for j, theta in enumerate(self.thetas.T, start=first)}
        return pd.DataFrame({"step": self.steps, "cost": self.costs, **held, **thetas})

    @property
    def held_out(self) -> pd.Index:
        return self.model.row_names[self.model.held_positions]

    @cached_property
    def held_out_costs(self) -> Floats | None:
        if self.model.held is None:
            return None
        return np.fmin(self.problem.unpenalised_costs(self.model.held, self.thetas), MAX_COST)

    @property
    def alpha_limit(self) -> float | None:
        return self.problem.alpha_limit

    @property
    def condition_number(self) -> float:
        return self.problem.condition_number

    @property
    def rows_used(self) -> int:
        return self.problem.m

    def predict(self, rows: Any, *, exact: bool = False) -> Floats:
        """Predictions for new rows, in the data's own units: descent's, or the exact ones."""
        x = self.model.terms.apply(rows)
        b = (self.exact if exact else self.coefficients).to_numpy()
        with np.errstate(over="ignore", invalid="ignore"):
            z = b[0] + x @ b[1:] if self.problem.intercept else x @ b
        predictions: Floats = self.problem.loss.prediction(z)
        return predictions

    @property
    def rmse(self) -> float | None:
        return self.quality(self.theta).rmse

    @property
    def r_squared(self) -> float | None:
        return self.quality(self.theta).r_squared

    @property
    def accuracy(self) -> float | None:
        return self.quality(self.theta).accuracy

    def quality(self, theta: Floats, held_out: bool = False) -> Quality:
        """How well θ fits the fitted rows, or those set aside."""
        problem, rows = self.problem, self.model.rows
        if held_out and self.model.held is not None:
            rows = self.model.held
        if problem.loss.classifies:
            blocks = problem.blocks(rows)
            right = sum(np.sum((each[:, :-1] @ theta > 0) == each[:, -1]) for each in blocks)
            return Quality(accuracy=float(right / rows.m))
        squared = min(float(problem.mean_squared_errors(rows, theta[None])[0]), MAX_COST)
        centred, uncentred = (
            _explained(squared, total) if total else None
            for total in (rows.variance, rows.variance + float(rows.means[-1]) ** 2)
        )
        return Quality(centred, math.sqrt(squared), uncentred_r_squared=uncentred)

    @cached_property
    def verdict(self) -> Verdict:
        return verdict_of(self.model, self, self.held_out_costs)

    def check(
        self,
        theta: Any = None,
        costs: Any = None,
        *,
        gradient: Function | None = None,
        cost: Function | None = None,
    ) -> Finding:
        """Whether your own numbers, or functions of (X, y, theta), are right, and if not, why."""
        return check(RowsChecker(self.model, self), theta, costs, gradient, cost)

    def mark(self, answers: Any, *, numbers: bool = True) -> pd.DataFrame:
        """A `mark`, `causes` and `feedback` for each of a list, dict or Series of pasted texts.

        With `numbers=False` the feedback gives away none of this run's numbers.
        """
        return mark(RowsChecker(self.model, self), answers, numbers)

    @property
    def method(self) -> str:
        """The settings in words."""
        return summary.method(self)

    def method_without(self, *keywords: str) -> str:
        return summary.method(self, keywords)

    @property
    def title(self) -> str:
        return self.model.formula

    def _coefficient_table(self) -> pd.DataFrame:
        exact = [self.exact] if self.problem.has_optimum else []
        return pd.concat([self.coefficients, *exact], axis=1)

    def __repr__(self) -> str:
        return summary.as_text(self, self.model.formula, self.verdict, self._coefficient_table())

    def _repr_html_(self) -> str:
        return summary.as_html(self, self.model.formula, self.verdict, self._coefficient_table())
