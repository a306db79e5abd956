"""The files that the page adds to Streamlit's: the player, plotly.js and the end of the channel."""

import gzip
from functools import cache

import plotly
from starlette.requests import Request
from starlette.responses import Response

from gdcore.charts import assets
from gdcore.charts.figure import identity


@cache
def _files() -> dict[str, str]:
    return {"styles.css": assets.styles()} | assets.modules("charts", "export", "ui")


@cache
def folder() -> str:
    """Named after its contents, so that browsers may keep them for good."""
    return f"gdcore-{identity(_files(), plotly.__version__):08x}"


@cache
def _gzipped(path: str) -> bytes:
    if path == assets.PLOTLY:
        return assets.plotly_gzipped()
    return gzip.compress(_files()[path].encode())


def serve(request: Request) -> Response:
    path = request.path_params["path"]
    try:
        content = _gzipped(path)
    except KeyError:
        return Response(status_code=404)
    headers = {"Content-Encoding": "gzip", "Cache-Control": "public, max-age=31536000, immutable"}
    kind = "text/css" if path.endswith(".css") else "text/javascript"
    return Response(content, media_type=kind, headers=headers)
