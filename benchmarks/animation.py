"""Makes the README's moving image from the real page."""

import io

from PIL import Image

from benchmarks.harness import ROOT, chromium, serving
from benchmarks.page import opened

# Each link, with the places on the scrubber at which to take a picture.
SCENES = {
    "": [1, *(place / 22 for place in range(23))],
    "alpha=0.2": [place / 8 for place in range(9)],
    "scale=true&alpha=0.2&iterations=50": [place / 12 for place in range(13)],
}
SCRUB = "(bar, place) => { bar.value = place; bar.dispatchEvent(new Event('input')); }"


def main() -> None:
    frames, milliseconds = [], []
    with chromium() as browser, serving() as server:
        for link, places in SCENES.items():
            page = opened(browser, f"{server.url}/?{link}")
            page.wait_for_timeout(1500)
            for place in places:
                page.locator(".gd-scrub").evaluate(SCRUB, place)
                shot = page.screenshot(clip={"x": 0, "y": 0, "width": 1366, "height": 630})
                frames.append(Image.open(io.BytesIO(shot)).convert("RGB"))
                milliseconds.append(1500 if place == 1 else 180)
    sample = Image.new("RGB", (1366, 1260))  # one palette for all, so that only changes are stored
    sample.paste(frames[0])
    sample.paste(frames[len(SCENES[""]) + 4], (0, 630))
    palette = sample.quantize(255, Image.Quantize.MEDIANCUT)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(ROOT / "docs/dashboard.gif", append_images=rest, duration=milliseconds, loop=0)


if __name__ == "__main__":
    main()
