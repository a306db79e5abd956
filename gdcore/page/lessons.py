"""Lessons: a link to show, a question and an answer, as written in a class.toml (docs/class.md)."""

import json
import re
import tomllib
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from gdcore.errors import InputError
from gdcore.wording import listed, quoted


@dataclass(frozen=True)
class Lesson:
    title: str
    link: str
    question: str
    answer: str = ""  # may hold placeholders

    @classmethod
    def of(cls, entry: Mapping[str, Any]) -> Lesson:
        if unknown := [key for key in entry if key not in cls.__dataclass_fields__]:
            raise InputError(f"{listed(unknown)} cannot be set: use title, link, question, answer.")
        for key, value in entry.items():
            if not isinstance(value, str):
                raise InputError(f"{quoted(key)} must be text: put it in double quotes.")
        for key in ("title", "link", "question"):
            if not entry.get(key, "").strip():
                raise InputError(f'It has no {key}: add a line {key} = "...".')
        texts = {key: value.strip() for key, value in entry.items()}
        # A whole address may be pasted. Only its query matters, so the class can change servers.
        query = re.sub(r"^(https?://[^?]*|/)?\??", "", texts["link"])
        return cls(**texts | {"link": f"?{query}"})

    def entry(self) -> str:
        """Returns the lesson as an entry for a class.toml, named after its title."""
        name = "-".join(re.findall(r"[^\W_]+", self.title.lower())) or "untitled"
        lines = [f"{key} = {toml_value(text)}" for key, text in asdict(self).items() if text]
        return "\n".join([f"[lessons.{name if name.isascii() else toml_value(name)}]", *lines])


def toml_value(value: object) -> str:
    """Returns a string, number, boolean or list in TOML, which is JSON but for one character."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")


_BUILT_IN = tomllib.loads(Path(__file__).with_suffix(".toml").read_text())

# What `lesson=` and the picker offer. A class adds its own.
LESSONS = {name: Lesson.of(entry) for name, entry in _BUILT_IN["lessons"].items()}
