import os
import re
import subprocess
import sys
import tomllib
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gdcore.errors import InputError
from gdcore.page import actions, catalog, class_folder, links, placeholders, sharing
from gdcore.page.evaluate import evaluate
from gdcore.page.lessons import LESSONS, Lesson
from gdcore.page.sources import SOURCES
from gdcore.page.view import View
from gdcore.visit.file import File
from tests.support import AWKWARD, ROOT

# Teachers keep files like this for years. It may gain lines, but none may change.
STORED = """
[data.line]
file = "files/line.txt"
names = ["x", "y"]
separator = ";"
decimal = ","
missing = ["-99"]

[data.passes]
file = "passes.csv"
rename = { "Hours studied" = "hours" }

[lessons.line]
title = "A line"
link = "http://old-server:8501/gd/?data=line&target=y&features=x&scale=false&alpha=0.1&iterations=1&pin1.iterations=500"
question = "What is {cost}?"
answer = '''{cost} {least_cost} {above_least} {limit} {condition_number} {first_step:x}
{coefficient:(Intercept)} {exact:x} {pin1.passes_to_near} {pin1.rows_to_near}
{pin1.iterations_needed} {{cost}} {1, 2} {x} {pin1.cost.real}'''

[lessons.held]
title = "Held out"
link = "?target=mpg&features=wt&degree=10&holdout=0.5&holdout_seed=19&alpha=0.2&iterations=100000"
question = "Well?"
answer = "{held_out_cost} {least_held_out_cost} {best_iteration}"

[lessons.scaling]
title = "Passing"
link = "data=passes&target=passed&features=hours&loss=logistic"
question = "Who passes?"
answer = "{accuracy}"

[lessons.own_file]
title = "Homework"
link = "?data=upload&answers=hidden"
question = "Fit your own."
"""
STORED_FILES = {
    "files/line.txt": "0,0;1,0\n1,0;2,0\n2,0;5,0\n3,0;-99\n",
    "passes.csv": "Hours studied,passed\n1,0\n2,0\n3,1\n4,0\n5,1\n6,1\n",
}
STORED_ANSWERS = {
    "line": "2.96 0.111 2,600% 0.8377 8.55 0.4\n0.2667 2 69 207\n"
    "235 {cost} {1, 2} {x} {pin1.cost.real}",
    "held": "12.9 2.66 109",
    "scaling": "67%",
}
DATA = '[data.a]\nfile = "passes.csv"\n'
LESSON = '[lessons.b]\ntitle = "T"\nquestion = "Q"\n'


pytestmark = pytest.mark.usefixtures("only_the_built_ins_remain")


@pytest.fixture
def folder(tmp_path):
    def write(text, encoding="utf-8", **files):
        for name, content in (STORED_FILES | files).items():
            (tmp_path / "class" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "class" / name).write_text(content)
        (tmp_path / "class" / "class.toml").write_text(text, encoding)
        return tmp_path / "class"

    return write


def opened(link):
    view, faults = links.from_text(link)
    assert not faults
    return evaluate(view, catalog.shared(view.experiment.data))


def answer(name):
    return placeholders.fill(LESSONS[name].answer, opened(f"lesson={name}"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_stored_class_opens_whole(folder, encoding):
    assert class_folder.open_class(folder(STORED, encoding)) == []
    assert {name: answer(name) for name in STORED_ANSWERS} == STORED_ANSWERS
    assert LESSONS["line"].question == "What is {cost}?"
    assert links.lesson_view("own_file").is_homework
    assert list(LESSONS)[:5] == ["line", "held", "scaling", "own_file", "one-parameter"]
    assert list(links.sources()) == ["mtcars", "line", "passes", *SOURCES]


WITH_A_TEST_SET = """
[data.line]
file = "files/line.txt"
holdout = "test.txt"
names = ["x", "y"]
separator = ";"
decimal = ","
missing = ["-99"]
"""


def test_a_data_set_may_have_a_second_file_to_hold_out(folder):
    place = folder(WITH_A_TEST_SET, **{"test.txt": "4,0;9,0\n5,0;-99\n6,0;12,5\n"})
    assert class_folder.open_class(place) == []
    assert opened("data=line").run.model.held is None
    shown = opened("data=line&holdout=file")
    x, y = shown.run.model.held.take(np.arange(2))
    assert (shown.run.rows_used, x.tolist(), y.tolist()) == (3, [[4], [6]], [9, 12.5])
    assert "2 of 3 rows of “test.txt” held out" in shown.notes[-1]


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({}, "no file “test.txt”"),
        ({"test.txt": ""}, "“test.txt” could not be read"),
        ({"test.txt": "a;b\n1;2\n"}, "“test.txt” lacks “x” and “y”"),
    ],
)
def test_a_second_file_that_is_of_no_use_stops_the_start(folder, files, words):
    with pytest.raises(InputError, match=words):
        class_folder.open_class(folder(WITH_A_TEST_SET, **files))


