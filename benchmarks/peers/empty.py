"""The least that a Streamlit page can do: show what was typed."""

import streamlit as st

st.text(f"α = {st.sidebar.number_input('α', value=0.1, format='%g', key='alpha')}")
