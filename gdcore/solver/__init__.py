"""Gradient descent on arrays. Start with rules.py, then loop.py."""
