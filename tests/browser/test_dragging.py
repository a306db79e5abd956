"""Dragging, held against the pixels that a textbook descent would give."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.acting import (
    PHONE,
    address,
    hold,
    next_view,
    swipe,
    wait_for_player,
    wait_for_view,
)
from tests.browser.looking import (
    Panel,
    along,
    box,
    go_to,
    near,
    passes_through,
    step,
    textbook,
    type_into,
)
from tests.support import CARS, cost


def linked(page, key):
    expect(page).to_have_url(re.compile(f"[?&]{key}="))
    return [float(value) for value in address(page)[key][0].split(",")]


def shown_cost(page):
    return float(page.locator(".gd-j").inner_text().removeprefix("J = "))


def test_everything_follows_alpha_before_it_is_let_go(visit):
    page = visit("iterations=20")
    fit, landscape = Panel(page, "fit"), Panel(page, "landscape")
    ticks = fit.ticks(), landscape.ticks()
    hold(page, along(page, "Learning rate", 0.5), along(page, "Learning rate", 0.7))
    wait_for_player(page)
    x, y, thetas = textbook(["wt"], False, float(box(page, "alpha").input_value()), 20)
    passes_through(landscape.drawn("path"), landscape.pixels(*thetas.T))
    on_line = fit.pixels(CARS["wt"], x @ thetas[-1])
    near(np.interp(on_line[:, 0], *fit.drawn("descent").T), on_line[:, 1])
    assert shown_cost(page) == pytest.approx(cost(x, y, thetas[-1]), rel=1e-3)

    mark = page.locator(".gd-limit").first.bounding_box()["x"]
    for side, tone in ((-3, "warning"), (3, "bad")):
        page.mouse.move(mark + side, along(page, "Learning rate", 0)[1])
        expect(page.locator(".gd-judgement")).to_have_attribute("data-tone", tone)
    assert (fit.ticks(), landscape.ticks()) == ticks
    page.mouse.up()
    wait_for_player(page)
    assert linked(page, "alpha") == [float(box(page, "alpha").input_value())]


def test_the_sliders_work_by_keyboard_even_where_a_step_is_small(visit):
    page = visit("iterations=1")
    page.get_by_role("slider", name="Iterations").focus()
    for _ in range(6):
        page.keyboard.press("ArrowRight")
        wait_for_player(page)
    expect(page.locator(".gd-step")).to_have_text("Iteration 2 of 2")


def test_the_start_follows_the_pointer_and_clicks_do_not_zoom(visit):
    page = visit("iterations=20")
    landscape = Panel(page, "landscape")
    ticks = landscape.ticks()
    hold(page, *landscape.pixels([0, 20], [0, 10]))
    wait_for_player(page)
    near(landscape.drawn("path now"), landscape.pixels([20], [10]), 1.5)
    page.mouse.up()
    assert linked(page, "start") == pytest.approx([20, 10], abs=0.3)
    for place in ([30, -12], [10, 20], [33, 4], [45, 15]):
        with next_view(page):
            page.mouse.click(*landscape.pixels(*np.transpose([place]))[0])
        assert landscape.ticks() == ticks
        assert linked(page, "start") == pytest.approx(place, abs=0.3)
    end = textbook(["wt"], False, 0.1, 20, linked(page, "start"))[2][-1:]
    near(landscape.drawn("path now"), landscape.pixels(*end.T))


@pytest.mark.parametrize("scale", [False, True])
def test_the_line_is_dragged_one_end_at_a_time(visit, scale):
    page = visit(f"scale={scale}&iterations=20")
    go_to(page, 0)
    fit = Panel(page, "fit")
    for weight, mpg in ((2, 27), (5, 10)):
        height = np.interp(weight, *fit.values(fit.drawn("descent")).T)
        hold(page, *fit.pixels([weight, weight], [height, mpg]))
        wait_for_player(page)
        expect(fit.figure.locator(".gd-tip")).to_have_text(page.locator(".gd-j").inner_text())
        page.mouse.up()
        wait_for_player(page)
    assert step(page) == 0
    x, y, thetas = textbook(["wt"], scale, 0.1, 0, linked(page, "start"))
    line = np.polyfit(CARS["wt"], x @ thetas[0], 1)
    assert np.polyval(line, [2, 5]) == pytest.approx([27, 10], abs=0.3)
    assert shown_cost(page) == pytest.approx(cost(x, y, thetas[0]), rel=1e-3)


def test_the_start_is_typed_nudged_and_undone(visit):
    page = visit()
    page.get_by_role("button", name="type it").click()
    type_into(page, "start", "20, -1.5")
    assert linked(page, "start") == [20, -1.5]
    page.get_by_role("button", name="The start.").press("ArrowUp")
    wait_for_player(page)
    across, up = linked(page, "start")
    assert across == pytest.approx(20, abs=0.1)
    assert -1.5 < up < 0
    page.get_by_role("button", name="Start from θ = 0 again").click()
    expect(page).not_to_have_url(re.compile("start="))


def test_a_remedy_is_taken_once_and_space_then_plays(visit):
    page = visit("features=hp&scale=false&alpha=1&iterations=5")
    page.evaluate(
        "() => { window.n = 0; gdcorePage.player.send = (a) => (n++, gdcorePage.send(a)); }"
    )
    page.locator(".gd-remedies button").last.dblclick(delay=150)
    wait_for_player(page)
    page.keyboard.press("Space")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    assert page.evaluate("n") == 1


def test_the_axis_pickers_swap_rather_than_clash(visit):
    page = visit("features=wt,hp&axes=1,2")
    page.get_by_label("Landscape across").select_option("2")
    expect(page).to_have_url(re.compile("axes=2(,|%2C)1"))


def test_on_a_phone_a_finger_drags_with_the_chart_and_verdict_in_view(visit):
    page = visit(**PHONE | {"viewport": {"width": 390, "height": 700}})
    for part in ("[data-key=alpha]", "[data-key=iterations]", "[data-panel=fit]", ".gd-verdict"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="Landscape", exact=True).tap()
    landscape = Panel(page, "landscape")
    expect(landscape.figure.locator(".gd-start-handle")).to_be_visible()
    swipe(page, *landscape.pixels([0, 10, 20], [0, 5, 10]))
    assert linked(page, "start") == pytest.approx([20, 10], abs=0.4)


def test_the_charts_fill_any_screen_and_one_can_be_enlarged(visit):
    page = visit(viewport={"width": 1024, "height": 768})
    frames = page.locator(".gd-player .gd-frame:visible")
    assert len({frame.bounding_box()["y"] for frame in frames.all()}) == 1
    assert frames.count() == 3
    page.set_viewport_size({"width": 1920, "height": 1080})
    page.wait_for_function(
        "parseFloat(getComputedStyle(document.querySelector('.xtick text')).fontSize) >= 20"
    )
    page.get_by_role("button", name="Enlarge this chart").nth(2).click()
    expect(frames).to_have_count(1)
    page.wait_for_function("gdcorePage.player.panels.charts.landscape.area.width > 1200")
    wait_for_view(page)  # or the marker and the ticks are read at two sizes of the chart
    landscape = Panel(page, "landscape")
    near(
        landscape.drawn("path now"), landscape.pixels(*textbook(["wt"], False, 0.1, 1000)[2][-1:].T)
    )
    page.keyboard.press("Escape")
    expect(frames).to_have_count(3)
