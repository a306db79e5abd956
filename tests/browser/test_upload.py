"""A student's own file, in a real browser: she acts again after each change, and undoes it."""

from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks.harness import serving
from benchmarks.proxy import proxying
from tests.browser.acting import address, choose, control, settle, upload
from tests.browser.looking import box, type_into

DAYS = b"date,sales\n" + b"".join(b"0%d/02/2024,%d\n" % (i, 3 * i + i % 2) for i in range(1, 10))
UPLOADER = "input[type=file]"


def click(page, label):
    page.get_by_role("button", name=label).first.click()
    settle(page)


def with_her_work(visit, **options):
    page = visit("data=upload&tab=data", wait=UPLOADER, **options)
    upload(page, "days.csv", DAYS)
    click(page, "Day first")
    type_into(page, "alpha", "0.25")
    settle(page)
    return page


def has_her_work(page):
    expect(page.locator(".gd-equation")).to_contain_text("days since 2024-02-01")
    expect(box(page, "alpha")).to_have_value("0.25")


def test_her_work_outlives_a_separator_a_copy_a_removal_and_a_reload(visit):
    page = with_her_work(visit)
    page.get_by_text("The whole file").click()
    choose(page, "reading-separator", "semicolon")
    expect(page.get_by_text("Your model needs")).to_be_visible()
    click(page, "Undo")
    has_her_work(page)

    upload(page, "copy.csv", DAYS + b"10/02/2024,31\n")
    expect(page.get_by_text("Carried over: dates with the day first")).to_be_visible()
    has_her_work(page)

    for source in ("mtcars", "Upload"):
        control(page, "data").get_by_text(source).click()
        settle(page)
    click(page, "Remove")
    upload(page, "notes.pdf", b"%PDF-1.4")
    expect(page.get_by_text("The file is a PDF")).to_be_visible()
    expect(page.locator(".gd-equation")).to_be_hidden()
    click(page, "Dismiss")

    page.reload()
    expect(page.get_by_text("A link never holds a file")).to_be_visible()
    upload(page, "days.csv", DAYS)
    has_her_work(page)


def test_a_column_is_renamed_and_a_row_left_out(visit):
    page = with_her_work(visit)
    page.get_by_text("A column", exact=True).click()
    page.get_by_role("textbox", name="Name").fill("*when*")
    page.keyboard.press("Enter")
    expect(page.locator(".gd-equation")).to_contain_text("*when* (days")
    page.get_by_text("Rows", exact=True).click()
    control(page, "leave-out").scroll_into_view_if_needed()
    settle(page)  # scrolling closes an open list
    choose(page, "leave-out", "2")
    expect(page.locator(".gd-equation")).to_contain_text("since 2024-02-02")
    assert (address(page)["rename"], address(page)["leave_out"]) == (["date:*when*"], ["2"])
    page.keyboard.press("Escape")
    for _ in range(2):
        page.get_by_role("button", name="Undo").last.click()
        settle(page)
    has_her_work(page)
    assert address(page)["features"] == ["date"]


def test_the_browsers_language_says_which_encoding_to_expect(visit):
    page = visit("data=upload", wait=UPLOADER, locale="pl-PL")
    upload(page, "a.csv", "wysokość;cena\n1;2\n2;5\n4;7\n".encode("cp1250"))
    expect(page.locator(".gd-equation")).to_contain_text("wysokość")


@pytest.mark.parametrize("how", ["a restart", "a long sleep"])
def test_a_lost_file_is_asked_for_again_after(visit, how):
    with ExitStack() as first, ExitStack() as later:
        server = first.enter_context(serving("app.py", "--server.disconnectedSessionTTL=1"))
        proxy = later.enter_context(proxying(server.url))
        page = with_her_work(visit, at=proxy.url)
        proxy.cut()
        if how == "a restart":
            first.close()
            later.enter_context(serving(port=urlsplit(server.url).port))
        else:
            page.wait_for_timeout(2500)
        proxy.down = False
        expect(page.get_by_text("no longer has your file")).to_be_visible()
        expect(page.get_by_text("days.csv")).to_have_count(0)
        upload(page, "days.csv", DAYS)
        has_her_work(page)


def test_quick_answers_and_their_undoing_all_count(visit, server):
    rows = (f"{'NnS'[i % 3]},{'EeW'[i % 3]},{i * 3 % 17},{i * 6 % 34 + i % 3}\n" for i in range(20))
    click_all = """async (buttons) => {
      for (const button of buttons) await new Promise((go) => setTimeout(go, 150, button.click()));
    }"""
    with proxying(server.url, 0.1) as proxy:
        page = visit("data=upload&tab=data", wait=UPLOADER, at=proxy.url)
        upload(page, "two.csv", ("a,b,x,y\n" + "".join(rows)).encode())
        for label, merged in [("Merge them", ["a", "b"]), ("Undo", None)]:
            expect(buttons := page.get_by_role("button", name=label)).to_have_count(2)
            settle(page)
            buttons.evaluate_all(click_all)
            settle(page)
            assert address(page).get("merge_levels") == merged
