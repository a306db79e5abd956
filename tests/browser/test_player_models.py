"""Curves, classes and one parameter, held against pixels. The player stands alone in a page."""

import numpy as np
import pytest
from playwright.sync_api import expect

import gdcore
from gdcore.charts.coefficient_paths import coefficient_paths_panel
from gdcore.charts.cost_surface import surface_panel
from gdcore.charts.scene import refusal, scene_of
from gdcore.ui import bundle
from tests.browser.looking import PAINTED, Panel, box, go_to, near, passes_through
from tests.support import AWKWARD, CARS, awkward_table, cars, fit_all

SHOW = """async ([shown, answered]) => {
  const { Player, Single } = await import(`./charts/web/${shown.figure ? "single" : "player"}.js`);
  window.view = new (Player ?? Single)({ send: answered && (() => {}) });
  document.body.append(view.root);
  view.show(shown, "light");
}"""


@pytest.fixture
def show(open_tab, server):
    page = open_tab(f"{server.url}/_stcore/health", viewport={"width": 1200, "height": 800})
    errors = []
    page.set_content(
        f"<!doctype html><base href=/{bundle.folder()}/0/><link rel=icon href=data:,>"
        "<link rel=stylesheet href=styles.css><body>"
    )

    def log(said):
        errors.extend([said.text] if said.type == "error" else [])

    page.on("console", log)

    def show(shown, answered=False):
        page.evaluate(SHOW, [shown, answered])
        page.locator(".gd").last.locator(".main-svg").first.wait_for()
        page.evaluate(PAINTED)
        return page

    yield show
    page.remove_listener("console", log)
    # In a run that blows up, Plotly logs a bad transform for a dot that it does not show.
    assert not [error for error in errors if "attribute transform" not in error]


def gearbox(features, **settings):
    return gdcore.fit(CARS, "am", features, loss="logistic", alpha=1, iterations=300, **settings)


def test_a_curve_and_both_costs(show):
    run = cars(degree=3, holdout=0.25, alpha=0.3, iterations=8)
    page = show(scene_of([run]))
    fit = Panel(page, "fit")
    x = fit.values(fit.drawn("descent"))[:, 0]
    near(fit.drawn("descent"), fit.pixels(x, np.polyval(run.coefficients[::-1], x)))
    held = CARS.loc[run.held_out]
    cost = np.mean((np.polyval(run.coefficients[::-1], held["wt"]) - held["mpg"]) ** 2) / 2
    shown = page.locator(".gd-j").inner_text().split("held out ")[1]
    assert float(shown) == pytest.approx(cost, rel=1e-3)
    costs = Panel(page, "cost")
    labels, places = zip(*costs.ticks()[1], strict=True)  # the axis is logarithmic
    heights = np.polyval(
        np.polyfit(np.log([*map(float, labels)]), places, 1), np.log(run.held_out_costs)
    )
    passes_through(costs.drawn("held out"), np.c_[costs.pixels(range(9), range(9))[:, 0], heights])


def test_an_s_curve(show):
    run = gearbox(["wt"])
    fit = Panel(show(scene_of([run])), "fit")
    x, (intercept, slope) = fit.values(fit.drawn("descent"))[:, 0], run.coefficients
    near(fit.drawn("descent"), fit.pixels(x, 1 / (1 + np.exp(-intercept - slope * x))))


@pytest.mark.parametrize("degree", [1, 3])
def test_the_boundary_lies_where_the_classes_are_equally_likely(show, degree):
    run = gearbox(["wt", "hp"], degree=degree)
    fit = Panel(show(scene_of([run])), "fit")
    assert run.predict(fit.values(fit.drawn("descent"))) == pytest.approx(0.5, abs=0.01)


def test_the_tangent_touches_the_parabola_at_the_dot(show):
    page = show(scene_of([cars(intercept=False, scale=False, alpha=0.02, iterations=9)]))
    go_to(page, 1)
    x, y = CARS["wt"], CARS["mpg"]
    theta = 0.02 * np.mean(x * y)
    cost, slope = np.mean((theta * x - y) ** 2) / 2, np.mean((theta * x - y) * x)
    landscape = Panel(page, "landscape")
    near(landscape.drawn("path now"), landscape.pixels([theta], [cost]))
    ends = landscape.values(landscape.drawn("slope"))[:, 0]
    near(landscape.drawn("slope"), landscape.pixels(ends, cost + slope * (ends - theta)))


def test_players_without_a_server_promise_nothing_and_keep_apart(show):
    show(scene_of([cars(["wt", "hp"], alpha=9, iterations=50)]))
    page = show(scene_of([cars(alpha=0.1, iterations=7)]))
    text = page.locator("body").inner_text()
    assert not any(promise in text for promise in ("Drag", "dragging", "Use α", "Learning rate"))
    page.get_by_role("slider", name="Step").last.press("Home")
    first, second = page.locator(".gd-step").all_inner_texts()
    assert second == "Iteration 0 of 7"
    assert not first.startswith("Iteration 0")


def test_a_refusal_shows_what_was_asked_for(show):
    run = cars(iterations=10)
    page = show(scene_of([run]), answered=True)
    refused = refusal("Too long.", [("Run 5", {"iterations": 5})], run.settings.but(iterations=999))
    page.evaluate("(patch) => view.show(patch, 'light')", refused)
    expect(box(page, "iterations")).to_have_value("999")
    expect(page.locator(".gd-remedies")).to_have_text("Run 5")


def test_names_stay_text(show):
    run = gdcore.fit(awkward_table(), AWKWARD[1], AWKWARD[2:5], iterations=5)
    for shown in (
        scene_of([run], (1, 2)),
        coefficient_paths_panel(run),
        surface_panel([run], (2, 3)),
    ):
        page = show(shown, answered=True)
    assert page.locator("img").count() == 0
    for chart in page.locator(".gd").all()[:2]:  # the surface's words are painted
        assert AWKWARD[3][:8] in chart.text_content()


@pytest.mark.parametrize("alpha", [1e3, 1e30, 1e70])
def test_a_blow_up_leaves_no_mark_where_the_run_is_not(show, alpha):
    page = show(scene_of([cars(alpha=alpha, iterations=9, degree=2), cars(iterations=9)]))
    assert len(Panel(page, "landscape").drawn("path now")) == 0
    go_to(page, 0)
    landscape = Panel(page, "landscape")
    near(landscape.drawn("path now"), landscape.pixels([0], [0]))


def test_a_cloud_of_dots_is_thinned_only_while_it_moves(show):
    page = show(scene_of([fit_all(gdcore.simulate(5000, 3), alpha=0.001, iterations=5000)]))
    fit = Panel(page, "fit")
    assert len(fit.drawn("descent")) == 1000
    page.get_by_role("button", name="Play").click()
    assert len(fit.drawn("descent")) == 100
    page.get_by_role("button", name="Pause").click()
    assert len(fit.drawn("descent")) == 1000
