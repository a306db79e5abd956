"""The losses with no reduction against the textbook NumPy loop, a JAX scan, and scikit-learn."""

from collections.abc import Callable, Sequence
from functools import partial

import jax
import numpy as np
from sklearn.linear_model import SGDClassifier, SGDRegressor
from sklearn.preprocessing import StandardScaler

import gdcore
from benchmarks.solver import Case, arrays, cars, simulated, size
from benchmarks.timing import print_table, side_by_side


def classes(rows: int, features: int) -> Case:
    frame, target, names = simulated(rows, features)
    noise = np.random.default_rng(rows).logistic(0, 2, rows)
    return frame.assign(y=(frame["y"] + noise > 4).astype(int)), target, names


def logistic(z, y, xp=np):
    """The mean loss, and each row's derivative."""
    if xp is not np:
        return (jax.nn.softplus(z) - y * z).mean(), jax.nn.sigmoid(z) - y
    p = 1 / (1 + np.exp(-z))
    return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p)), p - y


def huber(z, y, xp=np):
    errors = z - y
    size = abs(errors)
    return xp.where(size <= 1, errors**2 / 2, size - 0.5).mean(), errors.clip(-1, 1)


def textbook(loss: Callable, x: np.ndarray, y: np.ndarray, iterations: int) -> np.ndarray:
    theta, costs = np.zeros(x.shape[1]), []
    for _ in range(iterations):
        cost, errors = loss(x @ theta, y)
        costs.append(cost)
        theta = theta - 0.1 * (x.T @ errors) / len(y)
    return theta


@partial(jax.jit, static_argnums=(0, 3))
def scanned(loss: Callable, x: jax.Array, y: jax.Array, iterations: int) -> tuple:
    def step(theta: jax.Array, _: None) -> tuple[jax.Array, jax.Array]:
        cost, errors = loss(x @ theta, y, jax.numpy)
        return theta - 0.1 * (errors @ x) / len(y), cost

    return jax.lax.scan(step, jax.numpy.zeros(x.shape[1]), length=iterations)


def with_everything(run: gdcore.Run) -> object:
    """Each step's cost and the optimum are found when first asked for."""
    return run.costs, run.status


def batch_row(loss: Callable, case: Case, iterations: int) -> Sequence[object]:
    x, y = arrays(case)
    on_device = jax.numpy.asarray(x), jax.numpy.asarray(y)
    fit = partial(gdcore.fit, *case, loss=loss.__name__, alpha=0.1, iterations=iterations)
    run = fit()
    np.testing.assert_allclose(run.theta, scanned(loss, *on_device, iterations)[0], rtol=1e-8)
    bare, history, whole, loop, scan = side_by_side(
        fit,
        lambda: run.problem.costs(run.thetas),
        lambda: with_everything(fit()),
        lambda: textbook(loss, x, y, iterations),
        lambda: jax.block_until_ready(scanned(loss, *on_device, iterations)),
    )
    return size(case), iterations, bare, history, whole, loop, loop / whole, scan, scan / whole


def stochastic_row(loss: Callable, case: Case, epochs: int) -> Sequence[object]:
    frame, target, features = case
    x, y = frame[features].to_numpy(float), frame[target].to_numpy()
    same = {"penalty": None, "learning_rate": "constant", "eta0": 0.001, "tol": None}
    if loss is logistic:
        peer = SGDClassifier("log_loss", max_iter=epochs, **same)
    else:
        peer = SGDRegressor("huber", epsilon=1, max_iter=epochs, **same)
    fit = partial(
        gdcore.fit, *case, loss=loss.__name__, alpha=0.001, iterations=epochs, batch_size=1
    )
    run = fit()
    bare, history, whole, theirs = side_by_side(
        fit,
        lambda: run.problem.costs(run.thetas),
        lambda: with_everything(fit()),
        lambda: peer.fit(StandardScaler().fit_transform(x), y),
    )
    return size(case), epochs, bare, history, whole, theirs, theirs / bare, theirs / whole


def main() -> None:
    gearbox = gdcore.load_dataset("mtcars"), "am", ["wt", "hp"]
    sizes = (20_000, 8), (1_000_000, 10)
    ours = ["`fit`", "Its costs", "With costs and status"]
    for title, loss, cases in (
        ("Logistic regression", logistic, [gearbox, *(classes(*each) for each in sizes)]),
        ("Huber", huber, [cars(1), *(simulated(*each) for each in sizes)]),
    ):
        print_table(
            f"{title}, batch (ms)",
            ["Data", "Iterations", *ours, "NumPy loop", "Ratio", "JAX `scan`", "Ratio"],
            map(partial(batch_row, loss), cases, [1000, 1000, 200], strict=True),
        )
        print_table(
            f"{title}, stochastic (ms)",
            ["Data", "Epochs", *ours, "scikit-learn", "Ratio, `fit`", "Ratio, with all"],
            map(partial(stochastic_row, loss), cases, [1000, 50, 5], strict=True),
        )


if __name__ == "__main__":
    main()
