from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gdcore
from gdcore.solver import rows
from tests.support import CARS, arrays, cars, cost, fit_all, tables


def rational_least_squares(x, y):
    """The normal equations, solved with no rounding at all."""
    exact = np.vectorize(Fraction)(np.column_stack([x, y]))
    system = exact[:, :-1].T @ exact
    for i in range(len(system)):
        system[i] /= system[i, i]
        for other in set(range(len(system))) - {i}:
            system[other] -= system[other, i] * system[i]
    return system[:, -1].astype(float)


@given(tables(), st.booleans())
def test_the_exact_fit_and_the_curvature_match_numpy(frame, scale):
    run = fit_all(frame, scale=scale, iterations=1)
    x, y = arrays(frame, "y", frame.columns[:-1], scale=False)
    best = np.linalg.lstsq(x, y)[0]
    np.testing.assert_allclose(run.exact, best, rtol=1e-7)
    assert run.least_cost == pytest.approx(cost(x, y, best))
    x, _ = arrays(frame, "y", frame.columns[:-1], scale)
    spectrum = np.linalg.eigvalsh(x.T @ x / len(x))
    assert run.alpha_limit == pytest.approx(2 / spectrum[-1])
    assert run.condition_number == pytest.approx(spectrum[-1] / spectrum[0], rel=1e-5)


def test_a_polynomial_far_from_zero_keeps_its_digits():
    t = np.linspace(20, 40, 41)
    frame = pd.DataFrame({f"t{k}": t**k for k in range(1, 7)}).assign(y=np.sin(t))
    want = rational_least_squares(*arrays(frame, "y", frame.columns[:-1], scale=False))
    np.testing.assert_allclose(fit_all(frame, iterations=1).exact, want, rtol=1e-7)


def test_many_blocks_give_the_same_answer_as_one(monkeypatch):
    monkeypatch.setattr(rows, "BLOCK", 100)
    frame = gdcore.simulate(420_001, 20, correlation=0.5)
    x, y = arrays(frame, "y", frame.columns[:-1], scale=False)
    run = fit_all(frame)
    np.testing.assert_allclose(run.exact, np.linalg.solve(x.T @ x, x.T @ y), rtol=1e-9)
    assert run.status == "converged"


@given(tables())
def test_with_only_the_columns_given_fit_converges(frame):
    run = fit_all(frame)
    assert run.status == "converged"
    np.testing.assert_allclose(run.coefficients, run.exact, rtol=2e-6)


@pytest.mark.parametrize("scale", [True, False])
def test_collinear_features_reach_the_smallest_of_the_best_fits(scale):
    frame = CARS.assign(kg=453.592 * CARS["wt"] / 100 + 0.1)
    run = gdcore.fit(frame, "mpg", ["wt", "am", "kg"], scale=scale)
    x, y = arrays(frame, "mpg", ["wt", "am", "kg"], scale)
    np.testing.assert_allclose(run.theta, np.linalg.pinv(x, rtol=1e-10) @ y, rtol=1e-4)
    assert (run.status, run.condition_number) == ("converged", np.inf)
    assert run.least_cost == pytest.approx(cars(["wt", "am"]).least_cost)
    assert "“wt” and “kg” are collinear" in run.verdict.text


def test_more_terms_than_rows_fit_perfectly_and_say_so():
    run = gdcore.fit(CARS.iloc[[0, 2, 4]], "mpg", ["wt", "hp", "disp", "qsec"])
    assert run.cost == pytest.approx(0, abs=1e-8)
    assert "3 rows cannot fix 5 coefficients" in run.verdict.text


@pytest.mark.parametrize("want", [(0, 2, 0), (1e9, 3, -1), (0, 0, 1e-30)])
def test_perfect_fits_and_zero_coefficients_converge(want):
    frame = pd.DataFrame({"a": [1.0, 2, 3, 5, 8], "b": [2.0, -1, 4, 0, 3]})
    run = fit_all(frame.assign(y=want[0] + want[1] * frame["a"] + want[2] * frame["b"]))
    assert run.status == "converged"
    np.testing.assert_allclose(run.coefficients, want, rtol=1e-4, atol=1e-8 * max(want[1:]))


@pytest.mark.parametrize("column", ["wt", "mpg"])
@pytest.mark.parametrize("size", [1e150, 1e-150, 1e306, 1e-310])
def test_extreme_values_are_refused_by_name(column, size):
    with pytest.raises(gdcore.InputError, match=f"“{column}” are too .* Change their unit"):
        gdcore.fit(CARS.assign(**{column: CARS[column] * size}), "mpg", ["hp", "wt"])


@pytest.mark.parametrize("sizes", [(1e48, 1e-48), (1e-48, 1e48), (1e48, 1e48), (1e-48, 1e-48)])
@pytest.mark.parametrize("settings", [{}, {"scale": False}, {"scale": False, "alpha": 1e300}])
def test_values_just_inside_the_limits_work(sizes, settings):
    frame = CARS.assign(wt=CARS["wt"] * sizes[0], mpg=CARS["mpg"] * sizes[1])
    run = gdcore.fit(frame, "mpg", ["wt"], iterations=50, **settings)
    np.testing.assert_allclose(run.exact, cars().exact * [sizes[1], sizes[1] / sizes[0]])
    assert np.isfinite([*run.history.to_numpy().flat, *run.coefficients]).all()
    assert "nan" not in repr(run)


@pytest.mark.parametrize("column", ["wt", "mpg"])
@pytest.mark.parametrize("value", [0, 0.1])
def test_a_constant_column_is_refused_by_name(column, value):
    with pytest.raises(gdcore.InputError, match=f"“{column}” is constant"):
        gdcore.fit(CARS.assign(**{column: value}), "mpg", ["hp", "wt"], scale=False)


@pytest.mark.parametrize(
    "setting",
    [
        *({"alpha": value} for value in (0, -1, np.nan, np.inf, "0.1", True)),
        *({"iterations": value} for value in (-1, 2.5, np.nan, 10**400)),
        *({"start": value} for value in ([1], [1, np.nan], "12", 3)),
        *({"batch_size": 0}, {"rule": "sgd"}, {"rule": ["adam"]}, {"schedule": "cosine"}),
        *({"scale": "no"}, {"seed": -1}, {"momentum": 1}, {"epsilon": 0}, {"decay": -1}),
    ],
    ids=lambda setting: str(setting)[:30],
)
def test_a_bad_setting_is_refused_by_name(setting):
    with pytest.raises(gdcore.InputError, match=f"^{next(iter(setting))} (must be|has)"):
        cars(**setting)


@pytest.mark.parametrize("shape", [(24_961, 12), (5003, 60), (1301, 202)])
def test_a_long_qr_in_parts_is_the_same_qr(shape):
    matrix = np.random.default_rng(0).normal(size=shape[::-1]).T
    wanted = np.linalg.qr(matrix, mode="r")
    with ThreadPoolExecutor() as threads:
        found = threads.submit(rows.triangle, matrix).result()
    np.testing.assert_allclose(abs(found), abs(wanted), atol=1e-11)
