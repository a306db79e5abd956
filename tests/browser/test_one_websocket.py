"""The page on a host that passes only Streamlit's own paths, and so only its WebSocket."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks.harness import serving
from benchmarks.proxy import NOT_STREAMLITS, REFUSALS, proxying
from tests.browser.acting import (
    address,
    click,
    download,
    hold,
    next_view,
    toggle_scaling,
    wait_for_view,
)
from tests.browser.looking import Panel, along, box, near, type_into
from tests.browser.test_points import LINK, THREE, back, cell, points
from tests.browser.test_recovery import both_carry_on, cut_two_visitors


@pytest.fixture
def host(server):
    with proxying(server.url) as proxy:
        proxy.blocked = NOT_STREAMLITS
        yield proxy


def is_direct(page):
    return page.evaluate("gdcorePage.channel.direct && !gdcorePage.channel.relay.isOpen")


@pytest.mark.parametrize("refusal", REFUSALS)
def test_the_page_works_however_the_channel_is_blocked(visit, host, refusal):
    host.refusal = refusal
    page = visit(at=host.url)
    type_into(page, "alpha", "0.5")
    expect(page.locator(".gd-verdict")).to_contain_text("Diverged")
    assert not is_direct(page)


def test_quick_actions_all_count_and_back_undoes_them(visit, host):
    page = visit("iterations=1", at=host.url)
    assert page.locator(".gd-player").bounding_box()["y"] < 20  # the relay takes no room
    table = page.get_by_role("region", name="Coefficients")
    expect(table).to_contain_text("2.00906")
    type_into(page, "alpha", "0.02")
    toggle_scaling(page)
    type_into(page, "alpha", "0.05")
    toggle_scaling(page)
    expect(page).to_have_url(re.compile("scale=false&alpha=0.05"))
    expect(table).to_contain_text("1.00453")
    with next_view(page):
        type_into(page, "iterations", "2")
    back(page)
    expect(box(page, "iterations")).to_have_value("1")
    click(page, "Scale")
    assert address(page)["scale"] == ["true"]


def test_a_tap_that_ends_typing_does_both_and_a_dialog_stays_open(visit, host):
    page = visit(at=host.url, has_touch=True)
    box(page, "alpha").fill("0.05")
    page.get_by_role("tab", name="Compare").tap()  # Streamlit makes one rerun of the two
    expect(page).to_have_url(re.compile("alpha=0.05.*tab=compare"))
    page.get_by_role("button", name="Share").click()
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("tab=compare")
    wait_for_view(page)
    page.evaluate("gdcorePage.channel.relay.send()")  # an acknowledgement, if none was due
    dialog.get_by_test_id("stRadio").locator("label").last.click()
    expect(dialog).to_contain_text("answers=")


def test_a_drag_shows_on_release(visit, host):
    page = visit(LINK, at=host.url)
    hold(page, *Panel(page, "fit").pixels([3, 2.5], [5, 1]))
    page.mouse.up()
    near(points(page), [[1, 2], [2, 4], [2.5, 1]], 0.03)
    cell(page, "y", 1).fill("3")
    page.keyboard.press("Enter")
    assert points(page)[0] == [1, 3]
    back(page), back(page)
    assert points(page) == THREE

    hold(page, along(page, "Learning rate", 0.5), along(page, "Learning rate", 0.3))
    held = box(page, "alpha").input_value()
    assert held != "0.5" == address(page)["alpha"][0]
    page.mouse.up()
    wait_for_view(page)
    assert address(page)["alpha"] == [held]


def test_a_long_run_gives_way_to_the_player_and_to_the_sidebar(visit, host):
    page = visit("scale=true&batch_size=1&alpha=0.01&iterations=5", at=host.url)
    progress = page.get_by_text("Descending…")
    type_into(page, "iterations", "10000000")
    expect(progress).to_be_visible()
    toggle_scaling(page)
    type_into(page, "iterations", "7")
    expect(page).to_have_url(re.compile("scale=false.*iterations=7&"))
    expect(progress).to_be_hidden()
    page.go_back()  # and the long run never reached the address
    expect(box(page, "iterations")).to_have_value("5")


def test_the_animation_is_made_or_else_says_why_not(visit, host):
    page = visit("tab=download&iterations=1", at=host.url)
    button = page.get_by_role("button", name="Animation (GIF)")
    assert download(page, button)[1].n_frames > 1
    host.blocked += "|gdcore-animation"
    button.click()
    expect(page.locator(".gd-slides")).to_contain_text("Its frames did not reach the server")


def test_the_page_returns_to_the_channel_once_that_passes(visit, host):
    host.blocked = None
    page = visit(at=host.url)
    host.blocked = NOT_STREAMLITS
    host.cut()
    type_into(page, "alpha", "0.05")
    host.down = False
    expect(page).to_have_url(re.compile("alpha=0.05"))
    host.blocked = None
    page.wait_for_function("gdcorePage.channel.direct")
    with next_view(page):
        toggle_scaling(page)
    assert is_direct(page)
    assert [address(page)[key] for key in ("alpha", "scale")] == [["0.05"], ["true"]]


def test_the_page_comes_back_from_a_restart(visit):
    with serving() as first, proxying(first.url) as proxy:
        proxy.blocked = NOT_STREAMLITS
        pages = cut_two_visitors(visit, proxy)
        expect(pages[0].get_by_text("Reconnecting…")).to_be_visible()
        first.stop()
        with serving(port=urlsplit(first.url).port):
            both_carry_on(*pages, proxy)
