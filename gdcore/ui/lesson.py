"""The lesson picker, and a lesson's question and answer."""

import streamlit as st

from gdcore.errors import InputError
from gdcore.page import homework, placeholders
from gdcore.page.evaluate import Shown
from gdcore.page.lessons import LESSONS
from gdcore.page.view import View
from gdcore.ui import state
from gdcore.ui.widgets import action, control, plain

# A break, after which Markdown cannot take the line for a list or a heading's rule.
_NEW_LINE = "  \n\N{ZERO WIDTH SPACE}"
_TO_DO = frozendict(hidden="", check="Program this run yourself, and paste your numbers below.")
_KEPT_BACK = frozendict(hidden="Answers are hidden.", check="")


def picker() -> None:
    view = state.view()
    titles = {name: f"{i}. {lesson.title}" for i, (name, lesson) in enumerate(LESSONS.items(), 1)}
    if view.answers != "check":
        titles = {"": "None: explore freely"} | titles
    elif homework.covers_every_run(view):
        return  # a lesson's question is about its charts, of which there would be none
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
        state.apply(
            lambda now: now.with_source_kept().with_view(homework.open_lesson(now.view, name))
        )


def question_or_answer(shown: Shown) -> None:
    view = shown.view
    if view.is_homework:
        _say("Homework", view.question or _TO_DO[view.answers], _KEPT_BACK[view.answers])
    elif shown.runs and view.revealed and (answer := _answer(shown)):
        _say("Answer", answer)
    else:
        _say("Predict", view.question)
    if view.asking and shown.runs:
        st.button("Reveal", type="primary", on_click=action(state.change_view, revealed=True))


def _answer(shown: Shown) -> str:
    if shown.view.lesson is None:
        return shown.view.answer
    try:
        return placeholders.fill(LESSONS[shown.view.lesson].answer, shown)
    except InputError as error:  # a pinned run that the server had no room for
        return str(error)


def _say(lead: str, text: str, aside: str = "") -> None:
    lines = _NEW_LINE.join(map(plain, text.strip().splitlines()))
    st.info(f"**{lead}.** {lines}" + f" *{aside}*" * bool(aside))
