"""Playing, dragging and saving pictures in the other two engines."""

import base64
import io
import json
from urllib.parse import parse_qs

import numpy as np
import pytest
from PIL import Image

from tests.browser import drivers
from tests.browser.looking import Panel, textbook
from tests.browser.test_slides import slope

# For drivers that know nothing of downloads.
CATCH_FILES = """(() => {
  window.files = [];
  HTMLAnchorElement.prototype.click = async function () {
    const reader = new FileReader();
    reader.onload = () => files.push(reader.result.split(",")[1]);
    reader.readAsDataURL(await (await fetch(this.href)).blob());
  };
})()"""


def find(selector):
    return f"document.querySelector({json.dumps(selector)})"


class DrivenPanel(Panel):
    def __init__(self, driver, name):
        self.driver, self.selector = driver, f"[data-panel={name}]"

    def read(self, function, argument):
        self.driver.until("gdcorePage.drawnInPlayer")
        return self.driver.evaluate(f"({function})({find(self.selector)}, {json.dumps(argument)})")


@pytest.fixture(scope="module", params=[drivers.firefox, drivers.webkit])
def driver(request):
    with request.param() as driver:
        yield driver


def test_playing_and_dragging(server, driver):
    driver.open(f"{server.url}/?iterations=6")
    driver.until(f"{find('.gd-step')}?.textContent === 'Iteration 6 of 6'")
    landscape = DrivenPanel(driver, "landscape")
    end = textbook(["wt"], False, 0.1, 6)[2][-1:]
    np.testing.assert_allclose(landscape.drawn("path now"), landscape.pixels(*end.T), atol=1.5)
    curve = find("[data-panel=cost] .trace:nth-last-child(2) .js-line")
    assert driver.evaluate(f"getComputedStyle({curve}).stroke") == "rgb(0, 104, 176)"

    track = driver.evaluate(
        f"{find('[data-key=alpha] [type=range]')}.getBoundingClientRect().toJSON()"
    )
    y = track["y"] + track["height"] / 2
    places = [(track["x"] + share * track["width"], y) for share in (0.5, 0.7, 0.92)]
    driver.mouse(places[0], "pointerDown", *places[1:])
    driver.until(f"{find('.gd-judgement')}.dataset.tone === 'bad'")
    driver.mouse(places[0], "pointerUp")
    driver.until("/alpha=0.0/.test(location.search)")

    ticks = landscape.ticks()
    driver.mouse(*landscape.pixels([0], [0]), "pointerDown", *landscape.pixels([10, 20], [5, 10]))
    driver.until(f"{find('[data-panel=landscape] .gd-tip')}.textContent.startsWith('J = ')")
    assert landscape.ticks() == ticks
    driver.mouse("pointerUp")
    link = parse_qs(driver.until("location.search.includes('start') && location.search")[1:])
    start = [float(value) for value in link["start"][0].split(",")]
    assert start == pytest.approx([20, 10], abs=0.5)

    corners = landscape.pixels([30, 38, 44], [-14, -18, -28])
    driver.mouse(corners[0], "pointerDown", *corners[1:], "pointerUp")
    driver.until("gdcorePage.player.panels.charts.landscape.zoomed")
    assert 28 <= float(landscape.ticks()[0][0][0]) <= 35
    assert parse_qs(driver.evaluate("location.search")[1:]) == link


def test_a_picture_and_the_animation(server, driver):
    driver.open(f"{server.url}/?tab=download&scale=true&features=wt,hp&alpha=0.4&iterations=4")
    driver.until(f"{find('.gd-slides:not([hidden]) button')} !== null")
    driver.evaluate(CATCH_FILES)
    for count, button in enumerate(("first", "last"), start=1):
        driver.evaluate(f"{find(f'.gd-slides button:{button}-of-type')}.click()")
        driver.until(f"files.length === {count}")
    picture, gif = (Image.open(io.BytesIO(base64.b64decode(f))) for f in driver.evaluate("files"))
    gif.seek(gif.n_frames - 1)
    assert slope(picture) > 0.2  # of the dots, since predictions rise with the target
    assert slope(gif.crop((0, 0, gif.width // 3, gif.height))) > 0.2
