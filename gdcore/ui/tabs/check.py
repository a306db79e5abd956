"""Checks a student's own numbers against the run."""

import streamlit as st

from gdcore.ui.runs import Showing


def show(showing: Showing) -> None:
    st.caption("Nothing to check yet.")
