import re
import time
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect

from benchmarks.harness import serving
from tests.browser.looking import step, type_into
from tests.support import AWKWARD, awkward_table


@pytest.mark.parametrize("link", ["", "alpha=0.2", "lesson=big-data&revealed=true"])
def test_the_first_screen_needs_no_scrolling(visit, link):
    page = visit(link)
    for part in (".st-key-verdict", ".gd-controls", ".gd-panels", ".st-key-iterations"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)


def test_the_panels_stack_on_a_phone(visit):
    page = visit(viewport={"width": 390, "height": 800})
    boxes = [figure.bounding_box() for figure in page.locator(".gd-panels figure").all()]
    assert len({box["x"] for box in boxes}) == 1
    assert 300 < boxes[0]["x"] + boxes[0]["width"] <= 390
    expect(page.get_by_role("img", name="Cost. The cost goes from 219.4 to 4.349")).to_be_attached()


def test_back_forward_and_reload_follow_the_address_bar(visit):
    page, box = visit(), ".st-key-alpha input"
    for alpha in ("1.5e-7", "0.2"):
        before = page.url
        type_into(page, "alpha", alpha)
        expect(page).not_to_have_url(before)
    page.go_back()
    expect(page.locator(box)).to_have_value(re.compile(r"1\.5e-0?7"))
    page.go_back()
    expect(page.locator(".gd-j")).to_have_text("J = 4.349")
    page.go_forward()
    expect(page.locator(box)).to_have_value(re.compile(r"1\.5e-0?7"))
    page.get_by_label("J − least, log axis").check()
    expect(page).to_have_url(re.compile("cost=log"))
    page.reload()
    expect(page.locator("[data-panel=cost] .ytitle")).to_have_text("J − least cost")
    expect(page.locator(box)).to_have_value(re.compile(r"1\.5e-0?7"))


def test_a_long_run_shows_progress_and_gives_way(visit):
    page = visit("scale=true&batch_size=1&alpha=0.01&iterations=5")
    type_into(page, "iterations", "10000000")
    expect(page.get_by_role("progressbar")).to_be_visible()
    type_into(page, "iterations", "2")
    expect(page.locator(".gd-step")).to_contain_text("64 of 64")
    expect(page.get_by_role("progressbar")).to_have_count(0)


def test_a_click_takes_a_learning_rate_and_the_surface_draws(visit):
    page = visit("tab=learning-rate", wait=".gd-single .point")
    page.locator(".gd-single .point").nth(30).click(force=True)
    expect(page).to_have_url(re.compile(r"alpha=0\.00\d+&"))
    page.get_by_role("tab", name="Surface").click()
    expect(page.locator(".gd-single canvas").first).to_be_visible()


def test_awkward_names_stay_text_everywhere(visit, tmp_path):
    frame = awkward_table().set_axis([f"<b>{row}</b>" for row in range(40)])
    file = {
        "name": "![x](y.png) <i>.csv",
        "mimeType": "text/csv",
        "buffer": frame.to_csv().encode(),
    }
    page = visit("data=upload", wait="input[type=file]")
    page.set_input_files("input[type=file]", file)
    expect(page.locator("[data-panel=fit] .ytitle")).to_have_text(AWKWARD[-1])
    expect(page.locator("[data-panel=fit] .xtitle")).to_have_text(AWKWARD[0])
    page.locator("[data-panel=fit] .point").first.hover(force=True)
    expect(page.locator(".hovertext")).to_contain_text(re.compile(r"^<b>\d+</b>\*\*bold"))
    page.locator(".st-key-scale label").first.click()

    for name in AWKWARD[1:-1]:
        page.locator(".st-key-features input").click()
        page.get_by_role("option", name=name, exact=True).click()
        page.keyboard.press("Escape")
        expect(page.locator(".gd-equation")).to_contain_text(name)
        expect(page.locator(".gd-table").first).to_contain_text(name)
    for tab, words in [
        ("Arithmetic", AWKWARD[3]),
        ("Data", "How the file"),
        ("Download", file["name"]),
    ]:
        page.get_by_role("tab", name=tab).click()
        expect(page.get_by_role("tabpanel", name=tab)).to_contain_text(words)
        assert page.locator("[data-testid=stMain] :is(img, a[href])").count() == 0
    for name in AWKWARD:
        expect(page.get_by_test_id("stCaptionContainer").last).to_contain_text(name)

    with page.expect_download() as download:
        page.get_by_role("button", name="Player (HTML)").click()
    download.value.save_as(tmp_path / "run.html")
    saved = visit((tmp_path / "run.html").as_uri(), offline=True)
    for name in [*AWKWARD, file["name"]]:
        expect(saved.locator("body > p").last).to_contain_text(name)
    saved.keyboard.press("Home")
    saved.keyboard.press("ArrowRight")
    assert step(saved) == 1
    assert len(saved.requests) == 1
    assert not [url for url in page.requests if re.search(r"/(x|img\.png|y\.png)$", url)]