def test_every_placeholder_is_stored_and_documented():
    manual = (ROOT / "docs" / "class.md").read_text()
    for name in [*placeholders.OF_A_RUN, *placeholders.OF_A_TERM]:
        assert re.search(rf"[{{.]{name}[:}}]", STORED) and f"`{{{name}" in manual


def test_the_example_in_the_docs_opens():
    assert class_folder.open_class(ROOT / "docs" / "example-class") == []
    run = opened("lesson=ice-cream").run
    assert (run.rows_used, run.status) == (40, "unfinished")
    assert run.coefficients.iloc[0] / run.exact.iloc[0] < 0.5
    assert f"{run.verdict.iterations_needed:,} iterations" in answer("ice-cream")
    assert opened("lesson=find-the-limit").run.status == "diverged"


def test_a_file_is_read_once_and_only_if_named(folder):
    place = folder(DATA, **{"marks.csv": "a,b\n1,2\n2,5\n"})
    class_folder.open_class(place)
    (place / "passes.csv").unlink()
    assert opened("data=a").dataset is opened("data=a&alpha=0.3").dataset
    for name in ("marks", "marks.csv", "passes.csv", "class.toml"):
        assert "was not used" in links.from_text(f"data={name}")[1][0]
    assert "no such key" in links.from_text("data=a&file=marks.csv")[1][0]


@pytest.mark.parametrize("file", ["../outside.csv", "{parent}/outside.csv", "shortcut.csv"])
def test_a_file_outside_the_folder_is_refused(folder, tmp_path, file):
    (tmp_path / "outside.csv").write_text("a,b\n1,2\n2,5\n")
    place = folder(f'[data.a]\nfile = "{file.format(parent=tmp_path.as_posix())}"')
    (place / "shortcut.csv").symlink_to(tmp_path / "outside.csv")
    with pytest.raises(InputError, match=r"\[data.a\] .* outside the class's folder: copy"):
        class_folder.open_class(place)
    assert "a" not in catalog.NAMED


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("[data.a]\nfile = “x.csv”", "line 2.*straight"),
        ('[lesson.b]\ntitle = "T"', r"has “lesson”. Start each entry with"),
        ('[[lessons]]\ntitle = "T"', r"has “lessons”. Start each entry with"),
        ('[data]\nfile = "passes.csv"', r"\[data.file\] It is not an entry"),
        ("[data.a]", r"\[data.a\] It needs a file"),
        ('[data.a]\nfile = "files\\table.csv"', "with / in its path"),
        ('[data.a]\nfile = "pases.csv"', r"\[data.a\] There is no file “pases.csv”"),
        ('[data.a]\nfile = "files"', "There is no file"),
        (f'[data.a]\nfile = "{"x" * 500}"', "There is no file"),
        ('[data.upload]\nfile = "passes.csv"', r"\[data.upload\] This name is built in"),
        ('[data."my data"]\nfile = "passes.csv"', "only letters, digits"),
        (DATA + 'seperator = ","', r"\[data.a\] “seperator” cannot be set: use .*separator"),
        (DATA + 'header = "yes"', "“header” takes a line number"),
        (DATA + 'names = "x, y"', "must be a list"),
        (DATA + 'names = ["x"]', "has 2 columns, “Hours studied” and “passed”"),
        (DATA + 'names = ["x", "x"]', "all different"),
        (LESSON, r"\[lessons.b\] It has no link"),
        (LESSON + 'link = "?"\nanser = "A"', "“anser” cannot be set"),
        (LESSON + 'link = "?"\nanswer = 42', "“answer” must be text"),
        (LESSON + 'link = "?data=trucks"', r"\[lessons.b\] .*one of mtcars"),
        (LESSON + 'link = "?alpha=-1"', "alpha must be a finite number above 0"),
        (LESSON + 'link = "?lesson=b"', "remove “lesson”"),
        (DATA + LESSON + 'link = "?data=a&target=y"', "needs “y”.*columns are “Hours studied”"),
        (LESSON + 'link = "?pin1.target=hp"', "cannot race: it is on other data"),
        (LESSON + 'link = "?"\nanswer = "{cots}"', "{cots} has no value: use one of cost,"),
        (LESSON + 'link = "?"\nanswer = "{pin1.cost}"', "no such run"),
        (LESSON + 'link = "?"\nanswer = "{exact:hp}"', "no term “hp”. Use “.Intercept.” and “wt”"),
        (LESSON + 'link = "?"\nanswer = "{accuracy}"', "no such number"),
        (LESSON + 'link = "?data=upload"\nanswer = "{cost}"', "no such run"),
        (LESSON + 'link = "?data=upload&target=y&features=x"', "no data.*add a .data.NAME. entry"),
        (LESSON + 'link = "http://localhost:8501/target=hp&features=wt"', "has no “\\?”"),
        (LESSON + 'link = "https://class.example/gd/"', "has no “\\?”"),
        (LESSON + 'link = "?axes=1,2"', "no θ₂ for the link's axes"),
        (LESSON + 'link = "?function=x^2&axes=1,2"', "no θ₂ for the link's axes"),
    ],
    ids=lambda text: text[-30:],
)
def test_a_mistake_is_reported_with_its_entry_and_remedy(folder, text, told):
    with pytest.raises(InputError, match=told):
        class_folder.open_class(folder(text))


