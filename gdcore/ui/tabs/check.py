"""Checks a student's own numbers against the run. What is pasted is only ever read as numbers."""

import weakref
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import streamlit as st

from gdcore.charts.history import Rival
from gdcore.check import Finding, bytes_needed, seconds, warm_up
from gdcore.errors import InputError
from gdcore.function_run import AnyRun
from gdcore.page import limits
from gdcore.page.evaluate import Shown
from gdcore.page.view import Experiment, View
from gdcore.run import BaseRun
from gdcore.solver.losses import LOSSES
from gdcore.solver.scalings import SCALINGS
from gdcore.solver.stopping import STOPS
from gdcore.ui import state
from gdcore.ui.tabs import marking
from gdcore.ui.widgets import action, busy, control, plain
from gdcore.wording import joined, number

BOXES = {
    "theta": ("Your θ", "[1.2345  -6.7891], or m = -6.7891, c = 1.2345"),
    "costs": ("Your costs: the first, the last or several", "Iteration 100: cost 12.3456"),
}


@dataclass
class _Sheet:
    """The pasted text and its answer, which are still there after a look at another tab."""

    texts: dict[str, str] = field(default_factory=lambda: dict.fromkeys(BOXES, ""))
    question: object = None
    finding: Finding | None = None
    rivals: tuple[Rival, ...] = ()


def depends_on(shown: Shown) -> object:
    return shown.view.experiment, id(shown.run)


def show(shown: Shown[Any]) -> None:
    sheet: _Sheet = st.session_state.setdefault("check", _Sheet())
    numbers = not shown.withheld
    asking, answering = st.columns([2, 3], gap="medium")
    with asking:
        for name, (label, example) in BOXES.items():
            if name == "theta" and shown.model is None:
                example = ", ".join(f"{each} = 1.2345" for each in shown.run.variables)
            control(
                st.text_area, label, f"your-{name}", sheet.texts[name],
                partial(sheet.texts.__setitem__, name), placeholder=example, height=68,
            )  # fmt: skip
        st.button("Check my numbers")  # pressing it leaves the box, which sends the text
    with answering:
        try:
            _find(sheet, shown.run, numbers)
        except InputError as error:
            sheet.rivals = ()
            st.error(plain(str(error)))
        else:
            _answer(sheet.finding, numbers)
    if state.view().rivals != sheet.rivals:
        state.act(_racing, shown.view.experiment, sheet.rivals)
    marking.show(shown.run, numbers)
    if sheet.question is None and shown.model:
        warm_up(shown.run)  # while the student is still pasting


def _find(sheet: _Sheet, run: AnyRun, numbers: bool) -> None:
    given = {name: text for name, text in sheet.texts.items() if text.strip()}
    question = (weakref.ref(run), given, numbers) if given else None
    if question == sheet.question:
        return
    finding, student_run = None, None
    if given:
        nbytes = bytes_needed(run) if isinstance(run, BaseRun) else 0
        with busy("Trying mistakes…"), limits.turn(seconds(run), nbytes):
            finding = run.check(given.get("theta"), given.get("costs"))
            finding = finding if numbers else finding.without_numbers()
            student_run = finding.student_run()
    sheet.question = question
    sheet.finding = finding and replace(finding, student_run=lambda: None)  # it holds the table
    sheet.rivals = (Rival("Your run", *student_run),) if student_run else ()


def _answer(finding: Finding | None, numbers: bool) -> None:
    if finding is None:
        lead = "Wrote gradient descent yourself? Set up the run that you were asked for, and paste"
        st.caption(
            f"{lead if numbers else 'Paste'} your numbers as Python, R, Octave or a spreadsheet "
            "printed them. If they differ, this looks for the mistake that gives exactly yours."
        )
        return
    harmless = finding.convention or finding.unclear
    tone = st.success if finding.matches else st.info if harmless else st.warning
    for index, (words, code) in enumerate(finding.parts):
        (st.markdown if index else tone)(plain(words))
        if code:
            st.code(code, language=None, wrap_lines=True)
    if finding.changes:
        words = joined([_setting(key, value) for key, value in finding.changes.items()])
        st.button(f"Do it my way: {words}", on_click=action(state.act, _adopted, finding.changes))


def _setting(key: str, value: Any) -> str:
    match key:
        case "scale":
            return f"features {SCALINGS[value].name}"
        case "loss":
            return LOSSES[value].name
        case "stop":
            return f"stop on {STOPS[value].noun}" if value else "no stopping rule"
        case "tolerance":
            return f"a tolerance of {number(value, 6)}"
        case "alpha" | "ridge":
            return f"{'α' if key == 'alpha' else 'λ'} = {number(value, 6)}"
        case "iterations":
            return f"{value:,} iterations"
        case "intercept":
            return "an intercept" if value else "no intercept"
        case "shuffle":
            return "rows in order"
    return "the same start as mine"


def _adopted(view: View, changes: dict[str, Any]) -> View:
    """The view with the student's conventions. Unlike a remedy, it keeps the start."""
    return view.showing(view.experiment.but(**changes))


def _racing(view: View, experiment: Experiment, rivals: tuple[Rival, ...]) -> View:
    return replace(view, rivals=rivals) if view.experiment == experiment else view
