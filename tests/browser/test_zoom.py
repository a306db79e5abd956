"""Zooming and panning, neither of which may change the run."""

import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from benchmarks.harness import wait_until
from tests.browser.acting import hold, next_view, toggle_scaling, unchanged, wait_for_view, zoom
from tests.browser.looking import (
    Panel,
    along,
    camera,
    near,
    numbers,
    said,
    scrolled,
    textbook,
    tool,
    type_into,
)
from tests.support import cars, cost

SGD = "scale=true&batch_size=1&alpha=0.01&iterations=30"


@pytest.mark.parametrize(
    ("name", "across", "up"),
    [
        ("fit", (2.5, 4.5), (32, 12)),
        ("cost", (50, 400), (90, 10)),
        ("landscape", (20, 45), (18, -18)),
    ],
)
def test_a_box_zooms_a_drag_pans_and_a_double_click_returns(visit, name, across, up):
    page = visit()
    panel = Panel(page, name)
    whole, middle = panel.pixels(across, up), np.mean([across, up], axis=1)
    for back in ("double click", "button"):
        zoom(page, panel, across, up)
        area = panel.figure.locator(".nsewdrag").bounding_box()
        centre = np.array([area["x"] + area["width"] / 2, area["y"] + area["height"] / 2])
        near(panel.pixels(*middle[:, None])[0], centre, 8)
        assert np.ptp(panel.pixels(across, up)[:, 0]) > 0.6 * area["width"]
        tool(panel, "Pan").click()
        hold(page, np.add(centre, (0, 120)), np.add(centre, (30, 80)))
        page.mouse.up()
        near(panel.pixels(*middle[:, None])[0], np.add(centre, (30, -40)), 8)
        tool(panel, "Zoom").click()
        if back == "button":
            tool(panel, "Reset the view").click()
        else:
            page.mouse.dblclick(*np.add(centre, (60, -120)), delay=90)
        near(
            panel.pixels(across, up), whole, 3
        )  # Plotly's margins wait_for_view a little differently
    assert unchanged(page)


def test_a_zoom_on_the_noise_lasts_through_playback_and_alpha_and_has_contours(visit):
    page = visit(SGD)
    landscape, best = Panel(page, "landscape"), cars().optimum
    for reach in (3, 0.6):
        zoom(page, landscape, best[0] + [-reach, reach], best[1] + [reach, -reach])
    ticks = landscape.ticks()
    rings = landscape.values(landscape.drawn("closer contours"))
    x, y, _ = textbook(["wt"], True, 0, 0)
    rises = np.log([cost(x, y, theta) - cost(x, y, best) for theta in rings])
    assert 3 <= 1 + np.sum(np.diff(np.sort(rises)) > 0.5) <= 8

    page.get_by_role("button", name="Play").click()
    assert landscape.ticks() == ticks
    hold(page, along(page, "Learning rate", 0.3), along(page, "Learning rate", 0.99))
    expect(page.locator(".gd-verdict")).to_contain_text("Diverged")
    page.mouse.up()
    wait_for_view(page)
    assert landscape.ticks() == ticks
    type_into(page, "alpha", "0.012")
    wait_for_view(page)
    assert landscape.ticks() == ticks
    end = cars(batch_size=1, alpha=0.012, iterations=30).theta
    near(landscape.drawn("path now"), landscape.pixels(*end[:, None]))

    with next_view(page):
        toggle_scaling(page)  # θ is now another thing
    expect(landscape.figure.locator(".gd-start-handle")).to_be_visible()


def test_a_box_can_be_dragged_while_it_plays_and_a_blow_up_leaves_it(visit):
    page = visit(motion=True)
    page.get_by_label("Speed").select_option("0.1")
    costs = Panel(page, "cost")
    zoom(page, costs, (100, 500), (60, 2))
    ticks = costs.ticks()
    assert [label for label, _ in ticks[0]][1:3] == ["200", "300"]
    type_into(page, "alpha", "0.9")
    expect(page.locator(".gd-verdict")).to_contain_text("Diverged")
    assert costs.ticks() == ticks
    tool(costs, "Reset the view").click()
    expect(costs.figure).to_contain_text("J (log axis)")


