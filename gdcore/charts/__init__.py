"""Plotly figures from a run, and the player (in web/) that moves their traces."""