def test_a_fault_in_a_link_stays_text(visit):
    page = visit(
        "rule=![a](b.png)+www.a.example+a@b.example+:smile:+$x$&features=[l](m)", wait=".stAlert"
    )
    expect(page.locator(".st-key-notices")).to_contain_text(
        "![a](b.png) www.a.example a@b.example :smile: $x$"
    )
    assert page.locator(".st-key-notices :is(img, a, .katex)").count() == 0


def test_an_upload_is_released_once_its_visitor_has_gone(browser):
    with serving("app.py", "--server.disconnectedSessionTTL=1") as server:

        def held():
            with urlopen(f"{server.url}/_stcore/metrics") as response:
                return re.search(r"UploadedFileManager.*} [1-9]", response.read().decode())

        page = browser.new_page()
        page.goto(f"{server.url}/?data=upload")
        file = {"name": "a.csv", "mimeType": "text/csv", "buffer": b"x,y\n1,2\n3,5\n4,9\n"}
        page.set_input_files("input[type=file]", file)
        page.wait_for_selector(".gd-marker")
        assert held()
        page.close()
        assert any(time.sleep(0.5) or not held() for _ in range(120))


def upload(page, name, content):
    page.set_input_files("input[type=file]", {"name": name, "mimeType": "", "buffer": content})


def test_replacing_a_file_keeps_the_controls_true_and_a_bad_one_loses_nothing(visit):
    page = visit("data=upload&tab=data", wait="input[type=file]")
    for round_ in range(6):
        upload(page, "data.csv", f"x,y{round_}\n1.5,2\n3,5\n4,9\n".encode())
        expect(page.locator(".gd-equation")).to_contain_text(f"y{round_} =")
        expect(page.locator(".st-key-alpha input")).to_have_value("0.1")
        expect(page.locator(".st-key-scale input")).to_be_checked()
    type_into(page, "alpha", "0.25")
    expect(page).to_have_url(re.compile("scale=true&alpha=0.25"))
    upload(page, "bad.csv", b"%PDF-1.4")
    expect(page.get_by_text("could not be read")).to_be_visible()
    expect(page.locator(".gd-equation")).to_contain_text("y5 =")
    expect(page.locator(".st-key-alpha input")).to_have_value("0.25")


def test_an_override_can_be_taken_back_and_ends_with_its_file(visit):
    page = visit(
        "data=upload&tab=data", wait="input[type=file]", viewport={"width": 1366, "height": 1600}
    )
    upload(page, "a.csv", b"x,y\n1.5,2\n3,5\n4,9\n")
    for choice, in_link in [("semicolon", True), ("As found", False), ("semicolon", True)]:
        page.get_by_role("combobox", name="Separator").click()
        page.get_by_role("option", name=choice).click()
        page.wait_for_function(f"location.search.includes('separator') === {str(in_link).lower()}")
    upload(page, "b.csv", b"u,v\n1.5,2\n3,5\n4,9\n")
    expect(page.locator(".gd-equation")).to_contain_text("v =")
    type_into(page, "alpha", "0.25")
    expect(page).to_have_url(re.compile(r"\?data=upload&target=v&features=u&scale=true&alpha=0.25"))


def test_controls_keep_the_focus_so_that_the_keyboard_is_enough(visit):
    page = visit()
    for selector, key, links in [
        (".st-key-alpha_slider input", "ArrowLeft", ["alpha=0.07&", "alpha=0.05&"]),
        (".st-key-scale input", "Space", ["scale=true", "scale=false"]),
        ("[role=tab][aria-selected=true]", "ArrowRight", ["tab=compare", "tab=learning-rate"]),
    ]:
        page.locator(selector).focus()
        for link in links:
            page.keyboard.press(key)
            expect(page).to_have_url(re.compile(link))
            page.wait_for_timeout(300)
    type_into(page, "iterations", "7")
    expect(page).to_have_url(re.compile("iterations=7"))
    expect(page.locator(".st-key-iterations input")).to_be_focused()
