"""A table on the page, with the models made from it, and what to fit when it is new."""

from collections.abc import Iterable
from functools import cache, lru_cache, partial

import pandas as pd
import streamlit as st

from gdcore.data.datasets import MTCARS_COLUMNS, Simulation, load_dataset
from gdcore.data.reading import Table
from gdcore.data.suggest import suggestions
from gdcore.errors import InputError
from gdcore.model import Model
from gdcore.page.view import MAX_PINS, Experiment
from gdcore.solver.tuning import safe_alpha

GENTLE_ALPHA = 0.1  # small enough on scaled features for the descent to be worth watching


class Dataset:
    def __init__(self, name: str, frame: pd.DataFrame, table: Table | None = None) -> None:
        self.name, self.frame, self.table = name, frame, table
        self.columns: list[str] = list(frame.columns)
        self.targets = [name for name, kind in frame.dtypes.items() if kind.kind in "fiub"]
        self.meanings: dict[str, str] = {}
        # A model of a large table may hold a copy of it, so keep only what a race needs.
        self.model = lru_cache(MAX_PINS + 1 if frame.size > 10_000 else 256)(partial(Model, frame))

    def model_of(self, experiment: Experiment) -> Model:
        return self.model(experiment.target, experiment.features or ())

    def named(self, features: Iterable[str]) -> list[str]:
        """A link may list features with commas, which a name can also contain."""
        parts = ([name] if name in self.frame.columns else name.split(",") for name in features)
        return [name for part in parts for name in part]

    def suggest(self, experiment: Experiment) -> Experiment:
        """Fills in a missing target or features, and an α that suits them."""
        target, features = experiment.target, experiment.features
        fault = InputError("No two columns of this table can be fitted. See below how it was read.")
        for likely_target, likely_feature in suggestions(self.frame, target, features or ()):
            candidate = experiment.but(target=likely_target, features=features or [likely_feature])
            try:
                return self.gentle(candidate)
            except InputError as error:
                fault = error
        raise fault

    def gentle(self, experiment: Experiment) -> Experiment:
        """With an α for a first look, if nothing about the descent has been chosen."""
        model = self.model_of(experiment)
        if experiment.settings.changed():
            return experiment
        alpha = safe_alpha(model.bowl(True), experiment.settings)
        return experiment.but(alpha=min(GENTLE_ALPHA, alpha))


@cache
def mtcars() -> Dataset:
    dataset = Dataset("mtcars", load_dataset("mtcars"))
    dataset.meanings = MTCARS_COLUMNS
    return dataset


@st.cache_resource(max_entries=4, ttl=600, show_spinner=False)
def simulated(simulation: Simulation) -> Dataset:
    """Shared by all visitors: a class that opens one link needs one copy."""
    return Dataset("simulated data", simulation.frame())
