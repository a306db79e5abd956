"""A whole class is marked truly, and each answer as it would be alone."""

import random
import re
from functools import cache

import numpy as np
import pandas as pd
import pytest

from gdcore import InputError, progress
from gdcore.check import CAUSE_WORDS, MAX_ANSWERS, seconds_to_mark
from gdcore.check.simulator import Simulator
from tests.check import classroom
from tests.support import ROOT

TASKS = [*classroom.TASKS, "function"]
RUN = classroom.run_for("raw")
THETA = classroom.on_rows("raw", ())[0]


@cache
def marked(task):
    run, students = classroom.run_for(task), classroom.classroom(task, 120)
    return run, students, run.mark([student.text for student in students])


@pytest.mark.parametrize("task", TASKS)
def test_the_marks_are_true(task):
    _, students, marks = marked(task)
    allowed = {"right": ["right"], "junk": ["unclear"], "blank": ["blank"]}
    for student, (mark, causes, feedback) in zip(students, marks.to_numpy(), strict=True):
        # A slip can leave the digits that were given as they are.
        others = ["wrong", "unclear", *["right"] * bool(student.slips and task in ("adam", "stop"))]
        assert mark in allowed.get(student.truth, others), student
        assert bool(feedback) == (mark != "blank")
        if student.truth != "pair":  # two slips may amount to a third
            # Summed gradients take steps so long that they reach the optimum.
            solved = {"exact-fit"} if "summed-gradient" in student.slips else set()
            assert set(causes) <= {*student.slips, *solved}, student
    slipped = marks[[student.truth == "slip" for student in students]]
    assert slipped["causes"].map(bool).mean() > 0.7


@pytest.mark.parametrize("task", TASKS)
def test_a_row_is_what_check_says_whatever_the_other_answers_are(task):
    run, students, marks = marked(task)
    places = random.Random(0).sample(range(len(students)), 40)
    texts = {place: students[place].text for place in places}
    assert run.mark(texts).equals(marks.loc[places])
    firsts = {students[place].truth: place for place in range(len(students))}
    for place in {firsts[truth] for truth in ("right", "slip", "pair", "other")} | {*places[:4]}:
        if students[place].truth not in ("junk", "blank"):
            alone = run.check(students[place].text)
            mark = "right" if alone.matches else "unclear" if alone.unclear else "wrong"
            assert marks.loc[place].tolist() == [mark, alone.causes, alone.text]


def test_no_mistake_is_run_again_for_another_answer(monkeypatch):
    descents, descend = [], Simulator.descend

    def noted(simulator, program, passes, leap=1):
        descents.append((program, passes.tobytes(), leap))
        return descend(simulator, program, passes, leap)

    monkeypatch.setattr(Simulator, "descend", noted)
    marks = RUN.mark([THETA * [1.2345, 0.7 + k / 99] for k in range(6)])
    assert set(marks["mark"]) == {"wrong"}
    assert len(set(descents)) == len(descents) > 100


@pytest.mark.parametrize("task", TASKS)
def test_homework_gives_away_no_number_of_the_right_run(task):
    run, students, marks = marked(task)
    texts = [student.text for student in students] + [f"J = {run.cost}", run.costs[-3:] * 1.01]
    hidden = run.mark(texts, numbers=False)
    assert hidden[:-2][["mark", "causes"]].equals(marks[["mark", "causes"]])
    gradient = run.problem.gradients(run.thetas[:1])[0]
    secrets = abs(np.r_[run.theta, run.thetas[1], gradient, run.costs[[0, 1, -1]]])
    if run.settings.stop:
        secrets = np.append(secrets, run.last_step)
    secrets = secrets[~np.isclose(secrets, run.alpha)]  # which is Adam's first step

    def leaks(text):
        given = np.array(re.findall(r"\d+\.\d{3,}|\d{3,}", text.replace(",", "")), float)
        return np.isclose(given[:, None], secrets, rtol=1e-3, atol=0).any()

    assert any(map(leaks, marks["feedback"]))
    for text in hidden["feedback"]:
        assert not leaks(text), text
        assert not re.search(r"% away|:$|^ | both (after|to|at)|theta =", text, re.MULTILINE), text


