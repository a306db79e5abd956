"""Quick second actions, directly and over a slow network: none is lost, and none is made up."""

import random
import re

import pytest
from playwright.sync_api import expect

import gdcore
from benchmarks.harness import DRAWN
from benchmarks.proxy import proxying
from gdcore.page import catalog, links
from gdcore.page.evaluate import evaluate
from tests.browser.acting import address, choose, control, settle, toggle_scaling
from tests.browser.looking import box, type_into

TALL = {"width": 1366, "height": 1400}


@pytest.fixture(params=[0, 0.1], ids=["direct", "100 ms each way"])
def visit(request, visit, server):
    with proxying(server.url, request.param) as proxy:

        def through(link="", **options):
            at = proxy.url if request.param else server.url
            page = visit(link, at=at, viewport=TALL, **options)
            settle(page)
            return page

        yield through


def agreed(page):
    """The View in the address bar, once the controls and the charts are seen to agree with it."""
    settle(page)
    view, faults = links.read(address(page))
    assert not faults
    shown = evaluate(view, catalog.shared(view.experiment.data))
    experiment = shown.view.experiment
    assert control(page, "scale").locator("input").is_checked() == bool(experiment.settings.scale)
    chosen = control(page, "features").locator("[data-tag]").all_inner_texts()
    assert [label.split()[0] for label in chosen] == list(experiment.features)
    if shown.runs:
        assert float(box(page, "alpha").input_value()) == pytest.approx(shown.run.alpha, rel=1e-5)
        assert float(box(page, "iterations").input_value()) == shown.run.iterations
        assert shown.run.verdict.text in page.locator(".gd-verdict").text_content()
    return shown.view


@pytest.mark.parametrize("pause", [0, 250])
def test_a_typed_alpha_outlasts_a_toggle(visit, pause):
    page = visit()
    type_into(page, "alpha", "0,01")
    page.wait_for_timeout(pause)
    toggle_scaling(page)
    type_into(page, "iterations", "1e4")
    settings = agreed(page).experiment.settings
    assert (settings.alpha, settings.scale, settings.iterations) == (0.01, True, 10_000)


def test_quick_toggles_all_count(visit):
    page, scaled = visit(), False
    for pauses in ([0, 0], [30, 120, 0], [220, 60]):
        for pause in pauses:
            toggle_scaling(page)
            page.wait_for_timeout(pause)
            scaled = not scaled
        assert agreed(page).experiment.settings.scale == scaled


def test_a_double_click_on_a_remedy_and_a_space_apply_it_once(visit):
    page = visit("alpha=0.17")
    page.locator(".gd-remedies button", has_text=re.compile("^Use α = 0.08")).dblclick(delay=60)
    settle(page)
    page.keyboard.press("Space")
    settings = agreed(page).experiment.settings
    assert (settings.alpha, settings.scale) == (0.08, False)


def test_a_toggle_undoes_a_remedy(visit):
    page = visit("features=disp&scale=false&alpha=0.00002&iterations=100")
    page.locator(".gd-remedies button", has_text="Scale").click()
    expect(control(page, "scale").locator("input")).to_be_checked()
    toggle_scaling(page)
    assert agreed(page).experiment.settings.scale is False


def test_a_double_click_unpins_one_run(visit):
    page = visit("pin1.alpha=0.01&pin2.alpha=0.02&pin3.alpha=0.03&tab=compare")
    page.get_by_role("button", name="Unpin 2").dblclick(delay=150)
    assert [pin.settings.alpha for pin in agreed(page).pins] == [0.02, 0.03]


def test_ten_steps_forward_end_on_step_ten(visit):
    page = visit("tab=arithmetic")
    page.locator(".gd-play").focus()
    page.keyboard.press("Home")
    for pause in (0, 50, 130, 150, 200, 130, 250, 140, 300, 0):
        page.get_by_role("button", name="Step forward").click()
        page.wait_for_timeout(pause)
    settle(page)
    expect(page.locator(".gd-step")).to_contain_text("10 of")
    expect(page.get_by_role("tabpanel")).to_contain_text("step 10 to step 11")


def test_back_forward_and_reload_follow_the_address_bar(visit):
    page = visit()
    type_into(page, "alpha", "1.5e-7")
    first = agreed(page)
    toggle_scaling(page)
    second = agreed(page)
    page.go_back()
    page.go_back()
    assert agreed(page).experiment.settings.alpha == 0.1
    page.go_forward()
    assert agreed(page) == first
    page.go_forward()
    page.reload()
    page.wait_for_selector(DRAWN, state="attached")
    assert agreed(page) == second


def test_a_control_whose_options_change_sends_nothing_stale(visit):
    page = visit("features=wt,hp,qsec&axes=2,3")
    control(page, "features").locator("[data-tag] button").first.click()
    page.get_by_role("tab", name="Compare").click()
    view = agreed(page)
    assert (view.experiment.features, view.tab) == (("hp", "qsec"), "compare")
    assert "axes" not in address(page)
    choose(page, "target", "hp")
    page.get_by_role("tab", name="Data").click()
    assert agreed(page).experiment.features == ("qsec",)


@pytest.mark.parametrize("seed", range(2))
def test_a_random_walk(visit, seed):
    dice, page = random.Random(seed), visit("features=wt,hp,qsec&alpha=0.1&iterations=100")
    page.locator(".st-key-method summary").click()
    page.locator(".st-key-model summary").click()
    columns = list(gdcore.load_dataset("mtcars"))

    def click_one(locator):
        if choices := [each for each in locator.all() if each.is_visible()]:
            dice.choice(choices).click()

    def pick(name):
        control(page, name).locator("input").click()
        options = page.get_by_role("listbox").get_by_role("option")
        options.nth(dice.randrange(name == "features", min(options.count(), 6) or 2)).click()
        page.keyboard.press("Escape")

    def in_player(act):
        return lambda: box(page, "alpha").is_visible() and act()

    actions = [
        in_player(lambda: type_into(page, "alpha", dice.choice(["0.001", "0.05", "3", "x"]))),
        in_player(lambda: type_into(page, "iterations", dice.choice(["1", "40", "2000"]))),
        lambda: toggle_scaling(page),
        lambda: control(page, "intercept").locator("label").first.click(),
        lambda: pick(dice.choice(["features", "features", "target", "rule", "batching"])),
        lambda: click_one(control(page, "features").locator("[data-tag] button")),
        lambda: click_one(page.get_by_role("tab")),
        lambda: click_one(page.locator(".gd-remedies button")),
        lambda: address(page) and page.go_back(),
    ]
    for turn in range(24):
        dice.choice(actions)()
        settle(page, quiet=150)
        if turn % 4 == 3:
            assert agreed(page).experiment.target in columns
        assert page.get_by_test_id("stException").count() == 0
