"""The Coefficients tab: descent's answer beside the exact one."""

import streamlit as st

from gdcore.cache import cached
from gdcore.data.datasets import Simulation
from gdcore.export import html_tables
from gdcore.markup import html
from gdcore.page.evaluate import Shown
from gdcore.run import BaseRun
from gdcore.ui import components
from gdcore.ui.tabs import prediction
from gdcore.wording import count


def depends_on(shown: Shown) -> object:
    """Returns the case alone. The tables are live, since a class changes α with this tab open."""
    return shown.view.case


def show(shown: Shown) -> None:
    with st.container():  # one element, open or closed, so that the tables keep their place
        prediction.show(shown)  # first, so that the Fit chart is in view with it
    components.live("coefficients", _tables)


def _tables(shown: Shown) -> str:
    return _tables_of(shown.run, shown, not shown.withheld, len(shown.runs) > 1)


@cached(key=lambda shown, *rest: rest)  # an accuracy takes a pass over the rows
def _tables_of(run: BaseRun, shown: Shown, answers: bool, racing: bool) -> str:
    notes = " ".join([_which_step(run, racing), *_notes(run, answers)])
    coefficients = html_tables.coefficients_table(run, _truth(shown), answers)
    scores = html_tables.scores_table(run, answers)
    return html(t"<div class=gd-tables>{coefficients}{scores}<p>{notes}</p></div>")


def _which_step(run: BaseRun, racing: bool) -> str:
    who, step = "Run 1" if racing else "Descent", f"step {run.steps[-1]:,}"
    if run.overflowed:
        return f"{who} is shown at {step}, the last on record before its numbers overflow."
    if not run.iterations:
        return f"{who} is shown at its start, since it takes no step."
    epochs = f", after {count(run.passes_made, 'epoch')}" if run.stochastic else ""
    return f"{who} is shown at its end: {step}{epochs}."


def _notes(run: BaseRun, answers: bool) -> list[str]:
    notes = ["Coefficients are in the data's own units; θ is what was descended."]
    if answers and run.problem.separable:
        notes.append("J has no minimum, so there is no exact fit.")
    elif answers and not run.problem.resolved:
        notes.append("The exact fit is beyond the arithmetic.")
    elif answers and run.problem.has_many_optima:
        notes.append("Many fits are equally good, and the exact one shown is one of them.")
    if not run.problem.intercept and not run.problem.loss.classifies:
        notes.append(
            "Centred R² compares the fit with predicting the mean, as scikit-learn does. "
            "Uncentred R² compares it with predicting 0, as R does without an intercept."
        )
    if run.settings.ridge and run.problem.rows.names:
        notes.append("J includes the penalty.")
    if run.model.held is not None:
        notes.append(f"Held out: {count(run.model.held.m, 'row')}.")
    return [*notes, *run.model.notes]


def _truth(shown: Shown) -> list[float] | None:
    """Returns simulated data's own coefficients. Those of its powers and products are 0."""
    experiment, run = shown.view.experiment, shown.run
    if not isinstance(data := experiment.data, Simulation) or experiment.target != "y":
        return None
    intercept, *slopes = data.truth
    by_name = dict(zip(data.features, slopes, strict=True))
    truth = [by_name.get(name, 0.0) for name in run.model.rows.names]
    return [intercept, *truth] if run.problem.intercept else truth
