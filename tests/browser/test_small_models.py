"""Momentum's slider, and the smallest runs: no features, no steps, or a stopping rule."""

import pytest
from playwright.sync_api import expect

import gdcore
from gdcore.export.standalone import standalone_html
from tests.browser.acting import address, download, hold, wait_for_player, wait_for_view
from tests.browser.looking import Panel, along, box, near, type_into
from tests.support import CARS


def test_momentum_moves_the_limit_and_leaves_alpha(visit):
    page = visit("rule=momentum")
    alpha, limit = page.get_by_role("slider", name="Learning rate"), page.locator(".gd-limit").first
    place, mark = alpha.input_value(), limit.bounding_box()["x"]
    hold(page, along(page, "Momentum", 0.9), along(page, "Momentum", -0.1))
    wait_for_player(page)
    expect(limit).to_have_text("limit 0.1639")  # plain descent's
    page.mouse.up()
    wait_for_view(page)
    assert address(page)["momentum"] == ["0"]
    assert alpha.input_value() == place
    assert limit.bounding_box()["x"] < mark - 20
    page.go_back()
    expect(page.locator("[data-box=momentum]")).to_have_value("0.9")


def test_the_iterations_go_to_zero_and_back(visit):
    page = visit()
    hold(page, along(page, "Iterations", 0.5), along(page, "Iterations", -0.1))
    page.mouse.up()
    expect(page.locator(".gd-step")).to_have_text("Iteration 0 of 0")
    expect(box(page, "iterations")).to_have_value("0")
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_disabled()
    type_into(page, "iterations", "3")
    expect(page.locator(".gd-step")).to_have_text("Iteration 3 of 3")


def test_a_stopped_run_ends_at_its_last_step(visit):
    page = visit("scale=true&stop=gradient&tolerance=0.01&iterations=100000")
    expect(page.locator(".gd-step")).to_have_text("Iteration 74 of 74")
    assert Panel(page, "cost").ticks()[0][-1][0] == "60"


def test_the_constant_models_level_line_can_be_dragged(visit):
    page = visit("target=mpg&features=&iterations=0&start=25")
    fit = Panel(page, "fit")
    near(fit.values(fit.drawn("rows"))[:, 1], CARS["mpg"], 0.1)
    hold(page, *fit.pixels([10, 12], [25, 12]))
    page.mouse.up()
    wait_for_view(page)
    near(float(address(page)["start"][0]), 12, 0.2)


@pytest.mark.parametrize(("features", "iterations"), [([], 5), (["wt"], 0)])
def test_a_saved_player_shows_them(visit, tmp_path, features, iterations):
    run = gdcore.fit(CARS, "mpg", features, alpha=0.1, iterations=iterations)
    (path := tmp_path / "run.html").write_text(standalone_html([run], "mtcars", (0, 1), False))
    page = visit(path.as_uri())
    expect(page.locator(".gd-step")).to_have_text(f"Iteration {iterations} of {iterations}")
    assert download(page, page.get_by_role("button", name="Fit (PNG)"))[0] == "gdcore-fit.png"