def test_a_finding_without_numbers_has_nothing_to_adopt_or_race():
    full = RUN.check(classroom.on_rows("raw", ["alpha"])[0])
    bare = full.without_numbers()
    assert (full.changes, bool(full.student_run())) == ({"alpha": 0.0003}, True)
    assert (bare.causes, bare.changes, bare.student_run()) == (["alpha"], {}, None)
    assert [code for _, code in bare.parts] == [""] * len(bare.parts)
    wrong = RUN.check(gradient=lambda x, y, theta: theta**2, cost=lambda x, y, theta: 1.5)
    assert not re.search(r"\d|:$", wrong.without_numbers().text, re.MULTILINE)


def test_any_index_is_kept():
    index = pd.MultiIndex.from_tuples([("a", 1), ("a", 1), (None, 2)], names=["group", "seat"])
    marks = RUN.mark(pd.Series([str(THETA), None, "?"], index))
    assert marks.index.equals(index)
    assert marks["mark"].tolist() == ["right", "blank", "unclear"]
    assert list(RUN.mark({("a", 1): "", 7: ""}).index) == [("a", 1), 7]
    assert list(RUN.mark([])) == ["mark", "causes", "feedback"]


def test_a_cell_may_hold_anything():
    cells = {
        "right": [THETA, THETA[:, None], THETA.tolist(), RUN.cost, RUN.costs],
        "blank": [*classroom.BLANKS, pd.NA, pd.NaT, [], np.empty(0)],
        "unclear": [*classroom.JUNK, 42, True, b"1", object(), [None], 1j, "1 " * 300_000],
    }
    for mark, these in cells.items():
        assert RUN.mark(these)["mark"].tolist() == [mark] * len(these)


@pytest.mark.parametrize(
    ("answers", "words"),
    [
        ("1.2 3.4", "list, dict or Series"),
        (None, "list, dict or Series"),
        (np.array(1.5), "list, dict or Series"),
        (pd.DataFrame({"a": ["1"]}), "one column"),
        (["1.2 3.4"] * (MAX_ANSWERS + 1), "up to 5,000"),
    ],
    ids=type,
)
def test_what_is_no_class_is_refused(answers, words):
    with pytest.raises(InputError, match=words):
        RUN.mark(answers)


def test_progress_rises_and_can_end_the_marking():
    seen = []
    with progress.listening(seen.append):
        RUN.mark([THETA, "", THETA[::-1], THETA])
    assert (seen == sorted(seen), sorted(set(seen))) == (True, [0, 0.25, 0.5, 0.75])

    def give_up(fraction):
        if fraction >= 0.5:
            raise InterruptedError

    with progress.listening(give_up), pytest.raises(InterruptedError):
        RUN.mark([THETA] * 4)


def test_every_cause_has_words():
    source = "".join(path.read_text() for path in (ROOT / "gdcore/check").rglob("*.py"))
    made = re.findall(r'(?:Mistake|mistake)[(,]\s*"([a-z-]+)"|yield "([a-z-]+)"', source)
    slips = re.findall(r'"([a-z-]+)": \(\s*"the ', source)
    manual = (ROOT / "docs/check.md").read_text().split("## The causes")[1].split("## Method")[0]
    listed = re.findall(r"`([a-z-]+)`", "".join(re.findall(r"^\|[^|]+", manual, re.MULTILINE)))
    assert {*map("".join, made), *slips, *listed, "broadcast"} == set(CAUSE_WORDS)


@pytest.mark.parametrize("task", ["raw", "function"])
def test_the_estimate_grows_with_the_class_but_less_than_in_proportion(task):
    one, many = (seconds_to_mark(marked(task)[0], count) for count in (1, 300))
    assert 0 < one < many < 30 * one
