"""What the page remembers about one visitor, and how the address bar follows it.

The View is the only truth: controls show it, and their callbacks change it.
"""

from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from gdcore.errors import InputError
from gdcore.page import links
from gdcore.page.view import OPENING, Experiment, View


@dataclass
class Visitor:
    view: View = field(default_factory=View)
    link: links.Query | None = None  # what the address bar was last known to hold
    acted: bool = False  # whether a control, not the address bar, caused this rerun
    misfit: bool = False  # whether a link names columns that the file in use lacks
    reread: bool = False  # whether the file is being read another way, which may rename columns
    faults: list[str] = field(default_factory=list)  # shown until the next change
    earlier: dict[str, Experiment] = field(default_factory=lambda: {"mtcars": OPENING})  # by source


def visitor() -> Visitor:
    known: Visitor = st.session_state.setdefault("visitor", Visitor())
    return known


def view() -> View:
    return visitor().view


def experiment() -> Experiment:
    return view().experiment


def show(new: Experiment, pins: tuple[Experiment, ...] | None = None) -> None:
    me = visitor()
    me.view = me.view.showing(new, me.view.pins if pins is None else pins)


def change(**keywords: Any) -> None:
    """Change keywords of `fit`. An invalid value is reported, and changes nothing."""
    if keywords.keys() & {"target", "features", "scale"}:
        keywords.setdefault("start", None)  # it was a point in another space
    try:
        show(experiment().but(**keywords))
    except InputError as error:
        visitor().faults.append(str(error))


def change_view(**fields: Any) -> None:
    visitor().view = replace(view(), **fields)


def begin_action() -> None:
    me = visitor()
    if not me.acted:
        me.acted, me.faults = True, []


def follow_link() -> None:
    """Take up the address bar on a first visit, and after Back or Forward."""
    me, query = visitor(), _address_bar()
    context = get_script_run_ctx()
    if context and context.is_history_navigation:
        me.acted = False  # a quick Back resends controls that had not caught up yet
        me.link = None
    if query != me.link and not me.acted:
        me.earlier[me.view.experiment.source] = me.view.experiment
        me.view, me.faults = links.read(query)
    me.link = query


def update_link() -> None:
    me = visitor()
    query = links.write(me.view)
    # A link that was just opened stays as it is, or Back would only ever lead to it again.
    if me.acted and query != me.link:
        st.query_params.from_dict(query)
        me.link = query
    me.acted = False


def _address_bar() -> links.Query:
    return {key: st.query_params.get_all(key) for key in st.query_params}
