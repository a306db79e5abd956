"""Typed points, in a real browser: each change is followed by another, and undone."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.acting import (
    PHONE,
    address,
    choose,
    click,
    hold,
    next_view,
    swipe,
    wait_for_player,
    wait_for_view,
    zoom,
)
from tests.browser.looking import Panel, near

THREE = [[1, 2], [2, 4], [3, 5]]
LINK = "points=1,2;2,4;3,5&alpha=0.5&iterations=200"
PASTE = """(cell, text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  cell.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
}"""


def points(page):
    """Those in the address, which the table must agree with."""
    wait_for_view(page)
    [text] = address(page)["points"]
    linked = [point.split(",") for point in text.split(";") if point]
    assert [row for row in table(page) if all(row)] == linked
    return np.array(linked, float).tolist()


def table(page):
    texts = page.locator(".gd-points input").evaluate_all("all => all.map(each => each.value)")
    return [texts[index : index + 2] for index in range(0, len(texts), 2)]


def cell(page, name, row):
    return page.get_by_label(f"{name} of row {row}", exact=True)


def back(page):
    with next_view(page):
        page.go_back()


def test_the_fit_and_its_pins_follow_a_dragged_point_on_still_axes(visit):
    page = visit(f"{LINK}&start=1,1&pin1.loss=huber")
    fit = Panel(page, "fit")
    ticks = fit.ticks()
    hold(page, *fit.pixels([3, 2.5], [5, 1]))
    wait_for_player(page)
    line = fit.values(fit.drawn("descent"))
    near(np.polyfit(*line.T, 1), np.polyfit([1, 2, 2.5], [2, 4, 1], 1), 0.05)
    assert address(page)["points"] == ["1,2;2,4;3,5"]
    page.mouse.up()
    near(points(page), [[1, 2], [2, 4], [2.5, 1]], 0.03)
    assert fit.ticks() == ticks
    assert [address(page)[key] for key in ("alpha", "start")] == [["0.5"], ["1,1"]]
    expect(page.locator(".gd-legend li")).to_have_count(2)
    back(page)
    assert points(page) == THREE


def test_a_zoom_and_the_line_share_the_chart_with_the_points(visit):
    page = visit(LINK)
    fit, landscape = Panel(page, "fit"), Panel(page, "landscape")
    zoom(page, landscape, [2, 5], [3, -1])
    zoom(page, fit, [1.4, 3.3], [5.6, 2])
    assert points(page) == THREE
    ticks = fit.ticks(), landscape.ticks()
    hold(page, *fit.pixels([2, 2], [4, 3]))
    page.mouse.up()
    near(points(page)[1], [2, 3], 0.03)
    assert (fit.ticks(), landscape.ticks()) == ticks
    moved = points(page)
    hold(page, *fit.pixels([2.5, 2.5], [4.08, 3]))
    page.mouse.up()
    assert points(page) == moved
    assert "start" in address(page)


def test_quick_clicks_add_points_and_the_keyboard_moves_and_removes_them(visit):
    page = visit(LINK)
    for place in Panel(page, "fit").pixels([1.5, 2.5], [5, 1]):
        page.mouse.click(*place)
    near(points(page)[3:], [[1.5, 5], [2.5, 1]], 0.03)
    page.get_by_role("button", name="Point 1,").focus()
    page.keyboard.press("Shift+ArrowUp")
    x, y = points(page)[0]
    assert x == 1
    assert y > 2.2
    for _ in range(2):
        page.keyboard.press("Delete")
    assert points(page)[0] == [3, 5]
    click(page, "add one")
    assert len(points(page)) == 4
    click(page, "Remove point 4")
    assert len(points(page)) == 3


def test_points_that_cannot_be_fitted_stay_in_hand(visit):
    page = visit("points=1,2;3,5")
    fit, verdict = Panel(page, "fit"), page.locator(".gd-verdict")
    first, second = fit.pixels([1, 3], [2, 5])
    page.get_by_role("button", name="Point 2,").focus()
    with next_view(page):
        cell(page, "x", 2).fill("1")
        page.keyboard.press("Enter")
    expect(verdict).to_contain_text("All the points have x = 1")
    hold(page, (first[0], second[1]), second)
    expect(verdict).not_to_contain_text("All the points")
    page.mouse.move(first[0], second[1])
    expect(verdict).to_contain_text("All the points have x = 1")
    page.mouse.move(*second)
    page.mouse.up()
    near(points(page), [[1, 2], [3, 5]], 0.03)
    for _ in range(2):
        page.keyboard.press("Delete")
    assert points(page) == []
    expect(verdict).to_contain_text("at least 2 points")
    for place in (first, second):
        page.mouse.click(*place)
    near(points(page), [[1, 2], [3, 5]], 0.03)
    expect(verdict).to_contain_text("Converged")


@pytest.mark.parametrize("slow", [False, True])
def test_the_table_keeps_what_is_typed(visit, slow_url, slow):
    page = visit(at=slow_url if slow else None)
    choose(page, "data", "Type points")
    cell(page, "x", 4).click()
    page.keyboard.type("4")
    page.keyboard.press("Tab")
    page.keyboard.type("7\n5\n8.5\n6\n")
    assert points(page) == [*THREE, [4, 7], [5, 8.5]]
    expect(page.get_by_text("once it has both x and y")).to_be_visible()
    page.keyboard.type("ten\n")
    expect(page.get_by_text("Row 6: “ten” is not a number.")).to_be_visible()
    assert table(page)[5] == ["6", "ten"]
    cell(page, "y", 6).fill("10")
    page.keyboard.press("Enter")
    assert len(points(page)) == 6
    cell(page, "y", 1).fill("")
    page.keyboard.press("Enter")
    assert points(page) == [*THREE[1:], [4, 7], [5, 8.5], [6, 10]]
    back(page)
    assert points(page)[0] == [1, 2]
    assert len(table(page)) == 7
    click(page, "Remove row 2")
    assert points(page)[:2] == [[1, 2], [3, 5]]


def test_a_paste_mends_a_link_with_one_point_and_a_bad_one_loses_nothing(visit):
    page = visit("points=1,2", wait=".gd-points input")
    cell(page, "x", 2).evaluate(PASTE, "(1, 2), (2, 4), (3, 5)")
    assert points(page) == THREE
    expect(page.locator(".gd-equation")).to_contain_text("1.500·x")
    cell(page, "x", 1).evaluate(PASTE, "1,000\t2\n2,000\t3")
    expect(page.get_by_text("may be decimal or may separate thousands")).to_be_visible()
    assert points(page) == THREE
    choose(page, "data", "mtcars")
    expect(page.get_by_role("button", name="add one")).to_be_hidden()
    choose(page, "data", "Type points")
    assert points(page) == THREE


def test_a_finger_drags_adds_and_removes(visit):
    page = visit(LINK, **PHONE)
    fit = Panel(page, "fit")

    def linked():
        wait_for_view(page)
        return np.array([each.split(",") for each in address(page)["points"][0].split(";")], float)

    swipe(page, *fit.pixels([3, 3, 3], [5, 4, 2]).tolist())
    near(linked()[2], [3, 2], 0.05)
    page.touchscreen.tap(*fit.pixels([1.5], [5])[0])
    near(linked()[3], [1.5, 5], 0.05)
    page.touchscreen.tap(*fit.pixels([1], [2])[0])
    page.get_by_role("button", name="Remove point 1").tap()
    near(linked(), [[2, 4], [3, 2], [1.5, 5]], 0.05)
