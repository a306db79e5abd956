"""How a run divides into updates, and how much work it is.

The estimate is a formula, not a clock, so that a link is accepted or refused alike everywhere.
"""

from gdcore.errors import InputError
from gdcore.solver.bowl import Bowl
from gdcore.solver.rules import RULES
from gdcore.solver.settings import MAX_SECONDS, Settings
from gdcore.wording import count, round_down


class TooMuchWork(InputError):
    def __init__(self, message: str, iterations: int) -> None:
        super().__init__(message)
        self.iterations = iterations  # how many would fit


def is_stochastic(bowl: Bowl, settings: Settings) -> bool:
    return settings.batch_size is not None and settings.batch_size < bowl.problem.m


def pass_name(bowl: Bowl, settings: Settings) -> str:
    return "epoch" if is_stochastic(bowl, settings) else "iteration"


def steps_per_pass(bowl: Bowl, settings: Settings) -> int:
    return -(-bowl.problem.m // (settings.batch_size or bowl.problem.m))


def seconds_per_pass(bowl: Bowl, settings: Settings) -> float:
    """Fitted to timings of the loop on a two-core machine."""
    n = bowl.n
    rows = bowl.problem.m if is_stochastic(bowl, settings) else n
    per_row = 4 + 0.45 * n + (8 + 0.6 * n if rows * n > 2e6 else 0)  # beyond the cache
    per_step = 6 + 0.6 * n if RULES[settings.rule].limit else 20 + 3 * n
    per_step += 0 if settings.schedule == "constant" else 6
    return 1e-9 * (rows * per_row + steps_per_pass(bowl, settings) * per_step)


def most_iterations(bowl: Bowl, settings: Settings, runs: int = 1) -> int:
    return int(round_down(MAX_SECONDS / seconds_per_pass(bowl, settings) / runs))


def check_work(bowl: Bowl, settings: Settings, runs: int = 1) -> None:
    most = most_iterations(bowl, settings, runs)
    if (settings.iterations or 1) > most:
        noun = pass_name(bowl, settings)
        what = count(settings.iterations or 1, noun)
        what = what if runs == 1 else f"{runs} runs of {what}"
        remedy = f"At most {count(most, noun)} would fit." if most else "Use less data."
        raise TooMuchWork(f"{what} would take over {MAX_SECONDS} seconds. {remedy}", most)
