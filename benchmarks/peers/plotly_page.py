"""The same three charts, standing still, the usual way: a NumPy loop and `st.plotly_chart`."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

import gdcore

st.set_page_config(layout="wide")
cars = st.cache_data(gdcore.load_dataset)("mtcars")
alpha = st.sidebar.number_input("α", value=0.1, format="%g", key="alpha")
x, y = np.column_stack([np.ones(32), cars["wt"]]), cars["mpg"].to_numpy()
thetas = [np.zeros(2)]
for _ in range(1000):
    thetas.append(thetas[-1] - alpha * x.T @ (x @ thetas[-1] - y) / 32)
path = np.array(thetas)
across, up = np.linspace(-5, 45, 50), np.linspace(-25, 25, 50)
grid = np.stack(np.meshgrid(across, up), axis=-1)


def cost(theta: np.ndarray) -> np.ndarray:
    return np.mean((theta @ x.T - y) ** 2, axis=-1) / 2


figures = [
    [go.Scatter(x=x[:, 1], y=y, mode="markers"), go.Scatter(x=x[:, 1], y=x @ path[-1])],
    [go.Scatter(y=cost(path))],
    [
        go.Contour(x=across, y=up, z=cost(grid), contours_coloring="lines", showscale=False),
        go.Scatter(x=path[:, 0], y=path[:, 1]),
    ],
]
for index, (column, traces) in enumerate(zip(st.columns(3), figures, strict=True)):
    column.plotly_chart(go.Figure(traces, {"showlegend": False}), key=f"chart{index}")
