"""Losses, scalings, powers, ridge, held-out rows and no intercept, against textbook NumPy."""

from itertools import combinations_with_replacement

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gdcore
from gdcore.solver.shuffling import batches
from tests.support import CARS, cars, fit_all, tables

SCALINGS = {
    False: lambda x: (0, 1),
    True: lambda x: (x.mean(0), x.std(0, ddof=1)),
    "population": lambda x: (x.mean(0), x.std(0)),
    "range": lambda x: (x.mean(0), np.ptp(x, axis=0)),
    "min-max": lambda x: (x.min(0), np.ptp(x, axis=0)),
}


def powers(x, degree):
    columns = range(x.shape[1])
    chosen = (c for d in range(1, degree + 1) for c in combinations_with_replacement(columns, d))
    return np.column_stack([x[:, factors].prod(axis=1) for factors in chosen])


@settings(max_examples=200)
@given(
    tables(most_features=2),
    st.fixed_dictionaries(
        {
            "loss": st.sampled_from(["half-mse", "mse", "logistic"]),
            "scale": st.sampled_from(list(SCALINGS)),
            "degree": st.integers(1, 2),
            "ridge": st.sampled_from([0, 0.3, 20]),
            "holdout": st.sampled_from([0, 0.2]),
            "intercept": st.booleans(),
            "batch_size": st.sampled_from([None, 1, 5]),
        }
    ),
)
def test_every_model_descends_as_a_textbook_loop_does(frame, model):
    logistic, twice = model["loss"] == "logistic", 2 if model["loss"] == "mse" else 1
    if logistic:
        frame["y"] = (frame["y"] > frame["y"].median()).astype(int)
    held = frame.index.isin(fit_all(frame, **model, alpha=1, iterations=1).held_out)
    assert held.sum() == round(model["holdout"] * len(frame))
    x, y = powers(frame.to_numpy()[:, :-1], model["degree"]), frame["y"].to_numpy()
    shift, unit = SCALINGS[model["scale"]](x[~held])
    x = np.column_stack([np.ones(len(x)), (x - shift) / unit]) if model["intercept"] else x / unit
    m = np.sum(~held)
    penalty = np.full(x.shape[1], model["ridge"] / m)
    penalty[0] *= not model["intercept"]

    def predicted(rows, theta):
        return 1 / (1 + np.exp(-x[rows] @ theta)) if logistic else x[rows] @ theta

    def loss(rows, theta):
        z = x[rows] @ theta
        each = np.logaddexp(0, z) - y[rows] * z if logistic else (z - y[rows]) ** 2 / 2
        return twice * each.mean()

    def gradient(rows, theta):
        errors = predicted(rows, theta) - y[rows]
        return twice * (x[rows].T @ errors / len(errors) + penalty * theta)

    alpha, size = 0.3 / (np.max(np.sum(x**2, axis=1)) + penalty[-1]), model["batch_size"] or m
    run, thetas = fit_all(frame, **model, alpha=alpha, iterations=3), [np.zeros(x.shape[1])]
    for rows in batches(np.arange(3 * -(-m // size)), m, size, True, 0):
        rows = np.flatnonzero(~held)[rows[rows >= 0]]
        thetas.append(thetas[-1] - alpha * gradient(rows, thetas[-1]))

    np.testing.assert_allclose(run.history.filter(like="theta"), thetas, rtol=1e-8, atol=1e-11)
    costs = [loss(~held, theta) + twice * penalty @ theta**2 / 2 for theta in thetas]
    np.testing.assert_allclose(run.history["cost"], costs, rtol=1e-8)
    np.testing.assert_allclose(run.predict(frame), predicted(..., thetas[-1]), 1e-7, 1e-9)
    assert run.rows_used == m
    if held.any():
        wanted = [loss(held, theta) for theta in thetas]
        np.testing.assert_allclose(run.history["held_out_cost"], wanted, rtol=1e-8)
    if run.problem.has_optimum:
        best = run.optimum
        assert np.all(abs(gradient(~held, best)) <= 1e-7 * (1 + abs(gradient(~held, 0 * best))))
        least = loss(~held, best) + twice * penalty @ best**2 / 2
        assert run.least_cost == pytest.approx(least, rel=1e-6)


def test_mse_halves_the_limit_and_keeps_the_fit():
    half, whole = (cars(loss=loss, ridge=2) for loss in ("half-mse", "mse"))
    assert whole.alpha_limit == pytest.approx(half.alpha_limit / 2)
    assert whole.least_cost == pytest.approx(2 * half.least_cost)
    np.testing.assert_allclose(whole.exact, half.exact)
    assert (whole.rmse, whole.r_squared) == pytest.approx((half.rmse, half.r_squared))


def test_r_squared_and_rmse_are_those_of_lm():
    run = cars(["wt", "hp"])
    assert (run.r_squared, run.rmse) == pytest.approx((0.8267855, 2.468854))
    assert run.accuracy is None


def test_terms_are_named_in_scikit_learns_order_and_indicators_have_no_powers():
    frame = CARS.assign(box=np.where(CARS["am"], "manual", "automatic"))
    run = gdcore.fit(frame, "mpg", ["wt", "box", "hp"], degree=2, iterations=1)
    assert run.terms[1:] == ["wt", "box = manual", "hp", "wt²", "wt·hp", "hp²"]


def test_the_rows_set_aside_never_change():
    assert list(CARS.index.get_indexer(cars(holdout=0.25).held_out)) == [
        2, 10, 11, 14, 16, 22, 26, 28,
    ]  # fmt: skip
    assert not cars(holdout=0.25, holdout_seed=1).held_out.equals(cars(holdout=0.25).held_out)
    assert cars().held_out.empty


def test_a_column_of_ones_can_stand_for_the_intercept():
    x = np.column_stack([np.ones(32), CARS["wt"]])
    run = gdcore.fit(x, CARS["mpg"], intercept=False)
    np.testing.assert_allclose(run.coefficients, [37.285126, -5.344472], rtol=1e-5)
    with pytest.raises(gdcore.InputError, match="has an intercept already"):
        gdcore.fit(x, CARS["mpg"])


def test_a_penalty_gives_collinear_features_one_answer():
    run = gdcore.fit(CARS.assign(twin=2 * CARS["wt"]), "mpg", ["wt", "twin"], ridge=1)
    assert run.verdict.cause == "converged"
    assert run.theta[1] == pytest.approx(run.theta[2])


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"degree": 0}, "degree must be"),
        ({"degree": 30}, "terms, and the limit is 200. Choose a lower degree"),
        ({"ridge": -1}, "ridge must be"),
        ({"holdout": 1}, "holdout must be"),
        ({"holdout": 0.001}, "sets 0 aside"),
        ({"holdout": 0.98}, "sets 31 aside"),
        ({"loss": "mae"}, "loss must be one of"),
        ({"loss": "logistic"}, "two values, and “mpg” has 25"),
        ({"scale": "z"}, "scale must be"),
        ({"intercept": False, "start": [0, 0, 0]}, "this model needs 2"),
    ],
)
def test_a_bad_model_is_refused(keywords, words):
    with pytest.raises(gdcore.InputError, match=words):
        cars(["wt", "hp"], **keywords)


def test_a_level_that_is_only_held_out_is_named():
    frame = pd.DataFrame({"kind": list("aabbaabbab"), "y": np.arange(10.0) ** 2})
    frame.loc[gdcore.fit(frame, "y", holdout=0.1).held_out, "kind"] = "c"
    with pytest.raises(gdcore.InputError, match="“kind = c” varies only in the rows that were set"):
        gdcore.fit(frame, "y", holdout=0.1)
