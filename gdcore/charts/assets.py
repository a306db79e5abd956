"""The browser's side of the charts: our scripts and styles, and the plotly package's plotly.js."""

import json
from functools import cache
from importlib.resources import files

_WEB = files("gdcore.charts") / "web"
_SCRIPTS = ("chart.js", "layers.js", "clock.js", "player.js")  # each uses those before it


@cache
def script() -> str:
    """One script that defines `Plotly` and `gdcore`, and adds the styles to the page."""
    plotly = (files("plotly") / "package_data" / "plotly.min.js").read_text(encoding="utf-8")
    ours = "\n".join((_WEB / name).read_text(encoding="utf-8") for name in _SCRIPTS)
    markup, styles = (
        (_WEB / f"player.{kind}").read_text(encoding="utf-8") for kind in ("html", "css")
    )
    return (
        f"{plotly}\n;(() => {{\n'use strict';\n"
        f"const MARKUP = {json.dumps(markup)};\nconst STYLES = {json.dumps(styles)};\n{ours}}})();"
    )
