import numpy as np
import pandas as pd
import pytest

import gdcore
from gdcore.data.datasets import Simulation
from tests.support import CARS


def test_text_and_booleans_become_indicators_against_the_first_level():
    frame = pd.DataFrame({"kind": ["b", "Zebra", "Émile", "a"] * 3, "on": [True, False, False] * 4})
    frame["y"] = frame["kind"].map({"a": 1, "b": 3, "Émile": 6, "Zebra": 10}) + 5 * frame["on"]
    exact = gdcore.fit(frame, "y", ["kind", "on"]).exact
    want = {"(Intercept)": 1, "kind = b": 2, "kind = Émile": 5, "kind = Zebra": 9, "on = True": 5}
    assert list(exact.index) == list(want)
    np.testing.assert_allclose(exact, list(want.values()))


def test_a_level_found_only_in_dropped_rows_makes_no_term():
    frame = pd.DataFrame({"kind": list("abbcc"), "y": [np.nan, 1, 2, 5, 6]})
    assert gdcore.fit(frame, "y", "kind").exact.to_dict() == pytest.approx(
        {"(Intercept)": 1.5, "kind = c": 4}
    )


@pytest.mark.parametrize("zone", [None, "UTC"])
def test_a_date_is_counted_in_days(zone):
    dates = pd.to_datetime(["2024-03-01", "2024-02-28", None, "2024-03-09"]).tz_localize(zone)
    run = gdcore.fit(pd.DataFrame({"day": dates, "y": [5, 1, 0, 21]}), "y", ["day"])
    assert run.exact.to_dict() == pytest.approx(
        {"(Intercept)": 1, "day (days since 2024-02-28)": 2}
    )


def test_rows_are_dropped_only_for_the_chosen_columns():
    frame = CARS.astype({"hp": "Int64", "wt": object})
    frame.loc[frame.index[:5], "qsec"] = np.nan
    frame.loc[frame.index[5], "hp"], frame.loc[frame.index[6], "mpg"] = pd.NA, np.inf
    run = gdcore.fit(frame, "mpg", ["wt", "hp"])
    assert run.rows_used == 30
    np.testing.assert_allclose(
        run.exact, gdcore.fit(CARS.drop(CARS.index[5:7]), "mpg", ["wt", "hp"]).exact
    )


@pytest.mark.parametrize(
    ("frame", "target", "features", "message"),
    [
        (CARS, "mpg", ["wt", "mpg"], "“mpg” is the target"),
        (CARS, "mpg", ["wt", "wt"], "“wt” is among the features twice"),
        (CARS, "mpg", ["weight"], "no column “weight”. Choose from “mpg”"),
        (CARS.head(1), "mpg", ["wt"], "“wt” and “mpg” have 1 complete row"),
        (CARS.head(0), "mpg", ["wt"], "0 complete rows"),
        (CARS.assign(wt=np.nan), "mpg", ["wt"], "“wt” has no values"),
        (CARS.reset_index(), "mpg", ["model"], "“model” .* too many for a set of categories"),
        (CARS.reset_index(), "model", ["wt"], "target “model” holds text"),
        (CARS.assign(kind="car"), "mpg", ["kind"], "“kind” is constant"),
        (CARS.assign(day=["01/02/2024", "03/04/2024"] * 16), "mpg", ["day"], "more than one way"),
        (CARS[["mpg", "wt", "wt"]], "mpg", ["wt"], "Several columns are named “wt”"),
        (CARS.to_numpy(), 0, [1], "There is no column"),
        (pd.DataFrame(np.eye(202)), 0, range(1, 202), "201 terms, and the limit is 200"),
        (
            pd.DataFrame({"town": [f"t{i % 300}" for i in range(900)], "y": range(900)}),
            *("y", ["town"], "299 terms.* “town” alone has 300 categories"),
        ),
    ],
)
def test_unusable_columns_are_refused_with_the_reason(frame, target, features, message):
    with pytest.raises(gdcore.InputError, match=message):
        gdcore.fit(frame, target, features)


def test_simulated_data_has_the_stated_truth_noise_and_correlation():
    simulation = Simulation(200_000, 4, noise=2.0, correlation=0.6)
    frame = simulation.frame()
    run = gdcore.fit(frame, "y", simulation.features)
    np.testing.assert_allclose(run.exact, simulation.truth, atol=0.03)
    assert run.rmse == pytest.approx(2, abs=0.01)
    assert frame["x1"].corr(frame["x4"]) == pytest.approx(0.6, abs=0.01)


def test_the_constant_model_predicts_the_mean_for_each_row():
    frame = pd.DataFrame({"bill": [1.0, 2, 3], "tip": [1.0, 2, 6]})
    run = gdcore.fit(frame, "tip", [])
    assert run.model.formula == gdcore.fit(frame[["tip"]], "tip").model.formula == "tip ~ 1"
    several = [frame, frame["bill"], frame.to_numpy(), [1, 2, 3], np.empty((3, 0)), [{}] * 3]
    for rows in several:
        assert run.predict(rows, exact=True) == pytest.approx([3, 3, 3])
    for row in ({}, [], 5, {"bill": 2}, frame.iloc[0]):
        assert run.predict(row, exact=True) == pytest.approx([3])
    with pytest.raises(gdcore.InputError, match="no features and no intercept"):
        run.refit(intercept=False)
