"""A given test set: by a column's value, or as a second table."""

import datetime
import pickle

import numpy as np
import pandas as pd
import polars
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gdcore
from gdcore.export import script_data
from gdcore.solver import holdout

STEPS = {"alpha": 0.1, "iterations": 20}


def table(seed=0, rows=30):
    random = np.random.default_rng(seed)
    x, site = random.normal(3, 2, rows), np.resize(["a", "b", "c"], rows)
    split = np.where(np.arange(rows) % 4 == 3, "test", "train")
    y = 1 + 2 * x + (site == "b") + random.normal(size=rows)
    return pd.DataFrame({"x": x, "site": site, "split": split, "y": y})


def halves(frame):
    rest = frame.drop(columns="split")
    return rest[frame["split"] != "test"].copy(), rest[frame["split"] == "test"].copy()


def by_numpy(train, test):
    """θ and the held-out cost after STEPS."""
    x, held = (np.c_[t["x"], t["site"] == "b", t["site"] == "c"] for t in (train, test))
    x, held = (np.c_[np.ones(len(a)), (a - x.mean(0)) / x.std(0, ddof=1)] for a in (x, held))
    theta = np.zeros(4)
    for _ in range(STEPS["iterations"]):
        theta -= STEPS["alpha"] * x.T @ (x @ theta - train["y"].to_numpy()) / len(x)
    return theta, np.mean((held @ theta - test["y"].to_numpy()) ** 2) / 2


@given(st.integers(0, 999), st.integers(12, 40), st.booleans())
def test_both_ways_agree_with_numpy(seed, rows, gaps):
    frame = table(seed, rows)
    if gaps:
        frame.loc[[0, 3], "x"] = np.nan
        frame.loc[1, "split"] = None  # it has not that value, so it is fitted
    train, test = halves(frame)
    theta, cost = by_numpy(train.dropna(), test.dropna())
    for data, held in ((frame, ("split", "test")), (frame, ["split", "test"]), (train, test)):
        run = gdcore.fit(data, "y", holdout=held, **STEPS)
        np.testing.assert_allclose(run.theta, theta, atol=1e-12)
        assert run.history["held_out_cost"].iloc[-1] == pytest.approx(cost)
        assert list(run.held_out) == list(test.dropna().index)
        written = np.vstack(list(script_data.blocks(run.model)))
        assert list(written[:, -1]) == [*train.dropna()["y"], *test.dropna()["y"]]
        assert run.check(theta).matches


DAYS = pd.to_datetime(["2024-01-01", "2024-02-01"])


@pytest.mark.parametrize(
    ("marks", "values"),
    [
        (pd.array([0, 1]), [1, 1.0, "1", "1.0", np.int8(1)]),
        (np.array([0, 0.1], "f4"), [0.1, "0.1", np.float32(0.1)]),
        (np.array([2**60, 2**60 + 1]), [2**60 + 1, str(2**60 + 1)]),
        (np.array([False, True]), [True, "true", "TRUE", 1]),
        (np.array([None, True]), [True, "true"]),
        (pd.array([None, True], "boolean"), [True, "true"]),
        (pd.Categorical([1, 2]), [2, "2"]),
        (np.array(["01", "1"]), [1, "1"]),
        (DAYS, ["2024-02-01", DAYS[1], datetime.date(2024, 2, 1), DAYS.to_numpy()[1]]),
        (DAYS.tz_localize("Asia/Tokyo"), ["2024-02-01", DAYS[1].tz_localize("Asia/Tokyo")]),
        (DAYS - DAYS[0], ["31 days", pd.Timedelta(days=31)]),
    ],
)
def test_a_value_is_found_as_itself_and_as_a_link_spells_it(marks, values):
    frame = table(rows=6)[["x", "y"]].assign(mark=marks[np.array([0, 0, 1, 0, 1, 0])])
    for value in values:
        for held in (("mark", value), holdout.from_link(holdout.to_link(("mark", value)))):
            assert list(gdcore.fit(frame, "y", holdout=held, **STEPS).held_out) == [2, 4]
    with pytest.raises(gdcore.InputError, match="No row to hold out has “other” in “mark”"):
        gdcore.fit(frame, "y", holdout=("mark", "other"))


@given(*[st.text(':"a,\n 1')] * 2)
def test_any_name_and_value_survive_a_link(column, value):
    assert holdout.from_link(holdout.to_link((column, value))) == (column, value)


