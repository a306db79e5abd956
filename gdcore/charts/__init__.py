"""Plotly figures from a run, and the player that moves things over them (in web/)."""
