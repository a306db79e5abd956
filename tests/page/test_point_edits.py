from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gdcore.data.typed_points import LARGEST, MOST_POINTS, TypedPoints
from gdcore.errors import InputError
from gdcore.page import catalog, links, point_edits
from gdcore.page.evaluate import evaluate
from gdcore.page.view import OPENING, View

THREE = ((1, 2), (2, 4), (3, 5))
NUMBERS = st.floats(-LARGEST, LARGEST)
POINTS = st.lists(st.tuples(NUMBERS, NUMBERS), max_size=5)


def view_of(link):
    view, faults = links.from_text(link)
    assert not faults
    return view


def shown_of(view):
    return evaluate(view, catalog.shared(view.experiment.data))


def points_of(view):
    return view.experiment.data.points


def test_points_alone_imply_their_source_and_its_columns():
    view = view_of("points=1,2;2,4;3,5")
    assert view == view_of("data=typed") == view_of("data=typed&points=1,2%3B2,4%3B3,5")
    assert shown_of(view).run.exact.tolist() == pytest.approx([2 / 3, 1.5])
    assert links.to_text(view).startswith("data=typed&points=1,2;2,4;3,5&scale=true")


@given(POINTS, POINTS)
def test_any_points_survive_a_link_and_the_table(points, others):
    view = point_edits.set_points(view_of("data=typed&pin1.loss=huber"), points)
    other = view.experiment.but(data=TypedPoints(tuple(others)))
    for each in (replace(view, pins=(*view.pins, other, OPENING)), View(pins=(other,))):
        assert view_of(links.to_text(each)) == each
    assert "%" not in links.to_text(view)
    assert point_edits.set_cells(view, view.experiment.data.cells) == view


@pytest.mark.parametrize(
    ("points", "said"),
    [
        ("1,2;3", "“3” is not a point"),
        ("1,2;nan,3", "must lie within"),
        ("1,2;" * (MOST_POINTS + 1), "room for 100 points, not 101"),
    ],
)
def test_a_link_names_points_that_it_cannot_use(points, said):
    view, [fault] = links.from_text(f"points={points}&alpha=0.3")
    assert said in fault
    assert view.experiment.settings.alpha == 0.3


def test_a_class_keeps_the_name_of_its_data_set(monkeypatch):
    monkeypatch.setitem(catalog.NAMED, "typed", catalog.mtcars)
    assert view_of("data=typed").experiment.data == "typed"
    view = replace(view_of("points=1,2;2,4;3,5"), pins=(OPENING.but(data="typed"),))
    assert points_of(view) == THREE
    assert view_of(links.to_text(view)) == view


@pytest.mark.parametrize(
    "text",
    [
        "(1, 2), (2, 4), (3,5)", "1,2;2,4;3,5", "1\t2\r\n2\t4\r\n3\t5\r\n", "1,2\n2,4\n3,5",
        "size\tprice\n1\t$2.00\n2\t$4.00\n3\t$5.00", "1\t2,0\n2\t4,0\n3\t5,0",
        "x = [1, 2, 3]\ny = [2, 4, 5]", "y = [2, 4, 5]\nx = [1, 2, 3]", "1\t2\t3\n2\t4\t5",
    ],
)  # fmt: skip
def test_a_paste_replaces_the_points(text):
    assert points_of(point_edits.paste(view_of("points=7,7"), text)) == THREE


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("1,000\t2\n2,000\t3", "may be decimal or may separate thousands"),
        ("1\n2\n3", "3 rows and 1 column"),
        ("1\t2\n2\t\n3\t4", "Point 2 does not have two numbers"),
        ("hello; there", "Paste two columns"),
        ("1\t2\n" * 101, "room for 100 points"),
        ("1\t2\n" * 3000, "too long"),
    ],
    ids=range(6),
)
def test_a_paste_that_is_in_doubt_says_why(text, said):
    with pytest.raises(InputError, match=said):
        point_edits.paste(view_of("data=typed"), text)


@given(st.text("0123456789.,;-e()[]=xy \t\n", max_size=30))
def test_any_paste_gives_points_or_a_message(text):
    try:
        assert len(points_of(point_edits.paste(view_of("data=typed"), text))) >= 2
    except InputError as error:
        assert str(error).startswith("The paste was not used.")


def test_the_table_skips_half_filled_rows_and_names_a_bad_one():
    view = view_of("data=typed")
    rows = [["−1", "0,5"], ["7", ""], ["", ""], ["2", "1e3"]]
    assert points_of(point_edits.set_cells(view, rows)) == ((-1, 0.5), (2, 1000))
    with pytest.raises(InputError, match="Row 5: “two” is not a number"):
        point_edits.set_cells(view, [*rows, ["two", ""]])


def test_settings_and_pins_follow_the_points():
    before = shown_of(view_of("data=typed&start=1,1&pin1.loss=huber")).view
    after = shown_of(point_edits.place(before, 3, (4, -20)))
    assert after.view.experiment.settings == before.experiment.settings
    assert [run.rows_used for run in after.runs] == [4, 4]


@pytest.mark.parametrize(
    ("link", "index", "at", "points"),
    [
        ("data=typed", 1, None, ((1, 2), (3, 5))),
        ("data=typed&target=x&features=y", 0, (7, 8), ((8, 7), *THREE[1:])),
        ("points=1,0;2,1&loss=logistic", 2, (3, 0.7), ((1, 0), (2, 1), (3, 1))),
    ],
)
def test_a_place_on_the_chart_is_read_by_its_axes(link, index, at, points):
    assert points_of(point_edits.place(view_of(link), index, at)) == points


def test_an_upload_has_no_points_to_change():
    with pytest.raises(InputError, match="Only typed points"):
        point_edits.set_cells(view_of("data=upload"), [["1", "2"]])


@pytest.mark.parametrize(
    ("points", "said"),
    [("", "at least 2"), ("1,2", "at least 2"), ("1,2;1,3", "x = 1"), ("1,2;3,2", "y = 2")],
)
def test_points_that_cannot_be_fitted_say_what_to_do(points, said):
    assert said in str(shown_of(view_of(f"points={points}")).fault)
