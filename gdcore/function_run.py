"""A descent on a typed function, with its verdict. api.py adds its charts."""

from functools import cached_property
from typing import Any, Self

import pandas as pd

from gdcore.check import Finding, FormulaChecker, check, mark
from gdcore.errors import InputError
from gdcore.explain import formula_verdict, stops
from gdcore.explain.verdict import Verdict
from gdcore.markup import html
from gdcore.run import BaseRun
from gdcore.solver.formula.problem import FormulaProblem
from gdcore.solver.formula.record import FormulaRecord
from gdcore.solver.formula.tuning import solve
from gdcore.solver.rules import HYPERPARAMETERS, RULES
from gdcore.solver.settings import Settings
from gdcore.wording import count, number, printable

# The settings that need no rows.
KEYWORDS = (
    "start", "alpha", "iterations", "rule", *HYPERPARAMETERS, "schedule", "decay", "stop",
    "tolerance",
)  # fmt: skip


def check_keywords(names: Any) -> None:
    for name in names:
        if name not in KEYWORDS:
            raise InputError(
                f"{name} is no setting for a function, which has no rows. It takes "
                f"{', '.join(KEYWORDS)}."
            )


class BaseFunctionRun(FormulaRecord):
    """A finished descent on a function. docs/functions.md describes each attribute."""

    @classmethod
    def of(cls, problem: FormulaProblem, settings: Settings) -> Self:
        return solve(problem, settings, cls)

    def with_settings(self, settings: Settings) -> Self:
        return self.of(self.problem, settings)

    def refit(self, function: str | None = None, **keywords: Any) -> Self:
        """The same run with these keywords of `minimize` changed, such as a remedy's `changes`."""
        problem = self.problem if function is None else FormulaProblem(function)
        return self.of(problem, with_keywords(self.settings, problem, keywords))

    @property
    def function(self) -> str:
        return self.problem.text

    @property
    def variables(self) -> list[str]:
        """A name for each θ."""
        return list(self.problem.variables)

    @cached_property
    def history(self) -> pd.DataFrame:
        thetas = dict(zip(self.variables, self.thetas.T, strict=True))
        return pd.DataFrame({"step": self.steps, "cost": self.costs, **thetas})

    @cached_property
    def verdict(self) -> Verdict:
        return formula_verdict.verdict_of(self)

    @property
    def outcome(self) -> str:
        """How it ended, in a word or two."""
        if self.point is not None:
            return "level point" if self.point.kind in ("level", "inflection") else self.point.kind
        words = {"outside": "left the domain", "falling": "falling for ever", "hopping": "hopping"}
        return words.get(self.ending, self.status)

    def check(
        self,
        theta: Any = None,
        costs: Any = None,
        *,
        gradient: Any = None,
        cost: Any = None,
    ) -> Finding:
        """Whether your own numbers, or your functions of the variables, are right."""
        return check(FormulaChecker(self), theta, costs, gradient, cost)

    def mark(self, answers: Any, *, numbers: bool = True) -> pd.DataFrame:
        """A `mark`, `causes` and `feedback` for each of a list, dict or Series of pasted texts.

        With `numbers=False` the feedback gives away none of this run's numbers.
        """
        return mark(FormulaChecker(self), answers, numbers)

    @property
    def title(self) -> str:
        return f"J = {self.function.rpartition('=')[2].strip()}"

    @property
    def method(self) -> str:
        """The settings in words."""
        return self.method_without()

    def method_without(self, *keywords: str) -> str:
        settings = self.settings
        words = {
            "rule": RULES[settings.rule].label,
            "alpha": f"α = {number(self.alpha, 6)}",
            "schedule": f"{settings.schedule} decay",
            "iterations": "at most " * bool(settings.stop) + count(self.iterations, "iteration"),
            "stop": f"until {stops.condition(settings)}",
        }
        named = {"rule", *settings.changed()} - {*keywords}
        return ", ".join(text for key, text in words.items() if key in named)

    def _lines(self) -> list[str]:
        start, end = (self.problem.place(theta, 6) for theta in self.thetas[[0, -1]])
        return [
            f"{self.title} (from {start}; {self.method})",
            self.verdict.text,
            *(f"  {remedy.label}: {remedy.changes}" for remedy in self.verdict.remedies),
            f"It ends at {end}, with J = {number(self.cost, 6)}.",
        ]

    def __repr__(self) -> str:
        return printable("\n".join(self._lines()))

    def _repr_html_(self) -> str:
        heading, *lines = self._lines()
        return html(t"<div><p><b>{heading}</b></p>{[t'<p>{line}</p>' for line in lines]}</div>")


type AnyRun = BaseRun | BaseFunctionRun


def with_keywords(
    settings: Settings, problem: FormulaProblem, keywords: dict[str, Any]
) -> Settings:
    """The settings with `minimize`'s keywords. A start may be one number, or named values."""
    check_keywords(keywords)
    start = keywords.get("start")
    if isinstance(start, dict):
        if sorted(start) != sorted(problem.variables):
            raise InputError(f"start needs a value for each of {', '.join(problem.variables)}.")
        keywords = keywords | {"start": [start[name] for name in problem.variables]}
    elif start is not None and not hasattr(start, "__iter__"):
        keywords = keywords | {"start": [start]}
    return settings.but(**keywords)
