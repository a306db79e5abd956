"""Reads the charts as a viewer would: by holding what is drawn against the axes' tick marks."""

import re

import numpy as np
from playwright.sync_api import expect

from benchmarks.harness import wait_until
from tests.support import CARS, arrays

TICKS = """(figure, axis) => [...figure.querySelectorAll(`.${axis}tick text`)].map((tick) => {
  const at = new DOMPoint().matrixTransform(tick.getScreenCTM());
  return [tick.textContent, axis === "x" ? at.x : at.y];
}).sort((a, b) => a[1] - b[1])"""
# The markers or the corners of the trace with this name. A contour's curves give their ends.
POINTS = """(figure, [name, run]) => {
  const isIt = ({ __data__: [{ trace: it }] }) => it.name === name && (it.meta?.run ?? 0) === run;
  const group = [...figure.querySelectorAll(".trace, .contour")].find(isIt);
  const paths = [...group.querySelectorAll(".point, .js-line, .contourlevel path")];
  return paths.filter((path) => getComputedStyle(path).display !== "none").flatMap((path) => {
    const corners = path.getAttribute("d").matchAll(/(-?[\\d.]+),(-?[\\d.]+)(?=[A-Z]|$)/g);
    const places = path.matches(".point") ? [[, 0, 0]] : [...corners];
    const matrix = path.getScreenCTM();
    const points = places.map(([, x, y]) => new DOMPoint(x, y).matrixTransform(matrix));
    return points.map(({ x, y }) => [x, y]);
  });
}"""
PAINTED = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
CAMERA = "(figure) => figure.querySelector('.gd-plot')._fullLayout.scene._scene.getCamera()"


class Panel:
    def __init__(self, page, name=None):
        """One of the player's charts or, without a name, the one in a tab."""
        self.figure = page.locator(f"[data-panel={name}]" if name else ".gd-single figure")

    def read(self, function, argument):
        return self.figure.evaluate(
            f"async (figure, given) => (await {PAINTED}, ({function})(figure, given))", argument
        )

    def ticks(self):
        return [self.read(TICKS, axis) for axis in "xy"]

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

    def drawn(self, name, run=0):
        return np.array(self.read(POINTS, [name, run]))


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


def passes_through(drawn, wanted, pixels=1.1):
    """From the first place to the last. Plotly leaves out the corners that make no difference."""
    near(drawn[[0, -1]], wanted[[0, -1]], pixels)
    for line, places in ((drawn, wanted), (wanted, drawn)):
        sides, offsets = np.diff(line, axis=0), places[:, None] - line[:-1]
        shares = ((offsets * sides).sum(axis=2) / (sides**2).sum(axis=1).clip(1e-9)).clip(0, 1)
        near(np.linalg.norm(offsets - shares[..., None] * sides, axis=2).min(axis=1), 0, pixels)


def said(panel):
    """The lines of the hover label."""
    label = panel.figure.locator(".hovertext")
    expect(label).to_have_count(1)
    return label.locator("tspan.line").all_text_contents()


def numbers(lines):
    texts = (re.search(r"\S+$", line)[0] for line in lines)
    return [float(text.replace("−", "-").replace(",", "")) for text in texts]


def tool(panel, name):
    return panel.figure.get_by_role("button", name=name, exact=True)


def camera(panel):
    """Where a 3-D chart is seen from, once that has stopped gliding."""
    return wait_until(lambda: (now := panel.read(CAMERA, None)) == panel.read(CAMERA, None) and now)


def scrolled(page):
    return page.get_by_test_id("stMain").evaluate("main => main.scrollTop")
