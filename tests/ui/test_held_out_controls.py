"""A given test set, the constant model and the stopping rule, as the sidebar offers them."""

import gc
import weakref

import numpy as np
import pytest

from gdcore.data.reading import Reading
from gdcore.export.call import fit_call
from gdcore.page import limits
from gdcore.page.view import Experiment
from gdcore.ui.upload_state import Setup

TRAIN = b"x,y\n1,2\n2,4\n3,7\n4,8\n5,11\n"
TEST = b"y,x\n12,6\n15,7\n,8\n"
SPLIT = b"x,y,part\n1,2,train\n2,4,train\n6,12,test\n3,7,train\n4,8,train\n7,15,test\n5,11,train\n"
LINE = np.polyfit([1, 2, 3, 4, 5], [2, 4, 7, 8, 11], 1)
HELD_COST = np.mean((np.polyval(LINE, [6, 7]) - [12, 15]) ** 2) / 2


def held_cost(page):
    run = page.shown.run
    return run.quality(run.optimum, held_out=True).rmse ** 2 / 2


def second(page, content=TEST, name="test.csv"):
    return page.set("second file", (name, content, "text/csv"))


def test_a_columns_value_is_chosen_and_undone(page):
    page = page().upload("all.csv", SPLIT).set("features", ["x", "part"])
    page.set("test set", "A column's value")
    assert (page["held by"], page["held value"], page["features"]) == ("part", "test", ["x"])
    assert "alpha=0.1&" in page.link and "holdout=part%3Atest" in page.link
    assert held_cost(page) == pytest.approx(HELD_COST)
    assert page.set("held value", "train").shown.run.rows_used == 2

    assert "cannot be the target too" in page.set("target", "part").text
    page.set("target", "y").upload("other.csv", TRAIN)
    assert "There is no column “part”" in page.text
    assert page.click("Hold out no rows").shown.run.rows_used == 5


def test_the_marking_column_is_followed_to_its_new_name():
    setup = Setup(Experiment(Reading()).but(holdout=("part", "test")))
    renamed = setup.on(Reading(rename={"part": "split"}))
    assert renamed.experiment.settings.holdout == ("split", "test")


def test_the_marking_column_is_never_suggested(page):
    page = page("data=upload&holdout=passed:1")
    page.upload("a.csv", b"x,y,passed\n1,2,0\n2,4,0\n3,7,1\n4,8,0\n5,9,1\n")
    assert page.view.experiment.names == ["y", "x"]
    assert list(page.shown.run.held_out) == [2, 4]


def test_a_link_asks_for_the_second_file_which_is_replaced_and_removed(page):
    page = page("data=upload&holdout=file&alpha=0.2&pin1.alpha=0.1&pin2.holdout=0")
    assert "Upload it under Model" in page.upload("train.csv", TRAIN).text
    assert "2 of 3 rows of “test.csv” held out" in second(page).text
    assert held_cost(page) == pytest.approx(HELD_COST)
    assert [run.model.held.m for run in page.shown.runs] == [2, 2]
    assert "holdout=file" in page.link and "test.csv" not in page.link

    assert "could not be read" in second(page, b"%PDF-1.4").text
    assert "lacks “y”" in second(page, b"x,z\n1,2\n3,4\n").text
    second(page).upload("again.csv", TRAIN)
    assert "“test.csv” is still held out" in page.text
    page.set("data", "mtcars").set("data", "upload")
    assert (held_cost(page), page["alpha"]) == (pytest.approx(HELD_COST), 0.2)

    file = weakref.ref(page.visit.snapshot.file.second)
    frame = weakref.ref(page.shown.run.model.second)
    page.widget("remove second").click()
    assert "Upload it under Model" in page.run().text
    gc.collect()
    assert file() is None
    del page
    gc.collect()
    assert frame() is None


def test_the_second_file_is_read_as_the_first_and_the_call_repeats_it(page, tmp_path, monkeypatch):
    train = b"day;code;y\n" + b"".join(
        b"%d/02/2024;%s;%d,5\n" % (10 + i, [b"01", b"A"][i % 2], i * i) for i in range(8)
    )
    test = b"day;code;y\n01/03/2024;01;1,250\n02/03/2024;01;-99\n03/03/2024;01;2,500\n"
    page = page(
        "data=upload&holdout=file&rename=y:sales&missing=-99&target=sales&features=day,code"
    )
    shown = second(page.upload("train.csv", train), test).shown
    x, y = shown.run.model.held.take(np.arange(2))
    assert (x.tolist(), y.tolist()) == ([[20, 0], [22, 0]], [1.25, 2.5])

    monkeypatch.chdir(tmp_path)
    (tmp_path / "train.csv").write_bytes(train)
    (tmp_path / "test.csv").write_bytes(test)
    exec(fit_call(shown.run, shown.view.experiment.data, shown.dataset), names := {})
    assert names["run"].history.equals(shown.run.history)


def test_the_second_file_counts_against_the_servers_memory(page, monkeypatch):
    page = page("data=upload&holdout=file").upload("train.csv", TRAIN)
    monkeypatch.setattr(limits, "LIGHT_BYTES", 1000)
    monkeypatch.setattr(limits, "SERVER_BYTES", limits.WORKING_BYTES)
    assert "“test.csv” was not kept" in second(page, TRAIN + b"6,12\n" * 300).text


def test_data_without_a_second_file_says_so(page):
    page = page("holdout=file")
    assert "“mtcars” has no second file" in page.text
    assert page.click("Hold out no rows").widget("test set").options[-1] == "A column's value"


def test_no_features_is_the_constant_model(page):
    page = page("target=mpg&features=wt&pin1.features=")
    assert [run.model.formula for run in page.shown.runs] == ["mpg ~ wt", "mpg ~ 1"]
    assert page.set("features", []).shown.run.exact.tolist() == pytest.approx([20.090625])
    assert "nothing to fit" in page.set("intercept", False).text
    page.upload("one.csv", b"tip\n1\n2\n6\n")
    assert (page.shown.run.model.formula, *page.shown.run.exact) == ("tip ~ 1", pytest.approx(3))


def test_a_stopping_rule_brings_its_tolerance(page):
    page = page("scale=true").set("stop", "step").set("tolerance", 0.01)
    steps = np.linalg.norm(np.diff(page.shown.run.thetas, axis=0), axis=1)
    assert steps[-1] < 0.01 <= steps[-2]
    assert "Tolerance must be" in page.set("tolerance", -1).text
    assert "stop=" not in page.set("stop", "").link
    assert "tolerance" not in page.run().app.session_state["controls"]
