"""Reads the charts as a viewer would: by holding what is drawn against the axes' tick marks."""

import re

import numpy as np

_TICKS = """(figure, axis) => [...figure.querySelectorAll(`.${axis}tick text`)].map((tick) => {
  const at = new DOMPoint().matrixTransform(tick.getScreenCTM());
  return [tick.textContent, axis === "x" ? at.x : at.y];
})"""
_POINTS = """(element) => {
  const matrix = element.getScreenCTM();
  const pairs = (element.getAttribute("d") ?? "M0 0").matchAll(/[ML](-?[\\d.]+) (-?[\\d.]+)/g);
  const points = [...pairs].map(([, x, y]) => new DOMPoint(x, y).matrixTransform(matrix));
  return points.map(({ x, y }) => [x, y]);
}"""


class Panel:
    def __init__(self, page, name):
        self.figure = page.locator(f"[data-panel={name}]")

    def pixels(self, x, y):
        """Where data would be on the screen."""

        def along(axis, values):
            labels, places = zip(*self.figure.evaluate(_TICKS, axis), strict=True)
            ticks = [float(label.replace("−", "-").replace(",", "")) for label in labels]
            return np.polyval(np.polyfit(ticks, places, 1), values)

        return np.column_stack([along("x", x), along("y", y)])

    def drawn(self, kind, run=0):
        return np.array(self.figure.locator(f"[data-run='{run}'] .gd-{kind}").evaluate(_POINTS))


def step(page):
    return int(re.search(r"[\d,]+", page.locator(".gd-step").inner_text())[0].replace(",", ""))


def type_into(page, key, text):
    box = page.locator(f".st-key-{key} input")
    box.fill(text)
    box.press("Enter")
