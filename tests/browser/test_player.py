import numpy as np
import pytest
from playwright.sync_api import expect

from gdcore.solver.shuffling import batches
from tests.browser.acting import wait_for_view
from tests.browser.looking import Panel, go_to, near, passes_through, step, textbook, type_into
from tests.support import CARS, cost


def check_one_feature(page, scale, alpha, steps):
    x, y, thetas = textbook(["wt"], scale, alpha, steps)
    fit, costs, landscape = (Panel(page, name) for name in ("fit", "cost", "landscape"))
    near(landscape.drawn("path now"), landscape.pixels(*thetas[-1:].T))
    passes_through(landscape.drawn("path"), landscape.pixels(*thetas.T))
    near(costs.drawn("J now"), costs.pixels([steps], [cost(x, y, thetas[-1])]))
    on_line = fit.pixels(CARS["wt"], x @ thetas[-1])
    near(np.interp(on_line[:, 0], *fit.drawn("descent").T), on_line[:, 1])
    near(fit.drawn("residuals")[::2], fit.pixels(CARS["wt"], y))
    near(fit.drawn("residuals")[1::2], on_line)


@pytest.mark.parametrize("scale", [False, True])
def test_what_is_drawn_is_where_the_numbers_say(visit, scale):
    page = visit(f"scale={scale}&iterations=50")
    assert step(page) == 50  # with reduced motion, the end is shown at once
    go_to(page, 10)
    check_one_feature(page, scale, 0.1, 10)
    expect(page.locator(".gd-j")).to_have_text("J = 30.61" if scale else "J = 49.77")  # from R


def test_predictions_from_several_features_and_the_chosen_pair(visit):
    page = visit("features=wt,hp,qsec&alpha=0.1&iterations=50&axes=1,3")
    go_to(page, 12)
    x, y, thetas = textbook(["wt", "hp", "qsec"], True, 0.1, 12)
    fit, landscape = Panel(page, "fit"), Panel(page, "landscape")
    near(fit.drawn("descent"), fit.pixels(y, x @ thetas[-1]))
    near(landscape.drawn("path now"), landscape.pixels(*thetas[-1:, [1, 3]].T))


def test_a_stochastic_step_circles_its_rows(visit):
    page = visit("scale=true&batch_size=3&iterations=2&seed=5")
    go_to(page, 4)
    rows = CARS.iloc[batches(np.array([4]), 32, 3, True, 5)[0]]
    fit = Panel(page, "fit")
    near(fit.drawn("next update"), fit.pixels(rows["wt"], rows["mpg"]))


def test_runs_race_on_one_axis_of_passes(visit):
    page = visit("scale=true&batch_size=16&iterations=20&pin1.batch_size=none")
    go_to(page, 6)
    landscape = Panel(page, "landscape")
    near(
        landscape.drawn("path now", run=1),
        landscape.pixels(*textbook(["wt"], True, 0.1, 3)[2][-1:].T),
    )


def test_playback_runs_to_the_end_and_tells_the_server_nothing(visit):
    page = visit(motion=True)
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    sent, requests = len(page.sent), len(page.requests)
    assert step(page) < 1000
    page.get_by_label("Speed").select_option("4")
    expect(page.locator(".gd-equation")).to_have_text("mpg = 37.27 − 5.339·wt")
    go_to(page, 2)
    assert len(page.sent) == sent
    assert all("/static/" in url for url in page.requests[requests:])


def test_a_pause_outlasts_a_new_alpha_theme_and_size(visit):
    page = visit(motion=True)
    go_to(page, 10)
    type_into(page, "alpha", "0.05")
    expect(page.locator(".gd-j")).not_to_have_text("J = 49.77")
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 1200, "height": 700})
    expect(page.locator("[data-panel=fit] .js-line").last).to_have_css(
        "stroke", "rgb(86, 180, 233)"
    )
    expect(page.locator(".xtick text").first).to_have_css("fill", "rgb(232, 236, 241)")
    wait_for_view(page)
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    assert step(page) == 10
    check_one_feature(page, False, 0.05, 10)


def test_playback_carries_on_through_a_new_theme_and_size(visit):
    page = visit("iterations=50", motion=True)
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 1100, "height": 900})
    page.get_by_label("Speed").select_option("4")
    expect(page.locator(".gd-step")).to_have_text("Iteration 50 of 50")
    check_one_feature(page, False, 0.1, 50)


def test_the_arithmetic_and_the_player_follow_each_other(visit):
    page = visit("tab=arithmetic")
    go_to(page, 3)
    expect(page.get_by_text("From step 3 to step 4")).to_be_attached()
    type_into(page, "step", "9")
    expect(page.locator(".gd-step")).to_have_text("Iteration 9 of 1,000")
    expect(page.locator(".katex-error")).to_have_count(0)
