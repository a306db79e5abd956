"""The uploader, the file in use, and what to say when there is no table."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.typing import UploadedFile

from gdcore.data.reading import ENCODINGS, Reading, Table
from gdcore.errors import InputError
from gdcore.page.limits import NoRoom
from gdcore.page.view import Experiment
from gdcore.ui import changing, private, state, tools
from gdcore.ui.answers import UNICODE
from gdcore.ui.changing import files
from gdcore.ui.files import File
from gdcore.ui.widgets import action, control, plain, row
from gdcore.wording import listed, quoted

WHERE = "in the sidebar (under Settings, on a phone)"


def uploader(reading: Reading) -> None:
    """The box only receives. The page lists the file itself, and so only one that it really has."""
    held = files()
    control(_empty_box, "CSV, text or spreadsheet file", "file", None, _receive)
    held.fault = ""
    if held.incoming is not None:
        try:
            changing.take_up(held.incoming)
        except InputError as error:
            held.fault = str(error)
    data = state.experiment().data
    dataset = held.dataset(data if isinstance(data, Reading) else reading)
    if held.current is not None:
        with row("file-in-use"):
            st.text(held.current.name, width="stretch")
            st.button("Remove", type="tertiary", on_click=action(_remove))
    if dataset is not None and dataset.table is not None:
        _sheet_and_encoding(dataset.table)


def _empty_box(label: str, key: str, value: None) -> None:
    """A `control` whose value is always None, so it is made anew after each file."""
    st.file_uploader(label, key=key)


def _receive(uploaded: object) -> None:
    if isinstance(uploaded, UploadedFile):
        held = files()
        try:
            held.incoming = File(uploaded.name, uploaded.getvalue(), st.context.locale or "en")
        except NoRoom as error:
            private.releaser(uploaded)()
            state.visit().faults.append(f"{quoted(uploaded.name)} was not kept. {error}")
            return
        held.release()
        held.release = private.releaser(uploaded)


def _remove() -> None:
    held = files()
    held.current = held.incoming = held.news = None
    held.release()


def _sheet_and_encoding(table: Table) -> None:
    found = table.reading
    if len(table.sheets) > 1:
        control(
            st.selectbox, "Sheet", "sheet", found.sheet, changing.open_sheet, options=table.sheets
        )
    if found.encoding not in (None, *UNICODE):
        names = {found.encoding: found.encoding, **ENCODINGS}
        control(
            st.selectbox, "Not Unicode, so read as", "encoding", found.encoding,
            lambda chosen: changing.reread(encoding=chosen),
            options=[name for name in names if name not in UNICODE], format_func=names.get,
        )  # fmt: skip


def trouble() -> None:
    """Why there is no table, or not the new one, and what became of the visitor's work."""
    held, experiment = files(), state.experiment()
    if not isinstance(experiment.data, Reading):
        return
    if held.fault:
        _failure(experiment.data)
    elif held.current is None:
        st.info(plain(_request(experiment)))
    elif news := changing.news():
        with row("news"):
            st.info(plain(news.text))
            with st.container(horizontal=True, gap="xsmall", width="content"):
                for label, reading in news.choices.items():
                    st.button(label, on_click=action(changing.read_as, reading))
                st.button("OK", type="tertiary", on_click=action(changing.accept_news))


def _failure(in_use: Reading) -> None:
    held = files()
    file = held.incoming

    def retry(**overrides: Any) -> None:
        if file is not None:
            file.wanted = file.wanted.but(**overrides)

    change: Callable[..., None] = changing.reread if file is None else retry
    with row("unread"):
        still = f" {quoted(held.current.name)} is still in use." if file and held.current else ""
        st.error(plain(held.fault + still))
        if file is not None:
            st.button("Dismiss", on_click=action(setattr, held, "incoming", None))
    if file is None:
        tools.given_answers(in_use)
        if in_use.sheet is not None:
            st.button("Read the table that it has", on_click=action(changing.read_as, Reading()))
    with st.expander("Read it another way"):
        tools.file_controls("retry", in_use if file is None else file.wanted, None, change)


def _request(experiment: Experiment) -> str:
    if experiment.target is None:
        return f"Upload a table {WHERE}: CSV, text or a spreadsheet, tidy or not."
    names = listed([experiment.target, *(experiment.features or ())])
    if files().had_one:
        return f"Upload a table {WHERE}. Your model comes back with one that has {names}."
    if state.visit().resumed:
        return (
            "The connection was lost for a while, or the server restarted, so it no longer has "
            f"your file. Upload it again {WHERE}: your model and answers are kept."
        )
    return f"A link never holds a file. Upload the one with {names} {WHERE}."
