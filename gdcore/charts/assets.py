"""The browser's side of the charts, as one script."""

import json
from functools import cache
from importlib.resources import files

from gdcore.charts.figure import COLOURS

_SCRIPTS = (  # each uses those before it
    "basics", "axis", "boundary", "figure", "chart", "surface", "single", "layers", "clock",
    "playback", "controls", "hand", "stage", "player", "paint", "gif", "slides", "offline",
)  # fmt: skip
_EXPORTS = ("Player", "Single", "Slides", "openSaved", "openInFrame")


def _read(name: str) -> str:
    return (files("gdcore.charts") / "web" / name).read_text()


def _styles() -> str:
    light, dark = (
        "".join(f"--gd-{name}: {pair[theme]};" for name, pair in COLOURS.items())
        for theme in (0, 1)
    )
    themes = f'.gd {{{light}}} .gd[data-theme="dark"] {{{dark} color-scheme: dark;}}'
    return themes + _read("charts.css") + _read("player.css") + _read("slides.css")


@cache
def script() -> str:
    """Defines `gdcore` and adds the styles to the page, unless that has been done."""
    return "\n".join(
        [
            "(() => {",
            "'use strict';",
            "if (window.gdcore?.Player) return;",
            f"const MARKUP = {json.dumps(_read('player.html'))};",
            *(_read(f"{name}.js") for name in _SCRIPTS),
            f"add(document.head, 'style', {{}}, {json.dumps(_styles())});",
            f"window.gdcore = {{ {', '.join(_EXPORTS)} }};",
            "})();",
        ]
    )
