"""Sharing the view, with a typed question and answer, as a link or an entry for class.toml."""

from dataclasses import replace

from gdcore.page import links, placeholders
from gdcore.page.lessons import Lesson
from gdcore.page.view import View


def link(view: View, hidden: bool, title: str = "", question: str = "", answer: str = "") -> str:
    """Returns the view's link, unrevealed. A new question replaces any lesson that is on screen."""
    if question:
        view = replace(view.without_lesson(), title=title, question=question, answer=answer)
    # Anyone can read a link, so homework's does not carry the answer.
    answer = "" if hidden else view.answer
    return links.to_text(replace(view, answer=answer, answers_hidden=hidden, revealed=False))


def entry(view: View, hidden: bool, title: str, question: str, answer: str) -> str:
    runs = link(view.without_lesson(), hidden)
    return Lesson(title or "Untitled", f"?{runs}", question, placeholders.escaped(answer)).entry()
