"""Checks a student's own numbers against the run."""

import streamlit as st

from gdcore.page.evaluate import Shown


def show(shown: Shown) -> None:
    st.caption("Nothing to check yet.")
