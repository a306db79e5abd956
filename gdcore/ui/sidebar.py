"""The sidebar, from top to bottom."""

from collections.abc import Callable

import streamlit as st

from gdcore.page import catalog
from gdcore.page.catalog import Dataset
from gdcore.page.evaluate import Shown
from gdcore.page.view import TABS
from gdcore.ui import controls, lesson, share, sources, state, widgets
from gdcore.ui.visit import Aspect

Part = Callable[[Dataset], None]


def show() -> Shown:
    """Returns what is shown, which is known only once the data has been chosen."""
    with st.sidebar:
        state.watch(Shown(state.view(), None), _lesson_and_data)
        lesson.picker()
        sources.data_controls()
        shown = state.shown()
        state.watch(shown, _outline)
        if shown.dataset is not None:
            # A fragment's rerun is cheaper, but cannot interrupt a long one of the whole page.
            quick = shown.view.tab == TABS[0] and shown.dataset.frame.size <= catalog.SMALL
            part = st.fragment(_part) if quick else _boxed_part
            part(sources.column_controls, _columns, shown.dataset)
            part(controls.descent_controls, _all_but_the_players_own, shown.dataset)
        share.controls(shown)
    return shown


def _part(draw: Part, aspect: Aspect, dataset: Dataset) -> None:
    """When it reruns alone, the channel sees to whatever else has changed."""
    with state.drawing_part():
        widgets.hear_controls()
        state.watch(Shown(state.view(), None), aspect)
        draw(dataset)


def _boxed_part(draw: Part, aspect: Aspect, dataset: Dataset) -> None:
    """In a container, as a fragment is, so that its controls keep their places and the focus."""
    with st.container():
        _part(draw, aspect, dataset)


def _lesson_and_data(shown: Shown) -> object:
    return shown.view.lesson, shown.view.experiment.data


def _outline(shown: Shown) -> object:
    """What decides which parts the page has."""
    view = shown.view
    lesson = view.title, view.question, view.answer, view.revealed, view.answers_hidden
    return bool(shown.runs), view.tab, lesson


def _columns(shown: Shown) -> object:
    return shown.view.experiment.columns


def _all_but_the_players_own(shown: Shown) -> object:
    return shown.view.experiment.settings.but(alpha=None, iterations=None, start=None)
