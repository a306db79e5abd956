"""The notices above the player: a lesson, faults, and questions about the data."""

import streamlit as st

from gdcore.data.suggest import FEWEST_FOR_CLASSES
from gdcore.page.evaluate import Shown
from gdcore.page.limits import NoRoom
from gdcore.page.second_file import SecondFileWanted
from gdcore.solver.formula.problem import StartError
from gdcore.solver.holdout import SECOND_FILE, HoldoutError
from gdcore.solver.work import TooMuchWork
from gdcore.ui import lesson, state
from gdcore.ui.uploads import questions, uploader
from gdcore.ui.widgets import action, plain, row
from gdcore.visit.snapshot import Snapshot
from gdcore.wording import quoted

MOST_FAULTS = 8


def show(shown: Shown) -> None:
    now = state.snapshot()
    state.watch(_subjects)
    asked = questions.in_order(shown)
    # A question that is why there is no model stands for the error.
    if shown.fault and not now.refused_in_player and not any(each.blocks for each in asked):
        with row("fault"):
            _fault(shown)
    elif (shown.view.has_lesson or shown.view.is_homework) and not shown.fault:
        with row("lesson"):
            lesson.question_or_answer(shown)
    elif left := now.left_lesson:
        with row("lesson"):  # as tall as the lesson was, so that no slider moves during a drag
            st.info("You are exploring beyond the lesson.")
            st.button("Back to it", key="left", on_click=action(state.act, lambda view: left))
    elif _wants_logistic(shown):
        with row("offer"):
            _offer_logistic(shown.run.model.target)
    for fault in now.faults[:MOST_FAULTS]:
        st.warning(plain(fault))
    uploader.notices()
    questions.above_charts(shown, asked)
    if shown.notes:
        st.caption(plain(" ".join(shown.notes)))


def _subjects(now: Snapshot) -> object:
    """Returns all that the notices speak of. An upload's questions go by the columns."""
    shown = now.shown
    by_column = _wants_logistic(shown) or (shown.dataset and shown.dataset.table)
    columns = shown.view.experiment.columns if by_column else None
    said = str(shown.fault), shown.notes, now.faults, now.left_lesson
    return said, _wants_logistic(shown), columns


def _wants_logistic(shown: Shown) -> bool:
    if not (shown.runs and shown.model) or shown.run.problem.loss.classifies:
        return False
    return len(shown.run.model.table) >= FEWEST_FOR_CLASSES and shown.run.model.two_valued


def _offer_logistic(target: str) -> None:
    st.info(plain(f"{quoted(target)} has only two values, but this model predicts any number."))
    # A squared error's α and iterations say nothing about another J.
    switch = action(state.change, loss="logistic", alpha=None, iterations=None)
    st.button("Use logistic regression", on_click=switch)


def _fault(shown: Shown) -> None:
    if isinstance(shown.fault, SecondFileWanted):
        st.info(f"{shown.fault} Upload it under Model, {uploader.WHERE}.")
    else:
        st.error(plain(str(shown.fault)))
    if isinstance(shown.fault, TooMuchWork) and (most := shown.fault.iterations):
        st.button(f"Run {most:,}", on_click=action(state.adopt, iterations=most))
    elif isinstance(shown.fault, NoRoom):
        st.button("Try again", on_click=action(state.change_view))  # a copy is evaluated anew
    elif shown.model is not None and shown.view.experiment.settings.start is not None:
        st.button("Start from θ = 0", on_click=action(state.adopt, start=None))
    elif isinstance(shown.fault, StartError):
        st.button("Choose a start for me", on_click=action(state.change, start=None))
    wants_file = shown.view.experiment.settings.holdout == SECOND_FILE
    if isinstance(shown.fault, HoldoutError) or (wants_file and isinstance(shown.fault, NoRoom)):
        st.button("Hold out no rows", on_click=action(state.change, holdout=0.0))
