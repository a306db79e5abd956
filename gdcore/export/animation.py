"""A looping GIF, which is the one kind of animation that every slide program plays."""

import io
from collections.abc import Sequence
from typing import Any

from PIL import Image

from gdcore.errors import InputError

MOST_FRAMES, MOST_PIXELS = 120, 1600 * 1400
SHADE = 8  # colours that are closer than this count as one
SAMPLES = 4  # frames from which the colours are chosen


def gif(pictures: Sequence[bytes], milliseconds: Sequence[int]) -> bytes:
    """Returns a GIF of PNG pictures of one size, each shown for its number of milliseconds."""
    if not 0 < len(pictures) == len(milliseconds) <= MOST_FRAMES:
        raise InputError(f"An animation has 1 to {MOST_FRAMES} frames, each with its time.")
    width, height = size = _opened(pictures[0]).size
    # One palette for all, so that only changes are stored.
    sample = Image.new("RGB", (width, SAMPLES * height))
    for place in range(SAMPLES):
        picture = pictures[place * (len(pictures) - 1) // (SAMPLES - 1)]
        sample.paste(_opened(picture, size), (0, place * height))
    palette = _palette(sample)
    first, *rest = (
        _opened(picture, size).quantize(palette=palette, dither=Image.Dither.NONE)
        for picture in pictures
    )
    file = io.BytesIO()
    first.save(file, "GIF", append_images=rest, duration=list(milliseconds), loop=0)
    return file.getvalue()


def _palette(sample: Image.Image) -> Image.Image:
    """Returns a palette of each shade's commonest colour. Pillow's would tint the background."""
    shades: dict[tuple[int, ...], Any] = {}
    counted: Any = sample.getcolors(sample.width * sample.height)
    for _, colour in sorted(counted, reverse=True):
        shades.setdefault(tuple(part // SHADE for part in colour), colour)
    palette = Image.new("P", (1, 1))
    palette.putpalette([part for colour in list(shades.values())[:255] for part in colour])
    return palette


def _opened(picture: bytes, size: tuple[int, int] | None = None) -> Image.Image:
    try:
        image = Image.open(io.BytesIO(picture), formats=["PNG"])
        if image.width * image.height <= MOST_PIXELS and size in (None, image.size):
            return image.convert("RGB")
    except OSError, SyntaxError, Image.DecompressionBombError:  # as Pillow says "not a picture"
        pass
    raise InputError(f"Frames must be PNG pictures of one size, up to {MOST_PIXELS:,} pixels.")
