"""HTML in which every name stays text. The page and the saved file share it."""

from collections.abc import Iterable, Sequence
from html import escape

from gdcore.run import Run
from gdcore.wording import number

TABLE_STYLE = """
.gd-scroll { overflow: auto; max-height: 30em; }
.gd-table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
.gd-table :is(th, td) { padding: 0.3em 0.8em; border-bottom: 1px solid #8884; text-align: right; }
.gd-table :is(th, td) { white-space: nowrap; }
.gd-table th { font-weight: 600; }
.gd-table th:first-child { padding-left: 0; text-align: left; }
.gd-table tbody th { font-weight: 400; }
@media (max-width: 640px) { .gd-table { font-size: 0.85em; } }
"""


def table(label: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def cell(value: object) -> str:
        return number(value, 6) if isinstance(value, float) else escape(str(value))

    head = "".join(f'<th scope="col">{escape(name)}</th>' for name in header)
    body = "".join(
        f'<tr><th scope="row">{cell(first)}</th>{"".join(f"<td>{cell(v)}</td>" for v in rest)}</tr>'
        for first, *rest in rows
    )
    return (
        f'<div class="gd-scroll" tabindex="0" role="region" aria-label="{escape(label)}">'
        f'<table class="gd-table"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>'
    )


def coefficients_table(run: Run, truth: Sequence[float] | None = None) -> str:
    columns: dict[str, Iterable[object]] = {
        "Term": run.terms,
        "Descent": run.coefficients,
        "Least squares": run.exact,
        **({} if truth is None else {"True": truth}),
        f"θ ({'scaled' if run.settings.scale else 'raw'})": run.theta,
    }
    return table("Coefficients", list(columns), zip(*columns.values(), strict=True))


def scores_table(run: Run) -> str:
    ours, best = (run.quality(theta) for theta in (run.theta, run.optimum))
    rows = [*((name, ours[name], best[name]) for name in ours), ("J", run.cost, run.least_cost)]
    return table("Quality of the fit", ["Measure", "Descent", "Least squares"], rows)
