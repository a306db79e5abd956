"""The page as a query string, and back. The format, in docs/links.md, must stay readable."""

import re
from collections.abc import Callable, Mapping
from dataclasses import asdict, fields, replace
from typing import Any

from gdcore.errors import InputError
from gdcore.experiment import MAX_PINS, SOURCES, TABS, Experiment, View
from gdcore.lessons import LESSONS
from gdcore.solver.settings import MAX_PAGE_ITERATIONS, Settings, one_of, refusal, whole
from gdcore.wording import quoted

Query = dict[str, list[str]]

_SETTINGS = [field.name for field in fields(Settings)]
_VIEW_KEYS = ("lesson", "revealed", "axes", "cost", "tab", "v")
_PIN_KEY = re.compile(r"pin(\d+)\.(.+)")
_NAMES = ("target", "sheet", "separator", "decimal", "encoding")  # taken exactly as written
_NAME_LISTS = ("features", "missing")
_WORDS = {"true": True, "false": False, "none": None, "auto": None}


def _text(value: object) -> str:
    if isinstance(value, tuple):
        return ",".join(map(_text, value))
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
    """Every key of an experiment, defaults included."""
    values: dict[str, Any] = {"data": experiment.source}
    values |= {} if isinstance(experiment.data, str) else asdict(experiment.data)
    values |= {"target": experiment.target, "features": experiment.features}
    values |= {name: getattr(experiment.settings, name) for name in _SETTINGS}
    query = {key: [_text(value)] for key, value in values.items()}
    for key in values.keys() & {*_NAMES, *_NAME_LISTS}:  # for these, an empty value means none
        names = values[key] if key in _NAME_LISTS else [values[key] or ""]
        query[key] = list(names or [""])
    return query


def _differences(query: Query, base: Query) -> Query:
    return {key: values for key, values in query.items() if values != base.get(key)}


def write(view: View) -> Query:
    lesson = LESSONS[view.lesson].view if view.lesson else None
    query: Query = {"lesson": [view.lesson]} if view.lesson else {}
    if lesson is None:
        own = _keys(view.experiment)
        changed = _differences(own, _keys(Experiment(SOURCES[view.experiment.source])))
        always = ("data", "scale", *(["features"] if view.experiment.features == () else []))
        query = {key: values for key, values in own.items() if key in changed or key in always}
        for index, pin in enumerate(view.pins, start=1):
            keys = _keys(pin)
            base = own if pin.source == view.experiment.source else {}
            for key, values in (_differences(keys, base) or {"alpha": keys["alpha"]}).items():
                query[f"pin{index}.{key}"] = values
    plain = lesson or View()
    extras = {
        "axes": (view.axes, plain.axes),
        "cost": ("log" if view.log_cost else "linear", "log" if plain.log_cost else "linear"),
        "tab": (view.tab, plain.tab),
        "revealed": (view.revealed, False),
    }
    return query | {key: [_text(now)] for key, (now, usual) in extras.items() if now != usual}


def read(query: Mapping[str, list[str]]) -> tuple[View, list[str]]:
    """The view that a link describes, and a message for each part of it that was unusable."""
    faults: list[str] = []

    def apply(start: Any, keys: Mapping[str, list[str]], change: Callable[..., Any]) -> Any:
        first = ("lesson", "data")  # these decide what the other keys apply to
        for key in sorted(keys, key=lambda key: key not in first):
            try:
                start = change(start, key, keys[key])
            except InputError as error:
                faults.append(
                    f"The link's {quoted(f'{key}={keys[key][-1]}'[:80])} was not used: {error}"
                )
        return start

    own: Query = {}
    pins: dict[int, Query] = {}
    for key, values in query.items():
        if (match := _PIN_KEY.fullmatch(key)) and match[1] in map(str, range(1, MAX_PINS + 1)):
            pins.setdefault(int(match[1]), {})[match[2]] = values
        elif key not in _VIEW_KEYS:
            own[key] = values

    view: View = apply(View(), {k: query[k] for k in _VIEW_KEYS if k in query}, _change_view)
    names_a_model = own.keys() & {"data", "target", "features"} and not view.lesson
    experiment = apply(Experiment() if names_a_model else view.experiment, own, _change_experiment)
    pinned = tuple(apply(experiment, pins[index], _change_experiment) for index in sorted(pins))
    return view.showing(experiment, pinned or view.pins), faults


def _change_view(view: View, key: str, values: list[str]) -> View:
    text = values[-1]
    match key:
        case "lesson":
            return LESSONS[one_of(key, text, LESSONS)].view
        case "tab":
            return replace(view, tab=one_of(key, text, TABS))
        case "cost":
            return replace(view, log_cost=one_of(key, text, ("linear", "log")) == "log")
        case "revealed":
            return replace(view, revealed=one_of(key, text, ("true", "false")) == "true")
        case "axes":
            axes = [whole(key, _value(part), 0, 200) for part in text.split(",")]
            if len(axes) != 2 or axes[0] == axes[1]:
                raise refusal(key, text, "two different numbers, such as 0,1")
            return replace(view, axes=(axes[0], axes[1]))
    one_of("the format's version", text, ["1"])
    return view


def _change_experiment(experiment: Experiment, key: str, values: list[str]) -> Experiment:
    text, data = values[-1], experiment.data
    value = _value(text)
    if key in _NAMES:
        value = text or None
    elif key in _NAME_LISTS:
        value = tuple(filter(None, values))
    elif key == "start" and value is not None:
        value = [_value(part) for part in text.split(",")]
    elif key == "iterations" and value is not None:
        whole(key, value, 1, MAX_PAGE_ITERATIONS)
    elif key == "header" and value is not None:
        value = whole(key, value, 0, 10**9)
    elif key in ("day_first", "keep_totals") and not isinstance(value, bool | None):
        raise refusal(key, text, "true or false")

    if key == "data":
        return experiment.but(data=SOURCES[one_of(key, text, SOURCES)])
    if key in ("target", "features", *_SETTINGS):
        return experiment.but(**{key: value})
    if not isinstance(data, str) and key in asdict(data):
        return experiment.but(data=replace(data, **{key: value}))
    raise InputError(f"there is no such key for data={experiment.source}.")
