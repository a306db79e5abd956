import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gdcore
from gdcore.data.reading import Reading
from gdcore.page.catalog import Dataset
from gdcore.page.evaluate import evaluate
from gdcore.page.view import Experiment, View

CARS = gdcore.load_dataset("mtcars")
ROWS = 60


def table(header):
    """A table of noise. `a:no/yes` is a column with those values, and `a` one of measurements."""
    random, columns = np.random.default_rng(0), {}
    for column in header.split(", "):
        name, _, levels = column.partition(":")
        values = [int(v) if v.lstrip("-").isdigit() else v for v in levels.split("/")]
        columns[name] = random.choice(values, ROWS) if levels else random.normal(size=ROWS)
    return pd.DataFrame(columns)


@pytest.mark.parametrize(
    ("frame", "want"),
    [
        (CARS.reset_index(), ("mpg", "wt")),
        (CARS[["mpg", "wt"]].set_axis(["mpg", "weight"], axis=1), ("mpg", "weight")),
        (CARS[["hp", "qsec", "disp", "am", "gear"]], ("disp", "hp")),
        (pd.DataFrame({"n": [1, 2, 3, 4], "a": [3, 1, 4, 1], "b": [2, 4, 6, 9]}), ("b", "a")),
        (pd.DataFrame({"a": [3, 1, 4], "b": [2, 4, 7], "userId": [71, 90, 95]}), ("b", "a")),
        (pd.DataFrame({"sex": list("fmfm"), "height": [160, 181, 170, 175]}), ("height", "sex")),
    ],
)
def test_the_suggestion_for_a_regression_is_sensible(frame, want):
    assert gdcore.suggest(frame) == want


@pytest.mark.parametrize(
    ("header", "target"),
    [
        ("glucose, age, Outcome:0/1", "Outcome"),
        ("mass, age, class:-1/1", "class"),
        ("Survived:0/1, Sex:male/female, Fare, alone:no/yes", "Survived"),
        ("age, diagnosis:M/B, radius, area", "diagnosis"),
        ("CreditScore, IsActive:0/1, EstimatedSalary, Exited:0/1", "Exited"),
        ("Churn:No/Yes, tenure, TotalCharges", "Churn"),
        ("default:No/Yes, student:No/Yes, balance, income", "default"),
        ("age, default:no/yes, balance, deposit:no/yes", "deposit"),
        ("admit:0/1, gre, gpa", "admit"),
        ("male:0/1, diabetes:0/1, glucose, TenYearCHD:0/1", "TenYearCHD"),
        ("amount, isFraud:0/1, flagged:0/1", "isFraud"),
        ("age, credit score, renewed:no/yes", "renewed"),
        ("age, hours, income:<=50K/>50K", "income"),
        ("age, active:0/1, cardio:0/1", "cardio"),
        ("size, tumour:benign/malignant, age", "tumour"),
        ("pitch, label:male/female", "label"),
        ("column 1, column 2, column 3:2/4", "column 3"),
        ("column 1:1/2, column 2, column 3", "column 1"),
        ("column 1, column 2:M/B, column 3, column 4", "column 2"),
        ("column 1:left/right, column 2:n/y, column 3:n/y", "column 1"),
        ("class:e/p, odour:a/b/c, bruises:t/f, habitat:u/g/m", "class"),
        ("price, age, sold:no/yes", "sold"),
        ("a:0/1, b:0/1, AND:0/1", "AND"),
        ("team:red/blue, town:a/b/c", "team"),
    ],
)
def test_an_outcome_with_two_values_is_the_target(header, target):
    assert gdcore.suggest(table(header))[0] == target


@pytest.mark.parametrize(
    ("header", "target"),
    [
        ("flipper, body_mass, sex:male/female", "body_mass"),
        ("height, span, Gender:0/1", "span"),
        ("height, span, s:M/F", "span"),
        ("volume, antigen, train:T/F", "antigen"),
        ("age, charges, smoker:no/yes", "charges"),
        ("price, area, furnished:no/yes, storeys", "price"),
        ("length, period, trial:1/2", "period"),
        ("area, price, age, garage:0/1", "price"),
        ("stops, class:economy/business, hours, price", "price"),
        ("is_sunny:0/1, wind, sales", "sales"),
        ("wind, is_sunny:0/1, rentals", "rentals"),
        ("age, diabetes:0/1, pressure", "pressure"),
        ("area, rent, town_a:0/1, town_b:0/1", "rent"),
        ("time, growth, temperature:20/37", "growth"),
    ],
)
def test_a_regression_keeps_its_target_beside_a_column_with_two_values(header, target):
    assert gdcore.suggest(table(header))[0] == target


