import re

import pytest
from playwright.sync_api import expect
from plotly.offline import get_plotlyjs_version

from benchmarks.harness import DRAWN
from tests.browser.acting import (
    PHONE,
    UPLOADER,
    address,
    choose,
    control,
    next_view,
    toggle_scaling,
    unchanged,
    upload,
    wait_for_view,
)
from tests.browser.looking import box, step, type_into
from tests.support import AWKWARD, awkward_table


@pytest.mark.parametrize("link", ["", "alpha=0.2", "lesson=big-data&revealed=true"])
def test_the_first_screen_needs_no_scrolling(visit, link):
    page = visit(link)
    for part in (".gd-controls", ".gd-panels", "[data-box=iterations]", ".st-key-method"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)


def test_on_a_phone_the_settings_are_behind_a_labelled_button(visit):
    page = visit(wait=".gd-j:not(:empty)", **PHONE)
    for part in (".gd-verdict", "[data-box=alpha]", "[data-box=iterations]", "[data-panel=fit]"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.9)
    button = page.get_by_test_id("stExpandSidebarButton")
    assert "Settings" in button.aria_snapshot()
    page.get_by_role("button", name="Landscape").tap()
    button.tap()
    expect(control(page, "scale")).to_be_in_viewport(ratio=1)
    chart = page.locator("[data-panel=landscape]").bounding_box()
    page.touchscreen.tap(340, chart["y"] + chart["height"] / 2)  # beside the sidebar, to close it
    expect(control(page, "scale")).not_to_be_in_viewport()
    assert unchanged(page)
    type_into(page, "alpha", "0.05")
    expect(page).to_have_url(re.compile("alpha=0.05&iterations=1000$"))
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")


def test_on_a_phone_the_next_link_opens_with_the_settings_closed(visit):
    page = visit(wait=".gd-j:not(:empty)", **PHONE)
    page.get_by_test_id("stExpandSidebarButton").tap()
    expect(control(page, "scale")).to_be_in_viewport()
    page.goto(f"{page.home}/?lesson=too-far")
    page.get_by_role("button", name="Reveal").tap()
    expect(page).to_have_url(re.compile("revealed=true"))


def test_scripts_come_compressed_and_plotly_once_from_the_installed_package(visit):
    page = visit("tab=surface", wait=".gd-single canvas", fresh=True)
    sizes = page.evaluate(
        """performance.getEntriesByType("resource").filter(({ name }) => name.endsWith(".js"))
        .map((file) => [file.encodedBodySize, file.decodedBodySize])"""
    )
    assert all(sent < size / 2 for sent, size in sizes if size > 50_000)
    assert page.evaluate("Plotly.version") == get_plotlyjs_version()
    fetched = """performance.getEntriesByType("resource")
        .filter(({ name }) => /plotly.min|PlotlyChart/.test(name)).map((it) => it.transferSize)"""
    (first,) = page.evaluate(fetched)
    page.goto(f"{page.home}/?alpha=0.05")
    page.wait_for_selector(DRAWN)
    assert 1_000_000 < first < 1_600_000
    assert page.evaluate(fetched) == [0]


def test_leaving_a_lesson_by_the_player_moves_no_slider_and_can_be_undone(visit):
    page = visit("lesson=one-parameter&revealed=true", wait=".st-key-lesson .stAlert")
    place = box(page, "alpha").bounding_box()
    type_into(page, "alpha", "0.01")
    wait_for_view(page)
    assert box(page, "alpha").bounding_box() == place
    page.get_by_role("button", name="Back to it").click()
    expect(page).to_have_url(re.compile(r"\?lesson=one-parameter&revealed=true$"))


def test_a_link_brings_its_tab_into_view(visit):
    page = visit("tab=arithmetic", wait=".katex", **PHONE)
    expect(page.locator(".katex").first).to_be_in_viewport()


def test_a_change_of_alpha_needs_no_rerun(visit):
    page = visit(wait=".gd-table")
    page.sent.clear()
    type_into(page, "iterations", "1")
    expect(page.locator(".gd-table").first).to_contain_text("5.96798")  # 0.1 · Σ mpg·wt / 32
    wait_for_view(page)
    assert [type(frame) for frame in page.sent] == [str]  # Streamlit's own frames are bytes


def test_a_long_run_shows_progress_and_gives_way(visit):
    page = visit("scale=true&batch_size=1&alpha=0.01&iterations=5")
    type_into(page, "iterations", "10000000")
    expect(page.get_by_role("progressbar")).to_be_visible()
    type_into(page, "iterations", "2")
    expect(page.locator(".gd-step")).to_contain_text("64 of 64")
    expect(page.get_by_role("progressbar")).to_have_count(0)


def test_a_click_takes_a_learning_rate_and_the_surface_draws(visit):
    page = visit("tab=learning-rate", wait=".gd-single")
    page.get_by_role("tabpanel").get_by_role("figure", name=re.compile("lowest cost")).click()
    expect(page).to_have_url(re.compile(r"alpha=0\.00\d+&"))
    page.get_by_role("tab", name="Surface").click()
    expect(page.get_by_role("figure", name="J as a surface")).to_be_visible()


