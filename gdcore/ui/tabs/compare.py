"""Pinning runs, ready-made races, and the table of results."""

import streamlit as st

from gdcore.export import markup
from gdcore.page import race
from gdcore.page.evaluate import Shown
from gdcore.page.view import MAX_PINS, Experiment
from gdcore.ui import state
from gdcore.ui.widgets import action, plain
from gdcore.wording import number


def show(shown: Shown) -> None:
    experiment, pins = state.experiment(), state.view().pins
    with st.container(horizontal=True, gap="xsmall"):
        st.button(
            "Pin this run",
            key="pin",
            type="primary",
            disabled=experiment in pins or len(pins) >= MAX_PINS,
            on_click=action(_set_pins, (*pins, experiment)),
        )
        for label, preset in race.PRESETS.items():
            st.button(label, on_click=action(_race, preset(experiment, shown.run.model)))
    if not pins:
        st.caption("Pin this run and change anything, and the two race in the charts above.")
        return

    rows = []
    for place, (run, label) in enumerate(zip(shown.runs, race.labels(shown.runs), strict=True)):
        near = race.passes_to_near(run)
        passes = "not reached" if near is None else number(near)
        if near is not None and run.cost - run.least_cost > run.problem.near_enough:
            passes += ", but did not stay"
        rows.append([f"{place + 1}. {label}", passes, run.cost, run.status])
    header = ["Run (1 is in the controls)", "Passes to within 1%", "Final cost", "Status"]
    st.html(markup.table("Results", header, rows))

    with st.container(horizontal=True, gap="xsmall"):
        for place, racer in enumerate(shown.racers, start=1):
            if racer in pins:
                rest = tuple(pin for pin in pins if pin != racer)
                st.button(f"Unpin {place}", on_click=action(_set_pins, rest))
        st.button("Unpin all", on_click=action(_set_pins, ()))
    for pin, reason in shown.aside.items():
        formula = f"{pin.target} ~ {' + '.join(pin.features or ())}"
        st.caption(plain(f"The pinned run of {formula} ({pin.source}) is set aside: {reason}"))


def _set_pins(pins: tuple[Experiment, ...]) -> None:
    state.show(state.experiment(), pins)


def _race(racers: list[Experiment]) -> None:
    state.show(racers[0], tuple(racers[1 : MAX_PINS + 1]))
    state.change_view(log_cost=True)  # on a linear axis they would all hug the floor
