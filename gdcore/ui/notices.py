"""What stands above the charts: faults, the verdict with its remedies, doubts about the data."""

import streamlit as st

from gdcore.data.reading import Doubt
from gdcore.model import Run
from gdcore.solver.work import TooMuchWork
from gdcore.ui import lesson, state, upload
from gdcore.ui.runs import Showing
from gdcore.ui.widgets import action, plain
from gdcore.wording import count, listed

MOST_DOUBTS = 2


def above_charts(showing: Showing) -> None:
    with st.container(key="notices", gap="xsmall"):
        with _row("verdict"):
            if isinstance(showing.fault, TooMuchWork):
                st.error(str(showing.fault))
                if most := showing.fault.iterations:
                    st.button(f"Run {most:,}", on_click=action(state.change, iterations=most))
            elif showing.fault:
                st.error(plain(str(showing.fault)))
            elif name := state.view().lesson:
                lesson.question_or_answer(name, showing)
            elif showing.runs:
                _verdict(showing.run, "Run 1. " * (len(showing.runs) > 1))
        for fault in state.visitor().faults[:8]:
            st.warning(plain(fault))
        upload.trouble()
        _doubts(showing)
        _left_out(showing)


def _row(key: str) -> st.delta_generator.DeltaGenerator:
    return st.container(key=key, horizontal=True, vertical_alignment="center", gap="xsmall")


def _verdict(run: Run, prefix: str) -> None:
    verdict = run.verdict
    alert = {"converged": st.success, "diverged": st.error}.get(verdict.cause, st.warning)
    alert(plain(prefix + verdict.text))
    for index, remedy in enumerate(verdict.remedies):
        apply = action(state.change, **remedy.changes)
        st.button(plain(remedy.label), key=f"remedy{index}", on_click=apply)


def _doubts(showing: Showing) -> None:
    if showing.dataset is None or showing.dataset.table is None:
        return
    experiment = state.experiment()
    chosen = (None, experiment.target, *(experiment.features or ()))
    doubts = [doubt for doubt in showing.dataset.table.doubts if doubt.column in chosen]
    alike: dict[str, list[Doubt]] = {}  # columns that the same click would settle share a row
    for doubt in doubts:
        shares = doubt.column is not None and doubt.choices
        alike.setdefault(str(doubt.choices) if shares else doubt.message, []).append(doubt)
    for index, group in enumerate(list(alike.values())[:MOST_DOUBTS]):
        with _row(f"doubt{index}"):
            _doubt(group[0], [other.column for other in group[1:]], index)
    if len(alike) > MOST_DOUBTS:
        st.caption(f"The Data tab has {count(len(alike) - MOST_DOUBTS, 'more doubt')}.")


def _doubt(doubt: Doubt, others: list[str | None], index: int) -> None:
    st.warning(plain(doubt.message + f" Likewise {listed(others)}." * bool(others)))
    if not doubt.choices:
        return
    with st.container(horizontal=True, gap="xsmall", width="content"):  # they wrap as one
        for label, overrides in doubt.choices.items():
            settle = action(upload.reread, **overrides)
            st.button(plain(label), key=f"doubt{index} {label}", on_click=settle)


def _left_out(showing: Showing) -> None:
    notes = []
    if showing.dataset and showing.model and showing.model.design.kept is not None:
        rows, used = len(showing.dataset.frame), showing.model.problem.m
        notes.append(f"{used:,} of {rows:,} rows used: {rows - used:,} dropped for missing values.")
    if showing.aside:
        notes.append(f"{count(len(showing.aside), 'pinned run')} cannot race here: see Compare.")
    if showing.runs and showing.axes != state.view().axes and not state.visitor().acted:
        notes.append(f"This model has no θ{max(state.view().axes)} for the link's axes.")
    if notes:
        st.caption(" ".join(notes))
