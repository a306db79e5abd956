"""A self-contained HTML document that holds the player and may not use the network."""

import base64
import gzip
import json
import re

from gdcore.charts import assets
from gdcore.markup import Html, html

_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; "
    "img-src data: blob:; connect-src data:"
)
# Modules without an address cannot name each other by a path, so a map gives each a bare name.
_START = """
const unzip = async (id) => {
  const { body } = await fetch(document.getElementById(id).textContent);
  return new Response(body.pipeThrough(new DecompressionStream("gzip"))).text();
};
const run = (type, text) =>
  document.head.append(Object.assign(document.createElement("script"), { type, text }));
Promise.all([unzip("plotly"), unzip("player")]).then(async ([plotly, player]) => {
  const { modules, opener, content } = JSON.parse(player);
  const address = (text) => "data:text/javascript," + encodeURIComponent(text);
  const pairs = Object.entries(modules).map(([name, text]) => [name, address(text)]);
  run("importmap", JSON.stringify({ imports: Object.fromEntries(pairs) }));
  run("", plotly);
  (await import("offline.js"))[opener](content);
});
"""


def document(title: str, style: str, body: Html, opener: str, content: object) -> str:
    """Returns a page that, on loading, calls `opener` in web/offline.js with `content`."""
    modules = {
        path.rpartition("/")[2]: re.sub(r'"\.[\w./]*/([\w.]+\.js)"', r'"\1"', text)
        for path, text in (assets.modules("charts", "export") | {assets.PLOTLY: ""}).items()
    }
    player = {"modules": modules, "opener": opener, "content": content}
    zipped = gzip.compress(json.dumps(player, separators=(",", ":")).encode(), 4)
    page = t"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<title>{title}</title>
<style>
{Html(assets.styles())}
body {{ font: 15px/1.5 system-ui, sans-serif; }}
{Html(style)}
</style>
<body>
{body}
{_embedded("plotly", assets.plotly_gzipped())}
{_embedded("player", zipped)}
<script>{Html(_START)}</script>
</html>
"""
    return str(html(page))  # as plain text, so that it is escaped inside another page


def _embedded(name: str, zipped: bytes) -> Html:
    address = f"data:application/gzip;base64,{base64.b64encode(zipped).decode()}"
    return html(t'<script id="{name}" type="text/plain">{address}</script>')
