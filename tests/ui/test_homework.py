import io
import json
import random
import re

import numpy as np
import pandas as pd
import pytest

import gdcore
from gdcore.explain import task
from gdcore.export import script_data
from gdcore.page import class_folder, race
from gdcore.page.lessons import LESSONS, Lesson
from gdcore.page.view import TABS
from gdcore.server.replies import Replies
from tests.support import CARS, ROOT

CHECK = "target=mpg&features=wt&scale=false&alpha=0.01&iterations=1500&answers=check"


@pytest.fixture
def example_class(only_the_built_ins_remain):
    class_folder.open_class(ROOT / "docs" / "example-class")


def test_a_classs_homework_hides_nothing_of_the_next_lesson(page, monkeypatch):
    monkeypatch.setitem(LESSONS, "set", Lesson("Set", "?alpha=0.2&answers=hidden", "Why?", ""))
    page = page().set("lesson", "set").set("alpha", 0.05)
    assert "Answers are hidden" in page.text
    assert "The limit is 0.1639" in page.set("lesson", "too-far").click("Reveal").text


def test_a_link_that_hides_the_answers_hides_every_lessons(page):
    page = page("lesson=too-far&answers=hidden").set("lesson", "units").set("lesson", "too-far")
    assert "Answers are hidden" in page.text
    assert "0.1639" not in page.text


def test_homework_comes_back_hidden_with_its_question(page, example_class):
    page = page("lesson=find-the-limit").set("alpha", 0.005).set("lesson", "one-parameter")
    page.set("data", "kiosk")
    assert (page["alpha"], page.scene["alpha"]["limit"]) == (0.005, None)
    assert "Find the largest α" in page.text
    assert "Converged" in page.set("data", "simulated").text
    assert "Find the largest α" not in page.text


def wander(page, dice, links):
    buttons = [each.label for each in page.app.button if each.label != "Share"]
    lessons = ["", "one-parameter", "too-far", "find-the-limit"]
    moves = [
        lambda: page.set("lesson", dice.choice(lessons)),
        lambda: page.set("data", dice.choice(["kiosk", "kiosk", "mtcars", "simulated", "upload"])),
        lambda: page.go_to(dice.choice(links)),
        lambda: page.open_tab(dice.choice([*TABS, *["compare"] * 8])),
    ]
    if page.shown.runs:
        moves += [
            lambda: page.set("scale", not page["scale"]),
            lambda: page.set("alpha", dice.choice(["auto", 0.004, 0.01])),
        ]
    moves += [lambda: page.click(dice.choice(buttons))] * (3 * bool(buttons))
    dice.choice(moves)()
    links.append(page.link)


@pytest.mark.parametrize("seed", range(4))
def test_no_walk_shows_the_answers_of_the_run_that_was_set(page, example_class, seed):
    dice, page = random.Random(seed), page("lesson=find-the-limit")
    links, seen = [page.link], 0
    for _ in range(100):
        wander(page, dice, links)
        if page.view.experiment.data == "kiosk":
            seen += 1
            assert "Answers are hidden" in page.text
            assert (page.scene["verdict"], page.scene["alpha"]["limit"]) == (None, None)
            assert {run.alpha for run in page.shown.runs} <= {0.004, 0.01}
    assert seen > 10


@pytest.mark.parametrize("model", ["features=wt", "features=hp", "function=9x^2"])
def test_an_open_alpha_is_the_same_for_any_data(page, model):
    raw = "" if "function" in model else "&target=mpg&scale=false"
    page = page(f"{model}{raw}&alpha=auto&iterations=50&answers=hidden&tab=compare")
    assert page["alpha"] == 0.1
    assert "yours to choose" in page.set("alpha", 0.7).set("alpha", "auto").text
    for label in race.presets(page.shown.run):
        assert {run.alpha for run in page.click(label).shown.runs} == {0.7}


def test_a_link_that_waits_for_a_file_shows_its_question_and_keeps_it(page):
    page = page("data=upload&question=Which+way%3F")
    assert "Which way?" in page.text
    assert "Which way?" in page.upload("a.csv", b"x,y\n1,2\n3,5\n4,9\n").text
    assert page.view.asking


@pytest.mark.parametrize("tab", ["coefficients", "arithmetic", "download"])
def test_whoever_writes_the_program_is_sent_no_result(page, tab):
    page = page(f"{CHECK}&tab={tab}")
    sent = json.loads(Replies(page.visit).next(lambda: None))
    assert (sent["scene"], sent["live"], sent["hasCharts"]) == (None, {}, False)
    assert not page.app.tabs and not page.app.code and not page.app.selectbox
    assert "1,500 iterations" in page.text
    for theta in ("25.93745 -2.08774", "20.1234 -1.2345", "37.28513 -5.34447"):
        text = page.set("your-theta", theta).set("your-costs", "").text
        assert not re.search(r"25\.8|2\.05|9\.75|219\.4|20\.09|59\.6", text)
        assert not page.app.success and not page.view.rivals
    assert "θ₁ is updated with the new θ₀" in page.set("your-theta", "25.93745 -2.08774").text
    assert page.set("your-theta", "25.8221 -2.0523").app.success


def test_the_task_and_its_data_are_enough_to_write_the_program():
    data = CARS.assign(cyl=CARS["cyl"].astype(str))
    data.loc[data.index[3], "wt"] = None
    run = gdcore.fit(
        data, "mpg", ["wt", "cyl"], alpha=0.0123456789, iterations=7, batch_size=5, shuffle=False,
        rule="momentum", momentum=0.5, holdout=0.2,
    )  # fmt: skip
    words = task.settings_of(run)
    assert words["θ"] == "θ₀ intercept, θ₁ wt, θ₂ cyl = 6, θ₃ cyl = 8"
    assert words["Features"] == "each column scaled as (x − mean) / sd, with n − 1"
    assert words["Update rule"] == "Momentum, μ = 0.5"
    assert words["Rows per update"] == "5, in the file's order"

    *x, y = pd.read_csv(io.BytesIO(script_data.terms_file(run.model))).to_numpy().T
    x = np.transpose(x)
    x = np.c_[np.ones(len(y)), (x - x.mean(axis=0)) / x.std(axis=0, ddof=1)]
    theta, v = np.zeros(4), 0
    for _ in range(int(words["Length"].split()[0])):
        for rows in np.split(np.arange(len(y)), range(5, len(y), 5)):
            v = 0.5 * v + x[rows].T @ (x[rows] @ theta - y[rows]) / len(rows)
            theta = theta - float(words["Learning rate α"]) * v
    np.testing.assert_allclose(run.theta, theta)


def test_the_task_takes_the_file_that_its_link_needs(page):
    page = page("data=upload&target=y&features=x&scale=false&alpha=0.1&iterations=1&answers=check")
    page.set("file", ("a.csv", b"x,y\n1,3\n2,3\n3,6\n", "text/csv"))
    assert page.set("your-theta", "0.4000 0.9000").app.success
