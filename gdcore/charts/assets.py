"""The browser's side of the charts: the player's modules, its styles, and plotly.js."""

import gzip
from functools import cache
from pathlib import Path

from plotly.offline import get_plotlyjs

from gdcore.charts.figure import COLOURS

WEB = Path(__file__).parent / "web"
PLOTLY = "plotly.min.js"  # the name under which web/plotly.js imports it


def modules(folder: Path = WEB) -> dict[str, str]:
    return {path.name: path.read_text() for path in sorted(folder.glob("*.js"))}


def styles() -> str:
    light, dark = (
        "".join(f"--gd-{name}: {pair[theme]};" for name, pair in COLOURS.items())
        for theme in (0, 1)
    )
    themes = f'.gd {{{light}}} .gd[data-theme="dark"] {{{dark} color-scheme: dark;}}'
    return themes + (WEB / "charts.css").read_text() + (WEB / "player.css").read_text()


@cache
def plotly_gzipped() -> bytes:
    return gzip.compress(get_plotlyjs().encode())
