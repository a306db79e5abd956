"""The sidebar, from top to bottom."""

from collections.abc import Callable

import streamlit as st

from gdcore.page import catalog
from gdcore.page.evaluate import Shown
from gdcore.page.functions import TypedFunction
from gdcore.page.view import TABS
from gdcore.ui import lesson, state, widgets
from gdcore.ui.sidebar import controls, share, sources
from gdcore.visit.screen import Aspect
from gdcore.visit.snapshot import Snapshot


def show() -> Shown:
    """Draws the sidebar and returns what is shown, which depends on its choice of data."""
    with st.sidebar:
        state.watch(_lesson_and_data)
        lesson.picker()
        is_set = state.view().answers == "check"  # any other run would be another task
        (sources.files if is_set else sources.data_controls)()
        shown = state.shown()
        state.watch(_outline)
        if shown.dataset is not None and not is_set:
            # A fragment's rerun is cheaper, but cannot interrupt a long one of the whole page.
            quick = shown.view.tab == TABS[0] and shown.dataset.frame.size <= catalog.SMALL
            part = st.fragment(_part) if quick else _boxed_part
            part(sources.column_controls, _columns, shown.dataset)
            part(controls.descent_controls, _all_but_the_players_own, shown.dataset)
        elif isinstance(shown.view.experiment.data, TypedFunction) and not is_set:
            _boxed_part(controls.method_controls, _all_but_the_players_own, None)
        share.controls(shown)
    return shown


def _part[T](draw: Callable[[T], None], aspect: Aspect, dataset: T) -> None:
    """Draws a part. When it reruns alone, the channel sees to whatever else has changed."""
    with state.rerun(whole=False):
        widgets.apply_controls()
        state.watch(aspect)
        draw(dataset)


def _boxed_part[T](draw: Callable[[T], None], aspect: Aspect, dataset: T) -> None:
    """Draws a part in a container, as a fragment is, so that its controls keep the focus."""
    with st.container():
        _part(draw, aspect, dataset)


def _lesson_and_data(now: Snapshot) -> object:
    return now.view.lesson, now.view.experiment.data, now.view.answers


def _outline(now: Snapshot) -> object:
    """Returns what decides which parts the page has."""
    view = now.view
    lesson = view.title, view.question, view.answer, view.revealed, view.answers
    return bool(now.shown.runs), view.tab, lesson


def _columns(now: Snapshot) -> object:
    return now.view.experiment.columns


def _all_but_the_players_own(now: Snapshot) -> object:
    return now.view.experiment.settings.but(alpha=None, iterations=None, start=None, momentum=0)
