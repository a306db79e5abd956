"""A place above the coefficients to type a new case, and see what each fit predicts for it."""

import math

import streamlit as st

from gdcore.data.reading import Reading
from gdcore.errors import InputError
from gdcore.export import html_tables
from gdcore.markup import html
from gdcore.page.case import Box, Case, boxes_of, cautions, read_case
from gdcore.page.evaluate import Shown
from gdcore.ui import components, state
from gdcore.ui.widgets import plain
from gdcore.visit.snapshot import Snapshot
from gdcore.wording import number

_EMPTY = "An empty box takes the mean, or the commonest level."


def _model(now: Snapshot) -> object:
    """Returns what the boxes are drawn from. The answer is live, and follows the run by itself."""
    return now.view.experiment.columns, now.view.experiment.settings.model_key


def _is_constant(now: Snapshot) -> bool:
    return now.view.experiment.features == ()


def show(shown: Shown) -> None:
    state.watch(_is_constant)
    if not shown.run.model.features:  # nothing to type: the prediction follows from θ₀ alone
        return
    st.session_state.setdefault("prediction", bool(shown.view.case))  # on coming back to the tab
    place = st.expander("Predict a new case", key="prediction", type="compact", on_change="rerun")
    case: Case = ()
    if place.open:
        state.watch(_model)
        with place, st.container(horizontal=True, key="case"):
            case = _ask(shown)
            components.live("predicted", _answer)
    if case != state.view().case:
        state.change_view(case=case)


def _ask(shown: Shown) -> Case:
    assert shown.dataset is not None, "there are runs"
    model, table = shown.run.model, shown.dataset.table
    with st.container(horizontal=True, gap="xsmall", width="content"):
        typed = [_box(box, shown.dataset.name) for box in boxes_of(model)]
    try:
        return read_case(model, typed, table.reading if table else Reading())
    except InputError as error:
        st.warning(plain(str(error)), width=480)
        return ()


def _box(box: Box, data_name: str) -> str:
    label, key = plain(str(box.feature.name)), f"case-{data_name}-{box.feature.name}"
    if not box.feature.levels:
        return st.text_input(
            label, key=key, placeholder=box.usual, max_chars=60, width=150, persist_state="session"
        )
    level = st.selectbox(
        label, [str(level) for level in box.feature.levels], None, key=f"{key}-level",
        placeholder=box.usual, accept_new_options=True, width=200, persist_state="session",
    )  # fmt: skip
    return level or ""


def _answer(shown: Shown) -> str:
    run, case = shown.run, shown.view.case
    if not case:
        return html(t"<div class=gd-tables><p>Type a value and press Enter. {_EMPTY}</p></div>")
    model, headings = run.model, html_tables.fits(run, not shown.withheld)
    values = [float(run.predict(dict(case), exact=name != "Descent")[0]) for name in headings]
    rows: list[list[object]] = [
        [model.target, *(v if math.isfinite(v) else "too large" for v in values)]
    ]
    if model.classes is not None:
        rows[0][0] = f"P({model.target} = {model.classes[1]})"
        classes = [model.classes[p > 0.5] if math.isfinite(p) else "unknown" for p in values]
        rows.append([model.target, *map(str, classes)])
    named = [
        f"{name} = {number(value, 12) if isinstance(value, float) else value}"
        for name, value in case
    ]
    whose = "Run 1's" if len(shown.runs) > 1 else "Descent's"
    note = f"For {', '.join(named)}. {whose} answer is from its last step."
    if len(headings) > 1 and run.problem.has_many_optima:
        note += " Other exact fits are as good, and may answer otherwise."
    warnings = [t"<br><b>{caution}</b>" for caution in cautions(model, case)[:3]]
    table = html_tables.table("The prediction", ["Predicted", *headings], rows)
    return html(t"<div class=gd-tables>{table}<p role=status>{note}{warnings}</p></div>")
