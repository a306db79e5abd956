"""A whole HTML document round the player, which can load nothing from anywhere."""

import json
from html import escape

from gdcore.charts import assets

_POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:"


def document(title: str, style: str, body: str, opener: str, content: object) -> str:
    """`opener` names the function of the script that is called with `content`."""
    given = json.dumps(content, separators=(",", ":")).replace("<", "\\u003c")
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<title>{escape(title)}</title>
<script>{assets.script()}</script>
<style>
body {{ font: 15px/1.5 system-ui, sans-serif; }}
{style}
</style>
<body>
{body}
<script>gdcore.{opener}({given});</script>
</html>
"""
