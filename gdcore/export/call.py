"""The call of `gdcore.fit` that repeats a run. The user's names appear only as string literals."""

from dataclasses import asdict

from gdcore.data.datasets import Simulation
from gdcore.data.reading import Reading
from gdcore.page.catalog import Dataset
from gdcore.page.view import Data
from gdcore.run import BaseRun

WIDTH = 88


def fit_call(run: BaseRun, data: Data, dataset: Dataset, answers: bool = True) -> str:
    model = ["data", repr(run.model.target), repr(run.model.features)]
    fitting = _call("run = gdcore.fit", model, run.settings.changed())
    printed = "run" if answers else "run.coefficients"
    return f"import gdcore\n\n{_loading(data, dataset)}\n{fitting}\nprint({printed})\n"


def _loading(data: Data, dataset: Dataset) -> str:
    if isinstance(data, Simulation):
        return _call("data = gdcore.simulate", [], asdict(data))
    if dataset.table is None:
        return _call("data = gdcore.load_dataset", [repr(data)], {})
    as_read = dataset.table.reading
    keywords = (data if isinstance(data, Reading) else as_read).keywords()
    if as_read.encoding not in (None, "utf_8"):  # its guess depends on the computer's language
        keywords["encoding"] = as_read.encoding
    return _call("data = gdcore.read_table", [repr(dataset.name)], keywords) + ".frame"


def _call(opening: str, arguments: list[str], keywords: dict[str, object]) -> str:
    arguments = [*arguments, *(f"{key}={value!r}" for key, value in keywords.items())]
    line = f"{opening}({', '.join(arguments)})"
    if len(line) <= WIDTH:
        return line
    return "\n".join([f"{opening}(", *(f"    {argument}," for argument in arguments), ")"])
