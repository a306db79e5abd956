"""Why a problem has no optimum, or many, or one that cannot be found."""

import math

from gdcore.data.model import Model
from gdcore.explain import diagnosis
from gdcore.solver.record import Record
from gdcore.wording import count, number, quoted


def separable(model: Model, run: Record) -> str:
    reason = "the two classes can be separated perfectly" if run.least_cost == 0 else None
    reason = reason or _one_sided_level(model, run)
    if reason is None and not run.problem.separable:
        return (
            "No optimum can be found: some rows can be separated, or so nearly that a computer "
            "cannot tell."
        )
    reason = reason or "some rows can be separated perfectly"
    return f"No optimum: {reason}, so there is always a larger θ with a lower J."


def _one_sided_level(model: Model, run: Record) -> str | None:
    """A level, or one of a feature's two values, whose rows are all of one class."""
    *columns, outcomes = (column.iloc[model.positions] for column in model.columns)
    for feature, column in zip(model.terms.features, columns, strict=True):
        if not feature.levels and column.nunique() != 2:
            continue
        groups = outcomes.groupby(column.to_numpy(), sort=False).agg(["nunique", "size", "first"])
        for level, classes, size, outcome in groups.itertuples():
            # Without an intercept, a θ must move this level's rows and no others.
            own = level != feature.levels[0] if feature.levels else 0 in groups.index.drop(level)
            if classes == 1 and (run.problem.intercept or own):
                which = "the only row" if size == 1 else f"each of the {count(size, 'row')}"
                return (
                    f"in {which} where {quoted(feature.name)} is {_shown(level)}, "
                    f"{quoted(model.target)} is {_shown(outcome)}"
                )
    return None


def _shown(value: object) -> str:
    return number(value, 10) if isinstance(value, float) else quoted(value)


def collinear(run: Record) -> str:
    problem = run.problem
    reason = f"{diagnosis.collinear(problem)} are collinear"
    if problem.m < problem.n:
        reason = f"{problem.m} rows cannot fix {problem.n} coefficients"
    outcome = "found one of them" if run.status == "converged" else "has not settled on one yet"
    return f"No unique answer: {reason}, so many fits are equally good. Descent {outcome}."


def unresolved(run: Record) -> str:
    alike = "the terms" if run.settings.degree == 1 else f"powers up to {run.settings.degree}"
    least = "" if math.isnan(run.least_cost) else f" The least cost is {number(run.least_cost)}."
    return (
        f"The optimum is beyond the arithmetic: {alike} are too alike for a computer's 16 digits."
        f"{least}"
    )
