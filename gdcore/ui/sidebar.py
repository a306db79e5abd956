"""The sidebar, from top to bottom."""

import streamlit as st

from gdcore.page import datasets
from gdcore.page.evaluate import Shown
from gdcore.page.view import TABS
from gdcore.ui import controls, lesson, share, sources, state, widgets


def show() -> Shown:
    """Returns what is shown, which is known only once the data has been chosen."""
    with st.sidebar:
        state.watch(Shown(state.view(), None), _lesson_and_data)
        lesson.picker()
        sources.data_controls()
        shown = state.shown()
        state.watch(shown, _outline)
        if shown.dataset is not None:
            sources.column_controls(shown, shown.dataset)
            rows = len(shown.dataset.frame) if shown.model is None else shown.model.rows.m
            # A fragment's rerun is cheaper, but cannot interrupt a long one of the whole page.
            if shown.view.tab == TABS[0] and shown.dataset.frame.size <= datasets.SMALL:
                st.fragment(_settings)(rows)
            else:
                with st.container():
                    _settings(rows)
        share.controls(shown)
    return shown


def _settings(rows: int) -> None:
    """When it reruns alone, the channel sees to whatever else has changed."""
    with state.drawing_part():
        widgets.hear_controls()
        view = state.view()
        state.watch(Shown(view, None), _all_but_the_players_own)
        controls.descent_controls(view.experiment.settings, rows)


def _lesson_and_data(shown: Shown) -> object:
    return shown.view.lesson, shown.view.experiment.data


def _outline(shown: Shown) -> object:
    """What decides which parts the page has."""
    view = shown.view
    lesson = view.title, view.question, view.answer, view.revealed, view.answers_hidden
    return view.experiment.columns, view.tab, lesson


def _all_but_the_players_own(shown: Shown) -> object:
    return shown.view.experiment.settings.but(alpha=None, iterations=None, start=None)
