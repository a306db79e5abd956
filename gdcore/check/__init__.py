"""Why a student's numbers differ from a run's. docs/check.md describes the method.

catalogue.py has the mistakes, each as a change to a Program. plan.py chooses which to run,
simulator.py runs them, and search.py holds what they print against what pasted/ has read.
"""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from gdcore.check import marking
from gdcore.check.budget import LONG, PATIENT, THOROUGH, WITH_A_RULE
from gdcore.check.causes import CAUSE_WORDS
from gdcore.check.finding import Finding
from gdcore.check.formula.checker import FormulaChecker
from gdcore.check.formula.mistakes import MOST_SECONDS
from gdcore.check.functions import Function
from gdcore.check.marking import MAX_ANSWERS
from gdcore.check.one_box import Checker, check_box
from gdcore.check.rows_checker import RowsChecker
from gdcore.check.simulator import Simulator, bytes_needed
from gdcore.errors import InputError
from gdcore.solver.formula.record import FormulaRecord
from gdcore.solver.record import Record

__all__ = [
    "CAUSE_WORDS", "MAX_ANSWERS", "Finding", "FormulaChecker", "Function", "RowsChecker",
    "bytes_needed", "check", "mark", "seconds", "seconds_to_mark", "warm_up",
]  # fmt: skip

ANSWER_SECONDS = 0.003  # to read one, and hold it against what has been run


@np.errstate(all="ignore")  # many mistakes overflow
def check(
    checker: Checker, theta: Any, costs: Any = None, gradient: Any = None, cost: Any = None
) -> Finding:
    findings = []
    if costs is not None:
        findings.append(checker.judge(checker.read(theta, costs)))
    elif theta is not None:
        findings.append(check_box(checker, theta))
    for kind, function in (("gradient", gradient), ("cost", cost)):
        if function is not None:
            findings.append(checker.check_function(kind, function))
    return _combined(findings)


def mark(checker: Checker, answers: Any, numbers: bool) -> pd.DataFrame:
    """`check` for each of the answers, which share all that the checker has run."""
    return marking.table(partial(check, checker), answers, numbers)


def _combined(findings: list[Finding]) -> Finding:
    if not findings:
        raise InputError("Give something to check: theta, costs, gradient or cost.")
    wrong = [finding for finding in findings if not finding.matches]
    causes = list(dict.fromkeys(cause for finding in findings for cause in finding.causes))
    # The right numbers in another order are right if that is the order that was meant.
    unclear = all(finding.unclear or finding.causes == ["order"] for finding in wrong)
    return replace(
        findings[0],
        matches=not wrong,
        unclear=bool(wrong) and unclear,
        convention=bool(wrong) and all(finding.convention for finding in wrong),
        causes=causes,
        parts=[part for finding in findings for part in finding.parts],
    )


def seconds(run: Record | FormulaRecord) -> float:
    """An estimate for checking numbers, which takes a moment, or some tens of long descents."""
    if isinstance(run, FormulaRecord):
        return MOST_SECONDS
    one = Simulator(run).descent_seconds
    if one > LONG:
        return min(50 * one, PATIENT)
    return THOROUGH * (WITH_A_RULE if run.settings.stop else 1)


def seconds_to_mark(run: Record | FormulaRecord, count: int) -> float:
    """An estimate for marking: a whole search for each of a few layouts, then a little for each."""
    search = seconds(run)
    return search * min(count, 3) + count * (ANSWER_SECONDS + search / 200)


@np.errstate(all="ignore")
def warm_up(run: Record) -> None:
    Simulator(run).warm_up()
