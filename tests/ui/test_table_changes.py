"""The tools for reading a file, and what outlives a change of file, sheet or separator."""

import io
import re
from dataclasses import replace

import pandas as pd
import pytest

from gdcore.data.reading import Reading

DAYS = "date,ads,sales\n" + "".join(
    f"0{i}/02/2024,{i * i % 7},{10 + 3 * i + i % 2}\n" for i in range(1, 10)
)
SHOPS = "shop,visits,hours,sales\n" + "".join(
    f"s{i},{20 + i},{i * i % 7},{100 + 3 * i + i % 3}\n" for i in range(14)
)
PLANTS = b"water;height\n1,5;10,2\n2,5;13,9\n4,0;20,4\n5,5;26,1\n"


def chosen(page):
    experiment = page.view.experiment
    return experiment.target, experiment.features, page["alpha"], experiment.data


def workbook(**sheets):
    with pd.ExcelWriter(book := io.BytesIO()) as writer:
        for name, text in sheets.items():
            pd.read_csv(io.StringIO(text)).to_excel(writer, sheet_name=name, index=False)
    return book.getvalue()


@pytest.fixture
def busy(page):
    """A visitor with a model, an α and an answer."""
    page = page("tab=data").upload("days.csv", DAYS.encode())
    return page.set("features", ["date", "ads"]).click("Day first").set("alpha", 0.25)


CHOSEN = ("sales", ("date", "ads"), 0.25, Reading(day_first=True))


def test_a_corrected_copy_keeps_everything_and_says_so(busy):
    before = busy.last_cost
    busy.upload("days (2).csv", DAYS.replace(",14\n", ",15\n").encode())
    assert chosen(busy) == CHOSEN and busy.last_cost != before
    assert "Carried over: dates with the day first" in busy.text
    assert busy.click("Forget that").view.experiment.data == Reading()
    assert "Carried over" not in busy.text


def test_a_separator_can_be_tried_and_undone(busy):
    assert busy.set("tool", "The whole file").set("reading separator", ";").scene is None
    assert chosen(busy.set("reading separator", "")) == CHOSEN
    assert "Your model needs" not in busy.text


def test_a_model_waits_through_a_wrong_file(busy):
    assert chosen(busy.upload("plants.csv", PLANTS))[::3] == ("height", Reading())
    assert chosen(busy.upload("days.csv", DAYS.encode())) == CHOSEN


def test_an_answer_never_overrules_what_a_new_file_shows(busy, page):
    american = re.sub(r"0(\d)/02", r"02/2\1", DAYS).encode()
    for visitor in (page(busy.link), busy):
        visitor.upload("us.csv", american)
        assert visitor.shown.dataset.frame["date"][0] == pd.Timestamp("2024-02-21")
        assert "Not carried over" in visitor.text and visitor["alpha"] == 0.25


@pytest.mark.parametrize(("button", "left_out"), [("Forget that", ()), ("OK", (3,))])
def test_back_says_which_answers_it_brings_from_an_earlier_file(page, button, left_out):
    page = page("tab=data").upload("shops.csv", SHOPS.encode())
    earlier = page.set("tool", "Rows").set("leave out", ["3"]).view
    page.upload("mended.csv", SHOPS.replace("s1,21", "s1,22").encode())
    assert "from another file: line 3 left out" in page.act(lambda _: earlier).text
    assert "from another file" not in page.click(button).text
    assert page.view.experiment.data.leave_out == left_out


def test_a_start_stays_for_as_long_as_it_fits_the_terms(busy):
    busy.act(lambda view: view.showing(view.experiment.but(start=(1, 2, 3))))
    assert busy.upload("copy.csv", DAYS.encode()).view.experiment.settings.start == (1, 2, 3)
    busy.set("tool", "A column").set("column", "ads").set("column1 type", "category")
    assert len(busy.shown.run.theta) == 5 and "Your start has 3 numbers" in busy.text


def test_a_reload_brings_everything_back_with_the_file(busy, page):
    again = page(busy.link).upload("days.csv", DAYS.encode())
    assert chosen(again) == CHOSEN and again.last_cost == busy.last_cost


