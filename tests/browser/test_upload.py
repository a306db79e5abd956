"""A student's own file, in a real browser: each change is followed by another, and undone."""

import pytest
from playwright.sync_api import expect

from tests.browser.acting import (
    PHONE,
    UPLOADER,
    address,
    choose,
    click,
    control,
    next_view,
    upload,
    wait_for_view,
)
from tests.browser.looking import PAINTED, box, type_into

DAYS = b"date,sales\n" + b"".join(b"0%d/02/2024,%d\n" % (i, 3 * i + i % 2) for i in range(1, 10))


def with_a_setup(visit, **options):
    page = visit("data=upload&tab=data", wait=UPLOADER, **options)
    upload(page, "days.csv", DAYS)
    click(page, "Day first")
    type_into(page, "alpha", "0.25")
    wait_for_view(page)
    return page


def add_item(page, name, text):
    control(page, name).scroll_into_view_if_needed()
    with next_view(page):
        control(page, name).locator("input").click()
        page.keyboard.type(text)
        page.keyboard.press("Enter")


def has_the_setup(page):
    expect(page.locator(".gd-equation")).to_contain_text("days since 2024-02-01")
    expect(box(page, "alpha")).to_have_value("0.25")


def test_a_setup_outlives_a_separator_a_copy_a_removal_and_a_reload(visit):
    page = with_a_setup(visit)
    page.get_by_text("The whole file").click()
    choose(page, "reading-separator", "semicolon")
    expect(page.get_by_text("Your model needs")).to_be_visible()
    click(page, "Undo")
    has_the_setup(page)

    upload(page, "copy.csv", DAYS + b"10/02/2024,31\n")
    expect(page.get_by_text("Carried over: dates with the day first")).to_be_visible()
    has_the_setup(page)

    for source in ("mtcars", "Upload"):
        choose(page, "data", source)
    click(page, "Remove")
    upload(page, "notes.pdf", b"%PDF-1.4")
    expect(page.get_by_text("The file is a PDF")).to_be_visible()
    expect(page.locator(".gd-equation")).to_be_hidden()
    click(page, "Dismiss")

    page.reload()
    expect(page.get_by_text("A link never holds a file")).to_be_visible()
    upload(page, "days.csv", DAYS)
    has_the_setup(page)


def test_a_column_is_renamed_and_a_row_left_out(visit):
    page = with_a_setup(visit)
    page.get_by_text("A column", exact=True).click()
    page.get_by_role("textbox", name="Name").fill("*when*")
    page.keyboard.press("Enter")
    expect(page.locator(".gd-equation")).to_contain_text("*when* (days")
    page.get_by_text("Rows", exact=True).click()
    add_item(page, "leave-out", "2")
    expect(page.locator(".gd-equation")).to_contain_text("since 2024-02-02")
    assert (address(page)["rename"], address(page)["leave_out"]) == (["date:*when*"], ["2"])
    page.keyboard.press("Escape")
    for _ in range(2):
        with next_view(page):
            page.get_by_role("button", name="Undo").last.click()
    has_the_setup(page)
    assert address(page)["features"] == ["date"]


def test_the_browsers_language_says_which_encoding_to_expect(visit):
    page = visit("data=upload", wait=UPLOADER, locale="pl-PL")
    upload(page, "a.csv", "wysokość;cena\n1;2\n2;5\n4;7\n".encode("cp1250"))
    expect(page.locator(".gd-equation")).to_contain_text("wysokość")


def test_quick_answers_and_their_undoing_all_count(visit, slow_url):
    rows = (f"{'NnS'[i % 3]},{'EeW'[i % 3]},{i * 3 % 17},{i * 6 % 34 + i % 3}\n" for i in range(20))
    click_all = (
        f"async (buttons) => {{ for (const each of buttons) each.click(), await {PAINTED} }}"
    )
    page = visit("data=upload&tab=data", wait=UPLOADER, at=slow_url)
    upload(page, "two.csv", ("a,b,x,y\n" + "".join(rows)).encode())
    for label, merged in [("Merge them", ["a", "b"]), ("Undo", None)]:
        expect(buttons := page.get_by_role("button", name=label)).to_have_count(2)
        wait_for_view(page)
        buttons.evaluate_all(click_all)
        expect(buttons).to_have_count(0)
        wait_for_view(page)
        assert address(page).get("merge_levels") == merged


def test_enter_takes_what_was_typed_and_nothing_like_it(visit):
    page = with_a_setup(visit)
    page.get_by_text("A column", exact=True).click()
    for mark in ("999", "99"):
        add_item(page, "column0-missing", mark)
    assert address(page)["missing_in"] == ["date:999:99"]
    page.keyboard.press("Escape")
    page.get_by_text("Rows", exact=True).click()
    for line in ("10", "1"):
        add_item(page, "leave-out", line)
    expect(page.get_by_text("No row is on line “1”")).to_be_in_viewport()
    assert address(page)["leave_out"] == ["10"]


@pytest.mark.parametrize("device", [{}, PHONE], ids=["projector", "phone"])
def test_a_refusal_comes_into_view_each_time(visit, device):
    page = visit("data=upload&tab=data", wait="[data-testid=stAlert]", **device)
    for name, content in [("days.csv", DAYS), ("a.pdf", b"%PDF-1.4"), ("a.pdf", b"%PDF-1.4")]:
        page.get_by_test_id("stMain").evaluate("main => main.scrollTo(0, 1e5)")
        if device:
            page.get_by_test_id("stExpandSidebarButton").tap()
        upload(page, name, content)
        top = page.get_by_text("The file is a PDF" if "pdf" in name else "the day or the month")
        expect(top.first).to_be_in_viewport(ratio=1)
        top.first.click(trial=True)  # nothing covers it
