"""One HTML file that plays a run offline, and lets α and scaling be changed."""

from collections.abc import Sequence

from gdcore.charts.figure import Spec, sentences
from gdcore.charts.points import points_of
from gdcore.charts.scene import scene_of
from gdcore.charts.slices import Axes
from gdcore.export import html_tables, variants
from gdcore.export.document import document
from gdcore.function_run import AnyRun
from gdcore.markup import Html, html
from gdcore.page import limits, typed_numbers
from gdcore.run import BaseRun
from gdcore.solver import work
from gdcore.wording import capitalised, listed, quoted

_STYLE = """
:root { color-scheme: light dark; color: #1b2430; }
@media (prefers-color-scheme: dark) { :root { color: #e8ecf1; background: #10151c; } }
body { max-width: 1800px; margin: auto; padding: 0 16px 16px; }
h1, p, li { overflow-wrap: anywhere; }
h1, h2 { font-size: 1.3em; margin: 0.9em 0 0.2em; }
h1 { margin-top: 0.3em; }
main { --gd-above: 40px; }
#question { margin: 0.3em 0; font-size: 1.15em; white-space: pre-line; }
#question + main { --gd-above: 100px; }
"""


def contents(run: AnyRun, data_name: str) -> str:
    """Returns a sentence that says which of the user's data the file holds."""
    if not isinstance(run, BaseRun):
        return ""
    drawn = sum(len(points.y) for points in points_of(run.model))
    used = run.rows_used + len(run.held_out)
    rows = f"all {used:,} rows used" if drawn == used else f"{drawn:,} of the {used:,} rows used"
    columns = listed([run.model.target, *run.model.features], 201)
    names = ", with the rows' names" if run.model.has_row_names else ""
    source = quoted(data_name) + " and the second table" * (run.model.second is not None)
    return f"This file contains {columns} for {rows} from {source}{names}."


def abilities(runs: Sequence[AnyRun]) -> str:
    """Returns sentences that say what the file holds of a race, and what it lets one change."""
    race = f"It holds the race's {len(runs)} runs. " if len(runs) > 1 else ""
    scalable = variants.can_scale(runs[0])
    if not variants.most_runs(runs[0]):
        fixed = "α and scaling are" if scalable else "α is"
        return f"{race}{fixed} fixed in it: other runs would take too long to compute."
    whose = " of run 1" if len(runs) > 1 else ""
    return f"{race}Only α{' and the scaling' * scalable}{whose} can be changed in it."


def standalone_html(
    runs: Sequence[AnyRun],
    data_name: str,
    axes: Axes,
    log_cost: bool,
    answers: bool = True,
    question: str = "",
) -> str:
    """Returns the saved player's HTML. Without `answers` it has no verdict, limit or exact fit."""
    run, shared = runs[0], variants.SharedParts()
    brief = 0  # how many of the runs have fewer frames

    def stored(first: AnyRun) -> Spec:
        racers = [first, *runs[1:]]
        scene = scene_of(
            racers, axes, log_cost, answers=answers, brief=max(brief, first is not run)
        )
        if answers:
            scene["verdict"]["remedies"] = [
                {"label": label, "set": {"scale": scaled, "alpha": alpha}}
                for label, (scaled, alpha) in variants.remedies(run, first).items()
            ]
        scene["method"] = capitalised(
            first.method_without(*["alpha"] * bool(variants.most_runs(run)))
        )
        if isinstance(first, BaseRun):
            scene["coefficients"] = html_tables.coefficients_table(first, answers=answers)
        else:
            scene["coefficients"] = html_tables.function_table(first)
        scene["settings"] = [_settings(each, answers and each is not first) for each in racers]
        scaled, alpha = variants.choice_of(first)
        return {"scale": scaled, "alpha": alpha, "scene": shared.put(scene)}

    seconds = variants.most_runs(run) * variants.seconds_each(run)
    with limits.turn(seconds, work.bytes_needed(run.problem, run.settings)):
        saved = [stored(run)]
        if shared.nbytes > variants.MOST_BYTES / 2:  # a race of wide models
            shared, brief = variants.SharedParts(), len(runs)
            saved = [stored(run)]
        saved += map(stored, variants.variants(run, answers, shared.has_room))
    title = f"Gradient descent: {run.title}"
    origin = f", from {len(saved)} runs that were computed beforehand" if len(saved) > 1 else ""
    heading = "Coefficients" if isinstance(run, BaseRun) else "Result"
    asked = sentences(question, "" if answers else "Answers are hidden.")
    body = t"""<h1>{title}</h1>
{asked and t'<p id="question">{asked}</p>'}
<main></main>
<p>This player works offline{origin}. {abilities(runs)}</p>
<div id="slides"></div>
<h2>{heading}{" of run 1" if len(runs) > 1 else ""}</h2>
<div id="coefficients"></div>
<h2>Settings</h2>
<ol id="settings"></ol>
<p>{contents(run, data_name)}</p>"""
    content = {"runs": saved, "parts": shared.parts, "numberPattern": typed_numbers.UNAMBIGUOUS}
    return document(title, _STYLE + html_tables.TABLE_STYLE, html(body), "openSaved", content)


def _settings(run: AnyRun, with_verdict: bool) -> Html:
    words = f"{run.title}: {run.method}. {run.verdict if with_verdict else ''}"
    keywords = ", ".join(f"{key}={value!r}" for key, value in run.settings.changed().items())
    return html(t"{words} <code>{keywords}</code>")
