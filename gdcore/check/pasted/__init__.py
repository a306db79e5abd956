"""Numbers out of what a program printed, or a student wrote. The text is never run."""

from gdcore.check.pasted.costs import read_costs
from gdcore.check.pasted.numbers import SINGLE_ROUNDING, Given, Numbers
from gdcore.check.pasted.theta import read_theta

__all__ = ["SINGLE_ROUNDING", "Given", "Numbers", "read_costs", "read_theta"]
