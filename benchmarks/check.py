"""How long "Check my numbers" and marking take, and how often made-up numbers get a cause."""

import time
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

import gdcore
from benchmarks.timing import print_table
from gdcore.check import seconds_to_mark
from tests.check.classroom import TASKS, classroom, run_for

CLASS = 300  # answers
TRIES = 100  # of made-up numbers, for each cell


def runs() -> Iterator[tuple[str, gdcore.Run]]:
    cars = gdcore.load_dataset("mtcars")

    def simulated(rows: int, columns: int, **settings: object) -> gdcore.Run:
        table = gdcore.simulate(rows, columns, noise=3, correlation=0.5)
        if settings.get("loss") == "logistic":
            table["y"] = table["y"] > 4.5
        return gdcore.fit(table, "y", **settings)

    raw = {"scale": False, "alpha": 0.01, "iterations": 1500}
    yield "mtcars, 1,500 iterations", gdcore.fit(cars, "mpg", ["wt"], **raw)
    yield "mtcars, ten features", gdcore.fit(cars, "mpg", alpha=0.01, iterations=400)
    long = {"degree": 13, "alpha": 0.1, "iterations": 1_000_000}
    yield "degree 13, a million iterations", gdcore.fit(cars, "mpg", ["wt"], **long)
    yield "100 rows, Adam", simulated(100, 2, rule="adam", alpha=0.003, iterations=1000)
    stochastic = {"batch_size": 1, "shuffle": False, "alpha": 0.001, "iterations": 50}
    yield "100 rows, stochastic, 50 epochs", simulated(100, 2, **stochastic)
    logistic = {"loss": "logistic", "alpha": 0.001}
    yield "100 rows, logistic, 1,000 iterations", simulated(100, 2, iterations=1000, **logistic)
    yield "100 rows, logistic, 10,000 iterations", simulated(100, 2, iterations=10_000, **logistic)
    curved = {"degree": 6, "ridge": 1, "iterations": 10_000}
    yield "the same with degree 6 and ridge", simulated(118, 2, **curved, **logistic)
    yield "a million rows, 10 features", simulated(1_000_000, 10, alpha=0.01, iterations=400)
    yield "the same, logistic", simulated(1_000_000, 10, iterations=20, **logistic)


def milliseconds(run: gdcore.Run, theta: np.ndarray) -> float:
    start = time.perf_counter()
    run.check(theta)
    return 1000 * (time.perf_counter() - start)


def times() -> Iterator[list[object]]:
    for name, run in runs():
        run.check(run.theta)  # compiles
        one = run.refit(iterations=run.iterations - 1)
        two = one.refit(scale="range")
        answers = run.theta, one.theta, two.theta, 1.2345 * run.theta
        yield [name, *(milliseconds(run, theta) for theta in answers)]


def false_causes() -> Iterator[list[object]]:
    random = np.random.default_rng(0)
    run = next(runs())[1]
    for spread in (0.01, 0.1, 1):
        named = {"theta": 0, "costs": 0}
        for _ in range(TRIES):
            for keyword, right in (("theta", run.theta), ("costs", np.array([run.cost]))):
                values = right * np.exp(spread * random.normal(size=len(right)))
                text = " ".join(f"{value:.3e}" for value in values)
                named[keyword] += bool(run.check(**{keyword: text}).causes)
        yield [f"{spread:.0%}", *(f"{each} of {TRIES}" for each in named.values())]


def marking() -> Iterator[list[object]]:
    for task in [*TASKS, "function"]:
        run, students = run_for(task), classroom(task, CLASS)
        run.check(1.2345 * run.theta)  # compiles
        texts, start = [student.text for student in students], time.process_time()
        marks = run.mark(texts)["mark"]
        together = time.process_time() - start
        for text in texts:
            with suppress(gdcore.InputError):
                run.check(text)
        in_turn = time.process_time() - start - together
        right = marks[[student.truth == "right" for student in students]]
        yield [
            task, len(set(texts)), together, seconds_to_mark(run, CLASS), in_turn,
            *(int((right == mark).sum()) for mark in ("right", "unclear", "wrong")),
        ]  # fmt: skip


if __name__ == "__main__":
    header = ["Run", "Distinct", "mark", "Its estimate", "check, in turn"]
    header += [f"Right, marked {mark}" for mark in ("right", "unclear", "wrong")]
    print_table(f"Marking {CLASS} answers (s of CPU)", header, marking())
    header = ["Run", "Right", "One mistake", "Two mistakes", "Not explained"]
    print_table("Checking θ (ms)", header, times())
    header = ["Spread around the right answer", "θ", "The last cost"]
    print_table("Made-up numbers of four digits that got a cause", header, false_causes())
