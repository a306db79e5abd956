"""The public functions, called as a notebook's user would."""

import datetime
import pickle
import threading
from decimal import Decimal

import numpy as np
import pandas as pd
import polars
import pyarrow as pa
import pytest

import gdcore
from gdcore import progress
from gdcore.solver.scalings import SCALINGS
from gdcore.solver.work import TooMuchWork
from tests.support import AWKWARD, CARS, awkward_table, cars

LM = [37.22727012, -3.87783074, -0.03177295]  # R: lm(mpg ~ wt + hp, mtcars)
THREE = CARS[["wt", "hp", "mpg"]]
X, Y = THREE[["wt", "hp"]], THREE["mpg"]


@pytest.mark.parametrize(
    "arguments",
    [
        (X.to_numpy(), Y.to_numpy()),
        (X.to_numpy().tolist(), Y.tolist()),
        (X.to_numpy(), Y.to_numpy()[:, None]),
        (X, Y),
        (X, Y.iloc[::-1]),
        (X, THREE[["mpg"]]),
        (THREE, Y),
        (THREE, "mpg"),
        (THREE.to_dict("list"), "mpg"),
        (THREE.to_dict("records"), "mpg"),
        (THREE.set_axis([0, 1, 2], axis=1), 2),
        (polars.from_pandas(THREE), "mpg"),
        (polars.from_pandas(X), polars.from_pandas(Y)),
        (pa.table(THREE.to_dict("list")), "mpg", ["wt", "hp"]),
        (THREE.convert_dtypes(dtype_backend="pyarrow"), "mpg"),
    ],
)
def test_data_comes_in_many_shapes(arguments):
    np.testing.assert_allclose(gdcore.fit(*arguments).exact, LM, rtol=1e-7)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((X, Y[:5]), "needs one for each of the data's 32 rows"),
        (([[1, 2], [3]], [1, 2]), "of one length"),
        (("cars.csv", "mpg"), "must be a table"),
        ((np.ones((2, 2, 2)), [1, 2]), "must be a table"),
        ((THREE.assign(tags=[[1]] * 32), "mpg"), "“tags” hold lists"),
        ((pa.table({"tags": [[1], [2], [3]], "y": [1, 2, 4]}), "y"), "“tags” hold lists"),
    ],
)
def test_unusable_data_is_refused(arguments, words):
    with pytest.raises(gdcore.InputError, match=words):
        gdcore.fit(*arguments)


@pytest.mark.parametrize(
    "convert", [lambda t: t, lambda t: t.to_pandas(types_mapper=pd.ArrowDtype)]
)
def test_arrow_dates_and_decimals_are_numbers(convert):
    days, prices = [0, 1, 3, 7, 8, 9], [5, 1, 5, 1, 2, 2]
    table = pa.table(
        {
            "day": [datetime.date(2024, 1, 1 + day) for day in days] + [None],
            "price": [Decimal(price) / 10 for price in prices] + [None],
            "y": [1 + 2 * day + 3 * price for day, price in zip(days, prices, strict=True)] + [0],
        }
    )
    np.testing.assert_allclose(gdcore.fit(convert(table), "y").exact, [1, 2, 30])


def test_a_categorical_keeps_its_own_baseline_even_if_it_holds_numbers():
    frame = CARS.assign(cyl=pd.Categorical(CARS["cyl"], [8, 5, 4, 6]))
    assert gdcore.fit(frame, "mpg", ["cyl"]).terms[1:] == ["cyl = 4", "cyl = 6"]


def test_numpys_numbers_are_numbers():
    assert gdcore.simulate(rows=np.int64(100), noise=np.float32(2)).equals(
        gdcore.simulate(100, noise=2)
    )
    assert cars(alpha=np.float32(0.5), iterations=np.uint8(50)).settings == (
        cars(alpha=0.5, iterations=50).settings
    )


def test_runs_and_refusals_can_be_pickled():
    assert pickle.loads(pickle.dumps(TooMuchWork("Too long.", 5))).iterations == 5
    run = gdcore.fit(CARS, "am", ["wt"], loss="logistic", holdout=0.25, iterations=9)
    assert pickle.loads(pickle.dumps(run)).verdict == run.verdict


def test_refit_applies_any_remedy():
    frame = THREE.assign(twin=2 * CARS["wt"]).set_axis([0, 1, 2, 3], axis=1)
    run = gdcore.fit(frame, 2, start=[1, 1, 1, 1])
    (remedy,) = run.verdict.remedies
    assert remedy.label == "Drop “3” and start from 0"
    np.testing.assert_allclose(run.refit(**remedy.changes).exact, LM, rtol=1e-7)
    with pytest.raises(gdcore.InputError, match="keyword must be one of"):
        run.refit(rate=1)


