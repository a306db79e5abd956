from playwright.sync_api import expect

from tests.browser.acting import UPLOADER, control
from tests.browser.looking import type_into
from tests.data.reading.exports import as_csv, from_csv, google
from tests.ui.test_check import LINK
from tests.ui.test_marking import CLASS


def test_a_teacher_marks_a_class_changes_the_run_and_downloads(visit):
    page = visit(LINK)
    counts, bars = page.get_by_test_id("stMetricValue"), page.locator(".gd-single .annotation")
    page.get_by_text("Mark a class").click()
    file = {"name": "week 3.csv", "mimeType": "", "buffer": as_csv(google(CLASS))}
    control(page, "class-file").locator(UPLOADER).set_input_files(file)
    expect(counts).to_have_text(["3", "2", "1", "1"])
    expect(bars).to_have_text(["θ updated one at a time"])

    type_into(page, "alpha", "0.003")
    expect(counts.first).to_have_text("0")
    page.go_back()
    expect(counts.first).to_have_text("3")
    page.get_by_role("tab", name="Data").click()
    expect(counts).to_have_count(0)
    page.get_by_role("tab", name="Check").click()
    expect(bars).to_be_visible()

    with page.expect_download() as started:
        page.get_by_role("button", name="The table with marks").click()
    assert started.value.suggested_filename == "week 3-marked.csv"
    marks = [row[5] for row in from_csv(started.value.path().read_bytes())]
    assert marks == ["mark", "right", "wrong", "blank", "right", "unclear", "wrong", "right"]

    page.get_by_role("button", name="Remove", exact=True).click()
    expect(counts).to_have_count(0)
