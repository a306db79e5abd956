"""The dashboard. Start it with `streamlit run app.py`.

Streamlit's controls rerun `page`. The player's go by gdcore/server/channel.py, which is quicker,
or by relay.py where a host blocks that.
"""

import streamlit as st

from gdcore.server import relay, routes, startup
from gdcore.ui import components, notices, sidebar, styles, tabs, widgets


def page() -> None:
    with relay.rerun() as outbox:
        widgets.apply_controls()
        styles.set_up()

        above_player = st.container(key="notices", gap="xsmall")
        components.player()
        shown = sidebar.show()
        with above_player:
            notices.show(shown)
        outbox.send_replies()  # so that the charts need not wait for a tab
        tabs.show(shown)


startup.open_class()
app = st.App(page, routes=routes.routes(), middleware=routes.MIDDLEWARE, lifespan=startup.lifespan)
