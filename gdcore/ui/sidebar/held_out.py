"""The choice of rows to hold out: a random share, a column's value, or a second file."""

import re
from collections.abc import Callable
from contextlib import suppress

import pandas as pd
import streamlit as st

from gdcore.cache import cached
from gdcore.data.dataframes import column_of
from gdcore.data.held_out import values_of
from gdcore.errors import InputError
from gdcore.page.catalog import Dataset
from gdcore.page.second_file import Paired
from gdcore.solver.holdout import SECOND_FILE, as_text
from gdcore.ui import state
from gdcore.ui.uploads import uploader
from gdcore.ui.widgets import control
from gdcore.visit.snapshot import Snapshot

SHARE, BY_VALUE, FILE = "A random share", "A column's value", "A second file"
MOST_VALUES = 50  # in a column that is offered

_TEST = re.compile(r"test|valid|hold|held|^val$|^dev$", re.IGNORECASE)
_SPLIT = re.compile(rf"split|train|fold|^(sub)?set$|partition|{_TEST.pattern}", re.IGNORECASE)


def controls(dataset: Dataset, setting_control: Callable[[str], None]) -> None:
    state.watch(_target)
    experiment = state.experiment()
    holdout, is_upload = experiment.settings.holdout, experiment.source == "upload"
    kind = BY_VALUE if isinstance(holdout, tuple) else FILE if holdout == SECOND_FILE else SHARE
    offered = {
        SHARE: True,
        BY_VALUE: kind == BY_VALUE or any(name != experiment.target for name in _marks(dataset)),
        FILE: kind == FILE or is_upload or isinstance(dataset, Paired),
    }
    control(
        st.selectbox, "Test set", "test set", kind, lambda chosen: _choose(dataset, chosen),
        options=[each for each in offered if offered[each]],
    )  # fmt: skip
    with st.container():  # always there, so that the controls below keep their places
        if isinstance(holdout, tuple):
            _column_and_value(dataset, *holdout)
        elif kind == SHARE:
            share, seed = st.columns(2, gap="xsmall")
            with share:
                setting_control("holdout")
            if holdout:
                with seed:
                    setting_control("holdout_seed")
        elif is_upload:
            uploader.second()
        elif isinstance(dataset, Paired) and dataset.second:
            st.text(dataset.second.name)


def _target(now: Snapshot) -> object:
    return now.view.experiment.target


@cached()
def _marks(dataset: Dataset) -> dict[str, list[str]]:
    """Returns the columns with a few values, and those values. The likeliest column is first."""
    marks = {}
    for name in dataset.columns:
        with suppress(InputError):
            column = column_of(dataset.frame, name)
            if column.head(1000).nunique() <= MOST_VALUES and 2 <= column.nunique() <= MOST_VALUES:
                marks[name] = values_of(column)

    def unlikeliness(name: str) -> tuple[bool, bool, int]:
        return not any(map(_TEST.search, marks[name])), not _SPLIT.search(name), len(marks[name])

    return {name: marks[name] for name in sorted(marks, key=unlikeliness)}


def _choose(dataset: Dataset, kind: str) -> None:
    if kind != BY_VALUE:
        state.change(holdout=SECOND_FILE if kind == FILE else 0.0)
    elif names := [name for name in _marks(dataset) if name != state.experiment().target]:
        features = state.experiment().features or ()
        unused = (name for name in names if name not in features or _SPLIT.search(name))
        _hold_out_by(dataset, next(unused, names[0]))


def _hold_out_by(dataset: Dataset, name: str) -> None:
    """Holds out the column's likeliest value, and takes the column from the features."""
    if name not in _marks(dataset):
        return
    named = [value for value in _marks(dataset)[name] if _TEST.search(value)]
    value = named[0] if named else _rarest(dataset.frame[name])
    features = state.experiment().features
    rest = ([each for each in features if each != name] or None) if features else features
    state.change(holdout=(name, value), features=rest)


def _rarest(column: pd.Series) -> str:
    counts = column.value_counts()
    return as_text(counts[counts > 0].index[-1])


def _column_and_value(dataset: Dataset, name: str, value: str) -> None:
    marks, target = _marks(dataset), state.experiment().target
    names = [each for each in dataset.columns if each in marks and each != target]
    # A link may name what is not offered here.
    control(
        st.selectbox, "Column", "held by", name, lambda chosen: _hold_out_by(dataset, chosen),
        options=list(dict.fromkeys([*names, name])),
    )  # fmt: skip
    control(
        st.selectbox, "Its value in the test rows", "held value", value,
        lambda chosen: state.change(holdout=(name, chosen)),
        options=list(dict.fromkeys([*marks.get(name, ()), value])),
    )  # fmt: skip
