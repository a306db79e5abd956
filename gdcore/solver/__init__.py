"""The maths, on NumPy and numba only. Read descent.py first."""
