"""High powers, held against least squares in exact fractions."""

import math
from fractions import Fraction
from itertools import combinations_with_replacement

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gdcore
from tests.support import CARS, cars

YEARS = np.arange(1990, 2022)
TABLES = {
    "weight": pd.DataFrame({"lb": (1000 * CARS["wt"]).round()}),
    "year": pd.DataFrame({"year": YEARS}),
    "six values": CARS[["carb"]],
    "skewed": pd.DataFrame({"x": 1000 - np.round(1.2 ** np.arange(32))}),
    "two": pd.DataFrame({"year": YEARS, "hp": CARS["hp"].to_numpy()}),
    "with a dummy": pd.DataFrame({"year": YEARS, "am": CARS["am"].to_numpy()}),
}
Y = CARS["mpg"].round().to_numpy()


def in_fractions(table, degree, intercept, ridge):
    """The least cost on raw terms, and whether they are collinear."""
    columns = [np.array([int(value) for value in table[name]], object) for name in table]
    powers = range(not intercept, degree + 1)
    products = [each for power in powers for each in combinations_with_replacement(columns, power)]
    terms = [math.prod(each, start=np.ones(32, object)) for each in products]
    rows = np.array([*terms, [int(value) for value in Y]], object)
    gram = (rows @ rows.T + np.diag([*(ridge * bool(each) for each in products), 0])) * Fraction(1)
    collinear = False
    for k in range(len(terms)):
        if gram[k, k]:
            gram[k + 1 :] -= np.outer(gram[k + 1 :, k] / gram[k, k], gram[k])
        else:
            collinear = True
    return float(gram[-1, -1] / 64), collinear


@settings(max_examples=60)
@given(st.sampled_from(list(TABLES)), st.integers(2, 18), st.booleans(), st.sampled_from([0, 0, 1]))
def test_the_least_cost_and_the_exact_fit_are_right_or_unknown(name, degree, intercept, ridge):
    table = TABLES[name]
    degree = 2 + degree % {"two": 4, "with a dummy": 4, "year": 11, "weight": 12}.get(name, 15)
    model = {"degree": degree, "intercept": intercept, "ridge": ridge}
    run = gdcore.fit(table, Y, scale=not ridge, iterations=10, **model)
    least, collinear = in_fractions(table, **model)
    if run.verdict.cause == "precision":
        assert run.exact.isna().all()
        assert math.isnan(run.least_cost) or run.least_cost == pytest.approx(least, rel=1e-5)
    else:
        assert (run.verdict.cause == "collinear") == collinear
        assert run.least_cost == pytest.approx(least, rel=1e-5)
        squares = np.sum((run.predict(table, exact=True) - Y) ** 2)
        penalty = ridge * np.sum(run.exact.iloc[int(intercept) :] ** 2)
        assert (squares + penalty) / 64 == pytest.approx(least, rel=1e-3)


@pytest.mark.parametrize("degree", [6, 9, 12])
def test_a_polynomial_in_a_year_has_chebyshevs_least_cost(degree):
    errors = np.polynomial.Chebyshev.fit(YEARS, Y, degree)(YEARS) - Y
    run = gdcore.fit(YEARS, Y, degree=degree, iterations=10)
    assert run.least_cost == pytest.approx(np.mean(errors**2) / 2, rel=1e-9)


@pytest.mark.parametrize("loss", ["half-mse", "huber"])
@pytest.mark.parametrize("degree", [14, 20, 30])
def test_a_run_beyond_the_arithmetic_has_true_costs_and_a_remedy(loss, degree):
    run = cars(degree=degree, loss=loss, delta=1e6, iterations=100)
    assert run.verdict.cause == "precision"
    assert run.cost == pytest.approx(np.mean((run.predict(CARS) - CARS["mpg"]) ** 2) / 2)
    assert run.refit(**run.verdict.remedies[0].changes).ends_near


@settings(max_examples=150)
@given(st.integers(0, 10**6), st.integers(1, 9))
def test_a_curve_separates_the_classes_if_they_change_no_more_often_than_its_degree(seed, degree):
    random = np.random.default_rng(seed)
    x = np.sort(random.normal(size=40))
    y = x + random.normal(0, random.choice([0.2, 0.6, 2]), 40) > np.median(x)
    run = gdcore.fit(x, y, loss="logistic", degree=degree, iterations=1)
    if not math.isnan(run.least_cost):
        assert run.exact.isna().all() == (np.count_nonzero(np.diff(y)) <= degree)
