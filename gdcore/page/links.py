"""The page as a query string, and back. The format, in docs/links.md, must stay readable."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any
from urllib.parse import parse_qs, quote, unquote, urlencode

from gdcore.data.reading import Reading
from gdcore.data.reading.options import BY_COLUMN, LISTS
from gdcore.errors import InputError
from gdcore.function_run import KEYWORDS
from gdcore.page.catalog import NAMED
from gdcore.page.functions import TypedFunction
from gdcore.page.lessons import LESSONS
from gdcore.page.sources import SOURCES, Source
from gdcore.page.view import ANSWERS, CHOOSABLE, MAX_ITERATIONS, MAX_PINS, TABS, Experiment, View
from gdcore.solver.setting import Whole, one_of, point, refusal
from gdcore.solver.settings import SETTINGS
from gdcore.wording import quoted

Query = dict[str, list[str]]

MAX_TEXT = 2000  # characters of a typed title, question or answer
_TEXTS = ("title", "question", "answer")
_VIEW_KEYS = ("lesson", "revealed", "axes", "cost", "tab", "answers", "v", *_TEXTS)
_STREAMLITS = ("embed", "embed_options")  # keys that say nothing of the view
_PIN_KEY = re.compile(r"pin(\d+)\.(.+)")
_FORMULA = re.compile(r"(?<=\bfunction=)[^&]*")
_NOT_TEXT = ("header", "day_first", "keep_totals", "transpose", "years_from", "leave_out")
_WORDS = frozendict(true=True, false=False, none=None, auto=None)


def sources() -> dict[str, Source]:
    """Each value of the key `data`, in the order of the page's picker."""
    named = {name: Source(name, name) for name in NAMED}
    return named | {_unclaimed(name): source for name, source in SOURCES.items()}


def source_name(experiment: Experiment) -> str:
    """The experiment's value of the key `data`."""
    return experiment.source if isinstance(experiment.data, str) else _unclaimed(experiment.source)


def _unclaimed(name: str) -> str:
    """A class's data set keeps its name if a later release gives that to a source."""
    return f"gdcore.{name}" if name in NAMED else name


def to_text(view: View) -> str:
    """The link, without its question mark."""
    text = urlencode(write(view), doseq=True, safe=",;")
    return _FORMULA.sub(lambda formula: formula[0].replace("+", "%20"), text)


def from_text(text: str) -> tuple[View, list[str]]:
    text = _FORMULA.sub(lambda formula: _with_sums(formula[0]), text)
    return read(parse_qs(text.removeprefix("?"), keep_blank_values=True))


def _with_sums(formula: str) -> str:
    """In a link + stands for a space. But whoever types function=x^2+y^2 means a sum."""
    pieces = [unquote(piece) for piece in re.split(r"\++", formula)]
    signs = (
        "+" if re.match(r"[\w.)|\]}][\w.(|\[{√]", left.rstrip()[-1:] + right.lstrip()[:1]) else " "
        for left, right in pairwise(pieces)
    )
    return quote(pieces[0] + "".join(map(str.__add__, signs, pieces[1:], strict=True)))


def lesson_view(name: str) -> View:
    """A lesson's view, with its question, which as homework outlasts the lesson's own runs."""
    lesson = LESSONS[name]
    view, _ = from_text(lesson.link)
    return replace(view, lesson=name, title=lesson.title, question=lesson.question)


def spelt(value: object) -> str:
    """A value as a link has it."""
    if isinstance(value, tuple):
        return ",".join(map(spelt, value))
    return value if isinstance(value, str) else repr(value).lower().removesuffix(".0")


def _value(text: str) -> Any:
    """A number, true, false or none if the text is one. Whoever takes the value checks it."""
    for kind in (int, float):
        try:
            return kind(text)
        except ValueError:
            continue
    return _WORDS.get(text.lower(), text)


def _keys(experiment: Experiment) -> Query:
    """Every key of an experiment, defaults included. For names, an empty value means none."""
    name, data = source_name(experiment), experiment.data
    query = {"data": [name]}
    if own := _data_key(experiment):
        query[own] = [str(data)]
    elif isinstance(data, Reading):
        query |= {key: _spelt_override(value) for key, value in vars(data).items()}
    elif not isinstance(data, str):
        query |= {key: [spelt(value)] for key, value in vars(data).items()}
    names: Iterable[str] = KEYWORDS
    if not isinstance(data, TypedFunction):
        names = SETTINGS
        query["target"] = [experiment.target or ""]
        query["features"] = list(experiment.features or [""])
    values = vars(experiment.settings)
    return query | {
        name: [
            _DEFAULTS[name]
            if values[name] is SETTINGS[name].default
            else _spelt_setting(name, values[name])
        ]
        for name in names
    }


