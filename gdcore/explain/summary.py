"""A run's settings in words, and the whole run as text or as a small table for a notebook."""

from html import escape
from typing import TYPE_CHECKING

import pandas as pd

from gdcore.solver.problem import Problem
from gdcore.solver.record import Record
from gdcore.solver.rules import RULES
from gdcore.solver.scalings import SCALINGS
from gdcore.wording import count, number, printable

if TYPE_CHECKING:
    from gdcore.explain.verdict import Verdict


def reference(problem: Problem) -> str:
    """What the exact answer is called."""
    if problem.ridge:
        return "the penalised optimum"
    return "maximum likelihood" if problem.logistic else "least squares"


def batch_name(run: Record) -> str:
    size = run.settings.batch_size
    if not run.stochastic:
        return "batch"
    return "stochastic" if size == 1 else f"mini-batches of {size:,}"


def method(run: Record) -> str:
    settings = run.settings
    parts = [
        ({"mse": "MSE", "logistic": "logistic"}.get(settings.loss), settings.loss != "half-mse"),
        (f"degree {settings.degree}", settings.degree > 1),
        ("no intercept", not settings.intercept),
        (f"λ = {number(settings.ridge)}", settings.ridge > 0),
        (f"{number(100 * settings.holdout)}% held out", settings.holdout > 0),
        (batch_name(run), True),
        (SCALINGS[settings.scale].label, True),
        (RULES[settings.rule].label, settings.rule != "plain"),
        (f"α = {number(run.alpha, 6)}", True),
        (f"{settings.schedule} decay", settings.schedule != "constant"),
        (count(run.iterations, run.pass_name), True),
    ]
    return ", ".join(str(words) for words, applies in parts if applies)


def _heading(run: Record, formula: str) -> str:
    return f"{formula} ({count(run.problem.m, 'row')}; {method(run)})"


def _costs(run: Record) -> str:
    least = "least possible" if run.problem.has_optimum else "falling for ever towards"
    return f"J = {number(run.cost, 6)}, {least} {number(run.least_cost, 6)}"


def as_text(run: Record, formula: str, verdict: Verdict, table: pd.DataFrame) -> str:
    lines = [
        _heading(run, formula),
        verdict.text,
        *(f"  {remedy.label}: {remedy.changes}" for remedy in verdict.remedies),
        "",
        table.to_string(float_format="{:.6g}".format),
        "",
        _costs(run),
    ]
    return printable("\n".join(lines))


def as_html(run: Record, formula: str, verdict: Verdict, table: pd.DataFrame) -> str:
    calls = (", ".join(f"{k}={v!r}" for k, v in each.changes.items()) for each in verdict.remedies)
    remedies = "".join(
        f"<li>{escape(remedy.label)}: <code>run.refit({escape(call)})</code></li>"
        for remedy, call in zip(verdict.remedies, calls, strict=True)
    )
    return (
        '<div class="tex2jax_ignore mathjax_ignore">'  # a name with two $ in it is not TeX
        f"<p><b>{escape(_heading(run, formula))}</b></p><p>{escape(verdict.text)}</p>"
        f"<ul>{remedies}</ul>{table.to_html(float_format='{:.6g}'.format, border=0)}"
        f"<p>{_costs(run)}</p></div>"
    )
