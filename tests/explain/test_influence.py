"""A total, a code or a slip is pointed out. Ordinary data, however skewed, is left in peace."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gdcore import load_dataset
from gdcore.data.model import Model
from gdcore.explain.influence import deciding_row
from gdcore.solver.settings import Settings


def found(frame, target="y", features=("x",), **keywords):
    settings = Settings(**keywords)
    return deciding_row(Model(frame, target, features, settings), settings)


def line(rows, seed=0):
    random = np.random.default_rng(seed)
    x = random.normal(20, 5, rows)
    return pd.DataFrame({"x": x, "y": 80 + 3 * x + random.normal(0, 8, rows)})


@given(st.integers(15, 200), st.integers(0, 14), st.sampled_from(["total", "code", "slip"]))
def test_the_row_and_both_slopes_are_those_of_two_separate_fits(rows, at, kind):
    frame = line(rows, seed=rows)
    rest = frame.drop(at)
    odd = {"total": rest.sum(), "code": [10000111, 10000222], "slip": [999, 140]}
    frame.loc[at] = odd[kind]
    row = found(frame)
    assert (row.position, row.term) == (at, "x")
    assert row.slope == pytest.approx(np.polyfit(frame["x"], frame["y"], 1)[0])
    assert row.slope_without == pytest.approx(np.polyfit(rest["x"], rest["y"], 1)[0])


def test_the_position_counts_dropped_rows_and_runs_on_from_block_to_block():
    frame = line(200_000)
    frame.loc[:99, "x"] = np.nan
    frame.loc[150_000] = frame.sum()
    assert found(frame).position == 150_000


def test_a_row_far_from_the_line_though_within_both_ranges():
    frame = pd.DataFrame({"x": np.arange(12.0), "y": 2 * np.arange(12.0) + np.tile([0.1, -0.1], 6)})
    frame.loc[11, "y"] = 3
    assert found(frame).position == 11


def test_a_level_with_one_row_neither_counts_nor_hides_another():
    frame = line(30).assign(g=["a", "b"] * 14 + ["a", "c"], twice=lambda f: 2 * f["x"])
    assert found(frame, features=["x", "g", "twice"]) is None
    frame.loc[4, "x"] = 999
    assert found(frame, features=["x", "g"]).position == 4


def test_quiet_on_mtcars():
    cars = load_dataset("mtcars")
    others = list(cars.columns.drop("mpg"))
    for features in [*combinations(others, 1), *combinations(others, 2), others]:
        assert found(cars, "mpg", features) is None


@pytest.mark.parametrize("rows", [50, 500])
def test_quiet_on_skewed_data(rows):
    random, alarms = np.random.default_rng(0), 0
    for _ in range(100):
        x = random.lognormal(0, 1, rows)
        alarms += bool(found(pd.DataFrame({"x": x, "y": x * random.lognormal(0, 0.5, rows)})))
    assert alarms <= 2


def test_quiet_on_a_perfect_line_and_on_powers_and_logistic():
    frame = pd.DataFrame({"x": [*range(20), 900]}).assign(y=lambda f: 0.1 * f["x"] + 3)
    assert found(frame) is None
    frame["y"] = [0, 1] * 10 + [1]
    assert found(frame, degree=2) is found(frame, loss="logistic") is None


def test_least_squares_says_nothing_of_a_penalised_fit():
    frame = line(30)
    frame.loc[3] = frame.sum()
    assert found(frame).position == 3
    assert found(frame, ridge=100) is None
