"""Sharing the view, with a typed question and answer, as a link or an entry for class.toml."""

from dataclasses import replace
from pathlib import PurePath

from gdcore.data.reading import Reading
from gdcore.page import links, placeholders
from gdcore.page.catalog import Dataset
from gdcore.page.lessons import Lesson, name_for, toml_entry
from gdcore.page.second_file import Paired
from gdcore.page.view import Experiment, View


def link(view: View, answers: str, title: str = "", question: str = "", answer: str = "") -> str:
    """Returns the view's link, unrevealed. A new question replaces any lesson that is on screen."""
    if question:
        view = replace(view.without_lesson(), title=title, question=question, answer=answer)
    view = replace(view, answers=answers, revealed=False)
    # Anyone can read a link, so homework's does not carry the answer.
    return links.to_text(replace(view, answer="") if view.is_homework else view)


def entry(
    view: View, dataset: Dataset | None, answers: str, title: str, question: str, answer: str
) -> str:
    """Returns the lesson for a class.toml, after an entry for its data if that was uploaded."""
    entries, view = [], view.without_lesson()
    if isinstance(reading := view.experiment.data, Reading) and dataset is not None:
        name = name_for(PurePath(dataset.name).stem)
        name += "-data" * (name in links.sources())
        entries.append(toml_entry("data", name, _data_keys(dataset, reading)))

        def served(run: Experiment) -> Experiment:
            return run.but(data=name)

        pins = (pin for pin in view.pins if pin.data == reading)
        view = replace(view, experiment=served(view.experiment), pins=tuple(map(served, pins)))
    runs = link(view, answers)
    lesson = Lesson(title or "Untitled", f"?{runs}", question, placeholders.escaped(answer))
    return "\n\n".join([*entries, lesson.entry()])


def _data_keys(dataset: Dataset, reading: Reading) -> dict[str, object]:
    keys: dict[str, object] = {"file": dataset.name}
    if isinstance(dataset, Paired) and dataset.second:
        keys["holdout"] = dataset.second.name
    return keys | dataset.overrides(reading)
