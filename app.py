"""The dashboard. Start it with `streamlit run app.py`; every change reruns `page`."""

import streamlit as st

from gdcore.ui import (
    controls,
    frame,
    lesson,
    notices,
    runs,
    server,
    sources,
    stage,
    state,
    tabs,
    turns,
)


@turns.in_turn()
def page() -> None:
    frame.set_up()
    state.follow_link()

    with st.sidebar:
        lesson.picker()
        dataset = sources.data_controls()
        showing = runs.prepare(dataset)
        if dataset is not None:
            sources.column_controls(dataset)
            controls.descent_controls(showing.model)

    runs.descend(showing)
    notices.above_charts(showing)
    if showing.runs:
        with st.container():
            stage.player(showing)
        if not lesson.is_asking():
            tabs.show(showing)
    elif dataset is not None and dataset.table is not None:
        tabs.data.show(showing)  # how the file was read may be why it cannot be fitted

    state.update_link()


app = st.App(page, routes=server.routes(), lifespan=server.lifespan)
