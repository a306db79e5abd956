"""The route to which the browser sends an animation's frames, and which answers with the GIF.

The body is the PNG files end to end. The header `Gdcore-Frames` has `bytes:milliseconds` for each,
and `Gdcore-Token` is the visit's.
"""

import asyncio
import io

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from gdcore.errors import InputError
from gdcore.export import animation
from gdcore.page import limits
from gdcore.visit.store import VISITS

MOST_BYTES = 80_000_000
SECONDS_EACH = 0.04


async def serve(request: Request) -> Response:
    """Answers with the GIF. It is a PUT, so that a large one waits in the upload queue."""
    headers = request.headers
    if headers.get("Gdcore-Token") not in VISITS:
        return PlainTextResponse("The server no longer knows this page. Reload it.", 403)
    try:
        frames = [frame.split(":") for frame in headers["Gdcore-Frames"].split(",")]
        sizes, times = zip(*((int(size), int(time)) for size, time in frames), strict=True)
        usable = int(headers["Content-Length"]) <= MOST_BYTES and 0 < min(times) <= max(times) < 1e4
    except KeyError, ValueError:
        usable = False
    if not usable:
        return PlainTextResponse("The frames are too large, or not as the page sends them.", 400)
    try:
        release = limits.hold(request, int(headers["Content-Length"]))
        try:
            gif = await asyncio.to_thread(_gif, io.BytesIO(await request.body()), sizes, times)
        finally:
            release()
    except InputError as error:
        return PlainTextResponse(str(error), 400)
    return Response(gif, media_type="image/gif")


def _gif(body: io.BytesIO, sizes: tuple[int, ...], times: tuple[int, ...]) -> bytes:
    frames = min(len(sizes), animation.MOST_FRAMES)
    pictures = [body.read(size) for size in sizes]
    width, height = (int.from_bytes(pictures[0][at : at + 4]) for at in (16, 20))  # a PNG's header
    nbytes = 2 * frames * min(width * height, animation.MOST_PIXELS)
    if nbytes > limits.VISITOR_BYTES:
        raise InputError(f"This server has too little memory for its {frames} frames.")
    with limits.turn(frames * SECONDS_EACH, nbytes):
        return animation.gif(pictures, times)
