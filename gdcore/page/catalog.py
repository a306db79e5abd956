"""The tables that the page can show, each with the models made from it."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache, cached_property
from typing import Any
from weakref import WeakValueDictionary

import pandas as pd

from gdcore.cache import cached
from gdcore.data.datasets import MTCARS_COLUMNS, Simulation, load_dataset
from gdcore.data.model import Model
from gdcore.data.reading import Reading, Table
from gdcore.data.typed_points import COLUMNS, TypedPoints
from gdcore.errors import InputError
from gdcore.page import limits
from gdcore.page.functions import TypedFunction
from gdcore.page.view import Experiment
from gdcore.wording import number

SMALL = 10_000  # cells: the models of such a table are kept after their visitors have moved on
SMALL_MODEL = 20_000  # bytes
MOST_KEPT = 64


def _is_small(model: Model) -> bool:
    return model.table.size <= SMALL and model.nbytes <= SMALL_MODEL


class Dataset:
    def __init__(self, name: str, frame: pd.DataFrame, table: Table | None = None) -> None:
        self.name, self.frame, self.table = name, frame, table
        self.columns: list[str] = list(frame.columns)
        self.meanings: Mapping[str, str] = {}
        self.nbytes = self._size()
        limits.hold(self, self.nbytes)
        self._models: WeakValueDictionary[object, Model] = WeakValueDictionary()

    def _size(self) -> int:
        return int(self.frame.memory_usage().sum())

    @cached_property
    def targets(self) -> list[str]:
        """The columns that can be predicted: numbers, and anything with two values."""
        return [name for name in self.columns if self.is_numeric(name) or self.two_valued(name)]

    @cached_property
    def _kinds(self) -> dict[str, str]:
        return {str(name): dtype.kind for name, dtype in self.frame.dtypes.items()}

    def is_numeric(self, name: str) -> bool:
        return self._kinds[name] in "fiub"

    def two_valued(self, name: str) -> bool:
        column = self.frame[name]
        return column.head(1000).nunique() <= 2 and column.nunique() == 2

    @cached(
        most=lambda model: MOST_KEPT if _is_small(model) else 0,
        key=lambda experiment: (*experiment.columns[1:], experiment.settings.model_key),
    )
    def model_of(self, experiment: Experiment) -> Model:
        """The experiment's model, which all who show it at the time share."""
        features, settings = experiment.features or (), experiment.settings
        key = (experiment.target, features, settings.model_key)
        model = self._models.get(key)
        if model is None:
            cells = len(self.frame) * (len(features) + 1)
            with limits.turn(seconds=1e-8 * cells * settings.degree, nbytes=8 * cells):
                model = self._models.get(key)  # which another visitor may have made meanwhile
                if model is None:
                    model = Model(self.frame, experiment.target, features, settings)
                    limits.hold(model, model.nbytes)
                    self._models[key] = model
        return model

    def overrides(self, given: Reading) -> dict[str, Any]:
        """The keywords with which any computer reads the file as it was read here."""
        keywords, encoding = given.keywords(), self.table and self.table.reading.encoding
        if encoding not in (None, "utf_8"):  # its guess depends on the computer's language
            keywords["encoding"] = encoding
        return keywords

    def named(self, features: Iterable[str]) -> list[str]:
        """The columns that a link names. It may list them with commas, which a name can contain."""
        parts = ([name] if name in self.columns else name.split(",") for name in features)
        return [name for part in parts for name in part]


class TypedDataset(Dataset):
    """Typed points. A drag makes one for each picture, so it spares pandas' slower answers."""

    def __init__(self, typed: TypedPoints) -> None:
        self.points = typed.points
        super().__init__("typed points", typed.frame())

    def _size(self) -> int:
        return 16 * len(self.points)

    def is_numeric(self, name: str) -> bool:
        return True

    def model_of(self, experiment: Experiment) -> Model:
        """The model. Where the points are at fault, the error says what to do with them."""
        if len(self.points) < 2:
            raise InputError("A fit needs at least 2 points. Add one.")
        needed = experiment.names if experiment.settings.intercept else [experiment.target]
        for name, values in zip(COLUMNS, zip(*self.points, strict=True), strict=True):
            if name in needed and len(set(values)) == 1:
                raise InputError(
                    f"All the points have {name} = {number(values[0], 12)}, and the fit needs "
                    f"{name} to vary. Move a point, or add one."
                )
        return super().model_of(experiment)


@cache
def mtcars() -> Dataset:
    dataset = Dataset("mtcars", load_dataset("mtcars"))
    dataset.meanings = MTCARS_COLUMNS
    return dataset


# The data sets that a link may name. Each function gives the same Dataset to every visitor.
NAMED: dict[str, Callable[[], Dataset]] = {"mtcars": mtcars}

_simulated: WeakValueDictionary[Simulation, Dataset] = WeakValueDictionary()


def simulated(simulation: Simulation) -> Dataset:
    """Simulated data, of which all who show it at the time share one copy."""
    dataset = _simulated.get(simulation)
    if dataset is None:
        cells = simulation.rows * (simulation.columns + 1)
        with limits.turn(seconds=3e-8 * cells, nbytes=8 * cells):
            dataset = _simulated.get(simulation) or Dataset("simulated data", simulation.frame())
            dataset = _simulated.setdefault(simulation, dataset)
    return dataset


_typed: WeakValueDictionary[TypedPoints, Dataset] = WeakValueDictionary()


def shared(data: str | Simulation | TypedPoints | TypedFunction) -> Dataset | None:
    """The table for any data but a visitor's own file. A function has none."""
    if isinstance(data, TypedFunction):
        return None
    if isinstance(data, TypedPoints):
        return _typed.get(data) or _typed.setdefault(data, TypedDataset(data))
    return NAMED[data]() if isinstance(data, str) else simulated(data)
