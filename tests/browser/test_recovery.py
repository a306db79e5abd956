"""The page draws behind any proxy, and comes back by itself from a cut or a restart."""

import re
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks.harness import serving
from benchmarks.proxy import proxying
from tests.browser.acting import address, settle, toggle_scaling, upload
from tests.browser.looking import box, type_into

TABLE = b"x,y\n1,2\n3,5\n4,9\n"


def use(page):
    type_into(page, "alpha", "0.05")
    toggle_scaling(page)
    expect(page).to_have_url(re.compile(r"/class/a/\?.*scale=true&alpha=0.05"))


def test_behind_a_proxy_that_strips_a_prefix(visit, server):
    with proxying(server.url, prefix="/class/a") as proxy:
        use(visit(at=proxy.url))


def test_under_a_base_path(visit):
    with serving("app.py", "--server.baseUrlPath=class/a") as server:
        use(visit(at=f"{server.url}/class/a"))


def test_a_failed_download_of_the_script_is_tried_again(browser, server):
    page = browser.new_page()
    page.route("**/plotly.min.js", lambda route: route.abort())
    page.goto(server.url)
    expect(page.get_by_text("The charts could not be loaded")).to_be_visible()
    page.unroute("**/plotly.min.js")
    expect(page.locator(".gd-verdict")).to_contain_text("Converged")
    expect(page.get_by_text("The charts could not be loaded")).to_have_count(0)
    page.close()


def test_an_action_during_a_cut_counts_and_the_upload_lasts(visit, server):
    with proxying(server.url) as proxy:
        page = visit("data=upload", wait="input[type=file]", at=proxy.url)
        upload(page, "a.csv", TABLE)
        expect(box(page, "alpha")).to_have_value("0.1")
        page.wait_for_selector("[class*='st-key-scale--'] label")  # its script has been fetched
        settle(page)
        proxy.cut()
        expect(page.get_by_text("Reconnecting…")).to_be_visible()
        type_into(page, "alpha", "0.05")
        proxy.down = False
        toggle_scaling(page)
        expect(page).to_have_url(re.compile("features=x&scale=false&alpha=0.05"))
        expect(page.locator(".gd-equation")).to_contain_text("y =")


@pytest.mark.parametrize("how", ["a restart", "a long sleep"])
def test_the_first_action_counts_after(visit, how):
    with ExitStack() as first, ExitStack() as later:
        server = first.enter_context(serving("app.py", "--server.disconnectedSessionTTL=1"))
        proxy = later.enter_context(proxying(server.url))
        page = visit("alpha=0.02", at=proxy.url)
        type_into(page, "alpha", "0.03")
        settle(page)
        proxy.cut()
        type_into(page, "iterations", "77")
        if how == "a restart":
            first.close()
            later.enter_context(serving(port=urlsplit(server.url).port))
        else:
            page.wait_for_timeout(2500)
        proxy.down = False
        toggle_scaling(page)
        settle(page)
        kept = {key: address(page)[key] for key in ("alpha", "iterations", "scale")}
        assert kept == {"alpha": ["0.03"], "iterations": ["77"], "scale": ["true"]}
        expect(page.locator(".gd-step")).to_contain_text("77")
