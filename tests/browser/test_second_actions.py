"""Quick second actions, directly and over a slow network: none is lost, and none is made up."""

import random
import re
from functools import partial

import pytest
from playwright.sync_api import expect

import gdcore
from benchmarks.harness import wait_until
from gdcore.page import catalog, links
from gdcore.page.evaluate import evaluate
from tests.browser.acting import (
    address,
    choose,
    control,
    next_view,
    toggle_scaling,
    wait_for_player,
    wait_for_view,
)
from tests.browser.looking import box, type_into
from tests.support import CARS

TALL = {"width": 1366, "height": 1400}


@pytest.fixture(params=[False, True], ids=["direct", "100 ms each way"])
def visit(request, visit, slow_url):
    return partial(visit, at=slow_url if request.param else None, viewport=TALL)


def agreed(page):
    """The View in the address bar, once the controls and the charts are seen to agree with it."""
    wait_for_view(page)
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


def test_a_typed_alpha_outlasts_a_toggle(visit):
    page = visit()
    for alpha, scale, iterations, answered in [(0.01, True, 4, False), (0.02, False, 3, True)]:
        type_into(page, "alpha", str(alpha).replace(".", ","))
        if answered:
            wait_for_player(page)
        toggle_scaling(page)
        type_into(page, "iterations", f"1e{iterations}")
        expect(page).to_have_url(re.compile(f"scale={str(scale).lower()}"))
        now = agreed(page).experiment.settings
        assert (now.alpha, now.scale, now.iterations) == (alpha, scale, 10**iterations)


def test_quick_toggles_all_count(visit):
    page, scaled = visit(), False
    for heard, unheard, tab in [(0, 2, "Compare"), (1, 2, "Coefficients"), (2, 0, "Compare")]:
        number = wait_for_view(page)
        for index in range(heard + unheard):
            toggle_scaling(page)
            scaled = not scaled
            if index < heard:  # by the server, though Streamlit may have yet to draw it
                number = wait_for_player(page, number)
        # Two toggles may cancel out unheard. This follows them on the same connection.
        page.get_by_role("tab", name=tab).click()
        wait_until(lambda tab=tab: ("tab" in address(page)) == (tab == "Compare"))
        assert agreed(page).experiment.settings.scale == scaled


def test_a_double_click_on_a_remedy_and_a_space_apply_it_once(visit):
    page = visit("alpha=0.17")
    page.locator(".gd-remedies button", has_text=re.compile("^Use α = 0.1")).dblclick(delay=60)
    wait_for_view(page)
    page.keyboard.press("Space")
    settings = agreed(page).experiment.settings
    assert (settings.alpha, settings.scale) == (0.1, False)


def test_a_remedys_alpha_follows_the_model_through_back_and_a_reload_until_it_is_typed(visit):
    def alpha_with_wt_as_the_target():
        choose(page, "target", re.compile("^wt"))
        alpha = agreed(page).experiment.settings.alpha
        with next_view(page):
            page.go_back()
        return alpha

    page = visit("alpha=0.17")
    with next_view(page):
        page.locator(".gd-remedies button", has_text="α =").first.click()
    taken, safe = box(page, "alpha").input_value(), alpha_with_wt_as_the_target()
    assert safe < 2 / (1 + (CARS["mpg"] ** 2).mean()) < float(taken)
    page.reload()
    assert alpha_with_wt_as_the_target() == safe
    with next_view(page):
        type_into(page, "alpha", "0.07")
    assert alpha_with_wt_as_the_target() == 0.07


def test_a_toggle_undoes_a_remedy(visit):
    page = visit("features=disp&scale=false&alpha=0.00002&iterations=100")
    with next_view(page):  # until then the old toggle may stand beside the new
        page.locator(".gd-remedies button", has_text="Scale").click()
    expect(control(page, "scale").locator("input")).to_be_checked()
    toggle_scaling(page)
    expect(page).to_have_url(re.compile("scale=false"))
    assert agreed(page).experiment.settings.scale is False


