import pandas as pd
import pytest

import gdcore
from gdcore.data.reading import Reading
from gdcore.page.case import cautions, read_case
from tests.export.choices import mixed_table
from tests.support import cars, fit_all

PRICES = fit_all(pd.DataFrame({"price": [500, 2000, 4000], "y": [1, 3, 4]})).model
MIXED = gdcore.fit(mixed_table(), "y", ["site", "day", "a"], iterations=1).model


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("2.5", 2.5), (" 2,5 ", 2.5), ("−3", -3), ("1e3", 1000), ("1,200", 1200), ("1.200", 1.2),
        ("1 200", 1200), ("1,234.5", 1234.5), ("1.234,5", 1234.5), ("$12", 12), ("58%", 58),
        ("1.2k", 1200), ("12 kg", 12), (".5", 0.5), ("0", 0),
    ],
)  # fmt: skip
def test_numbers_are_read_as_people_type_them(typed, value):
    assert read_case(PRICES, [typed], Reading()) == (("price", value),)


def test_a_mark_that_could_be_either_is_settled_by_the_data_or_asked_about():
    assert read_case(cars().model, ["2,620"], Reading()) == (("wt", 2.62),)
    assert read_case(PRICES, ["1.200"], Reading(decimal=",")) == (("price", 1200),)
    with pytest.raises(gdcore.InputError, match=r"could be 9\.5 or 9500"):
        read_case(PRICES, ["9,500"], Reading())


@pytest.mark.parametrize("typed", ["heavy", "1e999", "nan", "inf", "3 or 4", "5 million", "-", "k"])
def test_what_is_no_number_is_refused(typed):
    with pytest.raises(gdcore.InputError, match="“price” must be a number such as"):
        read_case(PRICES, [typed], Reading())


@pytest.mark.parametrize("typed", ["2024-03-14", "14 March 2024", "Mar 14, 2024", "14/3/2024"])
def test_dates_and_levels_are_read_and_an_empty_box_takes_the_usual_value(typed):
    case = dict(read_case(MIXED, ["West ", typed, ""], Reading()))
    assert case == {
        "site": "west",
        "day": "2024-03-14",
        "a": pytest.approx(mixed_table().a.mean(), 1e-3),
    }
    assert dict(read_case(MIXED, ["", "", "1"], Reading()))["site"] == "north"
    assert read_case(MIXED, ["", " ", ""], Reading()) == ()


def test_the_order_of_day_and_month_is_the_files_or_is_asked_about():
    assert (
        dict(read_case(MIXED, ["", "3/4/2024", ""], Reading(day_first=True)))["day"] == "2024-04-03"
    )
    with pytest.raises(gdcore.InputError, match="more than one date"):
        read_case(MIXED, ["", "3/4/2024", ""], Reading())


def test_an_unseen_level_is_told_the_levels():
    with pytest.raises(gdcore.InputError, match="“north”, “south” and “west”, not “east”"):
        read_case(MIXED, ["east", "", ""], Reading())


@pytest.mark.parametrize(
    ("wt", "disp", "words"),
    [
        (3, 200, ""),
        (6, 450, "This case is outside the data, in which “wt” runs from 1.513 to 5.424."),
        (9, 450, "This case is far outside the data, in which “wt” runs from 1.513 to 5.424."),
        (5.4, 72, "Each value is within the data, but together they are far from most of it."),
    ],
)
def test_a_case_outside_the_data_is_called_that(wt, disp, words):
    assert " ".join(cautions(cars(["wt", "disp"]).model, (("wt", wt), ("disp", disp)))) == words


@pytest.mark.parametrize("first", [1_700_000_123, pd.Timestamp("2024-03-01 09:00")])
def test_an_empty_box_lies_within_a_narrow_range(first):
    steps = pd.Series([0, 10, 20, 50])
    when = first + (steps if isinstance(first, int) else pd.to_timedelta(steps, "min"))
    model = fit_all(pd.DataFrame({"when": when, "a": [1, 3, 2, 2], "y": [1, 3, 4, 4]})).model
    assert cautions(model, read_case(model, ["", "2"], Reading())) == []


def test_a_held_out_row_is_not_said_to_lie_outside_the_data():
    runs = (cars(holdout=0.5, holdout_seed=seed, iterations=1) for seed in range(20))
    run = next(run for run in runs if "Lincoln Continental" in run.held_out)  # the heaviest
    (caution,) = cautions(run.model, (("wt", 5.424),))
    assert "outside the fitted data" in caution
