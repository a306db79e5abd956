"""Descent's answer beside least squares'."""

from html import escape

import streamlit as st

from gdcore.data.datasets import Simulation
from gdcore.export import markup
from gdcore.ui import state
from gdcore.ui.runs import Showing


def show(showing: Showing) -> None:
    run, experiment = showing.run, state.experiment()
    truth = None
    if isinstance(data := experiment.data, Simulation) and experiment.target == "y":
        slopes = dict(zip(data.features, data.truth[1:], strict=True))
        truth = [data.truth[0], *(slopes[name] for name in run.model.features)]
    notes = ["Coefficients are in the data's own units; θ is what was descended."]
    st.html(
        f"<div class=gd-tables>{markup.coefficients_table(run, truth)}{markup.scores_table(run)}"
        f"<p>{escape(' '.join([*notes, *run.model.design.notes]))}</p></div>"
    )
