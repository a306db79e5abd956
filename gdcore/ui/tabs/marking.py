"""Marks a class's answers, from a spreadsheet. It may be projected, so it shows nobody's row."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePath
from typing import Any

import streamlit as st
from streamlit.typing import UploadedFile

from gdcore.charts.mistakes import mistakes_panel
from gdcore.data.reading import SEPARATORS
from gdcore.data.reading.responses import MAX_BYTES, Responses
from gdcore.errors import InputError
from gdcore.export.marks import marked_csv
from gdcore.function_run import AnyRun
from gdcore.page.limits import NoRoom
from gdcore.ui import components, private
from gdcore.ui.tabs.download import offer
from gdcore.ui.uploads.uploader import empty_box
from gdcore.ui.widgets import action, busy, control, plain, row
from gdcore.visit.class_file import ClassFile
from gdcore.wording import LONGEST, count, quoted
lazy from gdcore.data.reading.responses.text import CHOICES
lazy from gdcore.data.reading.separators import NO_SEPARATOR

MARKS = ("right", "wrong", "unclear", "blank")
RESULTS_HEIGHT = 560  # pixels, roughly, so that the page does not jump while they are made


@dataclass
class _Marking:
    """What is still there after a look at another tab."""

    open: bool = False
    file: ClassFile | None = None
    release: Callable[[], None] = lambda: None  # frees Streamlit's copy of the file
    overrides: dict[str, Any] = field(default_factory=dict)  # of how it is read
    column: str | None = None  # the visitor's choice, which holds for a newer export too
    fault: str = ""

    def remove(self) -> None:
        self.release()
        self.file, self.overrides, self.fault = None, {}, ""

    def receive(self, uploaded: object) -> None:
        if not isinstance(uploaded, UploadedFile):
            return
        self.remove()
        self.release = private.releaser(uploaded)
        try:
            self.file = ClassFile(uploaded.name, uploaded.getvalue(), st.context.locale or "en")
        except NoRoom as error:
            self.release()
            self.fault = f"{quoted(uploaded.name)} was not kept. {error}"

    def override(self, key: str, value: object) -> None:
        kept = {} if key == "sheet" else self.overrides  # another sheet has its own header
        self.overrides, self.fault = kept | {key: value}, ""

    def choose(self, column: str) -> None:
        self.column, self.fault = column, ""


def show(run: AnyRun, numbers: bool) -> None:
    """With `numbers=False`, the feedback gives away none of the run's numbers."""
    held: _Marking = st.session_state.setdefault("marking", _Marking())
    st.session_state.setdefault("mark-a-class", held.open)  # on coming back to the tab
    place = st.expander("Mark a class", key="mark-a-class", on_change="rerun")
    held.open = bool(place.open)
    if not held.open:  # so a new α waits for no marking
        return
    asking, answering = place.columns([2, 3], gap="medium")
    with asking:
        control(
            empty_box, "The class's answers, as CSV or a spreadsheet", "class-file", None,
            held.receive, max_upload_size=MAX_BYTES // 10**6,
        )  # fmt: skip
        responses = _read(held)
        if held.fault:
            st.error(plain(held.fault))
        if held.file is None or responses is None:
            answering.caption(
                "Set up the run that you asked for, and upload what your form or course platform "
                "exports. You get the class's commonest mistakes, and the table back with feedback "
                "for each row. No name or answer is shown here."
            )
            return
        with row("class-in-use"):
            st.text(held.file.name, width="stretch")
            st.button("Remove", "remove class", type="tertiary", on_click=action(held.remove))
        column = _column(held, responses)
        _reading(held, responses)
    with answering:
        _results(held.file, responses, run, column, numbers)


def _read(held: _Marking) -> Responses | None:
    if (file := held.file) is None:
        return None
    try:
        with busy("Reading the answers…"):
            return file.read(held.overrides)
    except InputError as error:
        if file.responses is None:
            held.remove()
        held.overrides = file.overrides
        how = " in that way" if file.responses else ""
        held.fault = f"{quoted(file.name)} could not be read{how}. {error}"
        return file.responses


def _column(held: _Marking, responses: Responses) -> int:
    """Draws the choice of a sheet and a column, and returns the column."""
    if len(responses.sheets) > 1:
        sheet = partial(held.override, "sheet")
        control(
            st.selectbox, "Sheet", "class-sheet", responses.sheet, sheet, options=responses.sheets
        )
    # Numbered, since names may be empty, repeated or alike for longer than the box shows.
    labels = [
        f"{place}. {' '.join(name.split())[:LONGEST] or '(no name)'}"
        for place, name in enumerate(responses.names, 1)
    ]
    label = held.column if held.column in labels else labels[responses.column]
    control(st.selectbox, "Column of answers", "class-column", label, held.choose, options=labels)
    return labels.index(label)


def _reading(held: _Marking, responses: Responses) -> None:
    """Says how the file was read, with the means to read it in another way."""
    for doubt in responses.doubts:
        st.warning(plain(doubt))
    header = f"the header in row {responses.header}" if responses.header else "no header"
    st.caption(f"Read as {count(len(responses.names), 'column')}, with {header}.")
    with st.popover("Read it another way", type="tertiary"):
        control(
            st.number_input, "Header row (0 for none)", "class-header", responses.header,
            partial(held.override, "header"), min_value=0, max_value=len(responses.rows) - 1,
        )  # fmt: skip
        if responses.separator:
            names = {mark: SEPARATORS.get(mark, mark) for mark in (*CHOICES, responses.separator)}
            names[NO_SEPARATOR] = "none: one column"
            control(
                st.selectbox, "Separator", "class-separator", responses.separator,
                partial(held.override, "separator"), options=list(names), format_func=names.get,
            )  # fmt: skip


def _results(
    file: ClassFile, responses: Responses, run: AnyRun, column: int, numbers: bool
) -> None:
    against = f"against {run.title}: {run.method}"
    heading, place = st.empty(), st.empty()
    if not file.has_marks(run, column, numbers):  # the last marks must not stand meanwhile
        heading.text(f"Marking {against}…")
        place.skeleton(height=RESULTS_HEIGHT)
    try:
        with busy("Marking the class…"):
            marks = file.marks(run, column, numbers)
    except InputError as error:
        heading.error(plain(str(error)))
        place.empty()
        return
    heading.text(f"{count(len(marks), 'row')}, marked {against}")
    with place.container():
        with st.container(horizontal=True):
            for mark in MARKS:
                st.metric(mark.capitalize(), f"{(marks['mark'] == mark).sum():,}")
        name = f"{PurePath(file.name).stem}-marked.csv"
        offer(
            "The table with marks and feedback (CSV)", name, partial(marked_csv, responses, marks)
        )
        if wrong := marks.loc[marks["mark"] == "wrong", "causes"].tolist():
            components.chart("mistakes", mistakes_panel(wrong))
