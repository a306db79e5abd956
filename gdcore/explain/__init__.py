"""A run in words: its verdict, the remedies, the arithmetic of a step, and known mistakes."""
