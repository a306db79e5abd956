"""Pictures and the animation, read back by Pillow."""

import numpy as np
import pytest
from PIL import ImageSequence
from playwright.sync_api import expect

from tests.browser.acting import download
from tests.browser.looking import go_to

BLUE, DARK_PAPER = (0, 104, 176), (16, 21, 28)


def named(page, name):
    return page.get_by_role("button", name=name)


def pixels(image):
    return np.asarray(image.convert("RGB"), int)


def slope(image):
    """Of what is blue in a picture of the Fit chart, upwards."""
    rows, columns = np.nonzero((pixels(image)[image.height // 4 :] == BLUE).all(axis=2))
    return -np.polyfit(columns, rows, 1)[0]


def test_a_picture_is_of_the_step_on_screen_whatever_the_window(visit):
    page = visit("tab=download&scale=true&alpha=0.3&iterations=40")
    name, end = download(page, named(page, "Fit (PNG)"))
    assert (name, end.width) == ("gdcore-fit.png", 1920)
    assert slope(end) < -0.2
    go_to(page, 0)
    _, start = download(page, named(page, "Fit (PNG)"))
    assert slope(start) == pytest.approx(0, abs=0.01)

    page.set_viewport_size({"width": 1100, "height": 600})
    page.locator("[data-panel=fit] .gd-enlarge").click()
    _, enlarged = download(page, named(page, "Download a picture"))
    np.testing.assert_array_equal(pixels(enlarged), pixels(start))


@pytest.mark.parametrize(("link", "first"), [("ridge=1", "λ "), ("", "Batch, ")])
def test_a_pictures_heading_has_a_capital_unless_it_begins_with_a_symbol(visit, link, first):
    page = visit(f"tab=download&{link}")
    page.evaluate(
        "() => { window.words = []; CanvasRenderingContext2D.prototype.fillText = "
        "(word) => words.push(word); }"
    )
    download(page, named(page, "Fit (PNG)"))
    assert page.evaluate("words[0]") == first


@pytest.mark.parametrize("tab", ["surface", "learning-rate"])
def test_a_tabs_chart_has_a_picture_in_the_pages_theme(visit, tab):
    page = visit(f"tab={tab}", wait=".gd-single .modebar", color_scheme="dark")
    _, picture = download(page, named(page.locator(".gd-single"), "Download a picture"))
    is_paper = (pixels(picture) == DARK_PAPER).all(axis=2)
    assert is_paper[0].all()
    assert 0.3 < is_paper.mean() < 0.99


def test_the_animation_loops_from_the_start_to_the_end(visit):
    page = visit("tab=download&scale=true&alpha=0.5&iterations=3")
    name, gif = download(page, named(page, "Animation (GIF)"))
    assert (name, gif.format, gif.info["loop"]) == ("gdcore-animation.gif", "GIF", 0)
    assert pixels(gif)[0, 0].tolist() == [255, 255, 255]
    times = [frame.info["duration"] for frame in ImageSequence.Iterator(gif)]
    assert 3000 < sum(times) < 10_000
    slopes = []
    for frame in (0, len(times) // 2, len(times) - 1):
        gif.seek(frame)
        slopes.append(slope(gif.crop((0, 0, gif.width // 3, gif.height))))
    assert slopes[0] == pytest.approx(0, abs=0.01)
    assert slopes[2] < slopes[1] < -0.1
    expect(page.locator(".js-plotly-plot")).to_have_count(3)


def test_an_animation_that_fails_says_so_and_can_be_tried_again(visit):
    page = visit("tab=download&iterations=1")
    page.route("**/gdcore-animation", lambda route: route.fulfill(status=400, body="No room."))
    named(page, "Animation (GIF)").click()
    expect(page.locator(".gd-slides")).to_contain_text("could not be made. No room.")
    page.unroute("**/gdcore-animation")
    assert download(page, named(page, "Animation (GIF)"))[1].n_frames > 1
    expect(page.locator(".gd-slides")).not_to_contain_text("could not be made")
