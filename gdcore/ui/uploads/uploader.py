"""The uploader, the file in use, and what to say when there is no table."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st
from streamlit.typing import UploadedFile

from gdcore.data.reading import Reading, Table
from gdcore.data.reading.encoding import ENCODINGS, UNICODE
from gdcore.errors import InputError
from gdcore.page.limits import NoRoom
from gdcore.page.view import Experiment
from gdcore.ui import private, state
from gdcore.ui.uploads import questions, reading_controls, table_changes
from gdcore.ui.uploads.table_changes import uploads
from gdcore.ui.widgets import action, control, plain, row
from gdcore.visit.file import File
from gdcore.wording import listed, quoted

WHERE = "in the sidebar (under Settings, on a phone)"


def show() -> None:
    """Draws the box for a file, which only receives, and below it the file that is in use."""
    held = uploads()
    control(empty_box, "CSV, text or spreadsheet file", "file", None, _receive)
    held.fault = ""
    if held.incoming is not None:
        try:
            table_changes.use_file(held.incoming, held.retry)
        except InputError as error:
            held.fault = str(error)
    file, reading = state.snapshot().file, state.experiment().data
    if file is None or not isinstance(reading, Reading):
        return
    with row("file-in-use"):
        st.text(file.name, width="stretch")
        st.button("Remove", type="tertiary", on_click=action(_remove))
    try:
        if table := file.dataset(reading).table:
            _sheet_and_encoding(table)
    except InputError as error:
        held.fault = str(error)


def empty_box(label: str, key: str, value: None, **options: Any) -> None:
    """Draws an uploader whose value as a `control` is always None, so each file empties it."""
    st.file_uploader(label, key=key, **options)


def _received(uploaded: UploadedFile) -> File | None:
    state.reveal_notices()
    try:
        return File(uploaded.name, uploaded.getvalue(), st.context.locale or "en")
    except NoRoom as error:
        private.releaser(uploaded)()
        state.report(f"{quoted(uploaded.name)} was not kept. {error}")
        return None


def _receive(uploaded: object) -> None:
    if isinstance(uploaded, UploadedFile) and (file := _received(uploaded)):
        held = uploads()
        held.release()
        held.incoming, held.retry, held.release = file, Reading(), private.releaser(uploaded)


def _remove() -> None:
    held = uploads()
    state.apply(partial(replace, file=None))
    held.incoming = held.notice = None
    held.release()
    held.release_second()


def second() -> None:
    """Draws the box for a file to hold out, and below it the one that is in use."""
    control(empty_box, "File with the same columns", "second file", None, _receive_second)
    if (file := state.snapshot().file) and file.second:
        with row("second-in-use"):
            st.text(file.second.name, width="stretch")
            st.button(
                "Remove", "remove second", type="tertiary", on_click=action(_use_second, None)
            )


def _receive_second(uploaded: object) -> None:
    if isinstance(uploaded, UploadedFile) and (file := _received(uploaded)):
        _use_second(file)
        uploads().release_second = private.releaser(uploaded)


def _use_second(second: File | None) -> None:
    state.apply(lambda now: replace(now, file=now.file and now.file.with_second(second)))
    uploads().notice = None  # which may name the one before
    uploads().release_second()


def _sheet_and_encoding(table: Table) -> None:
    found = table.reading
    if len(table.sheets) > 1:
        open_sheet = table_changes.open_sheet
        control(st.selectbox, "Sheet", "sheet", found.sheet, open_sheet, options=table.sheets)
    if found.encoding not in (None, *UNICODE):
        names = {str(found.encoding): found.encoding, **ENCODINGS}
        control(
            st.selectbox, "Not Unicode, so read as", "encoding", found.encoding,
            lambda chosen: table_changes.reread(encoding=chosen),
            options=[name for name in names if name not in UNICODE], format_func=names.get,
        )  # fmt: skip


def notices() -> None:
    """Says why there is no table, or not the new one, and what became of the visitor's setup."""
    held, experiment = uploads(), state.experiment()
    if not isinstance(experiment.data, Reading):
        return
    if held.fault:
        _failure(experiment.data)
    elif state.snapshot().file is None:
        st.info(plain(_request(experiment)))
    elif notice := table_changes.notice():
        with row("carried-over"):
            st.info(plain(notice.text))
            with st.container(horizontal=True, gap="xsmall", width="content"):
                for label, reading in notice.choices.items():
                    st.button(label, on_click=action(table_changes.read_as, reading))
                st.button("OK", type="tertiary", on_click=action(table_changes.accept_notice))


def _failure(in_use: Reading) -> None:
    held, current = uploads(), state.snapshot().file
    file = held.incoming

    def retry(**overrides: Any) -> None:
        held.retry = held.retry.but(**overrides)

    change: Callable[..., None] = table_changes.reread if file is None else retry
    with row("unread"):
        still = f" {quoted(current.name)} is still in use." if file and current else ""
        st.error(plain(held.fault + still))
        if file is not None:
            st.button("Dismiss", on_click=action(setattr, held, "incoming", None))
    if file is None:
        questions.given_answers(in_use)
        if in_use.sheet is not None:
            st.button(
                "Read the table that it has", on_click=action(table_changes.read_as, Reading())
            )
    with st.expander("Read it another way"):
        reading_controls.file_controls(
            "retry", in_use if file is None else held.retry, None, change
        )


def _request(experiment: Experiment) -> str:
    if experiment.target is None or experiment == uploads().suggested:
        return f"Upload a table {WHERE}: CSV, text or a spreadsheet, tidy or not."
    names = listed(experiment.names)
    if uploads().had_file:
        return f"Upload a table {WHERE}. Your model comes back with one that has {names}."
    if state.snapshot().resumed:
        return (
            "The connection was lost for a while, or the server restarted, so it no longer has "
            f"your file. Upload it again {WHERE}: your model and answers are kept."
        )
    return f"A link never holds a file. Upload the one with {names} {WHERE}."
