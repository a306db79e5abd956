"""The Download tab. A file is made only when it is asked for."""

from collections.abc import Callable
from functools import partial
from typing import Any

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
    assert shown.dataset is not None, "there are runs"
    index = page_and_choice(shown, shown.dataset.name)
    run, answers = shown.runs[index], not shown.withheld
    tag, title = tag_and_title(shown, index)
    form, no_script = script_data.form(run.model), scripts.why_no_script(run)
    data_name = f"gdcore-data{tag}.{form}"

    with st.container(horizontal=True, gap="xsmall"):
        offer("History (CSV)", f"gdcore-history{tag}.csv", partial(tables.history_csv, run))
        coefficients = partial(tables.coefficients_csv, run, answers)
        offer("Coefficients (CSV)", f"gdcore-coefficients{tag}.csv", coefficients)
        if not no_script:
            for language in LANGUAGES:
                script = partial(scripts.script, run, language, data_name, title)
                offer(f"{language.name} script", f"descent{tag}.{language.ending}", script)
            if form != "inline":
                offer("Data for the scripts", data_name, partial(_data_file, run.model))
    if no_script:
        st.caption(no_script)
    elif form != "inline":
        st.caption(f"The scripts read {data_name} from the folder in which you run them.")
    call(fit_call(run, shown.racers[index].data, shown.dataset, answers), title)


def page_and_choice(shown: Shown[Any], data_name: str) -> int:
    """Offers what holds the whole page, and returns which run the other files are to hold."""
    runs = shown.runs
    components.slides()
    with st.container(horizontal=True, gap="xsmall"):
        page = partial(
            standalone_html, runs, data_name, shown.axes, shown.view.log_cost, not shown.withheld,
            shown.view.question,
        )  # fmt: skip
        offer("Player (HTML)", "gdcore-run.html", page)
    st.caption(
        plain(f"The player works offline. {abilities(runs)} {contents(shown.run, data_name)}")
        + " To share the page itself, copy the address bar."
    )
    if len(runs) == 1:
        return 0
    labels = [f"Run {place}: {label}" for place, label in enumerate(race.labels(runs), 1)]
    chosen = st.selectbox("The files and the code below hold", labels, key="saved-run", width=480)
    return labels.index(chosen)


def tag_and_title(shown: Shown[Any], index: int) -> tuple[str, str]:
    """What tells one run of a race from the others: in a file's name, and in its heading."""
    if len(shown.runs) == 1:
        return "", ""
    return f"-run{index + 1}", f"Run {index + 1} of {len(shown.runs)} in the race."


def call(code: str, title: str) -> None:
    st.code(f"# {title}\n{code}" if title else code, wrap_lines=True)


def _data_file(model: Model) -> bytes:
    rows, columns = script_data.shape(model)
    with limits.turn(seconds=2e-8 * rows * columns, nbytes=8 * rows * columns):
        return script_data.data_file(model)


def offer(label: str, file_name: str, make: Callable[[], str | bytes]) -> None:
    st.download_button(label, make, file_name, on_click="ignore")
