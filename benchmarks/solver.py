"""The solver against the textbook NumPy loop, a compiled JAX scan, and scikit-learn."""

from collections.abc import Iterator, Sequence
from functools import partial

import jax
import numpy as np
import pandas as pd
from sklearn.linear_model import SGDRegressor
from sklearn.preprocessing import StandardScaler

import gdcore
from benchmarks.timing import print_table, side_by_side
from gdcore.charts.rates import rates_panel
from gdcore.solver import work
from gdcore.solver.optimizer import Optimizer
from gdcore.solver.record import Record
from gdcore.solver.rules import RULES
from gdcore.solver.sweep import sweep

jax.config.update("jax_enable_x64", True)
Case = tuple[pd.DataFrame, str, list[str]]
Rows = Iterator[Sequence[object]]


def cars(features: int) -> Case:
    frame = gdcore.load_dataset("mtcars")
    return frame, "mpg", ["wt"] if features == 1 else list(frame.columns[1:])


def simulated(rows: int, features: int) -> Case:
    frame = gdcore.simulate(rows, features, correlation=0.3, data_seed=rows)
    return frame, "y", list(frame.columns[:-1])


def size(case: Case) -> str:
    return f"{len(case[0]):,} × {len(case[2])}"


def arrays(case: Case) -> tuple[np.ndarray, np.ndarray]:
    frame, target, features = case
    x = frame[features].to_numpy(float)
    x = (x - x.mean(axis=0)) / x.std(axis=0, ddof=1)
    return np.column_stack([np.ones(len(x)), x]), frame[target].to_numpy(float)


def textbook(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    theta, costs = np.zeros(x.shape[1]), []
    for _ in range(1000):
        errors = x @ theta - y
        costs.append(errors @ errors / (2 * len(y)))
        theta = theta - 0.01 * (x.T @ errors) / len(y)
    return theta


@jax.jit
def scanned(x: jax.Array, y: jax.Array) -> tuple[jax.Array, jax.Array]:
    def step(theta: jax.Array, _: None) -> tuple[jax.Array, jax.Array]:
        errors = x @ theta - y
        return theta - 0.01 * (errors @ x) / len(y), errors @ errors / (2 * len(y))

    return jax.lax.scan(step, jax.numpy.zeros(x.shape[1]), length=1000)


def batch_row(case: Case) -> Sequence[object]:
    x, y = arrays(case)
    on_device = jax.numpy.asarray(x), jax.numpy.asarray(y)
    fit = partial(gdcore.fit, *case, alpha=0.01, iterations=1000)
    run = fit()
    np.testing.assert_allclose(run.theta, scanned(*on_device)[0], rtol=1e-8)
    whole, loop = side_by_side(lambda: fit().status, lambda: textbook(x, y))
    descent, scan = side_by_side(
        lambda: Record(Optimizer(run.problem, run.settings), 0.01, 1000),
        lambda: jax.block_until_ready(scanned(*on_device)),
    )
    return size(case), whole, loop, loop / whole, descent, scan, scan / descent


def stochastic_row(case: Case, epochs: int) -> Sequence[object]:
    frame, target, features = case
    x, y = frame[features].to_numpy(float), frame[target].to_numpy(float)
    peer = SGDRegressor(
        penalty=None, learning_rate="constant", eta0=0.001, max_iter=epochs, tol=None
    )
    ours, theirs = side_by_side(
        lambda: gdcore.fit(*case, alpha=0.001, iterations=epochs, batch_size=1).status,
        lambda: peer.fit(StandardScaler().fit_transform(x), y),
    )
    return size(case), epochs, ours, theirs, theirs / ours


def rule_rows(case: Case, epochs: int) -> Rows:
    for rule in RULES:
        row: list[object] = [rule]
        for batch_size in (1, 32):
            run = gdcore.fit(
                *case, alpha=0.001, iterations=epochs, batch_size=batch_size, rule=rule
            )
            estimate = 1000 * work.seconds(run.problem, run.settings)
            row += [*side_by_side(run.refit, seconds=0.3), estimate]
        yield row


def rates_row(case: Case) -> Sequence[object]:
    run, (x, y) = gdcore.fit(*case, alpha=0.01, iterations=1000), arrays(case)
    chart, loop = side_by_side(
        lambda: rates_panel(run, *sweep(run.problem, run.settings)), lambda: textbook(x, y)
    )
    return size(case), chart, loop, loop / chart


def main() -> None:
    cases = [cars(1), cars(10), simulated(20_000, 8), simulated(1_000_000, 10)]
    print_table(
        "Batch descent, 1,000 iterations (ms)",
        ["Data", "`fit`", "NumPy loop", "Ratio", "Descent alone", "JAX `scan`", "Ratio"],
        map(batch_row, cases),
    )
    print_table(
        "Stochastic descent (ms)",
        ["Data", "Epochs", "`fit`", "scikit-learn", "Ratio"],
        map(stochastic_row, [cases[0], *cases[2:]], [1000, 50, 5], strict=False),
    )
    print_table(
        "The learning-rate chart: 60 runs of 1,000 iterations (ms)",
        ["Data", "The chart", "One NumPy run", "Ratio"],
        map(rates_row, cases[:2]),
    )
    print_table(
        "Each rule, 20,000 × 8 for 50 epochs (ms)",
        ["Rule", "Batch of 1", "Work estimate", "Batch of 32", "Work estimate"],
        rule_rows(cases[2], 50),
    )


if __name__ == "__main__":
    main()