def test_sheets_keep_the_model_and_come_back_as_they_were_left(page):
    book = workbook(a=SHOPS, b=SHOPS.replace(",100", ",99"), c="u,v\n1,2\n2,5\n3,6\n")
    visitor = page("tab=data").upload("b.xlsx", book).set("features", ["hours"]).set("alpha", 0.25)
    visitor.set("tool", "Rows").set("leave out", ["3"])
    assert chosen(visitor.set("sheet", "b")) == ("sales", ("hours",), 0.25, Reading(sheet="b"))
    reloaded = page(visitor.link).upload("plants.csv", PLANTS)
    assert reloaded["target"] == "height" and not reloaded.app.error
    assert visitor.set("sheet", "c")["target"] == "v"
    assert chosen(visitor.set("sheet", "a")) == ("sales", ("hours",), 0.25, Reading(leave_out=[3]))


def test_a_removed_file_stays_removed(busy):
    busy.set("data", "mtcars").set("data", "upload").click("Remove").upload("a.pdf", b"%PDF-1.4")
    assert busy.scene is None and "PDF" in busy.text
    assert not busy.set("data", "mtcars").set("data", "upload").click("Dismiss").app.error
    assert chosen(busy.upload("days.csv", DAYS.encode())) == CHOSEN


def test_a_lost_file_is_asked_for_again(busy, page):
    again = page(busy.link).apply(lambda now: replace(now, resumed=True))
    assert "no longer has your file" in again.run().text and "A link" not in again.text


@pytest.mark.parametrize("cell", ["0{}/02/2024", "1/2{}/55", "{}.5K"])
def test_a_file_that_cannot_be_fitted_yet_gets_a_question_and_no_error(page, cell):
    rows = "".join(f"{cell.format(i)},{2 * i + i % 2}\n" for i in range(1, 9))
    page = page().upload("d.csv", f"when,sales\n{rows}".encode())
    if page.scene is None:
        assert not page.app.error and "read_table" not in page.text
        page.app.main.button[0].click()
    assert page.run().scene and not page.app.warning


def test_what_the_page_chose_it_chooses_again(page):
    page = page().upload("shops.csv", SHOPS.encode())
    assert page.set("features", ["visits", "hours"]).shown.run.status == "converged"
    assert page.set("iterations", 7).upload("again.csv", SHOPS.encode())["iterations"] == 7


def test_an_answer_moves_to_the_data_tab_and_can_be_undone(busy):
    assert not busy.app.warning and "Dates with the day first" in busy.text
    assert "whether the day or the month" in busy.click("Undo").text


def test_the_row_that_decides_the_fit(page):
    content = (SHOPS + "World,900,3,130\n").encode()
    page = page("data=upload&target=sales&features=visits&tab=data").upload("s.csv", content)
    assert "Line 16 (visits 900, sales 130) decides the fit" in page.text
    assert not page.click("Fine as it is").app.warning
    page.click("Undo").click("Leave it out")
    assert (page.shown.model.rows.m, list(page.app.warning)) == (14, [])
    assert page.upload("same.csv", content).shown.model.rows.m == 14
    assert page.upload("mended.csv", content.replace(b"900", b"30")).shown.model.rows.m == 15


def test_the_tools_for_a_column(page):
    page = page("data=upload&target=sales&features=hours&tab=data&pin1.alpha=0.01")
    page.upload("s.csv", SHOPS.encode()).set("tool", "A column").set("column2 name", "open hours")
    assert (page["features"], len(page.shown.runs)) == (["open hours"], 2)
    assert "named “sales” already" in page.set("column2 name", "sales").text
    assert page["column2 name"] == "open hours"
    assert page.set("column2 missing", ["0"]).shown.model.rows.m == 12
    assert page.set("column2 type", "category").shown.model.rows.names[0] == "open hours = 2"
    page.click("Undo").click("Undo").click("Undo")
    assert (page["features"], page.view.experiment.data) == (["hours"], Reading())


def test_an_older_encoding_is_named_beside_its_control(page):
    page = page().upload("a.csv", "Höhe,y\n1,2\n2,5\n4,7\n".encode("cp1252"))
    assert (page["encoding"], page["features"], list(page.app.warning)) == ("cp1252", ["Höhe"], [])
    assert page.set("encoding", "cp1251")["features"] == ["Hцhe"]


def test_a_column_that_cannot_be_the_target_yet_is_mentioned(page):
    rows = "".join(f"{i},{i * i},{i}.5K\n" for i in range(1, 9))
    page = page("tab=data").upload("a.csv", f"x,y,price\n{rows}".encode())
    assert "like numbers: “price”" in page.text
    assert page.click("K means 1,000").set("target", "price").scene