def _spelt_setting(name: str, value: object) -> str:
    return (SETTINGS[name].to_link or spelt)(value)


_DEFAULTS = frozendict(
    {name: _spelt_setting(name, each.default) for name, each in SETTINGS.items()}
)


def _data_key(experiment: Experiment) -> str:
    return "" if isinstance(experiment.data, str) else SOURCES[experiment.source].key


def _spelt_override(value: object) -> list[str]:
    """An override of `read_table`: a text for each item or column, or an empty one."""

    def entry(column: str, own: object) -> str:
        parts = [column, *(own if isinstance(own, tuple) else [own])]
        csv.writer(text := io.StringIO(), delimiter=":", lineterminator="").writerow(parts)
        return text.getvalue()

    if isinstance(value, Mapping):
        return [entry(column, own) for column, own in value.items()] or [""]
    items = value if isinstance(value, tuple) else () if value is None else [value]
    return [spelt(item) for item in items] or [""]


def _override(key: str, values: list[str]) -> Any:
    """The override that these texts spell. `Reading` checks it."""

    def parsed(text: str) -> Any:
        value = _value(text) if key in _NOT_TEXT else text
        return int(value) if isinstance(value, float) and value.is_integer() else value

    texts = [text for text in values if text.strip()]
    if key in BY_COLUMN:
        entries = [next(csv.reader([" ".join(t.splitlines())], delimiter=":")) for t in texts]
        many = key in ("missing_in", "zero_in")
        return {name: own if many else parsed(":".join(own)) for name, *own in entries}
    if key in LISTS:
        return [parsed(text) for text in texts]
    return parsed(values[-1]) if values[-1] else None


def _differences(query: Query, base: Query) -> Query:
    return {key: values for key, values in query.items() if values != base.get(key)}


def _write_runs(view: View) -> Query:
    experiment = view.experiment
    own = _keys(experiment)
    named = isinstance(experiment.data, str)
    plain = Experiment() if named else change_experiment(Experiment(), "data", own["data"])
    changed = _differences(own, _keys(plain))
    always = ["data", _data_key(experiment), "scale"]
    always += ["features"] if experiment.features == () else []
    query = {key: values for key, values in own.items() if key in changed or key in always}
    if experiment.auto:
        query["auto"] = [spelt(experiment.auto)]
    for index, pin in enumerate(view.pins, start=1):
        keys = _keys(pin)
        base = own if keys["data"] == own["data"] else {}
        for key, values in (_differences(keys, base) or {"alpha": keys["alpha"]}).items():
            query[f"pin{index}.{key}"] = values
    return query


def _view_keys(view: View) -> Query:
    values = {
        "axes": view.axes,
        "cost": "log" if view.log_cost else "linear",
        "tab": view.tab,
        **{key: getattr(view, key) for key in _TEXTS},
        "answers": view.answers,
        "revealed": view.revealed,
    }
    return {key: [spelt(value)] for key, value in values.items()}


def write(view: View) -> Query:
    query = {"lesson": [view.lesson]} if view.lesson else _write_runs(view)
    plain = lesson_view(view.lesson) if view.lesson else View()
    return query | _differences(_view_keys(view), _view_keys(plain))


