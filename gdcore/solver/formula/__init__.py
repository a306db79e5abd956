"""A typed function of one or two variables, as a J to descend.

tokens.py and parsing.py make a tree of the text, algebra.py differentiates it, and program.py
computes both. problem.py gathers them, and record.py finds how a descent ended.
"""