def test_clicks_on_the_path_the_minimum_and_the_ring_and_double_ones_move_nothing(visit):
    page = visit("iterations=20")
    landscape, first = Panel(page, "landscape"), textbook(["wt"], False, 0.1, 1)[2][1]
    for place in (first * 0.6, (37.29, -5.34), (0, 0)):
        page.mouse.click(*landscape.pixels(*np.transpose([place]))[0])
        assert unchanged(page)
    page.mouse.dblclick(*landscape.pixels([20], [20])[0], delay=120)
    assert unchanged(page)


def test_a_pan_that_begins_on_the_line_is_a_pan(visit):
    page = visit()
    fit = Panel(page, "fit")
    tool(fit, "Pan").click()
    places = fit.pixels([3.5, 3.5], [18.6, 25])
    hold(page, *places)
    page.mouse.up()
    near(fit.pixels([3.5], [18.6]), places[1:], 2)
    assert unchanged(page)


def test_the_wheel_scrolls_the_page(visit):
    page = visit("tab=surface", wait=".gd-single canvas")
    for chart in (Panel(page), Panel(page, "landscape")):
        chart.figure.hover()
        before = scrolled(page)
        page.mouse.wheel(0, -40 if before else 40)
        assert wait_until(lambda before=before: scrolled(page) != before)


def test_the_learning_rate_chart_zooms_without_taking_an_alpha(visit):
    page = visit("tab=learning-rate", wait=".gd-single .point")
    rates = Panel(page)
    whole, area = rates.ticks(), rates.figure.locator(".nsewdrag").bounding_box()
    corners = [(area["x"] + s * area["width"], area["y"] + s * area["height"]) for s in (0.6, 0.97)]
    hold(page, *corners)
    page.mouse.up()
    assert rates.ticks() != whole
    page.mouse.dblclick(*corners[1])
    assert rates.ticks() == whole
    assert unchanged(page)


def test_the_surface_turns_zooms_answers_and_keeps_its_view(visit):
    page = visit("tab=surface&scale=true&iterations=20", wait=".gd-single canvas")
    surface = Panel(page)
    area = surface.figure.locator("canvas").bounding_box()
    centre = np.array([area["x"] + area["width"] / 2, area["y"] + area["height"] / 2])

    def eye():
        seen = camera(surface)
        return np.array([seen["eye"][a] - seen["center"][a] for a in "xyz"])

    page.mouse.move(*np.add(centre, (60, -60)), steps=3)
    *theta, j = numbers(said(surface))
    assert j == pytest.approx(cost(*textbook(["wt"], True, 0, 0)[:2], theta), rel=1e-3)

    first = eye()
    hold(page, centre, np.add(centre, (150, 0)))
    page.mouse.up()
    turned = eye()
    surface.figure.locator(".gd-frame").press("ArrowLeft")
    keyed = eye()
    assert np.linalg.norm(turned - first) > 0.3 > np.linalg.norm(keyed - turned) > 0.05
    tool(surface, "Zoom").click()
    hold(page, centre, np.add(centre, (0, 80)))
    page.mouse.up()
    zoomed = eye()
    assert abs(np.log(np.linalg.norm(zoomed) / np.linalg.norm(keyed))) > 0.1
    assert unchanged(page)
    type_into(page, "alpha", "0.3")
    wait_for_view(page)
    near(eye(), zoomed, 1e-3)
    tool(surface, "Reset the view").click()
    near(eye(), first, 1e-3)
    painted = np.asarray(Image.open(io.BytesIO(surface.figure.screenshot())).convert("RGB"), int)
    assert np.sum(painted[..., 2] - painted[..., 0] > 80) > 200  # the path is blue
