"""What the page opens with, where a link leaves the target or the features open."""

import pandas as pd
import pytest

from gdcore.page import links
from gdcore.page.catalog import Dataset, mtcars
from gdcore.page.evaluate import evaluate

PATIENTS = pd.DataFrame(
    {
        "dose": [2, 9, 4, 7, 5, 3, 8, 6],
        "ward": list("aabbabba"),
        "age": [31, 24, 45, 28, 52, 39, 47, 35],
        "Outcome": [0, 1, 1, 1, 0, 0, 1, 0],
    }
)


def opened(link, frame=PATIENTS):
    return evaluate(links.from_text(f"data=upload&{link}")[0], Dataset("a.csv", frame))


def model_in(shown):
    return shown.model.formula, shown.view.experiment.settings.loss


@pytest.mark.parametrize(
    ("link", "formula", "loss"),
    [
        ("", "Outcome ~ dose", "logistic"),
        ("rule=momentum", "Outcome ~ dose", "logistic"),
        ("features=age", "Outcome ~ age", "logistic"),
        ("loss=logistic", "Outcome ~ dose", "logistic"),
        ("loss=mse", "age ~ dose", "mse"),
        ("features=Outcome", "age ~ Outcome", "half-mse"),
        ("target=Outcome", "Outcome ~ dose", "half-mse"),
        ("target=Outcome&features=age", "Outcome ~ age", "half-mse"),
        ("target=ward", "ward ~ Outcome", "logistic"),
    ],
)
def test_only_what_a_link_leaves_open_is_suggested(link, formula, loss):
    shown = opened(link)
    assert model_in(shown) == (formula, loss)
    assert shown.run.status == "converged"


def test_the_link_that_the_page_writes_keeps_the_suggested_loss():
    view = opened("").view
    assert links.from_text(links.to_text(view))[0].experiment.settings.loss == "logistic"


def test_a_pin_follows_the_suggested_loss_unless_it_names_its_own():
    shown = opened("pin1.rule=momentum&pin2.loss=huber")
    assert [run.settings.loss for run in shown.runs] == ["logistic", "logistic"]
    assert [pin.settings.loss for pin in shown.aside] == ["huber"]


def test_a_table_of_categories_opens_unless_the_loss_needs_numbers():
    frame = pd.DataFrame({"team": list("aaabbb"), "won": ["no", "no", "yes", "no", "yes", "yes"]})
    assert model_in(opened("", frame)) == ("won ~ team", "logistic")
    assert "a column of numbers that vary as its target" in str(opened("loss=huber", frame).fault)


def test_the_logistic_loss_needs_a_column_with_two_values():
    shown = opened("loss=logistic", PATIENTS[["dose", "age"]])
    assert "a column with two values as its target" in str(shown.fault)


def test_two_points_are_a_line_and_not_two_classes():
    assert model_in(opened("", pd.DataFrame({"x": [2, 4], "y": [3, 5]}))) == ("y ~ x", "half-mse")


def test_mtcars_is_a_regression_unless_the_link_says_otherwise():
    plain, logistic = (links.from_text(f"data=mtcars{rest}")[0] for rest in ("", "&loss=logistic"))
    assert model_in(evaluate(plain, mtcars())) == ("mpg ~ wt", "half-mse")
    assert model_in(evaluate(logistic, mtcars())) == ("am ~ drat", "logistic")
