"""Logistic regression against the textbook NumPy loop, a compiled JAX scan, and scikit-learn."""

from collections.abc import Sequence
from functools import partial

import jax
import numpy as np
from sklearn.linear_model import SGDClassifier
from sklearn.preprocessing import StandardScaler

import gdcore
from benchmarks.solver import Case, arrays, simulated, size
from benchmarks.timing import print_table, side_by_side


def classes(rows: int, features: int) -> Case:
    frame, target, names = simulated(rows, features)
    noise = np.random.default_rng(rows).logistic(0, 2, rows)
    return frame.assign(y=(frame["y"] + noise > 4).astype(int)), target, names


def textbook(x: np.ndarray, y: np.ndarray, iterations: int) -> np.ndarray:
    theta, costs = np.zeros(x.shape[1]), []
    for _ in range(iterations):
        p = 1 / (1 + np.exp(-(x @ theta)))
        costs.append(-np.mean(y * np.log(p) + (1 - y) * np.log(1 - p)))
        theta = theta - 0.1 * (x.T @ (p - y)) / len(y)
    return theta


@partial(jax.jit, static_argnums=2)
def scanned(x: jax.Array, y: jax.Array, iterations: int) -> tuple[jax.Array, jax.Array]:
    def step(theta: jax.Array, _: None) -> tuple[jax.Array, jax.Array]:
        z = x @ theta
        cost = (jax.nn.softplus(z) - y * z).mean()
        return theta - 0.1 * ((jax.nn.sigmoid(z) - y) @ x) / len(y), cost

    return jax.lax.scan(step, jax.numpy.zeros(x.shape[1]), length=iterations)


def with_everything(run: gdcore.Run) -> object:
    """Each step's cost and the maximum-likelihood fit are found when first asked for."""
    return run.costs, run.status


def batch_row(case: Case, iterations: int) -> Sequence[object]:
    x, y = arrays(case)
    on_device = jax.numpy.asarray(x), jax.numpy.asarray(y)
    fit = partial(gdcore.fit, *case, loss="logistic", alpha=0.1, iterations=iterations)
    run = fit()
    np.testing.assert_allclose(run.theta, scanned(*on_device, iterations)[0], rtol=1e-8)
    bare, history, whole, loop, scan = side_by_side(
        fit,
        lambda: run.problem.costs(run.thetas),
        lambda: with_everything(fit()),
        lambda: textbook(x, y, iterations),
        lambda: jax.block_until_ready(scanned(*on_device, iterations)),
    )
    return size(case), iterations, bare, history, whole, loop, loop / whole, scan, scan / whole


def stochastic_row(case: Case, epochs: int) -> Sequence[object]:
    frame, target, features = case
    x, y = frame[features].to_numpy(float), frame[target].to_numpy()
    peer = SGDClassifier(
        "log_loss", penalty=None, learning_rate="constant", eta0=0.001, max_iter=epochs, tol=None
    )
    fit = partial(gdcore.fit, *case, loss="logistic", alpha=0.001, iterations=epochs, batch_size=1)
    run = fit()
    bare, history, whole, theirs = side_by_side(
        fit,
        lambda: run.problem.costs(run.thetas),
        lambda: with_everything(fit()),
        lambda: peer.fit(StandardScaler().fit_transform(x), y),
    )
    return size(case), epochs, bare, history, whole, theirs, theirs / bare, theirs / whole


def main() -> None:
    cases = [(gdcore.load_dataset("mtcars"), "am", ["wt", "hp"])]
    cases += [classes(20_000, 8), classes(1_000_000, 10)]
    ours = ["`fit`", "Its costs", "With costs and status"]
    print_table(
        "Logistic regression, batch (ms)",
        ["Data", "Iterations", *ours, "NumPy loop", "Ratio", "JAX `scan`", "Ratio"],
        map(batch_row, cases, [1000, 1000, 200], strict=False),
    )
    print_table(
        "Logistic regression, stochastic (ms)",
        ["Data", "Epochs", *ours, "scikit-learn", "Ratio, `fit`", "Ratio, with all"],
        map(stochastic_row, cases, [1000, 50, 5], strict=False),
    )


if __name__ == "__main__":
    main()
