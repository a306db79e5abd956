from collections import defaultdict
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks.harness import BROWSERS, DRAWN, PROJECTOR, chromium, serving
from benchmarks.proxy import proxying
from tests.browser.acting import wait_for_view
from tests.support import program

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def browser():
    program(*BROWSERS)
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def server(browser):
    with serving() as server:
        yield server


@pytest.fixture(scope="package")
def slow_url(server):
    """The server, 100 ms away in each direction."""
    with proxying(server.url, 0.1) as proxy:
        yield proxy.url


@pytest.fixture(scope="package")
def idle_tabs(browser):
    """Tabs that tests have finished with, by kind. A new tab takes three times as long to load."""
    return defaultdict(list)


@pytest.fixture
def open_tab(browser, idle_tabs):
    """Lends a blank tab. Any script error or traceback in it fails the test."""
    faults = []

    def give_back(page, kind):
        faults.extend([*page.errors, *page.get_by_test_id("stException").all_inner_texts()])
        if page.url.startswith("http"):
            page.evaluate("localStorage.clear(), sessionStorage.clear()")
        page.goto("about:blank")
        page.unroute_all()
        page.mouse.up()
        page.mouse.move(0, 0)
        page.context.clear_cookies()
        page.context.new_cdp_session(page).send("Page.resetNavigationHistory")
        idle_tabs[kind].append(page)

    def open_tab(
        url, fresh=False, viewport=PROJECTOR, motion=False, color_scheme="light", **options
    ):
        kind = urlsplit(url).hostname, *sorted(options.items())
        reuse = idle_tabs[kind] and not fresh
        page = idle_tabs[kind].pop() if reuse else new_tab(browser, **options)
        page.errors, page.requests, page.sent = [], [], []
        lent.callback(give_back, page, kind)
        page.set_viewport_size(viewport)
        reduced_motion = "no-preference" if motion else "reduce"
        page.emulate_media(reduced_motion=reduced_motion, color_scheme=color_scheme)
        page.goto(url)
        return page

    with ExitStack() as lent:
        yield open_tab
    assert not faults


def new_tab(browser, **options):
    page = browser.new_context(**options).new_page()
    page.on("pageerror", lambda error: page.errors.append(error))
    page.on("request", lambda request: page.requests.append(request.url))
    page.on("websocket", lambda socket: socket.on("framesent", lambda f: page.sent.append(f)))
    return page


@pytest.fixture
def visit(open_tab, server):
    """Opens a link, and waits until it is drawn. A request to another host fails the test."""
    pages = []

    def visit(link="", wait=DRAWN, at=None, **options):
        home, saved = at or server.url, link.startswith("file:")
        pages.append(page := open_tab(link if saved else f"{home}/?{link}", **options))
        page.home = home
        page.wait_for_selector(wait, state="attached", timeout=90_000)
        if not saved:
            wait_for_view(page)
        return page

    yield visit
    for page in pages:
        local = (page.home, "data:", "blob:", "file:")
        assert not [url for url in page.requests if not url.startswith(local)]
