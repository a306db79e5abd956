"""A stopping rule in words. It takes only settings, so it serves any kind of J."""

from gdcore.solver.settings import Settings
from gdcore.solver.stopping import STOPS
from gdcore.wording import number


def condition(settings: Settings) -> str:
    """Returns the rule as a clause, such as "J is below 0.1", or "" if there is none."""
    if settings.stop is None:
        return ""
    return f"{STOPS[settings.stop].noun} is below {number(settings.tolerance, 6)}"


def ending(settings: Settings, passes: int | None, pass_name: str = "iteration") -> str:
    """Returns a sentence on the rule, which was met after `passes`, or never if that is None."""
    if settings.stop is None:
        return ""
    if passes is None:
        return "The stopping rule was never met."
    return (
        f"The stopping rule ended the run at {pass_name} {passes:,}: {STOPS[settings.stop].noun} "
        f"was below the tolerance, {number(settings.tolerance, 6)}."
    )
