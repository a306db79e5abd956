import subprocess

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gdcore
from tests.support import CARS, arrays, cars, fit_all, program, tables


@pytest.mark.parametrize("delta", [0.3, 2])
def test_the_optimum_is_the_one_that_r_finds_by_reweighting(delta):
    code = (
        "w <- rep(1, 32); for (i in 1:3000) {"
        "f <- lm.wfit(cbind(1, mtcars$wt, mtcars$hp), mtcars$mpg, w); e <- abs(f$residuals);"
        f"w <- pmin(1, {delta} / e) }}; a <- pmin(e, {delta});"
        "cat(format(c(f$coefficients, mean(a * (e - a / 2)), sqrt(mean(e^2))), digits = 15))"
    )
    *coefficients, least, rmse = map(
        float, subprocess.check_output([program("Rscript"), "-e", code]).split()
    )
    run = cars(["wt", "hp"], loss="huber", delta=delta)
    np.testing.assert_allclose(run.exact, coefficients, rtol=1e-9)
    assert run.least_cost == pytest.approx(least, rel=1e-11)
    assert (run.status, run.rmse, run.alpha_limit) == ("converged", pytest.approx(rmse, 1e-4), None)


@given(tables(), st.sampled_from([1e-5, 1e-2, 1, 1e4]), st.sampled_from([0, 1e7]), st.booleans())
def test_the_gradient_vanishes_at_the_optimum(frame, delta, outlier, tied):
    frame = (frame * 20).round() if tied else frame
    frame.loc[0, "y"] += outlier
    run = fit_all(frame, loss="huber", delta=delta, iterations=1)
    x, y = arrays(frame, "y", frame.columns[:-1], scale=True)
    gradient = x.T @ np.clip(x @ run.optimum - y, -delta, delta) / len(y)
    assert abs(gradient).max() < 1e-5 * delta


def test_with_a_wide_delta_it_is_squared_error():
    settings = {"alpha": 0.1, "iterations": 50, "ridge": 3, "holdout": 0.25}
    huber, squares = cars(loss="huber", delta=1e3, **settings), cars(**settings)
    np.testing.assert_allclose(huber.history, squares.history, rtol=1e-11, atol=1e-12)
    np.testing.assert_allclose(huber.exact, squares.exact, rtol=1e-11)
    assert huber.condition_number == pytest.approx(squares.condition_number)


def test_how_far_off_an_outlier_is_makes_no_difference():
    slips = [CARS.assign(mpg=CARS["mpg"] + size * (CARS["wt"] > 5.4)) for size in (50, 1e9)]
    near, far = (gdcore.fit(frame, "mpg", ["wt"], loss="huber").exact for frame in slips)
    np.testing.assert_allclose(near, far, rtol=1e-9)


@pytest.mark.parametrize("start", [-20, 6, 40])
def test_a_run_has_converged_anywhere_on_a_flat_bottom(start):
    frame = pd.DataFrame({"x": [0, 0, 0, 1, 1], "y": [-0.5, 0, 0.5, 2, 12]})
    run = fit_all(frame, loss="huber", scale=False, start=[0, start], alpha=0.5, iterations=2000)
    assert (run.status, run.condition_number) == ("converged", np.inf)
    assert 3 - 1e-6 < run.exact["x"] < 11 + 1e-6
    assert run.exact["x"] == pytest.approx(run.coefficients["x"], rel=1e-3)
    assert "an optimum" in run.verdict.text


def test_a_delta_that_is_lost_in_the_targets_rounding_is_refused():
    with pytest.raises(
        gdcore.InputError, match=r"Huber loss bends too sharply.* Change δ, or their unit"
    ):
        cars(loss="huber", delta=1e-14)


@pytest.mark.parametrize("delta", [1e-6, 1e-4, 0.1, 1])
def test_each_level_of_a_category_is_fitted_about_as_by_its_median(delta):
    frame = CARS.assign(carb=CARS["carb"].astype(str))
    run = gdcore.fit(frame, "disp", ["carb"], loss="huber", delta=delta, iterations=1)
    distances = (frame["disp"] - frame.groupby("carb")["disp"].transform("median")).abs()
    assert run.least_cost / delta == pytest.approx(distances.mean() - delta / 2, abs=delta / 2)


def test_a_crawl_that_a_larger_alpha_would_finish_is_blamed_on_alpha():
    run = gdcore.fit(CARS, "hp", ["wt"], loss="huber", iterations=100)
    assert run.verdict.cause == "small-alpha"
    remedy = run.verdict.remedies[0]
    assert remedy.changes.keys() == {"alpha"}
    assert run.refit(**remedy.changes).ends_near
