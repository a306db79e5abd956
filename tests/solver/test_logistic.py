import subprocess

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gdcore
from gdcore.solver import convex
from tests.support import CARS, program


def gearbox(features=("wt", "hp"), frame=CARS, **settings):
    return gdcore.fit(frame, "am", list(features), loss="logistic", **settings)


@pytest.mark.parametrize("scale", [True, False])
def test_the_reference_is_rs_glm(scale):
    code = (
        "f <- glm(am ~ wt + hp, binomial, mtcars, control = list(epsilon = 1e-14));"
        "cat(format(c(coef(f), deviance(f) / 64, mean((fitted(f) > 0.5) == f$y)), digits = 15))"
    )
    printed = subprocess.check_output([program("Rscript"), "-e", code])
    *coefficients, least_cost, accuracy = map(float, printed.split())
    run = gearbox(scale=scale, iterations=None if scale else 1)
    np.testing.assert_allclose(run.exact, coefficients, rtol=1e-9)
    assert run.least_cost == pytest.approx(least_cost, rel=1e-11)
    if scale:
        assert (run.status, run.accuracy, run.r_squared) == ("converged", accuracy, None)


@pytest.mark.parametrize(
    "values",
    [["automatic", "manual"], [False, True], [1, 2], pd.Categorical(["z", "a"], ["z", "a"])],
)
def test_any_two_values_are_a_target_and_the_second_counts_as_1(values):
    frame = CARS.assign(am=pd.Series(values).iloc[CARS["am"]].set_axis(CARS.index))
    np.testing.assert_allclose(gearbox(frame=frame).theta, gearbox().theta)


def test_no_limit_and_no_count_are_claimed():
    run = gearbox(alpha=500, iterations=100)
    assert (run.alpha_limit, run.limit, run.verdict.iterations_needed) == (None, None, None)
    assert "limit" not in run.verdict.text
    assert np.isfinite(run.history.to_numpy()).all()


@given(st.integers(0, 10_000), st.integers(4, 30), st.sampled_from([1e-3, 1, 1e4]))
def test_an_optimum_exists_exactly_when_the_classes_overlap(seed, rows, unit):
    random = np.random.default_rng(seed)
    x = random.integers(0, 12, rows)
    y = x + random.normal(0, 1.5, rows) > 6
    if len(set(y)) == 2 and len(set(x)) > 1:
        overlap = x[y].min() < x[~y].max() and x[~y].min() < x[y].max()
        run = gdcore.fit(x * unit + 5 * unit, y, loss="logistic", scale=False, iterations=5)
        assert run.problem.has_optimum == overlap


def test_separable_classes_are_called_that_and_a_penalty_mends_them():
    run = gearbox(["wt", "qsec", "gear"])
    assert (run.status, run.verdict.cause, run.accuracy) == ("unfinished", "separable", 1)
    assert run.exact.isna().all()
    assert "nan" not in repr(run).lower()
    assert run.refit(**run.verdict.remedies[0].changes).status == "converged"


def test_a_large_table_gets_the_same_optimum_by_way_of_a_sample(monkeypatch):
    frame = gdcore.simulate(300_000, 3, noise=4)
    frame["y"] = frame["y"] > 5
    quick = gdcore.fit(frame, "y", loss="logistic", iterations=1).exact
    monkeypatch.setattr(convex, "SAMPLE", 10**9)
    np.testing.assert_allclose(quick, gdcore.fit(frame, "y", loss="logistic", iterations=1).exact)


def test_the_bundled_loss_is_numpys_over_its_whole_range():
    problem = gearbox(["wt"], scale=False, iterations=1).problem
    sizes = np.geomspace(1e-8, 1e5, 300)
    thetas = np.column_stack([3 * sizes, -sizes]) * np.resize([1, -1], 300)[:, None]
    z = thetas @ np.array([np.ones(32), CARS["wt"]])
    wanted = np.mean(np.logaddexp(0, z) - CARS["am"].to_numpy() * z, axis=1)
    np.testing.assert_allclose(problem.costs(thetas), wanted, rtol=1e-14)


def test_a_long_stochastic_history_is_thinned_but_keeps_its_ends():
    frame = gdcore.simulate(50_000, 2, noise=4)
    frame["y"] = frame["y"] > 5
    run = gdcore.fit(frame, "y", loss="logistic", batch_size=1, alpha=0.01, iterations=10)
    assert 20 <= len(run.history) <= 40
    assert (run.steps[0], run.steps[-1]) == (0, 500_000)
