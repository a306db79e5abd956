"""Going to a run that was set or kept elsewhere. Whether answers are hidden goes with the run."""

from dataclasses import replace

from gdcore.page.lessons import LESSONS
from gdcore.page.links import lesson_view
from gdcore.page.view import Experiment, View


def covers_every_run(view: View) -> bool:
    """Whether a link has made it homework. A class's homework is its own run, and no other."""
    same = [name for name, lesson in LESSONS.items() if lesson.question == view.question]
    return view.is_homework and not any(lesson_view(name).is_homework for name in same)


def open_lesson(view: View, name: str) -> View:
    lesson = lesson_view(name)
    carried = covers_every_run(view) and not lesson.is_homework
    return replace(lesson, answers=view.answers) if carried else lesson


def return_to(view: View, kept: View, pins: tuple[Experiment, ...] | None = None) -> View:
    """Shows the run that was kept. Homework comes back whole, and stays behind whole."""
    if kept.is_homework:
        return replace(kept, tab=view.tab, rivals=())
    if view.is_homework and not covers_every_run(view):
        view = View(view.experiment, tab=view.tab)
    return view.showing(kept.experiment, pins)
