"""The answer to a check, and the sentences that name mistakes."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from textwrap import indent
from typing import Any, NamedTuple

from gdcore.arrays import Floats, Ints
from gdcore.check.mistake import Mistakes
from gdcore.markup import html
from gdcore.wording import number, printable, subscript

MOST_SHOWN = 6  # entries of a θ


@dataclass(frozen=True)
class Part:
    """Some sentences, and any code that follows them. It unpacks as `words, code`.

    `hint` stands for both in homework, if the words give a number of the right run, lead up to the
    code, or ask for other settings. An empty one leaves the part out.
    """

    words: str
    code: str = ""
    hint: str | None = None

    def __iter__(self) -> Iterator[str]:
        return iter((self.words, self.code))

    @property
    def in_homework(self) -> str:
        return self.words if self.hint is None else self.hint


def paragraph(*sentences: Part | str, code: str = "") -> Part:
    """One part out of several, each of which keeps its own hint."""
    parts = [Part(each) if isinstance(each, str) else each for each in sentences]
    words = " ".join(part.words for part in parts if part.words)
    return Part(words, code, " ".join(part.in_homework for part in parts if part.in_homework))


def spoiler(words: str, code: str = "") -> Part:
    """A part that homework leaves out."""
    return Part(words, code, hint="")


class StudentRun(NamedTuple):
    """A student's run, or as much as is known of it, in the θ of the right one."""

    steps: Ints
    thetas: Floats | None
    costs: Floats | None  # None if they are the true costs of `thetas`


@dataclass(frozen=True, repr=False)
class Finding:
    matches: bool
    causes: list[str]
    parts: list[Part]
    convention: bool = False  # whether all that differs is a convention
    changes: dict[str, Any] = field(default_factory=dict)  # keywords of `fit` that do the same
    unclear: bool = False  # whether they may be right, though that cannot be shown
    candidates: list[list[str]] = field(
        default_factory=list
    )  # the causes of each reading that fits
    ends_early: bool = False  # whether they are right, but for only the first part of the run
    student_run: Callable[[], StudentRun | None] = field(default=lambda: None, compare=False)

    @property
    def text(self) -> str:
        return "\n".join(
            f"{words}\n{indent(code, '    ')}" if code else words for words, code in self.parts
        )

    def without_numbers(self) -> Finding:
        """The same finding for homework: without the right run's numbers, code or settings."""
        parts = [Part(part.in_homework) for part in self.parts if part.in_homework]
        return replace(self, parts=parts, changes={}, student_run=lambda: None)

    def __repr__(self) -> str:
        return printable(self.text)

    def _repr_html_(self) -> str:
        parts = (t"<p>{words}</p>{code and t'<pre>{code}</pre>'}" for words, code in self.parts)
        return html(t'<div class="tex2jax_ignore mathjax_ignore">{parts}</div>')


def conditions(these: Mistakes) -> str:
    return ", and ".join(mistake.when for mistake in these)


def either(options: Iterable[Mistakes]) -> str:
    return "; or if ".join(map(conditions, options))


def named(
    these: Mistakes, opening: str = "These are the numbers that you get if", harmless: bool = True
) -> list[Part]:
    """The mistakes in one sentence, and what to do about each. If `harmless`, a convention is."""
    first = f"{opening} {conditions(these)}."
    parts = [Part(first)] if len(these) > 1 else []
    for mistake, which in zip(these, ("The first", "The second"), strict=False):
        lead = [] if parts else [first]
        if mistake.convention and harmless:
            kind = "setting" if mistake.cause in ("alpha", "iterations") else "convention"
            lead.append(f"{which if parts else 'That'} is a different {kind}, not a bug.")
        parts.append(paragraph(*lead, mistake.remedy, spoiler(mistake.caption), code=mistake.line))
    return parts


def vector(values: Floats) -> str:
    shown = [figure(value) for value in values[:MOST_SHOWN]]
    return f"({', '.join(shown)}{', …' if len(values) > MOST_SHOWN else ''})"


def figure(value: float, digits: int = 7) -> str:
    """A number as a program prints it, without commas between thousands."""
    return "infinite" if abs(value) >= 1e300 else number(value, digits).replace(",", "")


def theta_name(index: int) -> str:
    return f"θ{subscript(index)}"
