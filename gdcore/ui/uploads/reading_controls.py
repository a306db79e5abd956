"""Controls that read a file another way: as a whole, a column at a time, or without some rows."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from gdcore.data.reading import Reading, Table
from gdcore.ui import state
from gdcore.ui.uploads.answers import CHOICES
from gdcore.ui.uploads.table_changes import reread, uploads
from gdcore.ui.widgets import control
from gdcore.wording import listed, quoted

WIDTH = 175
AS_FOUND = "As found"
LABELS = frozendict(separator="Separator", decimal="Decimal mark", encoding="Encoding")
LABELS |= {"day_first": "Dates", "keep_totals": "Rows of totals", "transpose": "Variables"}
_FOUND = frozendict(f="numbers", i="numbers", M="dates", b="true or false")


def file_controls(
    prefix: str, given: Reading, found: Reading | None, change: Callable[..., None]
) -> None:
    def choice(key: str, label: str) -> None:
        value = getattr(given, key)
        words = {"": AS_FOUND, **CHOICES[key]}
        if value is not None:
            words.setdefault(value, value)
        control(
            st.selectbox, label, f"{prefix} {key}", "" if value is None else value,
            lambda chosen: change(**{key: None if chosen == "" else chosen}),
            options=list(words), format_func=words.get, width=220,
        )  # fmt: skip

    def set_header(typed: str) -> None:
        if typed.strip() and not typed.strip().isdecimal():
            state.report(f"{quoted(typed)} is not the number of a line.")
        else:
            change(header=int(typed) if typed.strip() else None)

    with st.container(horizontal=True):
        for key, label in LABELS.items():
            choice(key, label)
        control(
            st.text_input, "Header line (0 for none)", f"{prefix} header",
            "" if given.header is None else str(given.header), set_header, max_chars=9, width=WIDTH,
            placeholder=f"{AS_FOUND} ({found.header})" if found else AS_FOUND,
        )  # fmt: skip
        everywhere = "Missing, in every column"
        _typed_list(everywhere, f"{prefix} missing", given.missing, lambda m: change(missing=m))


def _typed_list(
    label: str, name: str, items: Sequence[str], changed: Callable[[Any], None], **options: Any
) -> None:
    # It suggests nothing, since Enter would take the closest suggestion for what was typed.
    usual = {"options": items, "placeholder": "Type, then Enter", "width": WIDTH}
    control(
        st.multiselect, label, name, list(items), changed, format_func=lambda i: i or "empty",
        accept_new_options=True, filter_mode="prefix", select_all=False, **usual | options,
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
    kinds = {"": AS_FOUND if column in given.types else f"{AS_FOUND} ({found})", **CHOICES["types"]}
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
        _typed_list("Means missing", f"{own} missing", missing, set_own("missing_in"))
        if found == "numbers" or zero:
            marks = list(dict.fromkeys([*zero, ""]))  # an empty cell cannot be typed
            _typed_list("Means zero", f"{own} zero", zero, set_own("zero_in"), options=marks)
        if found == "text":
            merged = column in given.merge_levels
            control(st.toggle, "Ignore case and spacing", f"{own} merge", merged, merge)


def row_control(table: Table, given: Reading) -> None:
    def leave_out(items: list[str]) -> None:
        typed = " ".join(items).replace(",", " ").split()
        lines = {text: int(text) for text in typed if text.isdecimal() and len(text) < 10}
        known = [line for line in lines.values() if line in given.leave_out or line in table.lines]
        if unknown := [text for text in typed if lines.get(text) not in known]:
            state.report(f"No row is on line {listed(unknown)}.")
        reread(leave_out=known)

    left_out = [str(line) for line in given.leave_out]
    _typed_list("Leave out the rows on these lines", "leave out", left_out, leave_out, width=366)
