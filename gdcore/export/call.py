"""The call of `fit` or `minimize` that repeats a run. A user's text is only ever in quotes."""

import textwrap
from dataclasses import asdict

from gdcore.data.datasets import Simulation
from gdcore.data.reading import Reading
from gdcore.data.typed_points import COLUMNS, TypedPoints
from gdcore.function_run import BaseFunctionRun
from gdcore.page.catalog import Dataset
from gdcore.page.second_file import Paired
from gdcore.page.view import Data
from gdcore.run import BaseRun
from gdcore.solver.holdout import SECOND_FILE

WIDTH = 88


def fit_call(run: BaseRun, data: Data, dataset: Dataset, answers: bool = True) -> str:
    model = ["data", repr(run.model.target), repr(run.model.features)]
    keywords, lines = run.settings.changed(), [_loading(data, dataset)]
    if run.settings.holdout == SECOND_FILE and isinstance(dataset, Paired) and dataset.second:
        lines.append(_reading("test", dataset.second, dataset.reading))
        model.append("holdout=test")
        del keywords["holdout"]
    lines.append(_call("run = gdcore.fit", model, keywords))
    printed = "run" if answers else "run.coefficients"
    return "\n".join(["import gdcore", "", *lines, f"print({printed})", ""])


def minimize_call(run: BaseFunctionRun, answers: bool = True) -> str:
    call = _call("run = gdcore.minimize", [repr(run.function)], run.settings.changed())
    return f"import gdcore\n\n{call}\nprint({'run' if answers else 'run.theta'})\n"


def _loading(data: Data, dataset: Dataset) -> str:
    if isinstance(data, Simulation):
        return _call("data = gdcore.simulate", [], asdict(data))
    if isinstance(data, TypedPoints):
        columns = zip(COLUMNS, zip(*data.cells, strict=True), strict=True)
        lines = [f"    {name!r}: [{', '.join(cells)}]," for name, cells in columns]
        wrapped = (textwrap.fill(line, WIDTH, subsequent_indent=" " * 10) for line in lines)
        return "\n".join(["data = {", *wrapped, "}"])
    if dataset.table is None:
        return _call("data = gdcore.load_dataset", [repr(data)], {})
    return _reading("data", dataset, data if isinstance(data, Reading) else dataset.table.reading)


def _reading(variable: str, dataset: Dataset, given: Reading) -> str:
    keywords = dataset.overrides(given)
    return _call(f"{variable} = gdcore.read_table", [repr(dataset.name)], keywords) + ".frame"


def _call(opening: str, arguments: list[str], keywords: dict[str, object]) -> str:
    arguments = [*arguments, *(f"{key}={value!r}" for key, value in keywords.items())]
    line = f"{opening}({', '.join(arguments)})"
    if len(line) <= WIDTH:
        return line
    return "\n".join([f"{opening}(", *(f"    {argument}," for argument in arguments), ")"])
