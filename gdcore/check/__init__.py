"""Why a student's numbers differ from a run's. docs/check.md describes the method.

catalogue.py has the mistakes, each as a change to a Program. simulator.py runs programs, search.py
chooses which, and answer.py holds what they print against what pasted/ has read.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from gdcore.check.causes import CAUSE_WORDS
from gdcore.check.finding import Finding
from gdcore.check.formula import functions as formula_functions
from gdcore.check.formula import numbers
from gdcore.check.formula.mistakes import MOST_SECONDS
from gdcore.check.functions import Function, check_function
from gdcore.check.marking import MAX_ANSWERS, mark
from gdcore.check.results import check_numbers
from gdcore.check.search import LONG, PATIENT, THOROUGH, WITH_A_RULE
from gdcore.check.simulator import Simulator, bytes_needed
from gdcore.data.model import Model
from gdcore.errors import InputError
from gdcore.solver.formula.record import FormulaRecord
from gdcore.solver.record import Record

__all__ = [
    "CAUSE_WORDS", "MAX_ANSWERS", "Finding", "Function", "bytes_needed", "check", "check_minimum",
    "mark", "seconds", "seconds_to_mark", "warm_up",
]  # fmt: skip


@np.errstate(all="ignore")  # many mistakes overflow
def check(
    model: Model,
    run: Record,
    theta: Any = None,
    costs: Any = None,
    gradient: Function | None = None,
    cost: Function | None = None,
) -> Finding:
    findings = []
    if theta is not None or costs is not None:
        findings.append(check_numbers(model, run, theta, costs))
    for kind, function in (("gradient", gradient), ("cost", cost)):
        if function is not None:
            findings.append(check_function(run, kind, function))
    return _combined(findings)


@np.errstate(all="ignore")
def check_minimum(run: FormulaRecord, theta: Any, costs: Any, gradient: Any, cost: Any) -> Finding:
    """`check` for a run on a typed function."""
    findings = [] if theta is None and costs is None else [numbers.check_numbers(run, theta, costs)]
    for kind, function in (("gradient", gradient), ("cost", cost)):
        if function is not None:
            findings.append(formula_functions.check_function(run, kind, function))
    return _combined(findings)


def _combined(findings: list[Finding]) -> Finding:
    if not findings:
        raise InputError("Give something to check: theta, costs, gradient or cost.")
    wrong = [finding for finding in findings if not finding.matches]
    return replace(
        findings[0],
        matches=not wrong,
        unclear=bool(wrong) and all(finding.unclear for finding in wrong),
        convention=bool(wrong) and all(finding.convention for finding in wrong),
        causes=list(dict.fromkeys(cause for finding in findings for cause in finding.causes)),
        parts=[part for finding in findings for part in finding.parts],
    )


def seconds(run: Record) -> float:
    """An estimate for checking numbers, which takes a moment, or some tens of long descents."""
    one = Simulator(run).descent_seconds
    return (
        min(50 * one, PATIENT)
        if one > LONG
        else THOROUGH * (WITH_A_RULE if run.settings.stop else 1)
    )


def seconds_to_mark(run: Record | FormulaRecord, count: int) -> float:
    """An estimate for marking this many answers."""
    one = MOST_SECONDS if isinstance(run, FormulaRecord) else seconds(run)
    return one * (1 + count / 7)


@np.errstate(all="ignore")
def warm_up(run: Record) -> None:
    Simulator(run).warm_up()
