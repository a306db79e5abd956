"""The one list of questions about an upload, and its two places: above the charts and in a tab."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import streamlit as st

from gdcore.data.reading import Doubt, Reading, Table
from gdcore.data.reading.options import NUMBER_TYPES
from gdcore.explain.influence import deciding_row
from gdcore.page.evaluate import Shown
from gdcore.ui import state
from gdcore.ui.uploads.answers import Answer, answers_in, in_words
from gdcore.ui.uploads.table_changes import answering, uploads
from gdcore.ui.widgets import action, plain, row
from gdcore.wording import capitalised, count, listed, name_lines, number, quoted

MOST_ABOVE = 2  # the charts
MOST_IN_TAB = 10


@dataclass
class Question:
    key: int  # the same whenever this file raises it, whatever else has been answered
    message: str
    choices: dict[str, list[Answer]]
    column: str | None
    pressing: bool  # whether it bears on the model
    hides_numbers: bool  # whether its column is text until it is answered
    blocks: bool  # whether it is why there is no model
    place: Literal["above", "tab", "accepted"] = "tab"


def in_order(shown: Shown) -> list[Question]:
    """Returns the questions, most urgent first. Doubts that one click would settle are one."""
    if (table := _uploaded(shown)) is None:
        return []
    alike: dict[int, list[Question]] = {}
    every = (_question(doubt, shown) for doubt in [*table.doubts, *_about_a_row(shown, table)])
    for question in sorted(every, key=lambda each: (not each.blocks, not each.pressing)):
        alike.setdefault(question.key, []).append(question)
    room = MOST_ABOVE
    for question, *others in alike.values():
        if others:
            question.message += f" Likewise {listed([other.column for other in others])}."
        if question.key in uploads().accepted and not question.blocks:
            question.place = "accepted"
        elif question.pressing and room:
            question.place, room = "above", room - 1
    return [group[0] for group in alike.values()]


def _uploaded(shown: Shown) -> Table | None:
    """Returns the table, unless it is a class's, which only the teacher can read another way."""
    is_upload = shown.view.experiment.source == "upload"
    return shown.dataset.table if shown.dataset and is_upload else None


def _question(doubt: Doubt, shown: Shown) -> Question:
    experiment, file, column = shown.view.experiment, state.snapshot().file, doubt.column
    assert file and shown.dataset and shown.dataset.table and isinstance(experiment.data, Reading)
    given = answers_in(experiment.data)
    choices = {
        label: [answer for answer in answers_in(overrides) if answer not in given]
        for label, overrides in doubt.choices.items()
    }
    offered = frozenset().union(*choices.values())
    key = hash((file.content, shown.dataset.table.reading.sheet, offered or doubt.message))
    no_model = experiment.target is None
    pressing = no_model or column in (None, *experiment.names, experiment.settings.held_by)
    is_text = bool(offered) and column is not None and column not in shown.dataset.targets
    hides_numbers = is_text and any(answer.value in NUMBER_TYPES for answer in offered)
    blocks = is_text and not shown.model and (no_model or quoted(column) in str(shown.fault))
    return Question(key, doubt.message, choices, column, pressing, hides_numbers, blocks)


def _about_a_row(shown: Shown, table: Table) -> list[Doubt]:
    model, settings = shown.model, shown.view.experiment.settings
    if model is None or shown.withheld or (found := deciding_row(model, settings)) is None:
        return []
    offered = [a for doubt in table.doubts for c in doubt.choices.values() for a in answers_in(c)]
    cells = []
    for name in [*model.features, model.target]:
        cell = table.frame[name].iloc[found.position]
        code = Answer("missing_in", table.reading.name_in_file(name), str(cell).removesuffix(".0"))
        if code in offered:  # such as 999, which the reader asks about
            return []
        text = number(cell, 8) if isinstance(cell, float) else str(cell).removesuffix(" 00:00:00")
        cells.append(f"{name} {text}")
    line = int(table.lines[found.position])
    message = (
        f"Line {line} ({', '.join([*cells[:-1][:2], cells[-1]])}) decides the fit: the "
        f"least-squares slope of {quoted(found.term)} is {number(found.slope, 3)} with it, and "
        f"{number(found.slope_without, 3)} without. Is it a total, a code or a typing slip?"
    )
    return [Doubt(None, message, {"Leave it out": {"leave_out": line}})]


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
    if (table := _uploaded(shown)) and (lines := [*table.left_out]):
        with row("left-out"):
            st.caption(f"You left out {name_lines(lines)}.", width="content")
            undo = answering(undo=answers_in({"leave_out": tuple(lines)}))
            st.button("Put back", type="tertiary", on_click=undo)


def in_tab(shown: Shown, given: Reading) -> None:
    """Lists the visitor's answers, and the open questions that are not above the charts."""
    asked = in_order(shown)
    accepted, others = ([q for q in asked if q.place == place] for place in ("accepted", "tab"))
    with st.container(key="answers", gap="xxsmall"):
        if accepted or any(in_words(answers_in(given))):
            st.markdown("**Your answers**")
        given_answers(given)
        for question in accepted:
            undo = action(uploads().accepted.discard, question.key)
            _answer(question.key, f"Fine as it is. {question.message}", undo)
        if others:
            st.markdown("**Open questions**")
        for index, question in enumerate(others[:MOST_IN_TAB]):
            with row(f"question{index}"):
                st.markdown(plain(question.message), width="content")
                _buttons(question)
        if others[MOST_IN_TAB:]:
            st.caption(f"{len(others) - MOST_IN_TAB:,} more will follow as these are answered.")


def given_answers(reading: Reading) -> None:
    for words, answers in in_words(answers_in(reading)):
        _answer(hash(tuple(answers)), capitalised(words), answering(undo=answers))


def _answer(key: int, words: str, undo: Callable[[], None]) -> None:
    with row(f"answer{key}"):
        st.markdown(plain(words), width="content")
        st.button("Undo", f"undo {key}", on_click=undo, type="tertiary", icon=":material/undo:")


def _buttons(question: Question) -> None:
    # Keyed by the question and not the place, so that a late click reaches its own or none.
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", width="content"):
        for label, answers in question.choices.items():
            st.button(plain(label), key=f"{question.key} {label}", on_click=answering(answers))
        if not question.blocks:
            accept = action(uploads().accepted.add, question.key)
            st.button("Fine as it is", key=f"{question.key}", type="tertiary", on_click=accept)
