"""One HTML file that plays a run offline."""

import json
from collections.abc import Sequence
from html import escape

from gdcore.charts import assets
from gdcore.charts.landscape import Axes
from gdcore.charts.points import points_of
from gdcore.charts.scene import scene_of
from gdcore.export import markup
from gdcore.run import Run
from gdcore.wording import listed, quoted

_POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:"


def contents(run: Run, data_name: str) -> str:
    """Which of the user's data the file holds."""
    drawn = sum(len(points.y) for points in points_of(run.model))
    used = run.rows_used + len(run.held_out)
    rows = f"all {used:,} rows used" if drawn == used else f"{drawn:,} of the {used:,} rows used"
    columns = listed([run.model.target, *run.model.features], 201)
    names = ", with the rows' names" * run.model.has_row_names
    return f"This file contains {columns} for {rows} from {quoted(data_name)}{names}."


def standalone_html(runs: Sequence[Run], data_name: str, axes: Axes, log_cost: bool) -> str:
    run = runs[0]
    scene = json.dumps(scene_of(runs, axes, log_cost)).replace("<", "\\u003c")
    title = escape(f"Gradient descent: {run.model.formula}")
    settings = "".join(
        f"<li>{escape(f'{each.model.formula}: {each.method}. {each.verdict}')} "
        f"<code>{escape(str(each.settings.changed()))}</code></li>"
        for each in runs
    )
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<title>{title}</title>
<style>
:root {{ color-scheme: light dark; }}
@media (prefers-color-scheme: dark) {{ :root {{ background: #10151c; }} }}
body {{ max-width: 1200px; margin: auto; padding: 0 16px; font: 15px/1.5 system-ui, sans-serif; }}
h1, h2 {{ font-size: 1.3em; margin-bottom: 0.2em; overflow-wrap: anywhere; }}
{markup.TABLE_STYLE}
</style>
<h1>{title}</h1>
<main></main>
<h2>Coefficients</h2>
{markup.coefficients_table(run)}
<h2>Settings</h2>
<ol>{settings}</ol>
<p>{escape(contents(run, data_name))}</p>
<script>{assets.script()}</script>
<script>
const player = new gdcore.Player();
const scene = {scene};
const dark = matchMedia("(prefers-color-scheme: dark)");
document.querySelector("main").append(player.root);
dark.onchange = () => player.show(scene, dark.matches ? "dark" : "light");
dark.onchange();
</script>
</html>
"""
