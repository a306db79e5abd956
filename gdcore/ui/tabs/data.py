"""The Data tab: the table as it was read, how that was decided, and tools to change it."""

from itertools import compress

import numpy as np
import pandas as pd
import streamlit as st

from gdcore.arrays import Ints
from gdcore.data.model import Model
from gdcore.data.reading import Reading, Table
from gdcore.data.terms import present
from gdcore.export import html_tables
from gdcore.page.catalog import Dataset
from gdcore.page.evaluate import Shown
from gdcore.ui.uploads import questions, reading_controls
from gdcore.ui.uploads.table_changes import reread, uploads
from gdcore.ui.widgets import control, row
from gdcore.wording import count, listed

PAGE_ROWS = 100
PAGE_CELLS = 2_000
MOST_DROPPED = 500
PARTS = ("A column", "Rows", "The whole file")


def depends_on(shown: Shown) -> object:
    return shown.view.experiment.data, id(shown.dataset), id(shown.model)


def show(shown: Shown) -> None:
    dataset, given = shown.dataset, shown.view.experiment.data
    if dataset is None:
        return
    table = dataset.table
    if table is not None and isinstance(given, Reading):
        questions.in_tab(shown, given)
        _tools(table, given)
    _rows(dataset)
    if dataset.meanings:
        st.html(html_tables.table("Columns", ["Column", "Meaning"], dataset.meanings.items()))
        st.caption("From the 1974 *Motor Trend* magazine, by way of Henderson and Velleman (1981).")
    if table is not None:
        st.markdown("**How the file was read**")
        with st.container(height=240 if len(table.notes) > 9 else "content", border=True):
            st.text("\n".join(table.notes), width="stretch")
        if shown.model is not None and shown.model.kept is not None:
            _dropped(table, shown.model, np.flatnonzero(~shown.model.kept))


def _tools(table: Table, given: Reading) -> None:
    held = uploads()
    part = control(
        st.pills, "Change how it is read", "tool", held.tool,
        lambda chosen: setattr(held, "tool", chosen), options=PARTS,
    )  # fmt: skip
    with st.container():  # always there, so that the table below is not drawn anew
        if part == "A column":
            reading_controls.column_controls(table, given)
        elif part == "Rows":
            reading_controls.row_control(table, given)
        elif part == "The whole file":
            reading_controls.file_controls("reading", given, table.reading, reread)


def _rows(dataset: Dataset) -> None:
    """Draws a page of rows as plain HTML: Streamlit's grid takes half a second to load."""
    frame, held = dataset.frame, uploads()
    size = max(5, min(PAGE_ROWS, PAGE_CELLS // frame.shape[1]))
    first = min(held.first_row, len(frame)) if len(frame) > size else 1
    page = frame.iloc[first - 1 :][:size]
    with row("rows"):
        some = f" Shown: {len(page):,}, from row" if len(page) < len(frame) else ""
        summary = f"{count(frame.shape[1], 'column')} and {count(len(frame), 'row')}.{some}"
        st.caption(summary, width="content")
        if some:
            control(
                st.number_input, "First row shown", "first row", first,
                lambda number: setattr(held, "first_row", number),
                min_value=1, max_value=len(frame), step=size, width=170,
                label_visibility="collapsed",
            )  # fmt: skip
    labels: list[tuple[str, list[object]]] = []
    if dataset.table is not None:
        labels.append(("Line", dataset.table.lines[first - 1 :][:size].tolist()))
    if not isinstance(frame.index, pd.RangeIndex):
        labels.append(("", list(page.index)))
    columns = labels or [("Row", list(range(first, first + len(page))))]
    columns += [(str(name), _cells(column)) for name, column in page.items()]
    header, cells = zip(*columns, strict=True)
    st.html(html_tables.table("The table, as it was read", header, zip(*cells, strict=True)))


def _cells(column: pd.Series) -> list[object]:
    def text(value: object) -> str:
        written = f"{value:.10g}" if isinstance(value, float) else str(value)
        return written.removesuffix(" 00:00:00")[:80]

    return ["missing" if pd.isna(value) else text(value) for value in column.tolist()]


def _dropped(table: Table, model: Model, rows: Ints) -> None:
    """Lists each dropped row's line, and the chosen columns in which it has no value."""
    names, first = [model.target, *model.features], rows[:MOST_DROPPED]
    gaps = zip(*(~present(table.frame[name].iloc[first]) for name in names), strict=True)
    reasons = [f"No value in {listed(list(compress(names, gap)))}" for gap in gaps]
    some = f" (the first {len(first):,} are listed)" if len(first) < len(rows) else ""
    st.markdown(f"**{count(len(rows), 'row')} dropped for this model**{some}")
    lines = zip(table.lines[first].tolist(), reasons, strict=True)
    st.html(html_tables.table("The dropped rows", ["Line", "Reason"], lines))
