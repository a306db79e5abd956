import pytest
from playwright.sync_api import expect

from benchmarks.harness import BROWSERS, DRAWN, PROJECTOR, chromium, serving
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


@pytest.fixture
def visit(browser, server):
    """Opens a link. Any script error, traceback or request to another host fails the test."""
    pages, faults = [], []

    def visit(link="", wait=DRAWN, at=None, **options):
        options = {"viewport": PROJECTOR, "reduced_motion": "reduce"} | options
        page = browser.new_context(**options).new_page()
        page.requests, page.sent = [], []
        page.on("pageerror", faults.append)
        page.on("request", lambda request: page.requests.append(request.url))
        page.on("websocket", lambda socket: socket.on("framesent", lambda f: page.sent.append(f)))
        page.home = at or server.url
        page.goto(link if link.startswith("file:") else f"{page.home}/?{link}")
        page.wait_for_selector(wait, state="attached", timeout=90_000)
        pages.append(page)
        return page

    yield visit
    for page in pages:
        local = (page.home, "data:", "blob:", "file:")
        faults += [url for url in page.requests if not url.startswith(local)]
        faults += page.get_by_test_id("stException").all_inner_texts()
        page.context.close()
    assert not faults
