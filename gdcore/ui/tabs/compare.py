"""The Compare tab: pinning runs, ready-made races, and the table of results."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from gdcore.charts.figure import sentences
from gdcore.export import html_tables
from gdcore.function_run import AnyRun, BaseFunctionRun
from gdcore.page import actions, homework, race
from gdcore.page.evaluate import Shown
from gdcore.page.functions import TypedFunction
from gdcore.page.measure import Measure, shared_measure
from gdcore.page.view import MAX_PINS, Experiment, View
from gdcore.run import BaseRun
from gdcore.ui import state
from gdcore.ui.widgets import action, plain, row
from gdcore.visit.snapshot import Snapshot
from gdcore.wording import count, joined, number


def show(shown: Shown[Any]) -> None:
    with st.container(horizontal=True, gap="xsmall"):
        st.button("Pin this run", key="pin", type="primary", on_click=action(_pin, shown))
        for label, preset in race.presets(shown.run).items():
            st.button(label, on_click=action(state.apply, partial(_race, preset, shown.run)))
    if replaced := state.snapshot().replaced_race:
        with row("replaced"):
            pins = count(len(replaced.pins), "pinned run")
            st.caption(f"This race took the place of your {pins}.", width="content")
            st.button(
                "Bring back mine", on_click=action(state.apply, partial(_bring_back, replaced))
            )
    if not shown.view.pins:
        st.caption("Pin this run and change anything, and the two race in the charts above.")
        return
    (_function_results if isinstance(shown.run, BaseFunctionRun) else _results)(shown)
    with st.container(horizontal=True, gap="xsmall"):
        for place, racer in enumerate(shown.racers, start=1):
            if racer in shown.view.pins:
                _unpin(f"Unpin {place}", racer)
        _unpin("Unpin all", *shown.view.pins)
    for pin in shown.view.pins:
        if pin not in shown.racers:
            with row(f"aside{hash(pin)}"):
                reason = shown.aside.get(pin, "it is step for step the same as another here.")
                st.caption(plain(f"The pinned run of {_subject(pin)} is set aside: {reason}"))
                _unpin("Unpin it", pin)


def _subject(pin: Experiment) -> str:
    if isinstance(pin.data, TypedFunction):
        return pin.data.text
    return f"{pin.target} ~ {' + '.join(pin.features or ['1'])} ({pin.source})"


def _function_results(shown: Shown[BaseFunctionRun]) -> None:
    runs = shown.runs
    names = [f"{place}. {label}" for place, label in enumerate(race.labels(runs), start=1)]
    columns: dict[str, list[object]] = {
        "Run (1 is in the controls)": [*names],
        "Ends at": [run.problem.place(run.theta) for run in runs],
        "Final J": [run.cost for run in runs],
    }
    if not shown.withheld:
        columns["Arrives at step"] = [
            "–" if run.arrival is None else f"{run.arrival:,}" for run in runs
        ]
        columns["Outcome"] = [run.outcome for run in runs]
    st.html(html_tables.table("Results", list(columns), zip(*columns.values(), strict=True)))


def _results(shown: Shown) -> None:
    runs, answers = shown.runs, not shown.withheld
    measure = shared_measure(runs)
    names = [f"{place}. {label}" for place, label in enumerate(race.labels(runs), start=1)]
    columns: dict[str, list[object]] = {"Run (1 is in the controls)": [*names]}
    if answers:
        columns["Passes to within 1%"] = [_passes_to_near(run) for run in runs]
    name = "cost" if measure.is_j else measure.name
    columns[f"Final {name}"] = [measure.of(run, run.thetas[-1:]).item() for run in runs]
    if shown.run.model.held is not None:  # those that race share their rows, so all have some
        columns[f"Held-out {'cost' if measure.is_loss else name}"] = [
            measure.of(run, run.thetas[-1:], run.model.held).item() for run in runs
        ]
    if answers:
        columns["Status"] = [run.status for run in runs]
    st.html(html_tables.table("Results", list(columns), zip(*columns.values(), strict=True)))
    if note := sentences(measure.reason, _within(runs, measure) if answers else ""):
        st.caption(note)


def _within(runs: list[BaseRun], measure: Measure) -> str:
    """Says of what “within 1%” is."""
    leasts = {
        place: number(run.least_cost)
        for place, run in enumerate(runs, start=1)
        if run.problem.has_optimum
    }
    if not leasts:
        return ""
    if all(run.problem.perfect for run in runs):
        return "The least cost is 0, so “within 1%” stands for a J that is very near 0."
    if measure.one_least:
        return f"“Within 1%” is of the least cost, {number(runs[0].least_cost)}."
    each = joined([f"{least} for run {place}" for place, least in leasts.items()])
    return f"“Within 1%” is of each run's own least J: {each}."


def _passes_to_near(run: BaseRun) -> str:
    if not run.problem.has_optimum:
        return "no least cost" if run.problem.separable else "not known"
    if run.passes_to_near is not None:
        return number(run.passes_to_near)
    if run.ends_near:
        return "at the end, but may not stay"
    return "not for good" if run.excess.min() <= run.problem.near_enough else "not reached"


def _unpin(label: str, *pins: Experiment) -> None:
    """Draws a button, keyed by its runs so that a late click never reaches their successors."""
    st.button(label, key=f"{label} {hash(pins)}", on_click=action(state.act, actions.unpin, *pins))


def _pin(shown: Shown[Any]) -> None:
    state.act(lambda view: actions.pin(view, view.experiment, shown.aside))


def _race(preset: race.Preset, run: AnyRun, now: Snapshot) -> Snapshot:
    view = now.view
    if view.pins and not view.lesson and not all(pin.auto for pin in view.pins):
        now = replace(now, replaced_race=view)
    first, *others = race.racers(preset, view, run)
    # On a linear axis they would all hug the floor.
    return now.with_view(replace(view.showing(first, tuple(others[:MAX_PINS])), log_cost=True))


def _bring_back(own: View, now: Snapshot) -> Snapshot:
    view = replace(homework.return_to(now.view, own, own.pins), log_cost=own.log_cost)
    return replace(now.with_view(view), replaced_race=None)
