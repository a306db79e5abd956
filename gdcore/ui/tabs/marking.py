"""Marks a class's answers, from a spreadsheet."""

from gdcore.function_run import AnyRun


def show(run: AnyRun, numbers: bool) -> None:
    """Draws nothing yet."""
