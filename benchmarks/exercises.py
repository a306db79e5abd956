"""`minimize` against a loop over SymPy's `lambdify`, and what a stopping rule costs."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import sympy
from sympy.core.cache import clear_cache

import gdcore
from benchmarks.timing import print_table, side_by_side
from gdcore.solver.stopping import STOPS

STEPS = 100_000
FUNCTIONS = {  # each with its start and its α
    "x**2": ([10], 1e-5),
    "x*cos(0.15*pi*x)": ([10], 1e-5),
    "(1 - x)**2 + 100*(y - x**2)**2": ([-1.2, 1], 1e-4),
    "(x*exp(y) - 2*y*exp(-x))**2": ([1, 1], 1e-5),
    "log(1 + exp(-x*y)) + sqrt(1 + x**2 + y**2)": ([3, -2], 1e-5),
}


def ours(text: str, start: list[float], alpha: float) -> list[float]:
    clear_cache()
    return list(gdcore.minimize(text, start=start, alpha=alpha, iterations=STEPS).theta)


def lambdified(text: str, start: list[float], alpha: float) -> list[float]:
    """The quickest such loop: on plain floats, with `math`, and keeping no history."""
    clear_cache()
    function = sympy.sympify(text)
    if len(start) == 1:
        (x,), slope = start, sympy.lambdify("x", function.diff("x"), "math", cse=True)
        for _ in range(STEPS):
            x -= alpha * slope(x)
        return [x]
    slopes = sympy.lambdify(["x", "y"], [function.diff("x"), function.diff("y")], "math", cse=True)
    x, y = start
    for _ in range(STEPS):
        dx, dy = slopes(x, y)
        x, y = x - alpha * dx, y - alpha * dy
    return [x, y]


def functions() -> Iterator[Sequence[object]]:
    for text, settings in FUNCTIONS.items():
        calls = [partial(each, text, *settings) for each in (ours, lambdified)]
        np.testing.assert_allclose(*(call() for call in calls), rtol=1e-9)
        own, peer = side_by_side(*calls)
        yield f"`{text}`", own, peer, peer / own


def stopping() -> Iterator[Sequence[object]]:
    cars, large = gdcore.load_dataset("mtcars"), gdcore.simulate(20_000, 5)
    large["y"] = large["y"] + np.random.default_rng(0).normal(0, 3, len(large)) > 4
    on_cars = partial(gdcore.fit, cars, "mpg", alpha=1e-7)
    on_large = partial(gdcore.fit, large, "y", loss="logistic", alpha=1e-4)
    runs = {
        "mtcars, 1 feature": partial(on_cars, ["wt"], iterations=1_000_000),
        "mtcars, 10 features": partial(on_cars, iterations=300_000),
        "mtcars, stochastic": partial(on_cars, ["wt"], iterations=50_000, batch_size=1),
        "Logistic, 20,000 × 5": partial(on_large, iterations=500),
        "The same, stochastic": partial(on_large, iterations=50, batch_size=1, alpha=1e-7),
        "Rosenbrock": partial(
            gdcore.minimize, "(1-x)^2 + 100(y-x^2)^2", start=[-1.2, 1], alpha=1e-6, iterations=10**6
        ),
    }
    for name, run in runs.items():
        ruled = [partial(run, stop=stop, tolerance=1e-14) for stop in STOPS]
        assert not any(each().stopped for each in ruled)
        free, *others = side_by_side(run, *ruled)
        yield name, *(each / free for each in others)


def main() -> None:
    header = ["Function", "`minimize` (ms)", "`lambdify` and a loop (ms)", "Ratio"]
    print_table(f"{STEPS:,} steps, from the text", header, functions())
    print_table("Time with a rule, over that without", ["Run", *STOPS], stopping())


if __name__ == "__main__":
    main()
