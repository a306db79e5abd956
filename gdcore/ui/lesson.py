"""The lesson picker, and a lesson's question and answer."""

from dataclasses import replace

import streamlit as st

from gdcore.errors import InputError
from gdcore.page import placeholders
from gdcore.page.evaluate import Shown
from gdcore.page.lessons import LESSONS
from gdcore.page.links import lesson_view
from gdcore.page.view import View
from gdcore.ui import state
from gdcore.ui.widgets import action, control, plain

# A break, after which Markdown cannot take the line for a list or a heading's rule.
_NEW_LINE = "  \n\N{ZERO WIDTH SPACE}"


def picker() -> None:
    view = state.view()
    titles = {"": "None: explore freely"} | {
        name: f"{place}. {lesson.title}" for place, (name, lesson) in enumerate(LESSONS.items(), 1)
    }
    current = view.lesson or ""
    if view.has_lesson and not view.lesson:  # it came in the link, and has no name
        current = "?"
        titles[current] = view.title or "This link's question"
    control(
        st.selectbox, "Lesson", "lesson", current, _open, options=titles, format_func=titles.get
    )


def _open(name: str) -> None:
    if not name:
        state.act(View.without_lesson)
    elif name in LESSONS:
        opened = lesson_view(name)
        hidden = opened.answers_hidden or _hidden_by_its_link(state.view())
        view = replace(opened, answers_hidden=hidden)
        state.apply(lambda now: now.with_source_kept().with_view(view))


def _hidden_by_its_link(view: View) -> bool:
    """Whether the link hides the answers. A class's homework hides none of later lessons."""
    same = [name for name, lesson in LESSONS.items() if lesson.question == view.question]
    return view.answers_hidden and not any(lesson_view(name).answers_hidden for name in same)


def question_or_answer(shown: Shown) -> None:
    view = shown.view
    question = LESSONS[view.lesson].question if view.lesson else view.question
    answer = "" if view.withheld else _answer(shown)
    if answer:
        _say("Answer", answer)
    else:
        _say("Homework" if view.answers_hidden else "Predict", question)
    if view.asking:
        st.button("Reveal", type="primary", on_click=action(state.change_view, revealed=True))


def _answer(shown: Shown) -> str:
    if shown.view.lesson is None:
        return shown.view.answer
    try:
        return placeholders.fill(LESSONS[shown.view.lesson].answer, shown)
    except InputError as error:  # a pinned run that the server had no room for
        return str(error)


def _say(lead: str, text: str) -> None:
    st.info(f"**{lead}.** {_NEW_LINE.join(map(plain, text.strip().splitlines()))}")
