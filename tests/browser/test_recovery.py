"""The page draws behind any proxy, and comes back by itself from a cut or a restart."""

import re
from urllib.parse import urlsplit
from urllib.request import urlopen

from playwright.sync_api import expect

from benchmarks.harness import serving, wait_until
from benchmarks.proxy import proxying
from tests.browser.acting import UPLOADER, address, toggle_scaling, upload, wait_for_view
from tests.browser.looking import box, type_into
from tests.browser.test_upload import DAYS, has_the_setup, with_a_setup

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


def test_a_failed_download_of_the_script_is_tried_again(open_tab, server):
    page = open_tab("about:blank", fresh=True)
    page.route("**/plotly.min.js", lambda route: route.abort())
    page.goto(server.url)
    expect(page.get_by_text("The charts could not be loaded")).to_be_visible()
    page.unroute("**/plotly.min.js")
    expect(page.locator(".gd-verdict")).to_contain_text("Converged")
    expect(page.get_by_text("The charts could not be loaded")).to_have_count(0)


def test_an_action_during_a_cut_counts_and_the_upload_lasts(visit, server):
    with proxying(server.url) as proxy:
        page = visit("data=upload", wait=UPLOADER, at=proxy.url)
        upload(page, "a.csv", TABLE)
        expect(box(page, "alpha")).to_have_value("0.1")
        page.wait_for_selector("[class*='st-key-scale--'] label")  # its script has been fetched
        proxy.cut()
        expect(page.get_by_text("Reconnecting…")).to_be_visible()
        type_into(page, "alpha", "0.05")
        proxy.down = False
        toggle_scaling(page)
        expect(page).to_have_url(re.compile("features=x&scale=false&alpha=0.05"))
        expect(page.locator(".gd-equation")).to_contain_text("y =")


def has_any(server, metric):
    with urlopen(f"{server.url}/_stcore/metrics") as response:
        return re.search(rf"{metric}\S* [1-9]", response.read().decode())


def cut_two_visitors(visit, proxy):
    """Returns the tab of one who types during the cut, and that of one who had uploaded a file."""
    typing, uploading = visit("alpha=0.02", at=proxy.url), with_a_setup(visit, at=proxy.url)
    type_into(typing, "alpha", "0.03")
    wait_for_view(typing)
    proxy.cut()
    type_into(typing, "iterations", "77")
    return typing, uploading


def both_carry_on(typing, uploading, proxy):
    proxy.down = False
    toggle_scaling(typing)
    expect(typing).to_have_url(re.compile("scale=true"))
    wait_for_view(typing)
    kept = {key: address(typing)[key] for key in ("alpha", "iterations", "scale")}
    assert kept == {"alpha": ["0.03"], "iterations": ["77"], "scale": ["true"]}
    expect(typing.locator(".gd-step")).to_contain_text("77")

    expect(uploading.get_by_text("no longer has your file")).to_be_visible()
    expect(uploading.get_by_text("days.csv")).to_have_count(0)
    upload(uploading, "days.csv", DAYS)
    # Reconnecting gives new views too, and the hidden player still holds the last one's words.
    expect(uploading.locator(".st-key-file-in-use")).to_contain_text("days.csv")
    expect(uploading.locator(".gd-equation")).to_be_visible()
    has_the_setup(uploading)


def test_after_a_restart_the_first_action_counts_and_a_lost_file_is_asked_for(visit):
    with serving() as first, proxying(first.url) as proxy:
        pages = cut_two_visitors(visit, proxy)
        first.stop()
        with serving(port=urlsplit(first.url).port):
            both_carry_on(*pages, proxy)


def test_so_too_after_a_long_sleep_and_an_upload_is_freed_once_its_visitor_has_gone(visit):
    forgetful = serving("app.py", "--server.disconnectedSessionTTL=0")
    with forgetful as server, proxying(server.url) as proxy:
        pages = cut_two_visitors(visit, proxy)
        wait_until(lambda: not has_any(server, "active_sessions"))
        both_carry_on(*pages, proxy)
        assert wait_until(lambda: has_any(server, "UploadedFileManager"))
        pages[1].goto("about:blank")
        wait_until(lambda: not has_any(server, "UploadedFileManager"))
