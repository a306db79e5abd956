"""The table as it was read, each decision on the way, and the rows that were dropped."""

import numpy as np
import pandas as pd
import streamlit as st

from gdcore.data.model import Model
from gdcore.data.reading import Reading, Table
from gdcore.data.terms import present
from gdcore.export import markup
from gdcore.page.evaluate import Shown
from gdcore.ui import state, upload
from gdcore.wording import count, listed

MOST_ROWS = 1000
MOST_CELLS = 50_000


def show(shown: Shown) -> None:
    dataset, reading = shown.dataset, state.experiment().data
    if dataset is None:
        return
    frame, table = dataset.frame, dataset.table
    head = frame.head(min(MOST_ROWS, MOST_CELLS // frame.shape[1]))
    if table is not None and isinstance(frame.index, pd.RangeIndex):
        head = head.set_axis(pd.Index(table.lines[: len(head)], name="line in file"))
    some = f" The first {len(head):,} are shown." * (len(head) < len(frame))
    st.caption(f"{count(frame.shape[1], 'column')} and {count(len(frame), 'row')}.{some}")
    st.dataframe(head, height=280, placeholder="missing", alt="The table, as it was read")

    if dataset.meanings:
        st.html(markup.table("Columns", ["Column", "Meaning"], dataset.meanings.items()))
        st.caption("From the 1974 *Motor Trend* magazine, by way of Henderson and Velleman (1981).")
    if table is not None and isinstance(reading, Reading):
        st.markdown("**How the file was read**")
        with st.container(height=240 if len(table.notes) > 9 else "content", border=True):
            st.text("\n".join(table.notes), width="stretch")
        upload.reading_controls("reading", reading, table.reading, upload.reread)
        if shown.model is not None:
            _dropped(table, shown.model)


def dropped_rows(table: Table, model: Model) -> pd.DataFrame:
    """Each dropped row's line in the file, and the chosen columns in which it has no value."""
    kept = model.kept
    (rows,) = np.nonzero([] if kept is None else ~kept)
    names = [model.target, *model.features]
    gaps = np.column_stack([~present(table.frame[name].iloc[rows]) for name in names])
    codes, patterns = pd.factorize(gaps.view(f"V{len(names)}").ravel().astype(object))
    reasons = [
        f"No value in {listed([n for n, gap in zip(names, pattern, strict=True) if gap], 201)}"
        for pattern in patterns
    ]
    reason = pd.Categorical.from_codes(codes, pd.Index(reasons))
    return pd.DataFrame({"Line": table.lines[rows], "Reason": reason})


def _dropped(table: Table, model: Model) -> None:
    if model.kept is None:
        return
    rows = dropped_rows(table, model)
    st.markdown(f"**{count(len(rows), 'row')} dropped for this model**")
    st.dataframe(rows, hide_index=True, height="auto", alt="The dropped rows")
