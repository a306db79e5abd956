"""Reads the charts as a viewer would: by holding what is drawn against the axes' tick marks."""

import re

import numpy as np

from tests.support import CARS, arrays

TICKS = """(figure, axis) => [...figure.querySelectorAll(`.gd-${axis}tick`)].map((tick) => {
  const at = new DOMPoint().matrixTransform(tick.getScreenCTM());
  return [tick.textContent, axis === "x" ? at.x : at.y];
})"""
POINTS = """(element) => {
  const matrix = element.getScreenCTM();
  const pairs = (element.getAttribute("d") ?? "M0 0").matchAll(/[ML](-?[\\d.]+) (-?[\\d.]+)/g);
  const points = [...pairs].map(([, x, y]) => new DOMPoint(x, y).matrixTransform(matrix));
  return points.map(({ x, y }) => [x, y]);
}"""


class Panel:
    def __init__(self, page, name):
        self.figure = page.locator(f"[data-panel={name}]")

    def ticks(self):
        return [self.figure.evaluate(TICKS, axis) for axis in "xy"]

    def _scales(self):
        """For each axis, the line from values to pixels."""
        for ticks in self.ticks():
            values = [float(label.replace("−", "-")) for label, _ in ticks]
            yield np.polyfit(values, [place for _, place in ticks], 1)

    def pixels(self, x, y):
        """Where data would be on the screen."""
        across, up = self._scales()
        return np.column_stack([np.polyval(across, x), np.polyval(up, y)])

    def values(self, pixels):
        """The data at these places on the screen."""
        slopes, offsets = np.transpose(list(self._scales()))
        return (pixels - offsets) / slopes

    def drawn(self, kind, run=0):
        return np.array(self.figure.locator(f"[data-run='{run}'] .gd-{kind}").evaluate(POINTS))


def step(page):
    return int(re.search(r"[\d,]+", page.locator(".gd-step").inner_text())[0].replace(",", ""))


def box(page, key):
    """The player's box for this link key, or else the page's."""
    return page.locator(f"input[data-box={key}], [class*='st-key-{key}--'] input")


def type_into(page, key, text):
    box(page, key).fill(text)
    box(page, key).press("Enter")


def along(page, slider, share):
    """The place on the screen that lies this share of the way along a slider."""
    track = page.get_by_role("slider", name=slider).bounding_box()
    return track["x"] + 8 + share * (track["width"] - 16), track["y"] + track["height"] / 2


def textbook(features, scale, alpha, steps, start=None):
    x, y = arrays(CARS, "mpg", features, scale)
    thetas = [np.zeros(x.shape[1]) if start is None else np.array(start)]
    for _ in range(steps):
        thetas.append(thetas[-1] - alpha * x.T @ (x @ thetas[-1] - y) / len(y))
    return x, y, np.array(thetas)


def go_to(page, steps):
    page.get_by_role("slider", name="Step").focus()
    for key in ["Home", *["ArrowRight"] * (steps + 1), "ArrowLeft"]:
        page.keyboard.press(key)
    assert step(page) == steps


def near(drawn, wanted, pixels=1.1):
    np.testing.assert_allclose(drawn, wanted, atol=pixels)
