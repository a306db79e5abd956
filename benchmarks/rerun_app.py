"""The peer of a typed α: the same three charts by `st.plotly_chart`, with a rerun."""

import streamlit as st

import gdcore

cars = st.cache_resource(gdcore.load_dataset)("mtcars")
alpha = st.number_input("α", value=0.1, format="%.3f", key="alpha")
run = gdcore.fit(cars, "mpg", ["wt"], scale=False, alpha=alpha, iterations=1000)
st.plotly_chart(run.plot(), key="charts")
