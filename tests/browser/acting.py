"""Uses the page's controls as a visitor would."""

import io
from contextlib import contextmanager
from urllib.parse import parse_qs, urlsplit

from PIL import Image

from tests.browser.looking import PAINTED

PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
UPLOADER = "input[type=file]"


def _wait_for_number(page, name, after):
    page.evaluate(PAINTED)  # by when the page has heard of a resize or a scroll
    number = f"(after) => window.gdcorePage?.{name} > after && gdcorePage.{name}"
    return page.wait_for_function(number, arg=after, timeout=60_000).json_value()


def wait_for_view(page, after=0):
    """Returns the number of the View, once the whole page has drawn one above `after`."""
    return _wait_for_number(page, "drawn", after)


def wait_for_player(page, after=0):
    """The same for the player alone, as during a drag."""
    return _wait_for_number(page, "drawnInPlayer", after)


@contextmanager
def next_view(page):
    """Surrounds the use of a Streamlit control, of which the page knows only from the server."""
    before = wait_for_view(page)
    yield
    wait_for_view(page, before)


def control(page, name):
    return page.locator(f"[class*='st-key-{name}--']")


def toggle_scaling(page):
    control(page, "scale").locator("label").first.click()


def click(page, label):
    with next_view(page):
        page.get_by_role("button", name=label).first.click()


def choose(page, name, option):
    control(page, name).scroll_into_view_if_needed()  # first, since scrolling closes a list
    with next_view(page):
        control(page, name).locator("input").click()
        page.get_by_role("option", name=option).first.click()


def upload(page, name, content):
    with next_view(page):
        page.set_input_files(UPLOADER, {"name": name, "mimeType": "", "buffer": content})


def download(page, button):
    with page.expect_download(timeout=120_000) as started:
        button.click()
    return started.value.suggested_filename, Image.open(
        io.BytesIO(started.value.path().read_bytes())
    )


def hold(page, *places):
    page.mouse.move(*places[0])
    page.mouse.down()
    for place in places[1:]:
        page.mouse.move(*place, steps=4)


def zoom(page, panel, across, up):
    """Drags a box between these values."""
    hold(page, *panel.pixels(across, up))
    page.mouse.up()


def swipe(page, *places):
    finger = page.context.new_cdp_session(page)
    for index, (x, y) in enumerate(places):
        kind = "touchMove" if index else "touchStart"
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def address(page):
    return parse_qs(urlsplit(page.evaluate("location.href")).query, keep_blank_values=True)


def unchanged(page):
    wait_for_view(page)
    return not {"start", "alpha"} & address(page).keys()
