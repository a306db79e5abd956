"""The recipes of docs/serving.md: in another site's frame, and behind a proxy that changes Host."""

import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks.harness import DRAWN, serving
from benchmarks.proxy import proxying
from tests.browser.acting import UPLOADER, address, toggle_scaling, upload, wait_for_view
from tests.browser.looking import box, type_into
from tests.browser.test_recovery import TABLE
from tests.support import ROOT

MANUAL = (ROOT / "docs" / "serving.md").read_text()


def flags_with(option):
    """The flags of the manual's command that has this option."""
    [command] = [block for block in re.findall(r"```sh(.*?)```", MANUAL, re.S) if option in block]
    return command.split()[1:]


@pytest.fixture(scope="module")
def hosted(browser):
    flags = [*flags_with("xsrfCookieSameSite"), *flags_with("corsAllowedOrigins")]
    # Chromium takes any name under `localhost` for this computer, and Streamlit does not.
    flags = [flag.replace("example.edu", "localhost") for flag in flags]
    # Given an origin that it was not told of, Streamlit would look this machine up on the network.
    options = dict(zip(flags[::2], flags[1::2], strict=True))
    assert options["--server.corsAllowedOrigins"] == "https://class.localhost"
    with serving("app.py", *flags) as server:
        yield server


@pytest.fixture
def course_page(open_tab, hosted, tmp_path):
    """The manual's page, on `localhost`, which frames the dashboard on 127.0.0.1: another site."""
    [page] = re.findall(r"```html(.*?)```", MANUAL, re.S)
    (tmp_path / "index.html").write_text(page.replace("https://class.example.edu", hosted.url))
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        threading.Thread(target=site.serve_forever).start()
        yield lambda link: open_tab(f"http://localhost:{site.server_port}/?{link}")
        site.shutdown()


def framed(page, wait=DRAWN):
    page.frame_locator("iframe").locator(wait).first.wait_for(state="attached", timeout=90_000)
    wait_for_view(page.frames[1])
    return page.frames[1]


def test_a_course_page_follows_the_frame_through_a_change_back_and_a_reload(course_page):
    page = course_page("embed_options=light_theme&alpha=0.02")
    frame = framed(page)
    expect(frame.get_by_test_id("stAlert")).to_have_count(0)
    type_into(frame, "alpha", "0.03")
    expect(page).to_have_url(re.compile("alpha=0.03"))
    toggle_scaling(frame)
    expect(page).to_have_url(re.compile("scale=true"))
    page.evaluate("history.back()")
    expect(page).to_have_url(re.compile("scale=false&alpha=0.03"))

    page.reload()
    frame = framed(page)
    expect(box(frame, "alpha")).to_have_value("0.03")
    frame.get_by_role("tab", name="Download").click()
    expect(page).to_have_url(re.compile("tab=download"))
    kept = {key: address(frame)[key] for key in ("embed", "embed_options")}
    assert kept == {"embed": ["true"], "embed_options": ["light_theme"]}
    for label in ("NumPy script", "Fit (PNG)"):
        with page.expect_download() as download:
            frame.get_by_role("button", name=label).click()
        assert download.value.path().stat().st_size > 100


def test_a_file_is_uploaded_in_another_sites_frame(course_page):
    frame = framed(course_page("data=upload"), UPLOADER)
    upload(frame, "a.csv", TABLE)
    expect(frame.locator(".gd-equation")).to_contain_text("y =")


@pytest.mark.parametrize("host", ["127.0.0.1:8501", "gdcore"])
def test_both_websockets_and_an_upload_pass_a_proxy_that_rewrites_the_host(visit, hosted, host):
    with proxying(hosted.url) as proxy:
        proxy.host = host
        public = f"http://class.localhost:{urlsplit(proxy.url).port}"
        page = visit("data=upload", wait=UPLOADER, at=public, fresh=True)
        upload(page, "a.csv", TABLE)
        expect(page.locator(".gd-equation")).to_contain_text("y =")
        page.wait_for_function("gdcorePage.channel.direct")
