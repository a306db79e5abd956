"""Marking a class in the Check tab."""

import gc
import weakref
from unittest.mock import Mock

import pytest

from gdcore.page import limits
from gdcore.run import BaseRun
from gdcore.ui.tabs import marking
from tests.data.reading.exports import as_csv, as_xlsx, from_csv, google, plain
from tests.support import AWKWARD, CARS
from tests.ui.test_check import LINK, pasted

RIGHT, SLIP = pasted(), pasted("sequential-update")
CLASS = [RIGHT, SLIP, "", RIGHT, "@no idea", SLIP, RIGHT]
COUNTS = {"Right": 3, "Wrong": 2, "Unclear": 1, "Blank": 1}


@pytest.fixture
def offered(monkeypatch):
    """Returns the file that the page last offered, which AppTest cannot download."""
    monkeypatch.setattr(marking, "offer", offer := Mock(wraps=marking.offer))
    return lambda: offer.call_args.args[2]()


@pytest.fixture
def teacher(page, monkeypatch):
    """Opens a link with the expander open, and uploads a file."""
    run = page.run

    def run_opened(self):  # AppTest cannot click an expander open
        self.app.session_state["mark-a-class"] = True
        return run(self)

    monkeypatch.setattr(page, "run", run_opened)
    return lambda content, link=LINK: upload(page(link), content)


def upload(page, content):
    return page.set("class-file", ("week 3.csv", content, "text/csv"))


def counts(page):
    return {metric.label: int(metric.value) for metric in page.app.metric}


def test_it_is_closed_at_first(page):
    assert "class-file" not in page(LINK).app.session_state["controls"]


def test_a_class_is_counted_and_handed_back_and_nobody_is_shown(teacher, offered):
    page = teacher(as_csv(google(CLASS)))
    assert counts(page) == COUNTS
    assert "7 rows, marked against mpg ~ wt + hp: batch, scaled, α = 0.01" in page.text
    assert not [word for word in ("example.org", "no idea", SLIP) if word in page.text + page.link]
    names, *rows = from_csv(offered())
    assert names == [*google()[0], "mark", "causes", "feedback"]
    assert rows[1][:7] == [*google(CLASS)[2], "wrong", "sequential-update"]
    assert "θ₁ is updated with the new θ₀" in rows[1][7]
    assert [rows[4][3], rows[4][5]] == ["'@no idea", "unclear"]


def test_a_marked_file_is_marked_alike_beside_its_old_marks(teacher, offered):
    intercept, first, second = RIGHT.strip("[]").split()
    signed = [f"{first}*wt + {second}*hp + {intercept}", f"{intercept}\n{first}\n{second} "]
    page = teacher(as_csv(plain([*CLASS, "-", *signed, f"{intercept};{first};{second}."])))
    assert counts(page)["Right"] == 6
    once = from_csv(content := offered())
    upload(page, content)
    names, *rows = from_csv(offered())
    assert names == [*once[0], "mark (2)", "causes (2)", "feedback (2)"]
    assert [row[:7] for row in rows] == [[*row, *row[2:4]] for row in once[1:]]


def test_marks_follow_the_run_and_are_not_made_again_without_need(teacher, monkeypatch):
    calls, mark = [], BaseRun.mark
    monkeypatch.setattr(BaseRun, "mark", lambda *a, **k: calls.append(1) or mark(*a, **k))
    page = teacher(as_csv(plain(CLASS))).set("your-theta", SLIP).open_tab("data").open_tab("check")
    assert (counts(page), len(calls)) == (COUNTS, 1)
    assert counts(page.set("alpha", 0.003))["Right"] == 0
    assert counts(page.set("alpha", 0.01)) == COUNTS
    assert counts(page.go_to(LINK.replace("target=mpg", "target=qsec")))["Right"] == 0


def test_a_chosen_column_holds_for_a_newer_export(teacher):
    rows = [["name", "answer", "answer"], ["student 1", RIGHT, SLIP]]
    page = teacher(as_csv(rows))
    assert (page["class-column"], counts(page)["Right"]) == ("2. answer", 1)
    assert counts(page.set("class-column", "3. answer"))["Wrong"] == 1
    assert counts(upload(page, as_csv([*rows, rows[1]])))["Wrong"] == 2
    assert counts(upload(page, as_csv(google(CLASS)))) == COUNTS


def test_another_sheet_or_header_is_read_and_a_failure_changes_nothing(teacher):
    page = teacher(as_xlsx(Late=[[RIGHT]], Form=plain(CLASS), Empty=[]))
    assert (page["class-sheet"], counts(page)) == ("Form", COUNTS)
    assert counts(page.set("class-header", 2))["Right"] == 2
    assert "The sheet is empty" in page.set("class-sheet", "Empty").text
    assert (page["class-sheet"], counts(page)["Right"]) == ("Form", 2)
    assert sum(counts(page.set("class-sheet", "Late")).values()) == 1
    assert not page.app.error


def test_another_separator_is_read(teacher):
    columns = RIGHT.strip("[]").split()
    page = teacher(as_csv([["a", "b", "c"], columns, columns]))
    assert counts(page)["Right"] == 0
    assert counts(page.set("class-separator", "\x1f"))["Right"] == 2


def test_a_bad_file_leaves_no_marks_of_the_one_before(teacher):
    page = upload(teacher(as_csv(plain(CLASS))), b"%PDF-1.7")
    assert ("is a PDF" in page.text, counts(page)) == (True, {})
    assert counts(upload(page, as_csv(plain(CLASS)))) == COUNTS
    assert not page.app.error
    assert "at a time" in upload(page, as_csv(plain(["1.5"] * 20_000))).text
    assert not counts(page)


def test_the_file_is_counted_until_it_is_removed_and_is_one_visitors(teacher, page):
    first = teacher(as_csv(plain(CLASS)) + b"student 8," + b"a" * 100_000)
    assert not counts(page(LINK))
    gc.collect()
    file, held = weakref.ref(first.app.session_state["marking"].file), limits.held()
    assert not counts(first.click("Remove"))
    gc.collect()
    assert file() is None
    assert limits.held() < held - 200_000


def test_a_full_server_says_so(teacher, monkeypatch):
    page = teacher(as_csv(plain(CLASS)))
    monkeypatch.setattr(limits, "SERVER_BYTES", 0)
    assert "was not kept" in upload(page, b"1" * 6_000_000).text
    assert not counts(page)


def test_homework_keeps_the_right_numbers_out_of_the_feedback(teacher, offered):
    content = as_csv(plain(["1.234 5.678 9.1011"]))
    first_step = f"{0.01 * CARS['mpg'].mean():.4f}".encode()  # of θ₀
    teacher(content)
    assert first_step in offered()
    assert counts(teacher(content, f"{LINK}&answers=check"))["Wrong"] == 1
    assert first_step not in offered()


def test_a_function_is_marked(teacher):
    link = "function=x^2&start=4&alpha=0.2&iterations=3&tab=check"
    page = teacher(as_csv(plain([4 * 0.6**3, 4 * 1.4**3])), link)
    assert counts(page) == {"Right": 1, "Wrong": 1, "Unclear": 0, "Blank": 0}


def test_a_columns_name_is_only_text(teacher):
    page = teacher(as_csv([[*AWKWARD, "answer"], [*AWKWARD, RIGHT]]))
    assert page.widget("class-column").options[:2] == [f"1. {AWKWARD[0]}", f"2. {AWKWARD[1]}"]
    assert not [name for name in AWKWARD if name in page.text]
