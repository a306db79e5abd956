import tomllib
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from benchmarks.harness import wait_until
from tests.browser.acting import UPLOADER, control, upload, wait_for_view

CLIPBOARD = ("clipboard-read", "clipboard-write")


def test_homework_goes_from_share_to_a_student_who_programs_it(visit):
    page = visit("scale=false&alpha=0.01&iterations=300", permissions=CLIPBOARD)
    page.get_by_role("button", name="Share").click()
    page.get_by_text("Write their own program").click()
    code = page.get_by_role("dialog").get_by_test_id("stCode")
    expect(code).to_contain_text("answers=check")
    code.hover()
    code.get_by_role("button").click()
    link = wait_until(lambda: page.evaluate("navigator.clipboard.readText()"), 10)
    assert link.strip() == code.inner_text().strip()

    student = visit(urlsplit(link).query, wait=".st-key-task")
    expect(student.locator(".js-plotly-plot:visible")).to_have_count(0)
    with student.expect_download() as started:
        student.get_by_role("button", name="Data (CSV)").click()
    x, y = pd.read_csv(started.value.path()).to_numpy().T
    x, theta = np.c_[np.ones(len(x)), x], np.zeros(2)
    for _ in range(300):
        theta -= 0.01 * x.T @ (x @ theta - y) / len(y)
    for given, said in ((theta[::-1], "intercept comes last"), (theta, "Your θ is right")):
        control(student, "your-theta").locator("textarea").fill(str(given))
        student.get_by_role("button", name="Check my numbers").click()
        expect(student.get_by_text(said).first).to_be_visible()
        wait_for_view(student)


def test_a_lesson_made_from_an_upload_names_its_file(visit):
    page = visit("data=upload", wait=UPLOADER)
    upload(page, "Shop days.csv", b"x,y\n1,2\n3,5\n4,9\n")
    page.get_by_role("button", name="Share").click()
    page.get_by_text("Make it a lesson").click()
    page.get_by_role("textbox", name="Question").fill("Which way?")
    page.get_by_role("button", name="Put it in the link").click()
    codes = page.get_by_role("dialog").locator("pre")
    expect(codes).to_have_count(2)
    entry = tomllib.loads(codes.last.inner_text())
    assert entry["data"] == {"shop-days": {"file": "Shop days.csv"}}
    assert entry["lessons"]["untitled"]["link"].startswith("?data=shop-days&")