def test_a_double_click_unpins_one_run(visit):
    page = visit("pin1.alpha=0.01&pin2.alpha=0.02&pin3.alpha=0.03&tab=compare")
    page.get_by_role("button", name="Unpin 2").dblclick(delay=150)
    page.get_by_role("tab", name="Data").click()  # which would follow a second click
    expect(page).to_have_url(re.compile("tab=data"))
    assert [pin.settings.alpha for pin in agreed(page).pins] == [0.02, 0.03]


def test_ten_steps_forward_end_on_step_ten(visit):
    page = visit("tab=arithmetic")
    page.locator(".gd-play").focus()
    page.keyboard.press("Home")
    at_once, sent = "true", "!gdcorePage.player.reporting"
    answered, drawn = "gdcorePage.drawnInPlayer", "gdcorePage.drawn"
    for until in (at_once, at_once, sent, sent, answered, sent, answered, sent, drawn, at_once):
        page.get_by_role("button", name="Step forward").click()
        page.wait_for_function(until)
    wait_for_view(page)
    expect(page.locator(".gd-step")).to_contain_text("10 of")
    expect(page.get_by_role("tabpanel")).to_contain_text("step 10 to step 11")


def test_back_forward_and_reload_follow_the_address_bar(visit):
    page = visit()
    type_into(page, "alpha", "1.5e-7")
    first = agreed(page)
    with next_view(page):
        toggle_scaling(page)
    second = agreed(page)
    page.go_back()
    page.go_back()
    assert agreed(page).experiment.settings.alpha == 0.1
    page.go_forward()
    assert agreed(page) == first
    page.go_forward()
    page.reload()
    assert agreed(page) == second


def test_a_control_whose_options_change_sends_nothing_stale(visit):
    page = visit("features=wt,hp,qsec&axes=2,3")
    control(page, "features").locator("[data-tag] button").first.click()
    page.get_by_role("tab", name="Compare").click()
    expect(page).to_have_url(re.compile("tab=compare"))
    view = agreed(page)
    assert (view.experiment.features, view.tab) == (("hp", "qsec"), "compare")
    assert "axes" not in address(page)
    control(page, "target").locator("input").click()
    page.get_by_role("option", name="hp").first.click()
    page.get_by_role("tab", name="Data").click()
    expect(page).to_have_url(re.compile("tab=data"))
    assert agreed(page).experiment.features == ("qsec",)


@pytest.mark.parametrize(("visit", "seed"), [(False, 0), (True, 1)], indirect=["visit"])
def test_a_random_walk(visit, seed):
    dice, page = random.Random(seed), visit("features=wt,hp,qsec&alpha=0.1&iterations=100")
    for group, name in (("method", "rule"), ("model", "intercept")):
        page.locator(f".st-key-{group} summary").click()
        expect(control(page, name)).to_be_visible()
    columns = list(gdcore.load_dataset("mtcars"))

    def click_one(locator):
        if choices := [each for each in locator.all() if each.is_visible()]:
            with next_view(page):
                dice.choice(choices).click()

    def pick(name):
        with next_view(page):
            control(page, name).locator("input").click()
            options = page.get_by_role("listbox").get_by_role("option", selected=False)
            options.nth(dice.randrange(name == "features", min(options.count(), 6) or 2)).click()
        page.keyboard.press("Escape")

    def in_player(act):
        return lambda: box(page, "alpha").is_visible() and act()

    actions = [
        in_player(lambda: type_into(page, "alpha", dice.choice(["0.001", "0.05", "3", "x"]))),
        in_player(lambda: type_into(page, "iterations", dice.choice(["1", "40", "2000"]))),
        lambda: click_one(control(page, "scale").locator("label").first),
        lambda: click_one(control(page, "intercept").locator("label").first),
        lambda: pick(dice.choice(["features", "features", "target", "rule", "batching"])),
        lambda: click_one(control(page, "features").locator("[data-tag] button")),
        lambda: click_one(page.get_by_role("tab", selected=False)),
        lambda: click_one(page.locator(".gd-remedies button")),
        lambda: page.evaluate("navigation.canGoBack") and page.go_back(),
    ]
    for turn in range(24):
        dice.choice(actions)()
        wait_for_view(page)
        if turn % 4 == 3:
            assert agreed(page).experiment.target in columns
        assert page.get_by_test_id("stException").count() == 0