@pytest.mark.parametrize(
    "rows",
    [
        {"wt": 3, "hp": 100},
        {"hp": [100], "wt": ["3"], "other": [0]},
        [{"wt": 3, "hp": 100}],
        [3, 100],
        [[3, 100]],
        np.array([[3, 100]]),
        pd.Series({"hp": 100, "wt": 3}),
        pd.DataFrame({"hp": [100], "wt": [3]}),
        polars.DataFrame({"hp": [100], "wt": [3]}),
    ],
)
def test_new_rows_come_in_many_shapes(rows):
    wanted = [np.dot(LM, [1, 3, 100])]
    np.testing.assert_allclose(cars(["wt", "hp"]).predict(rows), wanted, rtol=1e-5)


@pytest.fixture
def sales():
    days, shop = np.arange(12), np.resize(["north", "south", "west"], 12)
    y = 5 + days + 0.5 * days**2 + 10 * (shop == "south")
    frame = pd.DataFrame({"day": pd.date_range("2024-01-01", periods=12), "shop": shop, "y": y})
    return gdcore.fit(frame, "y", degree=2)


@pytest.mark.parametrize(
    "day", ["2024-01-21", datetime.date(2024, 1, 21), pd.Timestamp(2024, 1, 21)]
)
def test_predictions_treat_dates_levels_and_powers_as_the_fit_did(sales, day):
    np.testing.assert_allclose(sales.predict([[day, "south"], [day, "west"]]), [235, 225], 1e-5)


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([["2024-01-21", "east"]], "levels in the fit: “north”, “south” and “west”, not “east”"),
        ([["01/02/2024", "west"]], "a date such as 2024-01-31"),
        ([[None, "west"]], "a date such as"),
        ({"day": "2024-01-21"}, "no column “shop”"),
        ([[1, 2, 3]], "a value for each of “day” and “shop”"),
    ],
)
def test_an_unusable_new_row_is_refused(sales, rows, words):
    with pytest.raises(gdcore.InputError, match=words):
        sales.predict(rows)


def test_a_notebook_shows_the_verdict_and_keeps_names_as_text():
    html = gdcore.fit(awkward_table(), AWKWARD[-1], iterations=2)._repr_html_()
    assert "&lt;img src=x" in html
    assert "<img" not in html
    assert "run.refit(iterations=" in html


def test_one_runs_slow_verdict_does_not_hold_up_anothers():
    slow, quick = (cars(rule="adam", alpha=alpha, iterations=9) for alpha in (0.01, 0.02))
    other = threading.Thread(target=lambda: quick.verdict)

    def meanwhile(_):
        if other.ident is None:
            other.start()
            other.join(60)
            assert not other.is_alive()

    with progress.listening(meanwhile):
        assert slow.verdict.remedies
    assert other.ident is not None


@pytest.mark.parametrize(
    ("keywords", "shown"),
    [
        ({"alpha": np.float32(-0.1)}, "−0.1"), ({"start": np.array([1e80, 2])}, "the list 1e80, 2"),
        ({"degree": np.True_}, "true"), ({"iterations": 10**400}, "1e400"),
        ({"alpha": CARS}, "a value of the type DataFrame"), ({"rate": 1}, "“rate”"),
    ],
)  # fmt: skip
def test_a_refusal_shows_the_value_as_a_person_writes_it(keywords, shown):
    with pytest.raises(gdcore.InputError) as refused:
        cars(**keywords)
    assert str(refused.value).endswith(f", not {shown}.")


@pytest.mark.parametrize("scale", SCALINGS)
def test_ridge_is_scikit_learns_on_the_features_as_they_are_scaled(scale):
    """Ridge(λ) minimises ‖Xw + b − y‖² + λ‖w‖² for whatever X it is given."""

    def predictions(x):
        x, y = x - x.mean(axis=0), CARS["mpg"].to_numpy()
        return y.mean() + x @ np.linalg.solve(x.T @ x + 10 * np.eye(2), x.T @ y)

    raw = CARS[["wt", "hp"]].to_numpy()
    units = {False: 1, True: raw.std(axis=0, ddof=1), "population": raw.std(axis=0)}
    ours = cars(["wt", "hp"], ridge=10, scale=scale, iterations=1).predict(CARS, exact=True)
    np.testing.assert_allclose(ours, predictions(raw / units.get(scale, np.ptp(raw, axis=0))))
    assert np.allclose(ours, predictions(raw), rtol=1e-3) == (scale is False)
