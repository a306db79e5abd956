"""The dashboard. Start it with `streamlit run app.py`.

Streamlit's controls rerun `page`. The player's go by gdcore/server/channel.py, which is quicker.
"""

import streamlit as st

from gdcore.server import routes, startup
from gdcore.ui import components, notices, sidebar, state, styles, tabs, widgets


def page() -> None:
    with state.rerun():
        widgets.apply_controls()
        styles.set_up()

        above_player = st.container(key="notices", gap="xsmall")
        components.player()
        shown = sidebar.show()
        with above_player:
            notices.show(shown)
        tabs.show(shown)


startup.open_class()
app = st.App(page, routes=routes.routes(), middleware=routes.MIDDLEWARE, lifespan=startup.lifespan)
