"""The charts on a phone: a finger scrolls, taps and drags, and the screen is small."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.harness import wait_until
from tests.browser.acting import PHONE, address, swipe, unchanged, wait_for_view
from tests.browser.looking import (
    Panel,
    along,
    box,
    camera,
    near,
    scrolled,
    textbook,
    tool,
    type_into,
)


@pytest.mark.parametrize("link", ["", "alpha=1e-7", "alpha=0.001", "alpha=50", "batch_size=8"])
def test_no_dashed_line_crosses_a_label_of_the_learning_rate_chart(visit, link):
    page = visit(f"tab=learning-rate&{link}", wait=".gd-single .annotation", **PHONE)
    boxes = "all => all.map((each) => each.getBoundingClientRect().toJSON())"
    labels, lines, (chart,) = (
        page.locator(f".gd-single {part}").evaluate_all(boxes)
        for part in (".annotation-text", ".shapelayer path", ".gd-plot")
    )
    assert len(labels) == len(lines) >= 2
    for label in labels:
        assert chart["left"] <= label["left"] and label["right"] <= chart["right"]
        for other in [*lines, *(each for each in labels if each is not label)]:
            beside = other["right"] <= label["left"] or label["right"] <= other["left"]
            assert beside or other["top"] >= label["bottom"] or other["bottom"] <= label["top"]


@pytest.mark.parametrize("on", ["the α track", "the line", "the landscape"])
def test_a_finger_that_scrolls_changes_nothing(visit, on):
    page = visit(**PHONE)
    if on == "the landscape":
        page.get_by_role("button", name="Landscape", exact=True).tap()
    x, y = {
        "the α track": lambda: along(page, "Learning rate", 0.9),
        "the line": lambda: Panel(page, "fit").pixels([3.5], [18.6])[0],
        "the landscape": lambda: Panel(page, "landscape").pixels([25], [15])[0],
    }[on]()
    swipe(page, *((x + step / 2, y - 8 * step) for step in range(9)))
    assert unchanged(page)
    assert wait_until(lambda: scrolled(page) > 20)
    expect(box(page, "alpha")).to_have_value("0.1")


def test_a_finger_turns_the_surface_sideways_and_scrolls_over_it(visit):
    page = visit("tab=surface", wait=".gd-single canvas", **PHONE)
    surface, top = Panel(page), scrolled(page)
    area, first = surface.figure.locator("canvas").bounding_box(), camera(surface)
    x, y = area["x"] + 100, area["y"] + 100
    swipe(page, *((x + 12 * step, y) for step in range(8)))
    turned = camera(surface)
    assert turned["eye"]["x"] != pytest.approx(first["eye"]["x"], abs=0.3)
    assert scrolled(page) == top
    swipe(page, *((x, y + 12 * step) for step in range(8)))
    assert camera(surface)["eye"] == pytest.approx(turned["eye"])
    assert wait_until(lambda: scrolled(page) < top - 20)


def test_a_finger_taps_to_read_zooms_by_the_mode_bar_and_still_drags(visit):
    page = visit("iterations=20", **PHONE)
    page.get_by_role("button", name="Landscape", exact=True).tap()
    landscape = Panel(page, "landscape")
    whole, corners = landscape.ticks(), landscape.pixels([0, 40], [0, 20])
    for place, words in (
        ((37.29, -5.34), "minimum"),
        (textbook(["wt"], False, 0.1, 20)[2][-1], "iteration"),
    ):
        page.touchscreen.tap(*landscape.pixels(*np.transpose([place]))[0])
        expect(landscape.figure.locator(".hovertext")).to_contain_text(words)
        assert unchanged(page)
    tool(landscape, "Zoom").tap()
    swipe(page, *landscape.pixels([25, 30, 45], [5, 0, -15]))
    assert landscape.ticks() != whole
    tool(landscape, "Reset the view").tap()
    near(landscape.pixels([0, 40], [0, 20]), corners, 3)
    assert unchanged(page)

    page.touchscreen.tap(*landscape.pixels([20], [15])[0])
    expect(page).to_have_url(re.compile("start=(19|20)"))
    swipe(page, *(along(page, "Learning rate", share) for share in np.linspace(0.5, 0.3, 6)))
    expect(page).to_have_url(re.compile(r"alpha=0\.0"))
    before = address(page)["start"]
    page.get_by_role("button", name="Fit", exact=True).tap()
    wait_for_view(page)
    ring = page.get_by_role("button", name="The line's right end").bounding_box()
    swipe(page, *((ring["x"] + 9, ring["y"] + 9 + 8 * step) for step in range(5)))
    wait_for_view(page)
    assert (address(page)["start"] != before, scrolled(page)) == (True, 0)


def test_a_phone_held_sideways_opens_on_the_charts_and_has_keys_for_1e4(visit):
    page = visit(**PHONE | {"viewport": {"width": 740, "height": 340}})
    for part in ("[data-panel=fit] .gd-frame", "[data-panel=cost] .gd-frame", "[data-key=alpha]"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    for key in ("alpha", "iterations"):
        assert box(page, key).evaluate("box => [box.type, box.inputMode]") == ["text", ""]
    type_into(page, "iterations", "1E4")
    expect(page.locator(".gd-step")).to_contain_text("of 10,000")
