"""The saved player, from a file and with no network."""

import pytest
from playwright.sync_api import expect

import gdcore
from gdcore.export import variants
from gdcore.export.standalone import standalone_html
from tests.browser.acting import PHONE, download, zoom
from tests.browser.looking import Panel, along, box, near, textbook, type_into
from tests.support import AWKWARD, awkward_table, cars


@pytest.fixture
def opened(visit, tmp_path):
    def opened(*runs, answers=True, **options):
        path = tmp_path / "run.html"
        path.write_text(standalone_html(runs, "mine", (0, 1), False, answers))
        return visit(path.as_uri(), offline=True, **options)

    return opened


def shows_the_run(page, scale):
    alpha = float(box(page, "alpha").input_value())
    landscape, end = Panel(page, "landscape"), textbook(["wt"], scale, alpha, 8)[2][-1:]
    near(landscape.drawn("path now"), landscape.pixels(*end.T))
    verdict = cars(scale=scale, alpha=alpha, iterations=8).verdict.text
    expect(page.locator(".gd-verdict")).to_have_text(verdict)
    expect(page.locator("#settings")).to_contain_text(f"alpha={alpha}")
    return alpha


def test_dragging_toggling_and_undoing(opened):
    page = opened(cars(alpha=0.05, iterations=8))
    scaling = page.get_by_label("Scale the features")
    page.mouse.move(*along(page, "Learning rate", 0.3))
    page.mouse.down()
    page.mouse.move(*along(page, "Learning rate", 0.6), steps=5)
    large = shows_the_run(page, True)
    page.mouse.up()
    assert 1 < large == shows_the_run(page, True)

    scaling.uncheck()
    expect(page.locator(".gd-notice")).to_contain_text(f"no raw run at α = {large}")
    expect(page.locator(".gd-judgement")).to_have_attribute("data-tone", "bad")
    scaling.check()
    assert shows_the_run(page, True) == large
    type_into(page, "alpha", "0,05")
    scaling.uncheck()
    assert shows_the_run(page, False) == 0.05
    expect(page.locator(".gd-notice")).to_be_hidden()

    type_into(page, "alpha", "fast")
    expect(page.locator(".gd-notice")).to_contain_text("must be a number")
    assert shows_the_run(page, False) == 0.05
    for _ in range(8):
        page.get_by_role("slider", name="Learning rate").press("ArrowLeft")
    assert shows_the_run(page, False) < 0.05


def test_each_key_press_reaches_the_next_alpha_and_so_the_limit(opened):
    page = opened(cars(scale=False, alpha=0.1, iterations=8), answers=False)
    reached = []
    for _ in range(7):
        page.get_by_role("slider", name="Learning rate").press("ArrowRight")
        reached.append(box(page, "alpha").input_value())
    assert reached == ["0.11", "0.12", "0.13", "0.14", "0.15", "0.16", "0.17"]


def test_a_remedy_leads_to_its_run(opened):
    run = cars(alpha=2.5, iterations=100)
    page, remedy = opened(run), run.verdict.remedies[0]
    page.get_by_role("button", name=remedy.label).click()
    expect(page.locator(".gd-verdict")).to_have_text(run.refit(**remedy.changes).verdict.text)


@pytest.mark.parametrize("seconds", [0, variants.MOST_SECONDS])
def test_it_offers_only_what_it_can_do(opened, monkeypatch, seconds):
    monkeypatch.setattr(variants, "MOST_SECONDS", seconds)
    page = opened(cars(["wt", "hp"], ridge=1, alpha=0.1, iterations=8), **PHONE)
    assert page.locator("[data-box]:visible").count() == bool(seconds)
    assert page.get_by_label("Scale the features").is_visible() == bool(seconds)
    page.get_by_role("button", name="Landscape", exact=True).click()
    assert not page.locator(":is(.gd-hint, .gd-grip, .gd-pickers, .gd-handle):visible").count()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_it_zooms_and_gives_pictures_but_no_animation(opened):
    page = opened(cars(alpha=0.1, iterations=8))
    landscape = Panel(page, "landscape")
    zoom(page, landscape, (5, 15), (-2, -7))
    ticks = landscape.ticks()[0]
    assert "0" not in dict(ticks)
    type_into(page, "alpha", "0.2")
    expect(page.locator("#settings")).not_to_contain_text("alpha=0.1,")
    assert landscape.ticks()[0] == ticks
    assert download(page, page.get_by_role("button", name="Landscape (PNG)"))[1].width == 1920
    expect(page.get_by_role("button", name="Animation")).to_have_count(0)


def test_names_stay_text_in_every_run(opened):
    page = opened(gdcore.fit(awkward_table(), AWKWARD[-1], alpha=0.1, iterations=8))
    page.get_by_label("Scale the features").uncheck()
    for name in AWKWARD[:-1]:
        expect(page.locator("#coefficients")).to_contain_text(name)
    expect(page.locator("#settings")).to_contain_text(AWKWARD[1])
    assert page.locator("img, a").count() == 0
    assert len([url for url in page.requests if not url.startswith("data:")]) == 1
