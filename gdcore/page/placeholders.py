"""The numbers that a lesson's answer can take from its runs. docs/class.md lists them.

Stored lessons rely on every name here, so one may be added but never changed.
"""

import math
import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from gdcore.errors import InputError
from gdcore.function_run import AnyRun, BaseFunctionRun
from gdcore.page.evaluate import Shown
from gdcore.run import BaseRun
from gdcore.wording import listed, number, quoted, roughly

_INSIDE = r"(?:pin(?P<pin>[1-9])\.)?(?P<name>[a-z_]{3,})(?::(?P<term>[^{}]+))?"
_PLACEHOLDER = re.compile(rf"(?P<doubled>\{{)?\{{(?P<inside>{_INSIDE})\}}(?(doubled)\}})")


def _number(value: float | None, digits: int = 4) -> str | None:
    return None if value is None or math.isnan(value) else number(value, digits)


def _percent(share: float | None) -> str | None:
    return None if share is None else f"{number(100 * share, 2)}%"


def _count(amount: float | None) -> str | None:
    return None if amount is None else roughly(round(amount))


def _above_least(run: BaseRun) -> float | None:
    return run.excess[-1] / run.least_cost if run.least_cost > 0 else None


def _held_out(run: BaseRun, pick: Callable[[Any], float]) -> float | None:
    return None if run.held_out_costs is None else pick(run.held_out_costs)


def _after_first_step(run: BaseRun, index: int) -> float | None:
    recorded = len(run.steps) > 1 and run.steps[1] == 1
    return run.problem.scaling.coefficients(run.thetas[1])[index] if recorded else None


OF_A_RUN = frozendict[str, Callable[[BaseRun], str | None]](
    cost=lambda run: _number(run.cost, 3),
    least_cost=lambda run: _number(run.least_cost, 3),
    above_least=lambda run: _percent(_above_least(run)),
    limit=lambda run: _number(run.limit),
    condition_number=lambda run: _number(run.condition_number, 3),
    iterations_needed=lambda run: _count(run.verdict.iterations_needed),
    passes_to_near=lambda run: _number(run.passes_to_near, 7),
    rows_to_near=lambda run: _count(run.passes_to_near and run.passes_to_near * run.rows_used),
    held_out_cost=lambda run: _number(_held_out(run, lambda costs: costs[-1]), 3),
    least_held_out_cost=lambda run: _number(_held_out(run, np.min), 3),
    best_iteration=lambda run: _number(_held_out(run, lambda j: run.passes[j.argmin()]), 7),
    accuracy=lambda run: _percent(run.accuracy),
)
OF_A_TERM = frozendict[str, Callable[[BaseRun, int], float | None]](
    coefficient=lambda run, index: run.coefficients.iloc[index],
    exact=lambda run, index: run.exact.iloc[index],
    first_step=_after_first_step,
)
OF_A_FUNCTIONS_RUN = frozendict[str, Callable[[Any], str | None]](
    {name: OF_A_RUN[name] for name in ("cost", "least_cost", "limit")},
    iterations_needed=lambda run: _count(run.arrival),
)
OF_A_VARIABLE = frozendict[str, Callable[[BaseFunctionRun, int], float | None]](
    coefficient=lambda run, index: run.theta[index],
    exact=lambda run, index: run.point and run.point.theta[index],
    first_step=lambda run, index: run.thetas[1, index] if len(run.steps) > 1 else None,
)


def fill(text: str, shown: Shown[Any]) -> str:
    """Returns the text with its placeholders filled. Raises InputError if one has no value."""

    def value(match: re.Match[str]) -> str:
        if match["doubled"]:
            return f"{{{match['inside']}}}"
        try:
            return _value(_run(shown, int(match["pin"] or 0)), match["name"], match["term"])
        except InputError as error:
            raise InputError(f"The answer's {match[0]} has no value: {error}") from None

    return _PLACEHOLDER.sub(value, text)


def escaped(text: str) -> str:
    """Returns the text with its placeholders' braces doubled, so that `fill` restores it."""
    return re.sub(rf"\{{{_INSIDE}\}}", r"{\g<0>}", text)


def _run(shown: Shown[AnyRun], place: int) -> AnyRun:
    experiments = [shown.view.experiment, *shown.view.pins]
    if place >= len(experiments) or experiments[place] not in shown.racers:
        raise InputError("there is no such run. Add it to the link, or remove the placeholder.")
    return shown.runs[shown.racers.index(experiments[place])]


def _value(run: Any, name: str, term: str | None) -> str:
    if isinstance(run, BaseFunctionRun):
        return _from(OF_A_FUNCTIONS_RUN, OF_A_VARIABLE, run, run.variables, name, term)
    return _from(OF_A_RUN, OF_A_TERM, run, run.terms, name, term)


def _from(
    of_a_run: Mapping[str, Callable[[Any], str | None]],
    of_a_term: Mapping[str, Callable[[Any, int], float | None]],
    run: AnyRun,
    terms: list[str],
    name: str,
    term: str | None,
) -> str:
    if term is None and name in of_a_run:
        text = of_a_run[name](run)
    elif term is not None and name in of_a_term:
        if term not in terms:
            raise InputError(f"there is no term {quoted(term)}. Use {listed(terms, 12)}.")
        text = _number(of_a_term[name](run, terms.index(term)))
    else:
        names = ", ".join([*of_a_run, *(f"{each}:TERM" for each in of_a_term)])
        raise InputError(f"use one of {names}. To show the braces, double them.")
    if text is None:
        raise InputError("this run has no such number. Change the link, or remove the placeholder.")
    return text
