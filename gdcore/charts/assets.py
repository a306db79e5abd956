"""The browser's side of the charts: the player's modules, its styles, and plotly.js."""

import gzip
from functools import cache
from pathlib import Path

from plotly.offline import get_plotlyjs

from gdcore.charts.figure import COLOURS

PACKAGE = Path(__file__).parent.parent
PLOTLY = "charts/web/plotly.min.js"  # where web/plotly.js imports it from


def modules(*layers: str) -> dict[str, str]:
    """Returns the JavaScript of these layers, by the paths through which it is imported."""
    paths = (path for layer in layers for path in sorted(PACKAGE.glob(f"{layer}/web/*.js")))
    return {path.relative_to(PACKAGE).as_posix(): path.read_text() for path in paths}


def styles() -> str:
    light, dark = (
        "".join(f"--gd-{name}: {pair[theme]};" for name, pair in COLOURS.items())
        for theme in (0, 1)
    )
    themes = f'.gd {{{light}}} .gd[data-theme="dark"] {{{dark} color-scheme: dark;}}'
    return themes + "".join(path.read_text() for path in sorted(PACKAGE.glob("charts/web/*.css")))


@cache
def plotly_gzipped() -> bytes:
    return gzip.compress(get_plotlyjs().encode())
