"""Questions about the data, above the charts that depend on the answers."""

import streamlit as st

from gdcore.data.model import Model
from gdcore.data.reading import Doubt, Reading, Table
from gdcore.explain.influence import deciding_row
from gdcore.page.evaluate import Shown
from gdcore.ui.uploads.table_changes import answering, uploads
from gdcore.ui.widgets import action, plain, row
from gdcore.wording import count, listed, number, quoted

MOST_DOUBTS = 2


def every(shown: Shown) -> list[Doubt]:
    """Returns the reader's doubts about an upload, then any about one of its rows."""
    table, given = shown.dataset.table if shown.dataset else None, shown.view.experiment.data
    if table is None or not isinstance(given, Reading):
        return []
    used = (shown.model.target, *shown.model.features) if shown.model else ()
    if any(doubt.column in used and _is_open(doubt) for doubt in table.doubts):
        return table.doubts  # such as 999, which would be asked about twice
    return [*table.doubts, *_about_a_row(shown, table, given)]


def _is_open(doubt: Doubt) -> bool:
    return doubt.message not in uploads().accepted


def pressing(shown: Shown) -> list[Doubt]:
    """Returns the open doubts that bear on this model: without a model, all of them."""
    experiment = shown.view.experiment
    chosen = (None, experiment.target, *(experiment.features or ()))
    still_open = filter(_is_open, every(shown))
    return [doubt for doubt in still_open if doubt.column in chosen or experiment.target is None]


def explain(shown: Shown) -> bool:
    """Whether an open question is why there is no model, so that it can stand for the error."""
    return any(_blocks(doubt, shown) for doubt in pressing(shown))


def _blocks(doubt: Doubt, shown: Shown) -> bool:
    if shown.model is not None or doubt.column is None or not doubt.choices:
        return False
    unfit = shown.view.experiment.target is None or quoted(doubt.column) in str(shown.fault)
    return unfit and shown.dataset is not None and doubt.column not in shown.dataset.targets


def show(shown: Shown) -> None:
    alike: dict[str, list[Doubt]] = {}  # columns that the same click would settle share a row
    for doubt in sorted(pressing(shown), key=lambda doubt: not _blocks(doubt, shown)):
        shares = doubt.column is not None and doubt.choices
        alike.setdefault(str(doubt.choices) if shares else doubt.message, []).append(doubt)
    for index, group in enumerate(list(alike.values())[:MOST_DOUBTS]):
        with row(f"doubt{index}"):
            likewise = f" Likewise {listed([other.column for other in group[1:]])}."
            st.warning(plain(group[0].message + (likewise if len(group) > 1 else "")))
            buttons("doubt", group, may_accept=not _blocks(group[0], shown))
    where = "in the Data tab" if shown.runs else "below"
    if len(alike) > MOST_DOUBTS:
        st.caption(f"See {count(len(alike) - MOST_DOUBTS, 'more question')} {where}.")
    elif shown.runs and (names := _numbers_kept_as_text(shown)):
        st.caption(plain(f"Text that looks like numbers: {listed(names, 3)}. See the Data tab."))


def _numbers_kept_as_text(shown: Shown) -> list[str]:
    """Returns the text columns that look like numbers, which cannot be chosen as a target."""
    asked = pressing(shown)
    others = (doubt for doubt in every(shown) if _is_open(doubt) and doubt not in asked)
    return [str(doubt.column) for doubt in others if "Read as numbers" in doubt.choices]


def buttons(key: str, group: list[Doubt], may_accept: bool) -> None:
    # Keyed by the message and not the place, so that a late click reaches its own question or none.
    key = f"{key} {hash(group[0].message)}"
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", width="content"):
        for label, overrides in group[0].choices.items():
            st.button(plain(label), key=f"{key} {label}", on_click=answering(overrides))
        if may_accept:
            accept = action(uploads().accepted.extend, [doubt.message for doubt in group])
            st.button("Fine as it is", key=f"{key} accept", type="tertiary", on_click=accept)


def _about_a_row(shown: Shown, table: Table, given: Reading) -> list[Doubt]:
    if (model := shown.model) is None or shown.withheld:
        return []
    if (found := deciding_row(model, shown.view.experiment.settings)) is None:
        return []
    line = int(table.lines[found.position])
    message = (
        f"Line {line} ({_cells(table, model, found.position)}) decides the fit: the least-squares "
        f"slope of {quoted(found.term)} is {number(found.slope, 3)} with it, and "
        f"{number(found.slope_without, 3)} without. Is it a total, a code or a typing slip?"
    )
    return [Doubt(None, message, {"Leave it out": {"leave_out": (*given.leave_out, line)}})]


def _cells(table: Table, model: Model, position: int) -> str:
    def cell(name: str) -> str:
        value = table.frame[name].iloc[position]
        is_float = isinstance(value, float)
        return f"{name} {number(value, 8) if is_float else str(value).removesuffix(' 00:00:00')}"

    return ", ".join(map(cell, [*model.features[:2], model.target]))
