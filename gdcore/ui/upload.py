"""The uploader, and the means to read a file another way."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from gdcore.data.reading import ENCODINGS, SEPARATORS, Reading
from gdcore.errors import InputError
from gdcore.page.evaluate import MissingColumns
from gdcore.page.view import Experiment
from gdcore.ui import state
from gdcore.ui.files import File, Files
from gdcore.ui.widgets import action, busy, control, plain
from gdcore.wording import quoted


def files() -> Files:
    return state.visit().files


def uploader(reading: Reading) -> None:
    held = files()
    uploaded = st.file_uploader(
        "CSV, text or Excel file", key="file", on_change=action(_receive, reading)
    )
    held.fault = ""
    try:
        if held.incoming is not None:
            with busy("Reading the file…", at_once=len(held.incoming.content) > 1e6):
                held.incoming.dataset(held.incoming.wanted)
            _take_up(held, held.incoming)
    except InputError as error:
        held.fault = str(error)
    data = state.experiment().data
    dataset = held.dataset(data if isinstance(data, Reading) else reading)
    if dataset is None:
        return
    if uploaded is None or held.incoming is not None:
        st.caption(plain(f"Using {quoted(dataset.name)}."))
    if dataset.table is not None and len(dataset.table.sheets) > 1:
        sheets, sheet = dataset.table.sheets, dataset.table.reading.sheet
        control(st.selectbox, "Sheet", "sheet", sheet, _open_sheet, options=sheets)


def _receive(reading: Reading) -> None:
    held, uploaded = files(), st.session_state["file"]
    if uploaded is not None:
        wanted = reading if _link_is_waiting(held) else Reading()
        held.incoming, held.removed = File(uploaded.name, uploaded.getvalue(), wanted), False
    elif held.incoming is not None:  # the file that failed was removed
        held.incoming = None
    else:
        held.removed = True


def _link_is_waiting(held: Files) -> bool:
    last = state.visit().last
    return held.current is None or (last is not None and isinstance(last.fault, MissingColumns))


def _take_up(held: Files, file: File) -> None:
    waiting = _link_is_waiting(held)
    held.current, held.incoming = file, None
    if waiting:
        state.change(data=file.wanted)
    else:
        if _other_pins() != state.view().pins:
            state.visit().faults.append("The runs pinned on the earlier file were unpinned.")
        state.show(Experiment(file.wanted), _other_pins())


def _other_pins() -> tuple[Experiment, ...]:
    return tuple(pin for pin in state.view().pins if pin.source != "upload")


def _open_sheet(sheet: str) -> None:
    state.show(Experiment(Reading(sheet=sheet)))


def reread(**overrides: Any) -> None:
    """Read the file in use another way. The model stays if its columns do."""
    experiment = state.experiment()
    if isinstance(experiment.data, Reading):
        reading = replace(experiment.data, **overrides)
        dataset = files().dataset(reading)
        if dataset is None or (
            experiment.target in dataset.targets
            and set(experiment.features or ()) <= set(dataset.columns)
        ):
            state.change(data=reading)
        else:
            state.show(Experiment(reading))


def trouble() -> None:
    """Why there is no table, or not the new one, and the means to read it another way."""
    held, data = files(), state.experiment().data
    if not isinstance(data, Reading):
        return
    if held.fault:
        st.error(plain(held.fault))
        with st.expander("Read it another way"):
            if (file := held.incoming) is None:
                reading_controls("retry", data, None, reread)
            else:

                def retry(**overrides: Any) -> None:
                    file.wanted = replace(file.wanted, **overrides)

                reading_controls("retry", file.wanted, None, retry)
    elif held.current is None and state.experiment().target is not None:
        wanted = state.experiment()
        names = ", ".join(map(quoted, [wanted.target, *(wanted.features or ())]))
        st.info(plain(f"A link never holds a file. Upload the one with {names} in the sidebar."))
    elif held.current is None or held.removed:
        st.info("Upload a table in the sidebar (» on a phone): CSV, text or Excel, tidy or not.")


def reading_controls(
    prefix: str, given: Reading, found: Reading | None, change: Callable[..., None]
) -> None:
    def choice(label: str, name: str, options: dict[Any, str]) -> None:
        value = getattr(given, name)
        words = {"": "As found", **options} | ({} if value in (None, *options) else {value: value})
        control(
            st.selectbox, label, f"{prefix} {name}", "" if value is None else value,
            lambda chosen: change(**{name: None if chosen == "" else chosen}),
            options=list(words), format_func=words.get, width=210,
        )  # fmt: skip

    with st.container(horizontal=True):
        choice("Separator", "separator", SEPARATORS)
        choice("Decimal mark", "decimal", {".": "point", ",": "comma"})
        choice("Encoding", "encoding", ENCODINGS)
        choice("Dates", "day_first", {True: "day first", False: "month first"})
        choice("Rows of totals", "keep_totals", {True: "keep as data", False: "skip"})
        control(
            st.number_input, "Header line (0 for none)", f"{prefix} header", given.header,
            lambda line: change(header=line),
            value=None, min_value=0, step=1, width=210,
            placeholder=f"As found ({found.header})" if found else "As found",
        )  # fmt: skip
        control(
            st.multiselect, "Also means missing", f"{prefix} missing", list(given.missing),
            lambda marks: change(missing=tuple(marks)),
            options=list(dict.fromkeys([*given.missing, "-999", "-99", "-1", "0"])),
            accept_new_options=True, placeholder="Choose or type", width=436,
        )  # fmt: skip
        if given.sheet is not None and found is None:
            st.button("Use the first sheet", on_click=action(change, sheet=None))
