"""The GIF that Pillow makes of a browser's frames, and the route that takes them."""

import asyncio
import io

import numpy as np
import pytest
from PIL import Image, ImageSequence
from starlette.requests import Request

from gdcore.page import limits
from gdcore.server.gif import serve
from gdcore.visit.store import Visit


def png(pixels):
    file = io.BytesIO()
    Image.fromarray(np.asarray(pixels, np.uint8)).save(file, "PNG")
    return file.getvalue()


def put(pictures, time=80, **changed):
    visit, body = Visit(), b"".join(pictures)
    headers = {"gdcore-token": visit.token, "content-length": len(body)}
    headers["gdcore-frames"] = ",".join(f"{len(picture)}:{time}" for picture in pictures)
    headers |= {name.replace("_", "-"): value for name, value in changed.items()}

    async def receive():
        return {"type": "http.request", "body": body}

    pairs = [(name.encode(), str(value).encode()) for name, value in headers.items()]
    return asyncio.run(serve(Request({"type": "http", "headers": pairs}, receive)))


@pytest.mark.parametrize("colours", [2, 40, 216])
def test_a_gif_gives_back_its_frames(colours):
    random = np.random.default_rng(colours)
    palette = 51 * np.array(list(np.ndindex(6, 6, 6)))[random.permutation(216)[:colours]]
    frames = palette[random.integers(colours, size=(4, 90, 130))]
    gif = Image.open(io.BytesIO(put([png(frame) for frame in frames]).body))
    read = [(np.asarray(each.convert("RGB")), each.info) for each in ImageSequence.Iterator(gif)]
    np.testing.assert_array_equal([pixels for pixels, _ in read], frames)
    assert (gif.info["duration"], gif.info["loop"]) == (80, 0)


DOT = png(np.zeros((1, 1, 3)))


@pytest.mark.parametrize(
    ("pictures", "changed", "words"),
    [
        ([DOT], {"gdcore_token": "guess"}, "Reload"),
        ([DOT], {"gdcore_frames": "x"}, "not as the page sends"),
        ([DOT], {"time": 10**9}, "not as the page sends"),
        ([DOT], {"content_length": 10**9}, "too large"),
        ([DOT] * 121, {}, "1 to 120 frames"),
        ([b"GIF89a"], {}, "must be PNG"),
        ([DOT[:40]], {}, "must be PNG"),
        ([DOT, png(np.zeros((2, 2, 3)))], {}, "of one size"),
        ([png(np.zeros((3000, 3000)))], {}, "pixels"),
    ],
    ids=lambda part: part if isinstance(part, str) else "",
)
def test_anything_else_is_refused_in_words(pictures, changed, words):
    held = limits.held()
    answer = put(pictures, **changed)
    assert answer.status_code in (400, 403)
    assert words in answer.body.decode()
    assert limits.held() <= held


def test_a_small_server_goes_by_the_frames_own_size(monkeypatch):
    monkeypatch.setattr(limits, "VISITOR_BYTES", 100_000)
    frame = png(np.zeros((100, 100, 3)))
    assert put([frame] * 4).status_code == 200
    assert "too little memory for its 6 frames" in put([frame] * 6).body.decode()