def test_a_second_table_is_anything_that_fit_takes():
    train, test = (half[["x", "y"]] for half in halves(table()))
    wanted = gdcore.fit(train, "y", holdout=test, **STEPS).held_out_costs
    x, y, columns = test[["x"]], test["y"], test.to_dict("list")
    tables = [columns, polars.DataFrame(columns), pa.table(columns), test.to_dict("records")]
    arrays = [test.to_numpy(), (x.to_numpy(), y.to_numpy()), [x.to_numpy(), list(y)]]
    for held in [*tables, *arrays, test[["y", "x"]], (x, y[::-1]), (list(test["x"]), list(y))]:
        run = gdcore.fit(train[["x"]], train["y"], holdout=held, **STEPS)
        np.testing.assert_allclose(run.held_out_costs, wanted)
    for held in arrays:
        run = gdcore.fit(train["x"].to_numpy(), train["y"].to_numpy(), holdout=held, **STEPS)
        np.testing.assert_allclose(run.held_out_costs, wanted)


def test_dates_and_classes_come_from_the_fitted_rows():
    frame = table().assign(day=pd.date_range("2024-01-01", periods=30)[::-1])
    frame = frame.assign(y=np.resize(["no", "yes", "yes"], 30), split=["train"] * 28 + ["test"] * 2)
    train, test = halves(frame)
    runs = [
        gdcore.fit(data, "y", ["day"], loss="logistic", holdout=held, **STEPS)
        for data, held in ((frame, ("split", "test")), (train, test))
    ]
    for run in runs:
        assert run.terms[1] == "day (days since 2024-01-03)"
        assert run.held_out_costs[-1] == pytest.approx(-np.log(run.predict(test)).mean())


def test_a_run_keeps_its_own_second_table():
    train, test = halves(table())
    array = test["y"].to_numpy().copy()
    held = test.to_dict("series") | {"y": array}
    run, twin = (gdcore.fit(train, "y", holdout=held, **STEPS) for _ in range(2))
    assert len({run.settings, twin.settings}) == 1
    wanted = gdcore.fit(train, "y", holdout=test, degree=2, **STEPS).held_out_costs
    array[:] = 0
    for each in (run, pickle.loads(pickle.dumps(run))):
        np.testing.assert_array_equal(each.refit(degree=2).held_out_costs, wanted)
    assert run.refit(holdout=held).held_out_costs[0] == 0
    assert run.refit(holdout=0).held_out_costs is None


TRAIN, TEST = halves(table())


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"holdout": ("set", "test")}, "no column “set”. Choose from “x”"),
        ({"holdout": ("split", "Test")}, "Choose from “test” and “train”"),
        ({"holdout": ("split", None)}, "No row to hold out"),
        ({"holdout": ("split", ["test", "dev"])}, "a column and one value"),
        ({"holdout": "split"}, "a column and its value, or a table"),
        ({"holdout": "file"}, "no second file"),
        ({"holdout": ("split", "test"), "features": ["split"]}, "cannot be a feature too"),
        ({"holdout": ("split", "test"), "target": "split"}, "cannot be the target too"),
        ({"holdout": ("split", "train"), "data": table(rows=5)}, "leaves 1 complete row,"),
        ({"holdout": TEST.drop(columns="x")}, "lacks “x”. It has “site” and “y”"),
        ({"holdout": TEST.assign(site="d")}, "have “d” in “site”, which no fitted row has"),
        ({"holdout": TEST.assign(x=[*"123456", "n/a"])}, "but text .* such as “n/a”"),
        ({"holdout": TEST.assign(y=DAYS[0])}, "“y” holds numbers in the fitted rows, but dates"),
        ({"holdout": TEST.assign(y=np.nan)}, "No row of the held-out table"),
        ({"holdout": TEST.iloc[:0]}, "No row of the held-out table"),
        ({"holdout": np.ones((3, 2))}, "has 2 columns, and needs one for each"),
        ({"holdout": (TEST, [1, 2])}, "cannot be used. The target has 2 × 1"),
        ({"holdout": {}}, "It is empty"),
    ],
)
def test_what_cannot_be_held_out_is_refused_with_the_reason(keywords, words):
    with pytest.raises(gdcore.InputError, match=words):
        gdcore.fit(**{"data": table(), "target": "y", "features": ["x", "site"]} | keywords)
