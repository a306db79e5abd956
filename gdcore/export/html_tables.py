"""HTML tables, for the page and the saved player."""

from collections.abc import Iterable, Sequence

from gdcore.arrays import Floats
from gdcore.function_run import BaseFunctionRun
from gdcore.markup import Html, html
from gdcore.run import BaseRun, Quality
from gdcore.wording import capitalised, number

TABLE_STYLE = """
.gd-scroll { overflow: auto; max-width: 100%; max-height: 30em; }
.gd-table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
.gd-table :is(th, td) { padding: 0.3em 0.8em; border-bottom: 1px solid #8884; text-align: right; }
.gd-table td { white-space: nowrap; }
.gd-table th { font-weight: 600; vertical-align: bottom; }
.gd-table th:first-child { padding-left: 0; text-align: left; }
.gd-table tbody th { font-weight: 400; min-width: 6.5em; overflow-wrap: anywhere; }
@media (max-width: 640px) {
  .gd-table { font-size: 0.85em; }
  .gd-table :is(th, td) { padding-inline: 0.7em 0; white-space: normal; }
}
"""


def table(label: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> Html:
    head = (t'<th scope="col">{name}</th>' for name in header)
    return html(
        t'<div class="gd-scroll" tabindex="0" role="region" aria-label="{label}">'
        t'<table class="gd-table"><thead><tr>{head}</tr></thead>'
        t"<tbody>{map(_row, rows)}</tbody></table></div>"
    )


def _row(values: Sequence[object]) -> Html:
    name, *cells = (number(v, 6) if isinstance(v, float) else str(v) for v in values)
    return html(t'<tr><th scope="row">{name}</th>{[t"<td>{cell}</td>" for cell in cells]}</tr>')


def fits(run: BaseRun, answers: bool) -> dict[str, Floats]:
    """Returns θ by column heading: descent's, then the optimum if it exists and may be shown."""
    thetas = {"Descent": run.theta}
    if answers and run.problem.has_optimum:
        thetas[capitalised(run.reference.removeprefix("the "))] = run.optimum
    return thetas


def coefficients_table(
    run: BaseRun, truth: Sequence[float] | None = None, answers: bool = True
) -> Html:
    columns: dict[str, Iterable[object]] = {"Term": run.terms}
    for heading, theta in fits(run, answers).items():
        columns[heading] = run.problem.scaling.coefficients(theta).tolist()
    if truth is not None and answers:
        columns["True"] = truth
    columns["θ (scaled)" if run.settings.scale else "θ (raw)"] = run.theta.tolist()
    return table("Coefficients", list(columns), zip(*columns.values(), strict=True))


def function_table(run: BaseFunctionRun) -> Html:
    """Where a run on a function began and ended."""
    ends = zip(run.problem.names, *run.thetas[[0, -1]].tolist(), run.gradient.tolist(), strict=True)
    rows = [*ends, ("J", float(run.costs[0]), run.cost, "")]
    return table("Result", ["Variable", "Start", "End", "Slope at the end"], rows)


def scores_table(run: BaseRun, answers: bool = True) -> Html:
    thetas = fits(run, answers)
    costs = (run.cost, run.least_cost) if len(thetas) > 1 else (run.cost,)
    columns = [_scores(run, *pair) for pair in zip(thetas.values(), costs, strict=True)]
    rows = [[name, *(column[name] for column in columns)] for name in columns[0]]
    return table("Quality of the fit", ["Measure", *thetas], rows)


def _scores(run: BaseRun, theta: Floats, cost: float) -> dict[str, object]:
    def named(quality: Quality, suffix: str) -> dict[str, object]:
        accuracy = None if quality.accuracy is None else f"{number(100 * quality.accuracy)}%"
        scores: dict[str, object] = {"R²": quality.r_squared}
        if not run.problem.intercept:
            scores = {"Centred R²": quality.r_squared, "Uncentred R²": quality.uncentred_r_squared}
        scores |= {"RMSE": quality.rmse, "Accuracy": accuracy}
        return {name + suffix: value for name, value in scores.items() if value is not None}

    held = {} if run.model.held is None else named(run.quality(theta, held_out=True), ", held out")
    return named(run.quality(theta), "") | {"J": cost} | held
