"""Uses the page's controls as a visitor would."""

import io
from urllib.parse import parse_qs, urlsplit

from PIL import Image

PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
LONGER_THAN_A_CLICK = 700  # a click waits, in case it is half of a double one

# Nothing is on its way, and nothing has been for a while that is longer than the proxy's delays.
_SETTLED = """(quiet) => {
  if (!window.gdcorePage?.heard) return false;
  const { channel, asking, isCut } = gdcorePage;
  const running = document.querySelector(".stApp").dataset.testScriptState !== "notRunning";
  if (channel.pending.length || asking || isCut || running) window.busyAt = performance.now();
  return performance.now() - window.busyAt > quiet;
}"""


def control(page, name):
    return page.locator(f"[class*='st-key-{name}--']")


def toggle_scaling(page):
    control(page, "scale").locator("label").first.click()


def choose(page, name, option):
    control(page, name).scroll_into_view_if_needed()
    settle(page, quiet=200)  # scrolling, or a rerun that moves the box, closes its list
    control(page, name).locator("input").click()
    page.get_by_role("option", name=option).first.click()


def upload(page, name, content):
    page.set_input_files("input[type=file]", {"name": name, "mimeType": "", "buffer": content})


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


def settle(page, quiet=500):
    page.evaluate("window.busyAt = performance.now()")
    page.wait_for_function(_SETTLED, arg=quiet, polling=20, timeout=90_000)


def address(page):
    return parse_qs(urlsplit(page.evaluate("location.href")).query, keep_blank_values=True)


def unchanged(page):
    settle(page, quiet=LONGER_THAN_A_CLICK)
    return not {"start", "alpha"} & address(page).keys()
