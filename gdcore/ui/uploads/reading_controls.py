"""Controls that read a file another way: as a whole, a column at a time, or without some rows."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from gdcore.data.reading import Reading, Table
from gdcore.ui import state
from gdcore.ui.uploads import answers
from gdcore.ui.uploads.table_changes import answering, reread, uploads
from gdcore.ui.widgets import action, control, plain, row
from gdcore.wording import listed, quoted

WIDTH = 175
AS_FOUND = "As found"
_FOUND = frozendict(f="numbers", i="numbers", M="dates", b="true or false")


def given_answers(reading: Reading) -> None:
    """Lists the visitor's answers, each with a button that undoes it."""
    for index, (words, undo) in enumerate(answers.in_words(reading)):
        _answer(f"answer{index}", words, answering(undo))


def accepted_doubt(index: int, message: str) -> None:
    undo = action(_forget, message)
    _answer(f"accepted{index}", f"Fine as it is. {message}", undo)


def _forget(message: str) -> None:
    uploads().accepted = [each for each in uploads().accepted if each != message]


def _answer(key: str, words: str, undo: Callable[[], None]) -> None:
    with row(key):
        st.markdown(plain(words), width="content")
        st.button(
            "Undo", key=f"undo {words}", type="tertiary", icon=":material/undo:", on_click=undo
        )


def file_controls(
    prefix: str, given: Reading, found: Reading | None, change: Callable[..., None]
) -> None:
    def choice(key: str, option: answers.Option) -> None:
        value = getattr(given, key)
        words = {"": AS_FOUND, **option.choices}
        if value is not None:
            words.setdefault(value, value)
        control(
            st.selectbox, option.label, f"{prefix} {key}", "" if value is None else value,
            lambda chosen: change(**{key: None if chosen == "" else chosen}),
            options=list(words), format_func=words.get, width=220,
        )  # fmt: skip

    def set_header(typed: str) -> None:
        if typed.strip() and not typed.strip().isdecimal():
            state.report(f"{quoted(typed)} is not the number of a line.")
        else:
            change(header=int(typed) if typed.strip() else None)

    with st.container(horizontal=True):
        for key, option in answers.OPTIONS.items():
            choice(key, option)
        control(
            st.text_input, "Header line (0 for none)", f"{prefix} header",
            "" if given.header is None else str(given.header), set_header, max_chars=9, width=WIDTH,
            placeholder=f"{AS_FOUND} ({found.header})" if found else AS_FOUND,
        )  # fmt: skip
        _marks(
            "Missing, in every column", f"{prefix} missing", given.missing,
            lambda marks: change(missing=marks), ["-999", "-99", "-1"],
        )  # fmt: skip


def _marks(
    label: str, name: str, marks: Sequence[str], changed: Callable[[Any], None], usual: list[str]
) -> None:
    control(
        st.multiselect, label, name, list(marks), changed,
        options=list(dict.fromkeys([*marks, *usual])), format_func=lambda mark: mark or "empty",
        accept_new_options=True, placeholder="Choose or type", select_all=False, width=WIDTH,
    )  # fmt: skip


def column_controls(table: Table, given: Reading) -> None:
    held, experiment = uploads(), state.experiment()
    names = {given.name_in_file(shown): shown for shown in map(str, table.frame.columns)}
    likely = [held.column, *map(given.name_in_file, experiment.features or ()), *names]
    column = next(name for name in likely if name in names)

    def set_own(key: str) -> Callable[[Any], None]:
        return lambda value: reread(**{key: {column: value or None}})

    def merge(wanted: bool) -> None:
        others = [other for other in given.merge_levels if other != column]
        reread(merge_levels=[*others, column] if wanted else others)

    def rename(typed: str) -> None:
        name = " ".join(typed.split())
        if name != names[column] and name in names.values():
            state.report(f"Another column is named {quoted(name)} already.")
        else:
            set_own("rename")(name != column and name)

    found = _FOUND.get(table.frame[names[column]].dtype.kind, "text")
    kinds = {"": AS_FOUND if column in given.types else f"{AS_FOUND} ({found})"}
    kinds |= answers.TYPE_WORDS
    with st.container(horizontal=True, vertical_alignment="bottom"):
        control(
            st.selectbox, "Column", "column", column, lambda name: setattr(held, "column", name),
            options=list(names), format_func=names.get, width=WIDTH,
        )  # fmt: skip
        # Named after the column's place, so that what is typed for one never reaches the next.
        own = f"column{list(names).index(column)}"
        control(
            st.selectbox, "Read it as", f"{own} type", given.types.get(column, ""),
            set_own("types"), options=list(kinds), format_func=kinds.get, width=220,
        )  # fmt: skip
        control(
            st.text_input, "Name", f"{own} name", names[column], rename, max_chars=200, width=WIDTH
        )
        missing, zero = given.missing_in.get(column, ()), given.zero_in.get(column, ())
        _marks(
            "Means missing", f"{own} missing", missing, set_own("missing_in"), ["99", "-999", "0"]
        )
        if found == "numbers" or zero:
            _marks("Means zero", f"{own} zero", zero, set_own("zero_in"), ["-", ""])
        if found == "text":
            merged = column in given.merge_levels
            control(st.toggle, "Ignore case and spacing", f"{own} merge", merged, merge)


def row_control(table: Table, given: Reading) -> None:
    def leave_out(typed: list[str]) -> None:
        lines = {text: int(text) for text in typed if text.strip().isdecimal() and len(text) < 10}
        known = [line for line in lines.values() if line in given.leave_out or line in table.lines]
        if unknown := [text for text in typed if lines.get(text) not in known]:
            state.report(f"No row is on line {listed(unknown)}.")
        reread(leave_out=known)

    left_out = [str(line) for line in given.leave_out]
    control(
        st.multiselect, "Leave out the rows on these lines", "leave out", left_out, leave_out,
        options=[*left_out, *map(str, table.lines[:100])], accept_new_options=True,
        placeholder="Choose or type a line", select_all=False, width=2 * WIDTH + 16,
    )  # fmt: skip
