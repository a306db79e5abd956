import gc
import io
import weakref

import pandas as pd
import pytest
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager

from gdcore.visit import file

HOMES = b"id,area,rooms,price\n1,50,2,101\n2,80,3,158\n3,65,,133\n4,120,5,239\n5,95,3,192\n"
PLANTS = b"water;height\n1,5;10,2\n2,5;13,9\n4,0;20,4\n5,5;26,1\n"


def test_an_upload_at_once_shows_a_converged_fit(page):
    page = page().set("alpha", 5.0).upload("homes.csv", HOMES)
    assert (page["target"], page["features"], page["scale"]) == ("price", ["area"], True)
    assert "Converged" in page.text


def test_dropped_rows_are_counted_and_listed_with_their_lines(page):
    page = page().upload("homes.csv", b"My homes\n\n" + HOMES).set("features", ["area", "rooms"])
    assert "4 of 5 rows used: 1 dropped" in page.text
    assert ">6</th><td>No value in “rooms”" in page.open_tab("data").text


def test_a_new_file_leaves_nothing_of_the_old(page):
    page = page("tab=compare").upload("data.csv", HOMES).click("Pin").set("alpha", 9.0)
    page.upload("data.csv", PLANTS)
    assert (page.shown.model.target, len(page.shown.runs)) == ("height", 1)
    assert "Converged" in page.text
    assert page.click("Remove").scene is None


@pytest.mark.parametrize("content", [b"", b"a,b\n", bytes(range(256)) * 9, b"%PDF-1.4"])
def test_a_failed_upload_loses_nothing(page, content):
    page = page().upload("homes.csv", HOMES).set("alpha", 0.25)
    page.upload("bad.csv", content)
    assert "“bad.csv” could not be read" in page.text
    assert (page.shown.model.target, page["alpha"]) == ("price", 0.25)
    assert not page.click("Dismiss").app.error
    assert page.shown.model.target == "price"


def test_a_file_survives_a_look_at_other_data_and_is_parsed_once(page, monkeypatch):
    calls, read = [], file.read_table
    monkeypatch.setattr(file, "read_table", lambda *a, **k: calls.append(1) or read(*a, **k))
    page = page().upload("homes.csv", HOMES).set("alpha", 0.25).set("data", "mtcars")
    assert page.shown.model.target == "mpg"
    assert (page.set("data", "upload").shown.model.target, page["alpha"]) == ("price", 0.25)
    assert len(calls) == 1


def test_a_table_without_numbers_says_so_and_shows_how_it_was_read(page):
    page = page().upload("words.csv", b"a,b\nx,p\ny,q\nz,r\nx,q\n")
    assert "needs a column of numbers" in page.text
    assert "The table, as it was read" in page.text


def test_a_doubt_stands_beside_the_result_and_a_click_settles_it(page):
    rows = "".join(f"{i % 7 + 0.5},{-999 if i % 10 == 3 else 2 * (i % 7)}\n" for i in range(40))
    page = page().upload("air.csv", f"x,y\n{rows}".encode())
    assert "-999" in page.text
    assert "36 of 40 rows used" in page.click("Treat -999").text
    assert page.last_cost == pytest.approx(0, abs=1e-9)


def test_totals_are_named_by_their_lines_and_can_be_kept(page):
    rows = "a,1,2\nb,3,5\nA Total,4,7\nc,5,6\nd,7,11\nB Total,12,17\nGrand Total,16,24\n"
    page = page().upload("shops.csv", f"shop,x,y\n{rows}Mean,4,6\n".encode())
    assert "lines 4, 7–9" in page.text
    assert "None" not in page.text
    assert "Skipped" not in page.click("Keep").text


def test_an_ambiguous_date_is_asked_about(page):
    content = b"day,n,y\n01/02/2024,4,1\n02/02/2024,1,3\n05/02/2024,7,9\n"
    page = page().upload("d.csv", content).set("features", ["day"])
    assert page.scene is None
    assert page.click("Day first").shown.model.rows.names == ["day (days since 2024-02-01)"]


def test_an_override_that_fails_can_be_undone(page):
    page = page("tab=data").upload("plants.csv", PLANTS).set("tool", "The whole file")
    assert page.set("reading header", "0").scene is None or page.shown.model.target == "column 2"
    assert "could not be read" in page.set("reading header", "99").text
    assert page.set("retry header", "").shown.model.target == "height"


def test_a_sheet_with_other_columns_starts_afresh(page):
    book = io.BytesIO()
    with pd.ExcelWriter(book) as writer:
        pd.read_csv(io.BytesIO(HOMES)).to_excel(writer, sheet_name="homes", index=False)
        pd.DataFrame({"u": [1, 5, 2], "v": [3, 9, 4]}).to_excel(writer, sheet_name="b", index=False)
    page = page().upload("book.xlsx", book.getvalue())
    assert page.set("sheet", "b").shown.model.target == "v"
    assert page.upload("plants.csv", PLANTS).shown.model.target == "height"


def test_a_link_asks_for_its_file_and_waits_for_the_right_one(page):
    page = page("data=upload&target=area&features=rooms&alpha=0.3&iterations=7&pin1.alpha=0.2")
    assert "A link never holds a file" in page.text
    assert "needs “area” and “rooms”" in page.upload("plants.csv", PLANTS).text
    page.upload("homes.csv", HOMES)
    assert (page.shown.model.target, page["alpha"], len(page.shown.runs)) == ("area", 0.3, 2)
    assert "homes" not in str(page.link)


def test_two_visitors_files_of_one_name_stay_apart(page):
    one, two = page().upload("data.csv", HOMES), page().upload("data.csv", PLANTS)
    assert (one.run().shown.model.target, two.run().shown.model.target) == ("price", "height")
    assert page("data=upload").scene is None


def test_nothing_outside_the_session_holds_an_upload(page):
    page = page("tab=learning-rate").upload("homes.csv", HOMES)
    table = weakref.ref(page.shown.dataset.frame)
    del page
    gc.collect()
    assert table() is None


@pytest.mark.parametrize(
    ("link", "words"),
    [
        ("target=kind", "maximum likelihood"),
        ("target=day", "target “day” holds dates"),
        ("target=on", "Converged"),
        ("target=gap", "“gap” has no values"),
        ("features=kind", "Converged"),
        ("features=x&features=y&loss=mse", "No two columns"),
        ("target=y&features=x&start=1,2,3", "start has 3 numbers"),
    ],
)
def test_a_partial_or_unfitting_link_gets_a_fit_or_a_reason(page, link, words):
    rows = "".join(
        f"{'ab'[i % 2]},2024-01-{i + 10},{i % 3 == 0},,{i * i % 7},{i + 0.5}\n" for i in range(9)
    )
    page = page(f"data=upload&{link}").upload("a.csv", f"kind,day,on,gap,x,y\n{rows}".encode())
    assert words in page.text


def test_streamlits_copy_is_freed_when_a_file_is_replaced_or_removed(page, monkeypatch):
    freed, remove = [], MemoryUploadedFileManager.remove_file
    monkeypatch.setattr(
        MemoryUploadedFileManager, "remove_file", lambda *given: freed.append(remove(*given))
    )
    page = page().upload("homes.csv", HOMES)
    assert len(freed) == 0
    page.upload("plants.csv", PLANTS).click("Remove")
    assert len(freed) == 2