def passengers():
    frame = table("survived:0/1, age, fare")
    lived = frame["survived"] == 1
    return frame.assign(
        deck=np.where(lived ^ (frame.index % 5 == 0), "upper", "lower"),
        alive=np.where(lived, "yes", "no"),
        days_after=lived * 100 + frame["age"],
        name=[f"person {i}" for i in frame.index],
    )


@pytest.mark.parametrize(
    ("without", "feature"),
    [
        ([], "deck"),
        (["deck", "fare"], "age"),
        (["deck", "fare", "age"], "days_after"),
        (["deck", "fare", "age", "days_after"], "alive"),
    ],
)
def test_the_feature_tells_most_without_separating_the_classes(without, feature):
    assert gdcore.suggest(passengers().drop(columns=without)) == ("survived", feature)


def test_missing_values_are_no_third_class():
    frame = passengers()
    frame["survived"] = frame["survived"].where(frame.index % 7 > 0)
    assert gdcore.suggest(frame) == gdcore.suggest(frame.convert_dtypes()) == ("survived", "deck")


def test_a_class_too_rare_for_the_sample_is_found():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(200_000, 2)), columns=["a", "b"])
    frame["Class"] = frame.index.isin(frame.index[frame["a"] > 2][:5]).astype(int)
    assert gdcore.suggest(frame) == ("Class", "a")


def test_rows_that_repeat_still_get_a_suggestion():
    x = np.tile(np.arange(5, 15), 20_000)
    assert gdcore.suggest({"x": x, "y": 2 * x + 1}) == ("y", "x")


def test_it_takes_any_data_that_fit_does_and_returns_its_own_names():
    frame = table("a:0/1, b")
    assert gdcore.suggest(frame.set_axis([0, 1], axis=1)) == (0, 1)
    assert gdcore.suggest(frame.to_numpy()) == ("x1", "x2")
    assert gdcore.suggest(pa.table(CARS.reset_index(drop=True))) == ("mpg", "wt")
    assert gdcore.suggest(CARS.astype(object)) == ("mpg", "wt")
    assert gdcore.suggest(pd.concat({"car": CARS[["wt", "hp"]]}, axis=1))[0] == ("car", "hp")


def test_columns_that_fit_would_refuse_are_passed_over():
    frame = pd.concat([CARS, CARS["wt"]], axis=1).assign(parts=[[1]] * 32, z=CARS["mpg"] * 1j)
    assert gdcore.suggest(frame) == ("mpg", "cyl")


@pytest.mark.parametrize(
    "data",
    [
        {},
        {"a": [], "b": []},
        {"a": [1, 2, 3]},
        {"a": [1, 2, 3], "b": [5, 5, 5]},
        {"a": list("xyzx"), "b": list("pqrr")},
    ],
)
def test_a_table_with_nothing_to_fit_is_told_what_a_model_needs(data):
    with pytest.raises(gdcore.InputError, match="numbers that vary or with two values"):
        gdcore.suggest(data)


CELLS = [
    st.sampled_from([0, 1]),
    st.sampled_from([True, False]),
    st.sampled_from(["no", "yes", None]),
    st.sampled_from(["a", "b", "c"]),
    st.sampled_from([-1.5, 0.0, 2.0, 7.0, np.nan, np.inf]),
    st.sampled_from([*pd.date_range("2024-01-01", periods=3), pd.NaT]),
]


@st.composite
def tables(draw):
    rows = draw(st.integers(0, 9))
    names = st.sampled_from(["y", "class", "sex", "price", "id", "a", "column 1", "column 2"])
    cells = st.sampled_from(CELLS).flatmap(
        lambda cell: st.lists(cell, min_size=rows, max_size=rows)
    )
    return pd.DataFrame(draw(st.dictionaries(names, cells, min_size=1, max_size=5)))


@given(tables().filter(lambda frame: frame.shape[1] > 1))  # one column is the constant model
def test_the_page_opens_with_the_same_columns_or_the_same_reason(frame):
    shown = evaluate(View(Experiment(Reading()).but(alpha=0.1, iterations=1)), Dataset("a", frame))
    experiment = shown.view.experiment
    try:
        suggested = gdcore.suggest(frame)
    except gdcore.InputError as error:
        assert (experiment.target, str(shown.fault)) == (None, str(error))
    else:
        assert suggested == (experiment.target, *experiment.features)
        assert shown.model is not None


def test_the_page_opens_a_lone_column_as_the_constant_model():
    data = Dataset("a", pd.DataFrame({"y": [1.0, 2.0, 6.0]}))
    run = evaluate(View(Experiment(Reading())), data).run
    assert (run.model.formula, run.theta[0]) == ("y ~ 1", pytest.approx(3, rel=1e-3))
