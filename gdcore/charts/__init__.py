"""Figures from a run, and the player (in web/) that draws them and moves things over them."""
