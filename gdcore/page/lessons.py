"""Lessons: runs to show, a question for the class, and an answer computed from those runs."""

from collections.abc import Callable
from dataclasses import dataclass

from gdcore.data.datasets import MTCARS_COLUMNS
from gdcore.page.race import passes_to_near
from gdcore.run import Run
from gdcore.wording import number, round_up

Answer = Callable[..., str]  # takes the lesson's runs, in order


@dataclass(frozen=True)
class Lesson:
    title: str
    question: str
    answer: Answer
    link: str  # what it shows


LESSONS: dict[str, Lesson] = {}


def lesson(title: str, question: str, link: str) -> Callable[[Answer], Answer]:
    """The function's name, with hyphens, identifies the lesson in links: never rename one."""

    def register(answer: Answer) -> Answer:
        name = answer.__name__.replace("_", "-")
        LESSONS[name] = Lesson(title, question, answer, link)
        return answer

    return register


def _near(run: Run) -> str:
    return number(passes_to_near(run) or 0, 6)


@lesson(
    "A first descent",
    "Heavier cars use more fuel. The line starts flat, at 0. Which way will it tilt on the very "
    "first step?",
    "",
)
def first_descent(run: Run) -> str:
    first, (intercept, slope) = run.thetas[1], run.coefficients
    return (
        f"Upwards, the wrong way: the slope jumps to {number(first[1], 3)}, because every "
        "prediction is too low and tilting up raises them fastest. Then θ creeps along the valley "
        f"to mpg = {number(intercept)} − {number(-slope)}·wt."
    )


@lesson(
    "Scaling",
    "The same data and the same α, with wt scaled and with wt raw. How many iterations will each "
    "need to come within 1% of the least cost?",
    "scale=true&pin1.scale=false",
)
def scaling(scaled: Run, raw: Run) -> str:
    return (
        f"{_near(scaled)} iterations instead of {_near(raw)}. Scaling makes the contours round: "
        f"the condition number falls from {number(raw.condition_number, 3)} to "
        f"{number(scaled.condition_number, 3)}, so the slope points straight at the minimum."
    )


@lesson(
    "Ten features",
    "With all ten features, the cost curve will look flat long before the end. Will the "
    "coefficients be right by then?",
    "target=mpg&alpha=0.01&iterations=1000&axes=2,5"
    + "".join(f"&features={name}" for name in list(MTCARS_COLUMNS)[1:]),
)
def ten_features(run: Run) -> str:
    return (
        f"No. J is only {number(100 * (run.cost / run.least_cost - 1), 2)}% above its least, yet "
        f"disp has the wrong sign: {number(run.coefficients['disp'], 2)} against least squares' "
        f"+{number(run.exact['disp'], 2)}. Correlated features make a nearly level valley, where "
        "a flat curve says little about θ."
    )


@lesson(
    "One step too far",
    "α = 0.1 worked. Here are 0.17 and 0.16. Will the larger one get there sooner?",
    "alpha=0.17&pin1.alpha=0.16",
)
def too_far(over: Run, under: Run) -> str:
    growth = (over.settings.alpha or 0) * 2 / over.alpha_limit - 1
    return (
        f"It never gets there. The limit is {number(over.alpha_limit)}: at 0.17 each step lands "
        f"{number(100 * (growth - 1), 2)}% further up the opposite wall. At 0.16 the zigzag dies "
        f"away, and it converges at iteration {under.verdict.iterations_needed:,}."
    )


@lesson(
    "Units matter",
    "Swap weight (about 3) for horsepower (about 150), still raw. Is α = 0.0001, a thousandth of "
    "what worked before, small enough?",
    "target=mpg&features=hp&scale=false&alpha=0.0001&iterations=1000&pin1.alpha=0.00007",
)
def units(over: Run, under: Run) -> str:
    return (
        f"No: raw hp needs α below {number(over.alpha_limit, 3)}, since the limit falls with the "
        "square of a feature's size. And at 0.00007 the intercept barely moves: it would take "
        f"about {round_up(under.verdict.iterations_needed or 0):,} iterations."
    )


@lesson(
    "Big data",
    "100,000 rows. Batch descent reads them all before it takes one step. Where will stochastic "
    "descent, which steps after every row, be by then?",
    "data=simulated&rows=100000&target=y&features=x1&iterations=10&batch_size=1&alpha=0.01"
    "&pin1.schedule=inverse-time&pin1.decay=1000&pin2.batch_size=none&pin2.alpha=0.5&cost=log",
)
def big_data(steady: Run, decaying: Run, batch: Run) -> str:
    rows = round((passes_to_near(steady) or 0) * steady.rows_used)
    return (
        f"Nearly there: within 1% of the least cost after {rows:,} rows, where batch descent needs "
        f"{_near(batch)} full passes. At a constant α it then hovers for ever. With a decaying α "
        f"it settles, {number(steady.excess[-1] / decaying.excess[-1], 2)} times "
        "closer to the least cost."
    )


@lesson(
    "Momentum",
    "Raw wt makes a narrow valley. Momentum keeps 90% of each step for the next. At the same α, "
    "will it overshoot, arrive sooner, or both?",
    "rule=momentum&alpha=0.05&iterations=2500&pin1.rule=plain",
)
def momentum(rolling: Run, plain: Run) -> str:
    return (
        "Both. It swings across the valley, where its steps cancel, and gathers speed along it, "
        f"where they add up: within 1% of the least cost after {_near(rolling)} iterations "
        f"instead of {_near(plain)}."
    )
