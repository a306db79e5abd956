"""Uses the page's controls as a visitor would."""

from urllib.parse import parse_qs, urlsplit

PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}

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


def settle(page, quiet=500):
    page.evaluate("window.busyAt = performance.now()")
    page.wait_for_function(_SETTLED, arg=quiet, polling=20, timeout=90_000)


def address(page):
    return parse_qs(urlsplit(page.evaluate("location.href")).query, keep_blank_values=True)
