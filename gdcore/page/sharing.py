"""What is on screen, with a typed question and answer, as a link or as an entry for class.toml."""

from dataclasses import replace

from gdcore.page import links, placeholders
from gdcore.page.lessons import Lesson
from gdcore.page.view import View


def link(view: View, hidden: bool, title: str = "", question: str = "", answer: str = "") -> str:
    """With no new question, a lesson that is on screen is shared as it is, not yet revealed."""
    if question:
        view = replace(view.without_lesson(), title=title, question=question, answer=answer)
    # Anyone can read a link, so homework's does not carry the answer.
    answer = "" if hidden else view.answer
    return links.to_text(replace(view, answer=answer, answers_hidden=hidden, revealed=False))


def entry(view: View, hidden: bool, title: str, question: str, answer: str) -> str:
    runs = link(view.without_lesson(), hidden)
    return Lesson(title or "Untitled", f"?{runs}", question, placeholders.escaped(answer)).entry()
