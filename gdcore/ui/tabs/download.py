"""The Download tab. A file is made only when it is asked for."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from gdcore.data.model import Model
from gdcore.export import script_data, scripts, tables
from gdcore.export.call import fit_call
from gdcore.export.languages import LANGUAGES
from gdcore.export.standalone import abilities, contents, standalone_html
from gdcore.page import limits, race
from gdcore.page.evaluate import Shown
from gdcore.ui import components
from gdcore.ui.widgets import plain


def show(shown: Shown) -> None:
    components.slides()
    _whole_page(shown)
    _one_run(shown, _chosen_run(shown))


def _whole_page(shown: Shown) -> None:
    assert shown.dataset is not None, "there are runs"
    name, runs = shown.dataset.name, shown.runs
    with st.container(horizontal=True, gap="xsmall"):
        page = partial(
            standalone_html, runs, name, shown.axes, shown.view.log_cost, not shown.withheld
        )
        _offer("Player (HTML)", "gdcore-run.html", page)
    st.caption(
        plain(f"The player works offline. {abilities(runs)} {contents(shown.run, name)}")
        + " To share the page itself, copy the address bar."
    )


def _chosen_run(shown: Shown) -> int:
    if len(shown.runs) == 1:
        return 0
    labels = [f"Run {place}: {label}" for place, label in enumerate(race.labels(shown.runs), 1)]
    chosen = st.selectbox("The files and the code below hold", labels, key="saved-run", width=480)
    return labels.index(chosen)


def _one_run(shown: Shown, index: int) -> None:
    assert shown.dataset is not None, "there are runs"
    run, answers, racing = shown.runs[index], not shown.withheld, len(shown.runs) > 1
    tag = f"-run{index + 1}" if racing else ""
    title = f"Run {index + 1} of {len(shown.runs)} in the race." if racing else ""
    form, no_script = script_data.form(run.model), scripts.why_no_script(run)
    data_name = f"gdcore-data{tag}.{form}"

    with st.container(horizontal=True, gap="xsmall"):
        _offer("History (CSV)", f"gdcore-history{tag}.csv", partial(tables.history_csv, run))
        coefficients = partial(tables.coefficients_csv, run, answers)
        _offer("Coefficients (CSV)", f"gdcore-coefficients{tag}.csv", coefficients)
        if not no_script:
            for language in LANGUAGES:
                script = partial(scripts.script, run, language, data_name, title)
                _offer(f"{language.name} script", f"descent{tag}.{language.ending}", script)
            if form != "inline":
                _offer("Data for the scripts", data_name, partial(_data_file, run.model))
    if no_script:
        st.caption(no_script)
    elif form != "inline":
        st.caption(f"The scripts read {data_name} from the folder in which you run them.")
    call = fit_call(run, shown.racers[index].data, shown.dataset, answers)
    st.code(f"# {title}\n{call}" if racing else call, wrap_lines=True)


def _data_file(model: Model) -> bytes:
    rows, columns = script_data.shape(model)
    with limits.turn(seconds=2e-8 * rows * columns, nbytes=8 * rows * columns):
        return script_data.data_file(model)


def _offer(label: str, file_name: str, make: Callable[[], str | bytes]) -> None:
    st.download_button(label, make, file_name, on_click="ignore")
