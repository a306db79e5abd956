"""Lessons: a link to show, a question and an answer, as written in a class.toml (docs/class.md)."""

import json
import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from gdcore.errors import InputError
from gdcore.wording import listed, quoted

_ADDRESS = re.compile(r"(https?://|/)[^?]*", re.IGNORECASE)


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
        link = texts["link"]
        if "?" not in link and _ADDRESS.match(link):
            raise InputError(
                "Its link has no “?”, and so no settings. Copy it from Share, or for the opening "
                'page write link = "?".'
            )
        return cls(**texts | {"link": f"?{query_of(link)}"})

    def entry(self) -> str:
        """Returns the lesson as an entry for a class.toml, named after its title."""
        return toml_entry("lessons", name_for(self.title), asdict(self))


def query_of(link: str) -> str:
    """Returns the query of a link or an address. The rest may change with the class's server."""
    link = link.strip()
    if not (address := _ADDRESS.match(link)):
        return link.removeprefix("?")
    if "?" not in link and "=" in link:
        raise InputError("The link lacks the “?” before its settings.")
    return link[address.end() + 1 :].partition("#")[0]


def name_for(text: str) -> str:
    """Returns a name for an entry, made of the text's words."""
    return "-".join(re.findall(r"[^\W_]+", text.lower())) or "untitled"


def toml_entry(section: str, name: str, values: Mapping[str, Any]) -> str:
    heading = f"[{section}.{name if name.isascii() else toml_value(name)}]"
    return "\n".join([heading, *toml_lines({k: v for k, v in values.items() if v != ""})])


def toml_lines(values: Mapping[str, Any]) -> Iterator[str]:
    for key, value in values.items():
        if isinstance(value, dict):
            yield from (f"{key}.{toml_value(c)} = {toml_value(own)}" for c, own in value.items())
        else:
            yield f"{key} = {toml_value(value)}"


def toml_value(value: object) -> str:
    """Returns a string, number, boolean or list in TOML, which is JSON but for one character."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")


_ENTRIES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text())["lessons"]
BUILT_IN = frozendict({name: Lesson.of(entry) for name, entry in _ENTRIES.items()})

# What `lesson=` and the picker offer. A class adds its own.
LESSONS = dict(BUILT_IN)
