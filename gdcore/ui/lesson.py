"""Choosing a lesson, and its question and answer."""

import streamlit as st

from gdcore.page.lessons import LESSONS
from gdcore.page.links import lesson_view
from gdcore.ui import state
from gdcore.ui.runs import Showing
from gdcore.ui.widgets import action, control

_TITLES = {"": "None: explore freely"} | {
    name: f"{place}. {lesson.title}" for place, (name, lesson) in enumerate(LESSONS.items(), 1)
}


def picker() -> None:
    current = state.view().lesson or ""
    control(
        st.selectbox, "Lesson", "lesson", current, _open, options=_TITLES, format_func=_TITLES.get
    )


def _open(name: str) -> None:
    me = state.visitor()
    if name:
        me.earlier[me.view.experiment.source] = me.view.experiment
        me.view = lesson_view(name)
    else:
        state.change_view(lesson=None, revealed=False)


def is_asking() -> bool:
    """Until the class has made its prediction, nothing on the page may give the answer away."""
    return state.view().lesson is not None and not state.view().revealed


def question_or_answer(name: str, showing: Showing) -> None:
    if is_asking():
        st.info(f"**Predict.** {LESSONS[name].question}")
        st.button("Reveal", type="primary", on_click=action(state.change_view, revealed=True))
    else:
        st.info(LESSONS[name].answer(*showing.runs))
