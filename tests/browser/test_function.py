"""A typed function, in a real browser."""

import numpy as np
from playwright.sync_api import expect

import gdcore
from gdcore.export.standalone import standalone_html
from tests.browser.acting import address, choose, hold, next_view, wait_for_player, wait_for_view
from tests.browser.looking import Panel, along, near, tool, type_into


def retype(page, text):
    with next_view(page):
        page.get_by_label("Function J", exact=True).fill(text)
        page.keyboard.press("Enter")


def test_typing_a_slip_mending_it_and_going_back(visit):
    page = visit()
    choose(page, "data", "A function")
    chart, verdict = Panel(page, "landscape"), page.locator(".gd-verdict")
    expect(page.locator("[data-panel=fit]")).to_be_hidden()
    retype(page, "(x - 1)^2 + 2 y^")
    expect(verdict).to_contain_text("At the end")
    retype(page, "(x - 1)^2 + 2 y^2")
    expect(verdict).to_contain_text("(x, y) = (1, 0)")
    near(chart.drawn("path now"), chart.pixels([1], [0]))
    page.reload()
    wait_for_view(page)
    expect(page.get_by_label("Function J", exact=True)).to_have_value("(x - 1)^2 + 2 y^2")
    choose(page, "data", "mtcars")
    expect(page.locator("[data-panel=fit]")).to_be_visible()
    with next_view(page):
        page.go_back()
    near(chart.drawn("path now"), chart.pixels([1], [0]))


def test_the_start_is_dragged_into_the_other_valley_and_alpha_follows_the_hand(visit):
    page = visit("function=x^4-4x^2+x&start=2&alpha=0.02&iterations=80")
    chart = Panel(page, "landscape")
    hold(page, *chart.pixels([2, -0.5], [2, 0]))
    page.mouse.up()
    expect(page.locator(".gd-verdict")).to_contain_text("local minimum at x = −1.473")
    hold(page, along(page, "Learning rate", 0.5), along(page, "Learning rate", 0.3))
    wait_for_player(page)
    expect(page.locator(".gd-verdict")).to_contain_text("Unfinished")
    page.mouse.up()
    wait_for_view(page)
    assert abs(float(address(page)["start"][0]) + 0.5) < 0.02


def test_zooming_out_shows_more_of_the_function(visit):
    page = visit("function=sin(x)&start=1")
    chart = Panel(page, "landscape")
    chart.figure.hover()
    for _ in range(2):
        tool(chart, "Zoom out").click()
    wait_for_view(page)
    x, y = chart.values(chart.drawn("J")).T
    seen = abs(x) < 15
    assert x.min() < -12 and x.max() > 9
    np.testing.assert_allclose(y[seen], np.sin(x[seen]), atol=0.06)
    assert float(chart.ticks()[0][0][0].replace("−", "-")) <= -10


def test_the_saved_player_changes_alpha_and_has_no_scaling(visit, tmp_path):
    run = gdcore.minimize("x^2", start=4, alpha=0.1, iterations=10)
    (path := tmp_path / "run.html").write_text(standalone_html([run], "", (0, 1), False))
    page = visit(path.as_uri(), offline=True)
    expect(page.get_by_label("Scale the features")).to_be_hidden()
    type_into(page, "alpha", "2")
    expect(page.locator(".gd-verdict")).to_contain_text("Diverged")
