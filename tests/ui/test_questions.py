"""Questions about an upload are shown once each, and the answers to them hold."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import gdcore
from gdcore.data.reading import Reading
from gdcore.page import catalog

OUTLIER = "x,y\n1,2\n2,4\n3,7\n4,8\n5,10\n6,13\n7,14\n8,500\n"
CODE = "x,y\n1,2\n2,4\n3,7\n4,99\n"
THREE_DOUBTS = (
    "date,y\n01/02/2024,2\n02/02/2024,4,5\n03/02/2024,7\n04/02/2024,8\n05/02/2024,11\nTotal,28\n"
)
FILES = [
    OUTLIER,
    OUTLIER + "9,-\n",
    OUTLIER.replace("2,4", "2,4.5"),
    OUTLIER.replace("500", "999"),
    CODE,
    THREE_DOUBTS,
    "x,1,2,3,4,5\ny,2,4,5,4,5\n",
    "x,y,a,b,c\n273K,1,N,E,-\n283K,3,n,e,2\n293K,4 g,N,W,1\n303K,7,S,E,5\n313K,8,S,W,-\n",
    "%PDF-1.4",
]


@pytest.fixture
def visitor(page):
    return lambda text: page("tab=data").upload("a.csv", text.encode())


def asked(page):
    """The open questions, above the charts and in the tab."""
    texts = [each.value for each in [*page.app.warning, *page.app.main.markdown]]
    return [text for text in texts if not text.startswith("Fine as it is")]


def times_asked(page, words):
    return sum(words in text for text in asked(page))


def test_a_question_about_a_column_hides_none_about_another_row(visitor):
    page = visitor(OUTLIER + "9,-\n")
    assert times_asked(page, "a dash can mean zero") == times_asked(page, "decides the fit") == 1


def test_a_code_that_decides_the_fit_is_one_question(visitor):
    page = visitor(OUTLIER.replace("500", "999"))
    assert (len(page.app.warning), times_asked(page, "may be a code")) == (1, 1)
    assert not page.click("Fine as it is").app.warning


def test_a_row_that_is_left_out_is_named_above_the_charts(page):
    page = page().upload("a.csv", OUTLIER.encode()).click("Leave it out")
    assert "You left out line 9" in page.text
    assert "left out" not in page.click("Put back").text and page.shown.model.rows.m == 8


def test_a_row_that_the_teacher_left_out_is_not_the_students_to_put_back(page, monkeypatch):
    table = gdcore.read_table(OUTLIER.encode(), leave_out=[9])
    dataset = catalog.Dataset("lab.csv", table.frame, table)
    monkeypatch.setitem(catalog.NAMED, "lab", lambda: dataset)
    page = page("data=lab")
    assert page.shown.model.rows.m == 7 and "left out" not in page.text


@pytest.mark.parametrize("remove", [False, True])
@pytest.mark.parametrize(
    ("old", "new", "rows"),
    [("", "", 7), ("2,4", "2,4.5", 7), ("8,500", "8.0,500.0", 7), ("500", "16", 8)],
)
def test_a_row_stays_out_for_as_long_as_it_holds_the_same(visitor, remove, old, new, rows):
    page = visitor(OUTLIER).click("Leave it out")
    if remove:
        page.click("Remove")
    assert page.upload("b.csv", OUTLIER.replace(old, new).encode()).shown.model.rows.m == rows
    assert ("this table differs" in page.text) == (rows == 8)


def test_fine_as_it_is_holds_for_its_own_file_only(visitor):
    page = visitor(CODE).click("Fine as it is").set("tool", "A column").set("column", "y")
    assert not page.set("column1 name", "height").app.warning
    assert times_asked(page.upload("a.csv", CODE.replace("7", "6").encode()), "99") == 1
    assert not page.upload("again.csv", CODE.encode()).app.warning


@pytest.mark.parametrize("first", [0, 1])
def test_new_names_can_be_undone_in_any_order(visitor, first):
    page = visitor(CODE).set("tool", "A column").set("column0 name", "a")
    page.set("column", "y").set("column1 name", "x")
    [button for button in page.app.button if button.label == "Undo"][first].click()
    assert page.run().scene
    assert page.click("Undo").view.experiment.columns == (Reading(), "y", ("x",))


def test_a_new_name_never_makes_one_column_of_a_waiting_models_two(visitor):
    page = visitor(OUTLIER).click("Leave it out").upload("b.csv", b"t,y\n1,2\n2,5\n4,7\n5,9\n")
    page.set("tool", "A column").set("column", "y").set("column1 name", "x")
    assert page.shown.model.formula == "x ~ t"


def test_each_file_opens_on_its_own_question_until_the_visitor_chooses(visitor):
    page = visitor(OUTLIER).upload("b.csv", b"x,y\n1,0\n2,0\n3,1\n4,0\n5,1\n6,1\n")
    assert (page["loss"], page.shown.run.status) == ("logistic", "converged")
    assert page.upload("c.csv", CODE.encode())["loss"] == "half-mse"


@pytest.mark.parametrize(("text", "answer"), [(THREE_DOUBTS, "Day first"), (FILES[6], "Turn it")])
def test_the_answer_that_gave_a_model_goes_with_it_to_the_next_file(visitor, text, answer):
    page = visitor(text).click(answer)
    before = page.view.experiment.columns
    assert page.click("Remove").upload("b.csv", text.encode()).view.experiment.columns == before


def test_an_answer_that_gives_a_better_target_opens_on_it(visitor):
    page = visitor("hours,passed\n1,no\n2,no\n3,yes\n4,no\n5,Yes\n6,yes\n7,no\n8,yes\n")
    assert page.click("Merge them").shown.model.formula == "passed ~ hours"


def test_turning_forgets_what_went_by_the_old_lines(visitor):
    page = visitor(FILES[6]).click("No header").click("Turn it")
    assert page.view.experiment.columns == (Reading(transpose=True), "y", ("x",))
    assert "Your model needs" not in page.text
    page.set("tool", "Rows").set("leave out", ["2, 3"])
    assert page.shown.model.rows.m == 3
    assert page.click("Undo").view.experiment.data == Reading()


def test_each_question_is_shown_once(visitor):
    page = visitor(THREE_DOUBTS)
    for words in ("the day or the month", "do not line up", "totals or notes"):
        assert times_asked(page, words) == 1


def test_a_table_is_turned_and_turned_back(visitor):
    page = visitor(FILES[6])
    assert "only two values" not in page.text
    page.click("Turn it")
    assert (page.shown.model.formula, list(page.app.warning)) == ("y ~ x", [])
    assert times_asked(page.click("Undo"), "one variable") == 1


def act(page, files, links, step, number):
    """Takes one step, in which `number` makes the choices. It adds to `files` and `links`."""

    def pick(options):
        return options[number % len(options)]

    links.append(page.link)
    buttons = [*page.app.main.button, *(b for b in page.app.button if b.label == "Remove")]
    if step == "click" and buttons:
        pick(buttons).click()
        page.run()
    elif step == "rename" and page.shown.dataset:
        place, name = pick(list(enumerate(page.shown.dataset.columns)))
        page.set("tool", "A column").set("column", page.view.experiment.data.name_in_file(name))
        page.set(f"column{place} name", ["x", "y", "z", ""][number // 30 % 4])
    elif step == "back":
        page.go_to(pick(links))
    else:
        files[name := f"{len(files)}.csv"] = pick(FILES).encode()
        page.upload(name, files[name])


def check(page, files):
    shown, given = page.shown, page.view.experiment.data
    if shown.dataset is None:
        return
    table = gdcore.read_table(files[shown.dataset.name], **given.keywords())
    pd.testing.assert_frame_equal(shown.dataset.frame, table.frame)
    if shown.runs:
        model = shown.view.experiment
        run = gdcore.fit(table.frame, model.target, model.features, **model.settings.changed())
        np.testing.assert_array_equal(shown.run.theta, run.theta)
    assert page.view.experiment.target not in (page.view.experiment.features or ())
    texts = [each.value for each in [*page.app.warning, *page.app.main.markdown]]
    texts = [re.sub("` (.*?) `", r"\1", text) for text in texts]
    for doubt in table.doubts:
        assert sum(doubt.message in text for text in texts) == 1
    assert sum("decides the fit" in text for text in texts) <= 1
    assert ("You left out" in page.text) == bool(table.left_out)


STEPS = st.tuples(
    st.sampled_from(["upload", "rename", "back"] + ["click"] * 3), st.integers(0, 119)
)


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(steps=st.lists(STEPS, min_size=10, max_size=14))
def test_any_steps_leave_the_table_that_the_listed_answers_give(page, steps):
    page, files, links = page("data=upload&tab=data"), {}, []
    for step in steps:
        act(page, files, links, *step)
        check(page, files)
    while any(button.label == "Undo" for button in page.app.button):
        check(page.click("Undo"), files)
    if page.shown.dataset is not None:  # so the page had listed every override
        assert page.view.experiment.data == Reading()
