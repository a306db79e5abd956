"""Zooming, panning and hovering, none of which may change the run."""

import io
import re
from urllib.parse import urlencode

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import gdcore
from tests.browser.acting import PHONE, address, hold, settle, swipe, toggle_scaling, upload, zoom
from tests.browser.looking import Panel, along, box, go_to, near, textbook, type_into
from tests.support import AWKWARD, CARS, awkward_table, cars, cost

SGD = "scale=true&batch_size=1&alpha=0.01&iterations=30"
CAMERA = "(figure) => figure.querySelector('.gd-plot')._fullLayout.scene._scene.getCamera()"
LONGER_THAN_A_CLICK = 700  # a click waits, in case it is half of a double one


def unchanged(page):
    settle(page, quiet=LONGER_THAN_A_CLICK)
    return not {"start", "alpha"} & address(page).keys()


def said(panel):
    """The lines of the hover label."""
    label = panel.figure.locator(".hovertext")
    expect(label).to_have_count(1)
    return label.locator("tspan.line").all_text_contents()


def numbers(lines):
    texts = (re.search(r"\S+$", line)[0] for line in lines)
    return [float(text.replace("−", "-").replace(",", "")) for text in texts]


def tool(panel, name):
    return panel.figure.get_by_role("button", name=name, exact=True)


def scrolled(page):
    return page.get_by_test_id("stMain").evaluate("main => main.scrollTop")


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
        near(panel.pixels(across, up), whole, 3)  # Plotly's margins settle a little differently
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
    settle(page)
    assert landscape.ticks() == ticks
    type_into(page, "alpha", "0.012")
    settle(page)
    assert landscape.ticks() == ticks
    end = cars(batch_size=1, alpha=0.012, iterations=30).theta
    near(landscape.drawn("path now"), landscape.pixels(*end[:, None]))

    toggle_scaling(page)  # θ is now another thing
    settle(page)
    expect(landscape.figure.locator(".gd-start-handle")).to_be_visible()


def test_a_box_can_be_dragged_while_it_plays_and_a_blow_up_leaves_it(visit):
    page = visit(reduced_motion="no-preference")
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


def test_a_hover_gives_the_step_j_and_theta_and_the_lines_prediction(visit):
    page = visit("scale=true&alpha=0.3&iterations=8")
    x, y, thetas = textbook(["wt"], True, 0.3, 8)
    fit, costs, landscape = (Panel(page, name) for name in ("fit", "cost", "landscape"))
    for step in (1, 3):
        wanted = pytest.approx([step, cost(x, y, thetas[step]), *thetas[step]], rel=1e-4)
        page.mouse.move(*costs.pixels([step], [cost(x, y, thetas[step])])[0])
        assert numbers(said(costs)) == wanted
        between = 0.6 * thetas[step] + 0.4 * thetas[step - 1]  # a curve has only its steps
        page.mouse.move(*landscape.pixels(*between[:, None])[0])
        assert numbers(said(landscape)) == wanted
        page.mouse.move(*landscape.pixels([10], [12])[0])
        expect(page.locator(".hovertext")).to_have_count(0)

    line = np.polyfit(CARS["wt"], x @ thetas[-1], 1)
    page.mouse.move(*fit.pixels([4.6], [np.polyval(line, 4.6)])[0])
    weight, predicted = numbers(said(fit))
    assert weight == pytest.approx(4.6, abs=0.05)
    assert predicted == pytest.approx(np.polyval(line, weight), rel=1e-4)
    page.mouse.move(*fit.pixels([2.2], [32.4])[0])
    expect(fit.figure.locator(".hovertext")).to_contain_text("Fiat 128")
    assert numbers(said(fit)[1:]) == pytest.approx([2.2, 32.4, np.polyval(line, 2.2)], rel=1e-4)

    go_to(page, 3)  # under the resting pointer, and then at the dot that marks the step
    at_three = (x @ thetas[3])[CARS.index.get_loc("Fiat 128")]
    expect(fit.figure.locator(".hovertext")).to_contain_text(f"ŷ = {at_three:.5g}")
    for panel, name in ((costs, "J now"), (landscape, "path now")):
        page.mouse.move(*panel.drawn(name)[0])
        assert numbers(said(panel)) == wanted


@pytest.mark.parametrize("iterations", [2, 500])
def test_each_dot_names_its_row_and_its_prediction(visit, iterations):
    page = visit(f"features=wt,hp,qsec&alpha=0.3&iterations={iterations}")
    x, y, thetas = textbook(["wt", "hp", "qsec"], True, 0.3, iterations)
    fit, row = Panel(page, "fit"), CARS.index.get_loc("Toyota Corolla")
    page.mouse.move(*fit.pixels([y[row]], [x[row] @ thetas[-1]])[0] + 2)
    name, *lines = said(fit)
    assert name == "Toyota Corolla"
    wanted = [y[row], x[row] @ thetas[-1], x[row] @ np.linalg.lstsq(x, y)[0]]
    assert numbers(lines) == pytest.approx(wanted, rel=1e-4)


