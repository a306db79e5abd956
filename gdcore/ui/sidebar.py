"""The sidebar, from top to bottom."""

from dataclasses import replace

import streamlit as st

from gdcore.page.evaluate import Shown
from gdcore.ui import controls, lesson, share, sources, state


def show() -> Shown:
    """Returns what is shown, which is known only once the data has been chosen."""
    with st.sidebar:
        drawn = state.view()
        lesson.picker()
        sources.data_controls()
        shown = state.shown()
        if (drawn.lesson, drawn.experiment.source) != (
            shown.view.lesson,
            shown.view.experiment.source,
        ):
            st.rerun()  # the channel changed them in between
        state.watch(shown, _all_but_the_players_own)
        if shown.dataset is not None:
            sources.column_controls(shown, shown.dataset)
            controls.descent_controls(shown)
        share.controls(shown)
    return shown


def _all_but_the_players_own(shown: Shown) -> object:
    view = shown.view
    experiment = view.experiment.but(alpha=None, iterations=None, start=None)
    return replace(view, experiment=experiment, axes=(0, 1), log_cost=False, step=0, rivals=())
