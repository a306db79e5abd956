"""Questions about how the file was read, above the charts that depend on the answers."""

import streamlit as st

from gdcore.data.reading import Doubt
from gdcore.page.evaluate import Shown
from gdcore.ui import upload
from gdcore.ui.widgets import action, plain, row
from gdcore.wording import count, listed

MOST_DOUBTS = 2


def show(shown: Shown) -> None:
    if shown.dataset is None or shown.dataset.table is None:
        return
    experiment = shown.view.experiment
    chosen = (None, experiment.target, *(experiment.features or ()))
    doubts = [doubt for doubt in shown.dataset.table.doubts if doubt.column in chosen]
    alike: dict[str, list[Doubt]] = {}  # columns that the same click would settle share a row
    for doubt in doubts:
        shares = doubt.column is not None and doubt.choices
        alike.setdefault(str(doubt.choices) if shares else doubt.message, []).append(doubt)
    for index, group in enumerate(list(alike.values())[:MOST_DOUBTS]):
        with row(f"doubt{index}"):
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
