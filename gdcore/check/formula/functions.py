"""Calls a student's own cost or gradient for a typed function. Only the API does this."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from gdcore.check.finding import Finding, Part, figure, vector
from gdcore.errors import InputError
from gdcore.solver.formula.record import FormulaRecord


def check_function(run: FormulaRecord, kind: str, function: Callable[..., Any]) -> Finding:
    """Calls a function of the variables, or of a vector of them, at some points on the path."""
    problem = run.problem
    if not callable(function):
        raise InputError(f"{kind} must be a function of {', '.join(problem.variables)}.")
    exact = problem.gradients if kind == "gradient" else problem.costs
    size = np.maximum(abs(run.thetas[0]), 1)
    probes = run.thetas[0] + size * np.array([[0, 0], [0.13, -0.07], [-0.05, 0.21]])[:, : problem.n]
    takes_each = len(inspect.signature(function).parameters) >= problem.n
    for probe, wanted in zip(probes, exact(probes), strict=True):
        if not np.isfinite(wanted).all():
            continue
        at = problem.place(probe, 6)
        try:
            got = np.array(
                function(*probe) if takes_each else function(probe.copy()), float
            ).ravel()
        except Exception as error:  # the student's own, which is the finding
            return Finding(False, [], [Part(f"Your {kind} fails at {at}: {error!r}")])
        tolerance = 1e-6 * abs(wanted).max() + 1e-12
        if got.size != wanted.size or not np.all(abs(got - wanted) <= tolerance):
            both = (
                vector(each) if each.size > 1 else figure(each.item()) for each in (got, wanted)
            )
            words = "At {}, your {} gives {}, and should give {}.".format(at, kind, *both)
            negated = got.size == wanted.size and np.all(abs(got + wanted) <= tolerance)
            hint = f"Your {kind} {'has the wrong sign' if negated else 'is not right'}."
            return Finding(False, ["wrong-sign"] if negated else [], [Part(words, hint=hint)])
    return Finding(True, [], [Part(f"Your {kind} is right at each point that was tried.")])
