"""Choosing a lesson, and its question and answer."""

from dataclasses import replace

import streamlit as st

from gdcore.page.evaluate import Shown
from gdcore.page.lessons import LESSONS
from gdcore.page.links import lesson_view
from gdcore.page.view import View
from gdcore.ui import state
from gdcore.ui.widgets import action, control, plain


def picker() -> None:
    titles = {"": "None: explore freely"} | {
        name: f"{place}. {lesson.title}" for place, (name, lesson) in enumerate(LESSONS.items(), 1)
    }
    current = state.view().lesson or ""
    control(
        st.selectbox, "Lesson", "lesson", current, _open, options=titles, format_func=titles.get
    )


def _open(name: str) -> None:
    if name:
        state.visit().earlier[state.experiment().source] = state.experiment()
        state.act(lambda view: replace(lesson_view(name), answers_hidden=view.answers_hidden))
    else:
        state.act(View.without_lesson)


def question_or_answer(shown: Shown) -> None:
    view = shown.view
    lesson = LESSONS[view.lesson] if view.lesson else None
    if view.withheld:
        st.info(f"**Predict.** {lesson.question if lesson else plain(view.question)}")
    else:
        st.info(lesson.answer(*shown.runs) if lesson else plain(view.answer))
    if view.asking:
        st.button("Reveal", type="primary", on_click=action(state.change_view, revealed=True))
