"""A teacher's folder: the data sets and lessons that its class.toml names (docs/class.md)."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs

from gdcore.data.reading import Doubt, Reading, Table, read_table
from gdcore.errors import InputError
from gdcore.page import catalog, links, placeholders
from gdcore.page.catalog import NAMED, Dataset
from gdcore.page.evaluate import axes_fault, evaluate
from gdcore.page.lessons import BUILT_IN, LESSONS, Lesson, toml_lines
from gdcore.page.second_file import Paired
from gdcore.wording import count, listed, quoted

RESERVED = ("mtcars", "simulated", "upload")
NOT_IN_A_LESSONS_LINK = ("lesson", "title", "question", "answer", "revealed")

type Entry = dict[str, Any]


def open_class(folder: Path) -> list[str]:
    """Adds the class to the pickers and to links, and returns the reader's doubts about its files.

    Raises InputError with a line for each entry that has a mistake.
    """
    sections = _sections(folder / "class.toml")
    for name in NAMED.keys() - RESERVED:  # an earlier class's
        del NAMED[name]
    mistakes: list[str] = []
    doubts: list[str] = []
    own: dict[str, Lesson] = {}
    for name, entry in sections["data"].items():
        with _collecting(mistakes, f"[data.{name}]"):
            found = _add_dataset(name, folder.resolve(), _checked_entry(name, entry, RESERVED))
            doubts += [f"[data.{name}] {_with_choices(doubt)}" for doubt in found]
    unread = sections["data"].keys() - NAMED.keys()
    for name, entry in sections["lessons"].items():
        with _collecting(mistakes, f"[lessons.{name}]"):
            own[name] = Lesson.of(_checked_entry(name, entry))
            if unread.isdisjoint(parse_qs(own[name].link[1:]).get("data", ())):
                _check_lesson(own[name])
    if mistakes:
        heading = f"{folder / 'class.toml'} has {count(len(mistakes), 'mistake')}:"
        raise InputError("\n  ".join([heading, *mistakes]))
    # The teacher's come first, and win a clash: a later release may add one of the same name.
    everything = own | {name: lesson for name, lesson in BUILT_IN.items() if name not in own}
    LESSONS.clear()
    LESSONS.update(everything)
    return doubts


@contextmanager
def _collecting(mistakes: list[str], heading: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        mistakes.append(f"{heading} {error}")


def _sections(path: Path) -> dict[str, Entry]:
    try:
        document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(
            f"{path} cannot be read ({error.strerror}). Name the folder that holds class.toml."
        ) from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8. Save it again with that encoding.") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            f"{path} is not valid TOML: {error}. Give each entry its own name, put text in "
            'straight "double quotes", and write / in paths.'
        ) from None
    sections = {key: document.pop(key, {}) for key in ("data", "lessons")}
    if stray := [*document, *(key for key in sections if not isinstance(sections[key], dict))]:
        raise InputError(
            f"{path} has {listed(stray)}. Start each entry with [data.NAME] or [lessons.NAME]."
        )
    return sections


def _checked_entry(name: str, entry: object, reserved: tuple[str, ...] = ()) -> Entry:
    if not isinstance(entry, dict):
        raise InputError("It is not an entry. Start each with [data.NAME] or [lessons.NAME].")
    if not re.fullmatch(r"[\w-]+", name):
        raise InputError("Links use this name: write it with only letters, digits, - and _.")
    if name in reserved:
        raise InputError("This name is built in: choose another.")
    return dict(entry)


def _add_dataset(name: str, folder: Path, entry: Entry) -> list[Doubt]:
    path, names = _file_inside(folder, entry.pop("file", None)), entry.pop("names", None)
    held = _file_inside(folder, entry.pop("holdout"), "holdout") if "holdout" in entry else None
    given = Reading.of(entry)
    table = read_table(path, **given.keywords())
    if names is not None:
        table = _renamed(table, names)
    # Only the teacher can settle a doubt, so the students are not asked.
    dataset = Dataset(path.name, table.frame, replace(table, doubts=[]))
    doubts = table.doubts
    if held is not None:
        dataset, more = _paired(dataset, given.but(rename=table.reading.rename), held)
        doubts = [*doubts, *more]
    NAMED[name] = lambda: dataset
    return doubts


def _paired(first: Dataset, given: Reading, path: Path) -> tuple[Dataset, list[Doubt]]:
    """Returns the data set with its second file, and the doubts about that file."""
    doubts: dict[Reading, list[Doubt]] = {}

    @cache
    def read(reading: Reading) -> Dataset:
        table = read_table(path, **reading.keywords())
        doubts[reading] = [Doubt(None, f"In {path.name}: {each.message}") for each in table.doubts]
        return Dataset(path.name, table.frame, replace(table, doubts=[]))

    paired = Paired(first, given, read)
    if paired.second is None:
        raise InputError(f"{quoted(path.name)} could not be read. {paired.fault}")
    if absent := [name for name in first.columns if name not in paired.second.columns]:
        raise InputError(
            f"{quoted(path.name)} lacks {listed(absent)}: give both files the same columns."
        )
    return paired, doubts[paired.reading]


def _file_inside(folder: Path, file: object, key: str = "file") -> Path:
    if not isinstance(file, str) or not file.strip() or not file.isprintable():
        raise InputError(f'It needs a file, with / in its path: write {key} = "data/cars.csv".')
    try:
        path = (folder / file).resolve()
        inside, exists = path.is_relative_to(folder), path.is_file()
    except OSError, RuntimeError:  # too long a name, or links that go round in a circle
        inside, exists = True, False
    if not inside:
        raise InputError(f"{quoted(file)} leads outside the class's folder: copy the file into it.")
    if not exists:
        raise InputError(f"There is no file {quoted(file)} in {folder}: check its name.")
    return path


def _renamed(table: Table, names: object) -> Table:
    found = list(table.frame.columns)
    if not isinstance(names, list) or not all(isinstance(n, str) and n.strip() for n in names):
        raise InputError('“names” must be a list of texts: write names = ["x", "y"].')
    if len(names) != len(found) or len(set(names)) != len(found):
        raise InputError(
            f"The file has {count(len(found), 'column')}, {listed(found)}: "
            "give “names” one name for each, all different."
        )
    rename = dict(zip(map(table.reading.name_in_file, found), names, strict=True))
    frame = table.frame.set_axis(names, axis="columns")
    return replace(table, frame=frame, reading=table.reading.but(rename=rename))


def _with_choices(doubt: Doubt) -> str:
    choices = [
        f"\n    {label}: add {' and '.join(toml_lines(overrides))}"
        for label, overrides in doubt.choices.items()
    ]
    return doubt.message + "".join(choices)


def _check_lesson(lesson: Lesson) -> None:
    """Runs the lesson, and raises InputError for whatever would fail in front of the class."""
    if extra := [key for key in parse_qs(lesson.link[1:]) if key in NOT_IN_A_LESSONS_LINK]:
        raise InputError(f"Its link may only describe the runs: remove {listed(extra)} from it.")
    if max(len(lesson.title), len(lesson.question)) > links.MAX_TEXT:  # homework's links hold them
        raise InputError(f"Shorten its title and question to {links.MAX_TEXT:,} characters each.")
    view, faults = links.from_text(lesson.link)
    if faults:
        raise InputError(faults[0])
    data = view.experiment.data
    if isinstance(data, Reading) and view.experiment.names:  # with no columns, any file will do
        raise InputError(
            "Its link has data=upload, so students would have no data. Copy the file into the "
            "class's folder, add a [data.NAME] entry for it, and write data=NAME in the link."
        )
    shown = evaluate(view, None if isinstance(data, Reading) else catalog.shared(data))
    if shown.fault:
        columns = f" The columns are {listed(shown.dataset.columns, 20)}." if shown.dataset else ""
        raise InputError(f"Its link does not run. {shown.fault}{columns}")
    if fault := axes_fault(view, shown):
        raise InputError(f"{fault} Change or remove “axes”.")
    for reason in shown.aside.values():
        raise InputError(f"A pinned run in its link cannot race: {reason} Change or remove it.")
    placeholders.fill(lesson.answer, shown)