def read(query: Mapping[str, list[str]]) -> tuple[View, list[str]]:
    """The view that a link describes, and a message for each part of it that was unusable."""
    faults: list[str] = []

    def apply(start: Any, keys: Mapping[str, list[str]], change: Callable[..., Any]) -> Any:
        # The first two decide what the other keys apply to, and `auto` speaks of the others.
        for key in sorted(keys, key=lambda key: (key not in ("lesson", "data"), key == "auto")):
            try:
                start = change(start, key, keys[key])
            except InputError as error:
                faults.append(
                    f"The link's {quoted(f'{key}={keys[key][-1]}')} was not used: {error}"
                )
        return start

    own: Query = {}
    pins: dict[int, Query] = {}
    for key, values in query.items():
        if (match := _PIN_KEY.fullmatch(key)) and match[1] in map(str, range(1, MAX_PINS + 1)):
            pins.setdefault(int(match[1]), {})[match[2]] = values
        elif key not in _VIEW_KEYS + _STREAMLITS:
            own[key] = values

    view: View = apply(View(), {k: query[k] for k in _VIEW_KEYS if k in query}, change_view)
    own = _with_implied_source(own, view.experiment)
    names_a_model = own.keys() & {"data", "target", "features"} and not view.lesson
    experiment = apply(Experiment() if names_a_model else view.experiment, own, change_experiment)
    main = replace(experiment, auto=())
    pinned = tuple(
        apply(main, _with_implied_source(pins[index], main), change_experiment)
        for index in sorted(pins)
    )
    if view.lesson:
        return view.showing(experiment, pinned or view.pins), faults
    return replace(view, experiment=experiment, pins=pinned), faults


def _with_implied_source(keys: Query, base: Experiment) -> Query:
    """The keys, with `data` if they give the data of another source than `base` has."""
    for name, source in SOURCES.items():
        if source.key and source.key in keys and source.key != _data_key(base):
            return {"data": [_unclaimed(name)]} | keys
    return keys


def change_view(view: View, key: str, values: list[str]) -> View:
    """The view with one key changed that is not about the runs."""
    text = values[-1]
    match key:
        case "lesson":
            return lesson_view(one_of(key, text, LESSONS))
        case "tab":
            return replace(view, tab=one_of(key, text, TABS))
        case "cost":
            return replace(view, log_cost=one_of(key, text, ("linear", "log")) == "log")
        case "revealed":
            return replace(view, revealed=one_of(key, text, ("true", "false")) == "true")
        case "answers":
            return replace(view, answers=one_of(key, text, ANSWERS))
        case "axes":
            axes = [Whole(0, 200)(key, _value(part)) for part in text.split(",")]
            if len(axes) != 2 or axes[0] == axes[1]:
                raise refusal(key, text, "two different numbers, such as 0,1")
            return replace(view, axes=(axes[0], axes[1]))
        case "title" | "question" | "answer":
            if len(text) > MAX_TEXT:
                raise InputError(f"it is longer than {MAX_TEXT:,} characters.")
            typed: dict[str, Any] = {key: text}
            return replace(view, **typed)
    one_of("the format's version", text, ["1"])
    return view


def change_experiment(experiment: Experiment, key: str, values: list[str]) -> Experiment:
    """The experiment with one of its keys changed."""
    text, data = values[-1], experiment.data
    if key == "data":
        source = sources()[one_of(key, text, sources())]
        opened = experiment.but(data=source.opening, **source.columns)
        # As when it suggests the columns, the page then chooses an α that is worth watching.
        left_open = tuple(name for name in CHOOSABLE if getattr(opened.settings, name) is None)
        return replace(opened, auto=left_open) if source.columns else opened
    if key and key == _data_key(experiment):
        return experiment.but(data=SOURCES[experiment.source].from_text(text))
    if isinstance(data, TypedFunction) and key not in (*KEYWORDS, "auto"):
        raise InputError("there is no such key for a function.")
    if key == "target":
        return experiment.but(target=text or None)
    if key == "features":
        return experiment.but(features=filter(None, values))
    if key == "auto":
        names = [one_of(key, name, CHOOSABLE) for name in ",".join(values).split(",")]
        return replace(experiment, auto=tuple(name for name in CHOOSABLE if name in names))
    if key in SETTINGS:
        return experiment.but(**{key: _setting(key, text)})
    if isinstance(data, Reading) and key in vars(data):
        return experiment.but(data=replace(data, **{key: _override(key, values)}))
    if not isinstance(data, str) and key in vars(data):
        return experiment.but(data=replace(data, **{key: _value(text)}))
    raise InputError(f"there is no such key for data={experiment.source}.")


def _setting(key: str, text: str) -> Any:
    value = (SETTINGS[key].from_link or _value)(text)
    if SETTINGS[key].check is point and value is not None:
        return [_value(part) for part in text.split(",")]
    if key == "iterations" and value is not None:
        return Whole(0, MAX_ITERATIONS)(key, value)
    return value