def test_awkward_names_stay_text_everywhere(visit, tmp_path):
    frame = awkward_table().set_axis([f"<b>{row}</b>" for row in range(40)])
    file_name = "![x](y.png) <i>.csv"
    page = visit("data=upload", wait=UPLOADER)
    upload(page, file_name, frame.to_csv().encode())
    for name in (AWKWARD[0], AWKWARD[-1]):
        expect(page.locator("[data-panel=fit]")).to_contain_text(name)
    with next_view(page):
        toggle_scaling(page)

    for name in AWKWARD[1:-1]:
        with next_view(page):
            control(page, "features").locator("input").click()
            page.get_by_role("option", name=name, exact=True).click()
        page.keyboard.press("Escape")
        expect(page.locator(".gd-equation")).to_contain_text(name)
        expect(page.locator(".gd-table").first).to_contain_text(name)
    for tab, words in [
        ("Arithmetic", AWKWARD[3]),
        ("Data", "How the file"),
        ("Download", file_name),
    ]:
        page.get_by_role("tab", name=tab).click()
        expect(page.get_by_role("tabpanel", name=tab)).to_contain_text(words)
        assert page.locator("[data-testid=stMain] :is(img, a[href])").count() == 0
    for name in AWKWARD:
        expect(page.get_by_role("tabpanel")).to_contain_text(name)

    with page.expect_download() as download:
        page.get_by_role("button", name="Player (HTML)").click()
    download.value.save_as(tmp_path / "run.html")
    saved = visit((tmp_path / "run.html").as_uri(), offline=True)
    for name in [*AWKWARD, file_name]:
        expect(saved.locator("body")).to_contain_text(name)
    saved.keyboard.press("Home")
    saved.keyboard.press("ArrowRight")
    assert step(saved) == 1
    assert len([url for url in saved.requests if not url.startswith("data:")]) == 1
    assert not [url for url in page.requests if re.search(r"/(x|img\.png|y\.png)$", url)]


def test_a_fault_in_a_link_stays_text(visit):
    page = visit(
        "rule=![a](b.png)+www.a.example+a@b.example+:smile:+$x$&features=[l](m)", wait=".stAlert"
    )
    expect(page.locator(".st-key-notices")).to_contain_text(
        "![a](b.png) www.a.example a@b.example :smile: $x$"
    )
    assert page.locator(".st-key-notices :is(img, a, .katex)").count() == 0


def test_replacing_a_file_keeps_the_controls_true_and_a_bad_one_loses_nothing(visit):
    page = visit("data=upload&tab=data", wait=UPLOADER)
    for round_ in range(6):
        upload(page, "data.csv", f"x,y{round_}\n1.5,2\n3,5\n4,9\n".encode())
        expect(page.locator(".gd-equation")).to_contain_text(f"y{round_} =")
        expect(box(page, "alpha")).to_have_value("0.1")
        expect(control(page, "scale").locator("input")).to_be_checked()
    type_into(page, "alpha", "0.25")
    expect(page).to_have_url(re.compile("scale=true&alpha=0.25"))
    upload(page, "bad.csv", b"%PDF-1.4")
    expect(page.get_by_text("could not be read")).to_be_visible()
    expect(page.locator(".gd-equation")).to_contain_text("y5 =")
    expect(box(page, "alpha")).to_have_value("0.25")


def test_an_override_can_be_taken_back_and_ends_with_its_file(visit):
    page = visit("data=upload&tab=data", wait=UPLOADER, viewport={"width": 1366, "height": 1600})
    upload(page, "a.csv", b"x,y\n1.5,2\n3,5\n4,9\n")
    with next_view(page):
        page.get_by_text("The whole file").click()
    for choice, in_link in [("semicolon", True), ("As found", False), ("semicolon", True)]:
        choose(page, "reading-separator", choice)
        assert ("separator" in address(page)) == in_link
    upload(page, "b.csv", b"u,v\n1.5,2\n3,5\n4,9\n")
    expect(page.locator(".gd-equation")).to_contain_text("v =")
    type_into(page, "alpha", "0.25")
    expect(page).to_have_url(re.compile(r"\?data=upload&target=v&features=u&scale=true&alpha=0.25"))


def test_controls_keep_the_focus_so_that_the_keyboard_is_enough(visit):
    page = visit(wait="[role=tab]")
    for focused, key, links in [
        (control(page, "scale").locator("input"), "Space", ["scale=true", "scale=false"]),
        (page.get_by_role("tab").first, "ArrowRight", ["tab=compare", "tab=learning-rate"]),
    ]:
        focused.focus()
        for link in links:
            with next_view(page):
                page.keyboard.press(key)
            expect(page).to_have_url(re.compile(link))
    type_into(page, "iterations", "7")
    expect(page).to_have_url(re.compile("iterations=7"))
    expect(box(page, "iterations")).to_be_focused()
