"""The dashboard. Start it with `streamlit run app.py`.

Streamlit's controls rerun `page`. The player's own go by gdcore/ui/channel.py, which is quicker.
"""

import streamlit as st

from gdcore.ui import frame, notices, server, sidebar, stage, startup, state, tabs, widgets


def page() -> None:
    state.begin()
    widgets.hear_controls()
    frame.set_up()

    above_player = st.container(key="notices", gap="xsmall")
    stage.player()
    shown = sidebar.show()
    with above_player:
        notices.show(shown)
    tabs.show(shown)
    state.end()


startup.open_class()
app = st.App(page, routes=server.routes(), middleware=server.middleware(), lifespan=server.lifespan)
