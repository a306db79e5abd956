"""Makes the README's moving image from the real page."""

import io
from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageDraw
from playwright.sync_api import Page

from benchmarks.harness import DRAWN, PROJECTOR, ROOT, chromium, serving

MOVING, RESTING = 90, 1300  # milliseconds
SCRUB = "(bar, place) => { bar.value = place; bar.dispatchEvent(new Event('input')); }"
POINTER = np.array([(0, 0), (0, 22), (6, 17), (10, 26), (14, 24), (10, 16), (17, 16)])

Place = tuple[float, float]
Frames = Iterator[tuple[Image.Image, int]]


def picture(page: Page, pointer: Place | None = None) -> Image.Image:
    page.wait_for_function("gdcorePage.drawnInPlayer")
    shot = page.screenshot()
    image = Image.open(io.BytesIO(shot)).convert("RGB")
    if pointer:  # a screenshot leaves the real one out
        ImageDraw.Draw(image).polygon((POINTER + pointer).ravel().tolist(), "black", "white")
    return image


def within(page: Page, selector: str, across: float, down: float = 0.5) -> Place:
    box = page.locator(selector).bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def drag(page: Page, places: list[Place]) -> Frames:
    page.mouse.move(*places[0])
    page.mouse.down()
    for place in places:
        page.mouse.move(*place)
        yield picture(page, place), RESTING if place is places[-1] else MOVING
    page.mouse.up()


def play(page: Page, pictures: int) -> Frames:
    for place in np.linspace(0, 1, pictures):
        page.locator(".gd-scrub").evaluate(SCRUB, place)
        yield picture(page), RESTING if place == 1 else 2 * MOVING


def film(page: Page, url: str) -> Frames:
    def visit(link: str) -> None:
        page.goto(f"{url}/?{link}")
        page.wait_for_selector(DRAWN, timeout=90_000)
        page.wait_for_timeout(1500)

    visit("alpha=0.02&iterations=200")
    slider = "[data-key=alpha] [type=range]"
    yield from drag(page, [within(page, slider, at) for at in np.linspace(0.38, 0.83, 28)])

    visit("scale=true&alpha=0.2&iterations=50")
    landscape, turns = "[data-panel=landscape] .gd-frame", np.linspace(np.pi, 2.2 * np.pi, 18)
    round_about = [
        within(page, landscape, 0.6 + 0.3 * np.cos(t), 0.45 + 0.3 * np.sin(t)) for t in turns
    ]
    yield from drag(page, [within(page, ".gd-start-handle", 0.5), *round_about])
    yield from play(page, 10)

    visit("target=am&features=wt,hp&loss=logistic&alpha=4&iterations=1000&axes=1,2")
    yield from play(page, 14)


def main() -> None:
    with chromium() as browser, serving() as server:
        page = browser.new_page(viewport=PROJECTOR, reduced_motion="reduce")
        frames, milliseconds = zip(*film(page, server.url), strict=True)
    # One palette for all, so that only changes are stored.
    sample = Image.fromarray(np.vstack([np.asarray(frame) for frame in frames[::9]]))
    palette = sample.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=1)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(ROOT / "docs/dashboard.gif", append_images=rest, duration=milliseconds, loop=0)


if __name__ == "__main__":
    main()
