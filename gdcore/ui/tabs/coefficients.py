"""Descent's answer beside least squares'."""

import streamlit as st

from gdcore.data.datasets import Simulation
from gdcore.export import markup
from gdcore.ui import state
from gdcore.ui.runs import Showing
from gdcore.ui.widgets import plain


def show(showing: Showing) -> None:
    run, experiment = showing.run, state.experiment()
    truth = None
    if isinstance(data := experiment.data, Simulation) and experiment.target == "y":
        slopes = dict(zip(data.features, data.truth[1:], strict=True))
        truth = [data.truth[0], *(slopes[name] for name in run.model.features)]
    st.html(
        '<div style="display: flex; flex-wrap: wrap; gap: 1rem 4rem">'
        f"{markup.coefficients_table(run, truth)}{markup.scores_table(run)}</div>"
    )
    notes = ["Coefficients are in the data's own units; θ is what was descended."]
    st.caption(plain(" ".join([*notes, *run.model.design.notes])))