def test_an_upload_plays_and_its_names_stay_text_in_a_hover(visit):
    frame = awkward_table().set_axis([f"<b>r{row}</b>%{{x}}" for row in range(40)])
    link = urlencode({"data": "upload", "target": AWKWARD[1], "features": AWKWARD[3]})
    page = visit(link, wait="input[type=file]", reduced_motion="no-preference")
    upload(page, "own.csv", frame.to_csv().encode())
    fit, frame = Panel(page, "fit"), frame.iloc[:, [3, 1]]
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    row = frame.iloc[[frame[AWKWARD[1]].argmax()]]
    page.mouse.move(*fit.pixels(*row.to_numpy().T)[0])
    assert said(fit)[:3] == [row.index[0], *(f"{name}: {row[name].item()}" for name in row)]
    exact = gdcore.fit(frame, AWKWARD[1]).predict(
        {AWKWARD[3]: fit.values(fit.drawn("descent"))[:, 0]}, exact=True
    )
    near(fit.values(fit.drawn("descent"))[:, 1], exact, 0.05)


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
    settle(page)
    for chart in (Panel(page), Panel(page, "landscape")):
        chart.figure.hover()
        before = scrolled(page)
        page.mouse.wheel(0, -40 if before else 40)
        page.wait_for_function(
            "(before) => document.querySelector('[data-testid=stMain]').scrollTop !== before",
            arg=before,
        )


def test_the_learning_rate_chart_zooms_without_taking_an_alpha(visit):
    page = visit("tab=learning-rate", wait=".gd-single .point")
    settle(page)
    rates = Panel(page)
    whole, area = rates.ticks(), rates.figure.locator(".nsewdrag").bounding_box()
    corners = [(area["x"] + s * area["width"], area["y"] + s * area["height"]) for s in (0.6, 0.97)]
    hold(page, *corners)
    page.mouse.up()
    assert rates.ticks() != whole
    page.mouse.dblclick(*corners[1])
    assert rates.ticks() == whole
    assert unchanged(page)


@pytest.mark.parametrize("link", ["", "alpha=1e-7", "alpha=0.001", "alpha=50", "rule=adam"])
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


def test_the_surface_turns_zooms_answers_and_keeps_its_view(visit):
    page = visit("tab=surface&scale=true&iterations=20", wait=".gd-single canvas")
    settle(page)
    surface = Panel(page)
    area = surface.figure.locator("canvas").bounding_box()
    centre = np.array([area["x"] + area["width"] / 2, area["y"] + area["height"] / 2])

    def eye():
        settle(page, quiet=300)  # it glides
        camera = surface.read(CAMERA, None)
        return np.array([camera["eye"][a] - camera["center"][a] for a in "xyz"])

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
    settle(page)
    near(eye(), zoomed, 1e-3)
    tool(surface, "Reset the view").click()
    near(eye(), first, 1e-3)
    painted = np.asarray(Image.open(io.BytesIO(surface.figure.screenshot())).convert("RGB"), int)
    assert np.sum(painted[..., 2] - painted[..., 0] > 80) > 200  # the path is blue


@pytest.mark.parametrize("on", ["the α track", "the line", "the landscape"])
def test_a_finger_that_scrolls_changes_nothing(visit, on):
    page = visit(**PHONE)
    settle(page)
    if on == "the landscape":
        page.get_by_role("button", name="Landscape", exact=True).tap()
    x, y = {
        "the α track": lambda: along(page, "Learning rate", 0.9),
        "the line": lambda: Panel(page, "fit").pixels([3.5], [18.6])[0],
        "the landscape": lambda: Panel(page, "landscape").pixels([25], [15])[0],
    }[on]()
    swipe(page, *((x + step / 2, y - 8 * step) for step in range(9)))
    assert unchanged(page)
    assert scrolled(page) > 20
    expect(box(page, "alpha")).to_have_value("0.1")


def test_a_finger_turns_the_surface_sideways_and_scrolls_over_it(visit):
    page = visit("tab=surface", wait=".gd-single canvas", **PHONE)
    settle(page)
    surface, top = Panel(page), scrolled(page)
    area, first = surface.figure.locator("canvas").bounding_box(), surface.read(CAMERA, None)
    x, y = area["x"] + 100, area["y"] + 100
    swipe(page, *((x + 12 * step, y) for step in range(8)))
    settle(page)
    turned = surface.read(CAMERA, None)
    assert (turned["eye"]["x"] != pytest.approx(first["eye"]["x"], abs=0.3), scrolled(page)) == (
        True,
        top,
    )
    swipe(page, *((x, y + 12 * step) for step in range(8)))
    settle(page)
    assert surface.read(CAMERA, None)["eye"] == pytest.approx(turned["eye"])
    assert scrolled(page) < top - 20


def test_a_finger_taps_to_read_zooms_by_the_mode_bar_and_still_drags(visit):
    page = visit("iterations=20", **PHONE)
    settle(page)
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
    settle(page)
    ring = page.get_by_role("button", name="The line's right end").bounding_box()
    swipe(page, *((ring["x"] + 9, ring["y"] + 9 + 8 * step) for step in range(5)))
    settle(page)
    assert (address(page)["start"] != before, scrolled(page)) == (True, 0)


def test_a_phone_held_sideways_opens_on_the_charts_and_has_keys_for_1e4(visit):
    page = visit(**PHONE | {"viewport": {"width": 740, "height": 340}})
    for part in ("[data-panel=fit] .gd-frame", "[data-panel=cost] .gd-frame", "[data-key=alpha]"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    for key in ("alpha", "iterations"):
        assert box(page, key).evaluate("box => [box.type, box.inputMode]") == ["text", ""]
    type_into(page, "iterations", "1E4")
    expect(page.locator(".gd-step")).to_contain_text("of 10,000")
