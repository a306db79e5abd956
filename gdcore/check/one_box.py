"""Checks all that a student put in one box: θ, θ with J, only costs, or no answer at all.

The box does not say which. So an answer is wrong only if it is plain what it means.
"""

from contextlib import suppress
from dataclasses import replace
from typing import Any, Protocol

import numpy as np

from gdcore.arrays import Floats
from gdcore.check.answer import Target
from gdcore.check.finding import Finding, Part
from gdcore.check.pasted import Given, Numbers
from gdcore.check.pasted.prose import Prose
from gdcore.errors import InputError


class Checker(Protocol):
    """What each kind of run can be asked."""

    right_thetas: Floats  # the last one, in each of the units that it may be given in
    right_costs: Floats

    def read(self, theta: Any, costs: Any) -> Given: ...
    def are_right(self, numbers: Given) -> bool: ...
    def judge(self, numbers: Given) -> Finding: ...
    def check_function(self, kind: str, function: Any) -> Finding: ...


def check_box(checker: Checker, box: Any) -> Finding:
    prose = Prose(box) if isinstance(box, str) else None
    given = checker.read(box, None)
    theta_right = checker.are_right(Given(given.theta, None).each(Numbers.loosened))
    if not theta_right and (finding := _as_costs(checker, box, prose, given)):
        return finding
    finding = checker.judge(given)
    if finding.matches:
        return _as_far_as_it_goes(finding)
    if prose is None or finding.causes == ["order"]:
        return finding
    if not theta_right:
        doubt = _doubt(checker, prose, given, finding)
        return _unclear(doubt) if doubt else finding
    # The number beside a right θ may not be meant as J.
    if given.costs and (given.guessed or prose.mentions_score or not finding.causes):
        return replace(finding, unclear=True, causes=[], changes={})
    return finding


def _unclear(why: str) -> Finding:
    return Finding(False, [], [Part(f"{why} Paste just your last θ.")], unclear=True)


def _as_far_as_it_goes(finding: Finding) -> Finding:
    if not finding.ends_early:
        return finding
    parts = [finding.parts[0], Part("That does not show where your run ends. Paste your last θ.")]
    return replace(finding, matches=False, unclear=True, parts=parts)


def _as_costs(checker: Checker, box: Any, prose: Prose | None, given: Given) -> Finding | None:
    """The finding if the box holds only costs: by its own words, or because they are right."""
    assert given.theta
    if prose and given.costs and not given.guessed and not prose.only_named_costs:
        return None
    with suppress(InputError):
        costs = checker.read(None, box)
        assert costs.costs
        if prose and not np.isin(prose.fractions, costs.costs.values).all():
            return None
        no_theta = len(given.theta) != checker.right_thetas.shape[1]
        said = prose and prose.mentions_cost and (prose.only_named_costs or no_theta)
        if said or checker.are_right(costs.each(Numbers.loosened)):
            finding = checker.judge(costs)
            if finding.matches:
                return _as_far_as_it_goes(finding)
            # A lone cost may be one from anywhere in a right run, or from other rows.
            telling = len(costs.costs) > 1 or finding.causes not in ([], ["iterations"])
            if finding.unclear or (said and telling):
                return finding
            return _unclear("That cost alone does not show whether your run is right.")
    return None


def _doubt(checker: Checker, prose: Prose, given: Given, finding: Finding) -> str:
    """Why a text whose θ is not right, as it was read, may still be right or be no answer."""
    assert given.theta
    read = given.theta.values
    for numbers in prose.readings:
        # Only other numbers count against a cause, whose θ may be within a digit of the right one.
        others = ~np.isin(numbers.values, read) if finding.causes else True
        for theta in checker.right_thetas:
            found = _found(theta, numbers, any_sign=not finding.causes)
            if found.any(axis=1).all() and (found & others).any() and not finding.unclear:
                return "The right numbers are in your answer, but not plainly as your last θ."
    if finding.causes or finding.unclear:
        return ""
    last_cost, stepless = checker.right_costs[-1:], len(checker.right_costs) == 1
    searched = prose.readings if stepless else [given.theta]  # with no step, J is the answer
    if any(_found(last_cost, each).any() for each in searched):
        return "The right cost is in your answer, but it is not clear what the other numbers are."
    if not _plainly_theta(prose, given.theta, given.guessed):
        return "It is not clear which of your numbers are θ, if any."
    return ""


def _found(right: Floats, numbers: Numbers, any_sign: bool = False) -> Any:
    """Whether each right number (a row) is each given one (a column), to two digits or more."""
    if any_sign:  # a minus may have been lost on the way
        right, numbers = abs(right), replace(numbers, values=abs(numbers.values))
    gaps = Target(numbers, 0.01 * abs(right).max(), 0).gaps(right[:, None])
    telling = abs(numbers.values) >= 20 * numbers.halves
    exact = abs(right[:, None] - numbers.values) <= 1e-4 * abs(right).max()
    return (abs(gaps) <= 1) & (telling | exact)


def _plainly_theta(prose: Prose, theta: Numbers, guessed: bool) -> bool:
    """Whether these are an answer, and no date, page number, version or spreadsheet's error."""
    if not np.isfinite(theta.values).any():
        return prose.says_overflow
    if guessed:
        return theta.digits >= 4 and np.array_equal(prose.other_fractions, theta.values)
    fractional = bool((theta.values % 1).any())
    if prose.is_bare:
        return fractional or len(theta) > 1
    return fractional and (theta.digits >= 4 or prose.mentions_theta)
