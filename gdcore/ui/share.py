"""Ways to hand the present view to a class."""

from gdcore.page.evaluate import Shown


def controls(shown: Shown) -> None:
    """At the foot of the sidebar."""
