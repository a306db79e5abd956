"""The tabs that differ for a typed function: where it ended, its arithmetic and its downloads."""

from functools import partial

import numpy as np
import streamlit as st

from gdcore.charts.frames import MOST_FRAMES, thinned
from gdcore.charts.function.window import records_shown
from gdcore.explain import formula_step, formulas
from gdcore.export import function_script, html_tables, tables
from gdcore.export.call import minimize_call
from gdcore.export.languages import LANGUAGES
from gdcore.function_run import BaseFunctionRun
from gdcore.markup import html
from gdcore.page import limits
from gdcore.page.evaluate import Shown
from gdcore.solver import descent, work
from gdcore.solver.formula.optimizer import formula_update
from gdcore.ui import components
from gdcore.ui.tabs import arithmetic, download
from gdcore.ui.widgets import busy


def result(shown: Shown[BaseFunctionRun]) -> None:
    components.live("result", _result)


def _result(shown: Shown[BaseFunctionRun]) -> str:
    run = shown.run
    if not isinstance(run, BaseFunctionRun):  # the tab is about to be replaced
        return ""
    whose = "Run 1" if len(shown.runs) > 1 else "Descent"
    note = f"{whose} is shown at {'the last step on record' if run.overflowed else 'its end'}."
    return html(t"<div class=gd-tables>{html_tables.function_table(run)}<p>{note}</p></div>")


def worked(shown: Shown[BaseFunctionRun]) -> None:
    run = shown.run
    steps = run.steps[: records_shown(run)]
    step = arithmetic.step_control(steps[thinned(steps, MOST_FRAMES)])
    seconds = (step + 1) * work.seconds_per_pass(run.problem, run.settings)
    with busy("Replaying the run…"), limits.turn(seconds):
        update = formula_step.worked_step(run, step)
    with st.container():  # one element, so that those below stay open
        if np.all(abs(np.vstack([*update.after.values(), update.gradient])) < 1e300):
            rule = formulas.rule_lines(run)
            arithmetic.worked_update(
                shown, update, step, run.problem.names,
                formula_step.model_lines(run) + rule, formula_step.worked_lines(run, update, step),
            )  # fmt: skip
        else:
            st.info("There is no next update: the slope, or the step, is not a finite number.")
    arithmetic.code(run.settings, [], [formula_update, descent.descend])


def files(shown: Shown[BaseFunctionRun]) -> None:
    index = download.page_and_choice(shown, "")
    run, (tag, title) = shown.runs[index], download.tag_and_title(shown, index)
    with st.container(horizontal=True, gap="xsmall"):
        download.offer(
            "History (CSV)", f"gdcore-history{tag}.csv", partial(tables.history_csv, run)
        )
        for language in LANGUAGES:
            script = partial(function_script.script, run, language, title)
            download.offer(f"{language.name} script", f"descent{tag}.{language.ending}", script)
    download.call(minimize_call(run, not shown.withheld), title)