def test_all_mistakes_are_listed_but_not_what_follows_from_them(folder):
    text = f'[data.a]\nfile = "x.csv"\n[data.c]\n{LESSON}link = "?data=a"'
    with pytest.raises(InputError, match="has 2 mistakes") as caught:
        class_folder.open_class(folder(text))
    assert "[lessons.b]" not in str(caught.value)


def test_a_doubt_goes_to_the_teacher_with_a_line_that_settles_it(folder):
    files = {"days.csv": "day,y\n01/02/2020,1\n03/04/2020,5\n02/07/2020,2\n"}
    text = '[data.a]\nfile = "days.csv"\n'
    (doubt,) = class_folder.open_class(folder(text, **files))
    assert doubt.startswith("[data.a]") and not catalog.shared("a").table.doubts
    assert class_folder.open_class(folder(text + doubt.rpartition(": add ")[2], **files)) == []
    assert catalog.shared("a").frame["day"].dtype.kind == "M"


@pytest.mark.parametrize("launch", ["flag", "variable"])
def test_a_mistake_stops_the_start_without_a_traceback(folder, launch):
    place = str(folder('[data.a]\nfile = "x.csv"'))
    command = ["gdcore", "--class", place] if launch == "flag" else ["streamlit", "run", "app.py"]
    ended = subprocess.run(
        [sys.executable, "-m", *command, "--server.headless=true", "--server.port=0"],
        cwd=ROOT, env=os.environ | {"GDCORE_CLASS": place if launch == "variable" else ""},
        capture_output=True, encoding="utf-8", timeout=120,
    )  # fmt: skip
    assert ended.returncode == 1
    assert "[data.a] There is no file" in ended.stderr and "Traceback" not in ended.stderr


TYPED = st.lists(
    st.sampled_from([*AWKWARD, "{", "}", "{cost}", "exact:", "\n", "\x7f", "'''", "&alpha=9", "😀"])
    | st.text(max_size=4),
    max_size=6,
).map(lambda parts: f"?{''.join(parts)}!")


@given(TYPED, TYPED, TYPED)
def test_typed_text_comes_back_as_typed_from_a_link_and_from_an_entry(title, question, said):
    view = actions.adopt(links.lesson_view("scaling"), alpha=0.05)
    back, faults = links.from_text(sharing.link(view, "shown", title, question, said))
    assert (back, faults) == (replace(view, title=title, question=question, answer=said), [])

    (entry,) = tomllib.loads(sharing.entry(view, None, "shown", title, question, said))[
        "lessons"
    ].values()
    lesson = Lesson.of(entry)
    shown = opened(lesson.link)
    assert (shown.view.experiment, shown.view.pins) == (view.experiment, view.pins)
    assert (lesson.title, lesson.question) == (title, question)
    assert placeholders.fill(lesson.answer, shown) == said


@pytest.mark.parametrize("name", ["Shop days.csv", "mtcars.csv", "ü.txt"])
def test_an_entry_made_from_an_upload_serves_its_files_as_they_were_read(folder, name):
    texts = "été;y\n1,5;2\n2,5;-99\n4;9\n6;7\n", "été;y\n3;4\n5;8\n"
    file, second = (
        File(n, t.encode("cp1252"), "de") for n, t in zip((name, "b.csv"), texts, strict=True)
    )
    view, _ = links.from_text(
        "data=upload&missing=-99&rename=été:x&target=y&features=x&holdout=file&pin1.alpha=0.01"
    )
    shown = evaluate(view, file.with_second(second).paired(view.experiment.data))
    place = folder(sharing.entry(shown.view, shown.dataset, "hidden", "T", "Q", ""))
    for each in (file, second):
        (place / each.name).write_bytes(each.content)
    class_folder.open_class(place)
    served = opened("lesson=t")
    assert (served.view.question, served.view.answers) == ("Q", "hidden")
    assert [run.cost for run in served.runs] == [run.cost for run in shown.runs]
    assert served.run.held_out_costs[-1] == shown.run.held_out_costs[-1]
    assert served.run.rows_used == 3


def test_homeworks_link_does_not_carry_the_answer():
    assert "secret" not in sharing.link(View(), "check", "T", "Q", "secret")
    assert "secret" not in sharing.link(
        View(question="Q", answer="secret", revealed=True), "hidden"
    )
    revealed = replace(links.lesson_view("units"), revealed=True)
    assert sharing.link(revealed, "hidden") == "lesson=units&answers=hidden"


def test_a_lesson_set_as_homework_keeps_its_question_through_changes_and_a_reload():
    view = actions.adopt(opened("lesson=units&answers=hidden").view, alpha=1e-5)
    again = opened(links.to_text(view)).view
    assert again.withheld and again.question == LESSONS["units"].question
