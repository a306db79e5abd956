"""The page's title, icon and styles."""

from pathlib import Path

import streamlit as st

from gdcore.export.html_tables import TABLE_STYLE

_STYLE = (Path(__file__).parent / "web" / "page.css").read_text() + TABLE_STYLE


def set_up() -> None:
    if "configured" not in st.session_state:  # it lasts, and costs the browser a render each time
        # An emoji, since Streamlit would fetch a named icon from another host.
        st.set_page_config("Gradient descent", "📉", layout="wide")
        st.session_state["configured"] = True
    st.html(f"<style>{_STYLE}</style>")
    st.sidebar.html("<h1 class=gd-name>Gradient descent</h1>")
