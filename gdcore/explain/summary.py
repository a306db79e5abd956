"""A run's settings in words, and the whole run as text or as a small table for a notebook."""

import math
from collections.abc import Container

import pandas as pd

from gdcore.explain import stops
from gdcore.explain.verdict import Verdict
from gdcore.markup import Html, html
from gdcore.solver import holdout
from gdcore.solver.losses import LOSSES
from gdcore.solver.record import Record
from gdcore.solver.rules import RULES
from gdcore.solver.scalings import SCALINGS
from gdcore.solver.settings import SETTINGS, Settings
from gdcore.wording import count, number, printable


def batch_name(run: Record) -> str:
    size = run.settings.batch_size
    if not run.stochastic:
        return "batch"
    return "stochastic" if size == 1 else f"mini-batches of {size:,}"


def loss_name(settings: Settings) -> str:
    """The loss's name, with its parameters: Huber (δ = 1)."""
    given = settings.loss_parameters.items()
    parameters = ", ".join(f"{SETTINGS[key].symbol} = {number(value)}" for key, value in given)
    return LOSSES[settings.loss].name + f" ({parameters})" * bool(parameters)


def method(run: Record, without: Container[str] = ()) -> str:
    """The settings in words, apart from some keywords. Most are named only if they were changed."""
    settings = run.settings
    words = {
        "loss": loss_name(settings),
        "degree": f"degree {settings.degree}",
        "intercept": "no intercept",
        "ridge": f"λ = {number(settings.ridge)}",
        "holdout": holdout.in_words(settings.holdout),
        "batch_size": batch_name(run),
        "scale": SCALINGS[settings.scale].name,
        "rule": RULES[settings.rule].label,
        "alpha": f"α = {number(run.alpha, 6)}",
        "schedule": f"{settings.schedule} decay",
        "iterations": "at most " * bool(settings.stop) + count(run.iterations, run.pass_name),
        "stop": f"until {stops.condition(settings)}",
    }
    named = {"batch_size", "scale", *settings.changed()}
    if not run.problem.rows.names:  # these act on features alone
        named -= {"scale", "degree"}
    return ", ".join(text for key, text in words.items() if key in named and key not in without)


def _heading(run: Record, formula: str) -> str:
    return f"{formula} ({count(run.problem.m, 'row')}; {method(run)})"


def _costs(run: Record) -> str:
    if math.isnan(run.least_cost):
        return f"J = {number(run.cost, 6)}"
    least = "falling for ever towards" if run.problem.separable else "least possible"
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


def as_html(run: Record, formula: str, verdict: Verdict, table: pd.DataFrame) -> Html:
    calls = (", ".join(f"{k}={v!r}" for k, v in each.changes.items()) for each in verdict.remedies)
    remedies = (
        t"<li>{remedy.label}: <code>run.refit({call})</code></li>"
        for remedy, call in zip(verdict.remedies, calls, strict=True)
    )
    return html(
        t'<div class="tex2jax_ignore mathjax_ignore">'  # a name with two $ in it is not TeX
        t"<p><b>{_heading(run, formula)}</b></p><p>{verdict.text}</p><ul>{remedies}</ul>"
        t"{Html(table.to_html(float_format='{:.6g}'.format, border=0))}<p>{_costs(run)}</p></div>"
    )
