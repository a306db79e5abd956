"""What a link shows, for a program that has no page."""

import os
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs

from gdcore.data.dataframes import frame_of
from gdcore.data.reading import Reading, Table, read_table
from gdcore.data.reading.source import load
from gdcore.errors import InputError
from gdcore.page import catalog, class_folder, links
from gdcore.page.catalog import Dataset
from gdcore.page.evaluate import Shown, evaluate
from gdcore.page.lessons import LESSONS, query_of
from gdcore.page.second_file import Paired
from gdcore.solver.holdout import SECOND_FILE

_opened: object = None  # the class.toml in use, and when it was last changed


def shown_by(link: str, data: Any, folder: str | os.PathLike[str] | None) -> Shown[Any]:
    """Returns the link's main run. Raises InputError where the page would show a warning."""
    if not isinstance(link, str):
        raise InputError("The link must be text, as copied from the address bar.")
    if folder := folder or os.environ.get("GDCORE_CLASS"):
        _open_class(Path(folder).expanduser())
    view, faults = links.from_text(query_of(link))
    if faults:
        query = parse_qs(query_of(link))
        unknown = {*query.get("data", ()), *query.get("lesson", ())} - {*links.sources(), *LESSONS}
        hint = " If it is a class's, give its folder." if unknown and not folder else ""
        raise InputError(faults[0] + hint)

    experiment = view.experiment
    if not isinstance(reading := experiment.data, Reading):
        if data is not None:
            raise InputError("This link has its own data. Only one with data=upload takes yours.")
        dataset = catalog.shared(reading)
    elif data is None:
        raise InputError("A link never holds a file. Give the one that was uploaded as data.")
    elif experiment.settings.holdout != SECOND_FILE:
        dataset = _dataset(data, reading)
    elif not (isinstance(data, tuple) and len(data) == 2):
        raise InputError("This link holds out a second file. Give both, as data=(first, second).")
    elif all(map(_is_file, data)):
        second = cache(partial(_dataset, load(data[1])))
        dataset = Paired(_dataset(data[0], reading), reading, second)
    else:
        dataset, held = (_dataset(each, reading) for each in data)
        experiment = experiment.but(holdout=held.frame)
    shown = evaluate(replace(view, experiment=experiment, pins=()), dataset)
    if shown.fault:
        raise shown.fault
    return shown


def _open_class(folder: Path) -> None:
    global _opened
    path = (folder / "class.toml").resolve()
    version = path, path.is_file() and path.stat().st_mtime_ns
    if version != _opened:
        _opened = None
        class_folder.open_class(folder)
        _opened = version


def _is_file(data: Any) -> bool:
    return isinstance(data, str | bytes | os.PathLike) or hasattr(data, "read")


def _dataset(data: Any, reading: Reading) -> Dataset:
    """A file is read with the link's overrides. A table is taken as it is."""
    table = read_table(data, **reading.keywords()) if _is_file(data) else data
    if isinstance(table, Table):
        return Dataset("the data", table.frame, table)
    return Dataset("the data", frame_of(table).rename(columns=str))
