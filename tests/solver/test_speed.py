"""Whatever NumPy a loss is written in, it gives NumPy's numbers: in lanes, or else without."""

import math

import numpy as np
import pytest

from gdcore.solver import speed
from gdcore.solver.descent import predict
from gdcore.solver.losses import LOSSES, Loss
from tests.support import cars

SIZES = np.concatenate([np.geomspace(1e-300, 1e300, 601), np.linspace(0, 720, 2881), [1, 2, 0.5]])
ANY_NUMBER = np.concatenate([SIZES, -SIZES, 1e-9 * SIZES[:300] - 1, [np.inf, -np.inf, np.nan]])


def exp(z, y):
    return np.exp(z)


def log1p(z, y):
    return np.log1p(z)


def comparisons(z, y):
    inside = (z > -3) & (z <= y) | (z == 0.5)
    return np.where(~inside, 2.0 * (z != 1), z * ((z >= 0) + (z >= 1))) - np.minimum(z, y)


def others(z, y):
    smooth = np.tanh(z) + np.sqrt(abs(z)) + np.arctan(z) + np.log(abs(z) + 1) + abs(z) ** 0.3
    return smooth + np.sign(z) * np.logaddexp(z, y) + np.square(np.clip(z, -1, 2)) ** 3


@pytest.mark.parametrize("function", [exp, log1p, comparisons, others])
def test_lanes_give_numpys_numbers_over_the_whole_range(function):
    assert speed.can_compile(function)
    z = ANY_NUMBER if function in (exp, log1p) else ANY_NUMBER[np.isfinite(ANY_NUMBER)]
    bundles = speed.bundled([np.tile([1.0, 2.0], (16, 1))], 16, 2)
    found = speed.mean_losses(predict, function, (), bundles, 16, z[:, None])
    with np.errstate(all="ignore"):
        wanted = 16 * function(z, 2.0) / 16  # as their sum may overflow
    np.testing.assert_allclose(found, wanted, rtol=1e-14, atol=1e-307)


def with_an_if(z, y):
    error = z - y
    return error if abs(error) <= 1 else math.copysign(1, error)


def with_a_list(z, y):
    size = np.abs(np.asarray(z - y))
    return np.select([size <= 1], [size**2 / 2], size - 0.5)


@pytest.mark.parametrize("size", [None, 4])
def test_a_loss_that_lanes_cannot_take_runs_without_them(monkeypatch, size):
    assert not speed.can_compile(with_an_if)
    assert not speed.can_compile(with_a_list)
    slow = Loss(
        label="Slow", name="slow", value=with_a_list, derivative=with_an_if,
        curvature=lambda z, y: float(abs(z - y) <= 1), max_curvature=lambda: 1,
        formula=LOSSES["huber"].formula, derivative_formula="clip(y_hat - y, -1, 1)", bounded=True,
    )  # fmt: skip
    monkeypatch.setitem(LOSSES, "slow", slow)
    settings = {"alpha": 0.5, "iterations": 80, "batch_size": size, "ridge": 1, "holdout": 0.2}
    run, quick = (cars(loss=loss, **settings) for loss in ("slow", "huber"))
    np.testing.assert_allclose(run.history, quick.history, rtol=1e-9, atol=1e-12)
    np.testing.assert_allclose(run.exact, quick.exact, rtol=1e-9)
    assert run.status == quick.status
    assert run.check(quick.theta).matches


@pytest.mark.parametrize("name", LOSSES)
def test_no_function_of_a_built_in_loss_is_called_row_by_row(name):
    loss = LOSSES[name]
    assert all(map(speed.can_compile, (loss.value, loss.derivative, loss.curvature)))
