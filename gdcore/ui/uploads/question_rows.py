"""Draws the questions and the answers: above the charts that depend on them, and in the Data tab."""

from collections.abc import Callable

import streamlit as st

from gdcore.data.reading import Reading
from gdcore.page.evaluate import Shown
from gdcore.ui.uploads.answers import answers_in, in_words
from gdcore.ui.uploads.questions import Question, questions
from gdcore.ui.uploads.table_changes import answering, uploads
from gdcore.ui.widgets import action, plain, row
from gdcore.wording import count, listed, name_lines

MOST_IN_TAB = 10


def above_charts(shown: Shown, asked: list[Question]) -> None:
    for index, question in enumerate(each for each in asked if each.place == "above"):
        with row(f"doubt{index}"):
            st.warning(plain(question.message))
            _buttons(question)
    others = [question for question in asked if question.place == "tab"]
    if more := sum(question.pressing for question in others):
        where = "in the Data tab" if shown.runs else "below"
        st.caption(f"See {count(more, 'more question')} {where}.")
    elif shown.runs and (names := [each.column for each in others if each.hides_numbers]):
        st.caption(plain(f"Text that looks like numbers: {listed(names, 3)}. See the Data tab."))
    if shown.dataset and shown.dataset.table and (lines := [*shown.dataset.table.left_out]):
        with row("left-out"):
            st.caption(f"You left out {name_lines(lines)}.", width="content")
            undo = answering(undo=answers_in({"leave_out": tuple(lines)}))
            st.button("Put back", type="tertiary", on_click=undo)


def in_tab(shown: Shown, given: Reading) -> None:
    """Lists the visitor's answers, and the open questions that are not above the charts."""
    asked = questions(shown)
    accepted, others = ([q for q in asked if q.place == place] for place in ("accepted", "tab"))
    with st.container(key="answers", gap="xxsmall"):
        if accepted or in_words(given):
            st.markdown("**Your answers**")
        given_answers(given)
        for index, question in enumerate(accepted):
            undo = action(uploads().accepted.discard, question.key)
            _answer(f"accepted{index}", f"Fine as it is. {question.message}", undo)
        if others:
            st.markdown("**Open questions**")
        for index, question in enumerate(others[:MOST_IN_TAB]):
            with row(f"question{index}"):
                st.markdown(plain(question.message), width="content")
                _buttons(question)
        if others[MOST_IN_TAB:]:
            st.caption(f"{len(others) - MOST_IN_TAB:,} more will follow as these are answered.")


def given_answers(reading: Reading) -> None:
    for index, (words, answers) in enumerate(in_words(reading).items()):
        _answer(f"answer{index}", words, answering(undo=answers))


def _answer(key: str, words: str, undo: Callable[[], None]) -> None:
    with row(key):
        st.markdown(plain(words), width="content")
        st.button("Undo", f"undo {words}", on_click=undo, type="tertiary", icon=":material/undo:")


def _buttons(question: Question) -> None:
    # Keyed by the question and not the place, so that a late click reaches its own or none.
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", width="content"):
        for label, answers in question.choices.items():
            st.button(plain(label), key=f"{question.key} {label}", on_click=answering(answers))
        if not question.blocks:
            accept = action(uploads().accepted.add, question.key)
            st.button("Fine as it is", key=f"{question.key}", type="tertiary", on_click=accept)
