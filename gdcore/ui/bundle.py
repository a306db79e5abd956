"""The files that the page adds to Streamlit's: the player, plotly.js and the end of the channel."""

import gzip
from functools import cache

import plotly

from gdcore.charts import assets
from gdcore.charts.figure import identity

COMPONENTS = "_stcore/bidi-components"  # Streamlit's path for such files, which any host must pass


@cache
def _files() -> dict[str, str]:
    return {"styles.css": assets.styles()} | assets.modules("charts", "export", "ui")


@cache
def folder() -> str:
    """Returns the files' folder, named after its contents so that browsers may keep them."""
    return f"{COMPONENTS}/gdcore-{identity(_files(), plotly.__version__):08x}"


@cache
def gzipped(path: str) -> bytes:
    """Returns one of the files, or raises KeyError."""
    if path == assets.PLOTLY:
        return assets.plotly_gzipped()
    return gzip.compress(_files()[path].encode())
