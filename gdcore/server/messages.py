"""The browser's messages on the channel, each turned into an action on the Snapshot.

First comes `{token, link, resumed, actions}`, and then numbered actions, each one of
`{n, set, dragging}`, `{n, set, remedy}`, `{n, step}` and `{n, open}`. Typed points have
`{n, point, at, dragging}` from the chart, and `{n, cells}` and `{n, pasted}` from their table.
"""

import json
from dataclasses import replace
from typing import Any

from gdcore.errors import InputError
from gdcore.function_run import BaseFunctionRun
from gdcore.page import actions, links, point_edits
from gdcore.page.view import View
from gdcore.visit.snapshot import PlayerAction, Snapshot

MAX_MESSAGE = 100_000  # characters


class Garbled(Exception):
    """A message that the page's own script would not send."""


def parse(text: object) -> Any:
    if not isinstance(text, str) or len(text) > MAX_MESSAGE:
        raise Garbled
    try:
        return json.loads(text)
    except ValueError, RecursionError:
        raise Garbled from None


def field(message: Any, name: str, kind: type) -> Any:
    """Returns `message[name]`, which must be of this kind."""
    if not isinstance(message, dict) or not isinstance(message.get(name), kind):
        raise Garbled
    return message[name]


def greet(hello: Any, now: Snapshot) -> Snapshot:
    """Applies the first message. A new Visit takes the browser's link: Streamlit's may be older."""
    link, resumed = field(hello, "link", str), bool(hello.get("resumed"))
    now = replace(now, player_action=PlayerAction(now.player_action.number))
    if now.first_link is not None:
        if resumed or links.from_text(link) != links.from_text(now.first_link):
            now = now.with_link(link)
        now = replace(now, first_link=None, resumed=resumed)
    for unanswered in field(hello, "actions", list):
        now = act(unanswered, now)
    return now


def act(message: Any, now: Snapshot) -> Snapshot:
    """Applies a numbered action, unless it is one that was sent again after a cut."""
    number = field(message, "n", int)
    if number <= now.player_action.number:
        return now
    now = replace(now, player_action=PlayerAction(number))
    if "open" in message:
        return now.with_link(field(message, "open", str))
    if "step" in message:
        step = max(0, min(field(message, "step", int), 2**62))
        return now.with_view(replace(now.view, step=step))
    return _change(message, now)


def _change(message: Any, now: Snapshot) -> Snapshot:
    in_table = "cells" in message or "pasted" in message
    of_points = in_table or "point" in message
    keys = ("points",) if of_points else tuple(field(message, "set", dict))
    action = replace(
        now.player_action, dragged=keys if message.get("dragging") else (), in_table=in_table
    )
    try:
        view = _with_points(message, now.view) if of_points else _with_keys(message, now)
    except InputError as error:
        view, action = now.view, replace(action, refusal=str(error))
    left = now.view if now.view.has_lesson and not view.has_lesson else now.left_lesson
    return replace(now.with_view(view), player_action=action, faults=(), left_lesson=left)


def _with_keys(message: Any, now: Snapshot) -> View:
    keys = message["set"]
    if not all(map(_is_text, keys.values())):
        raise Garbled
    if message.get("remedy"):
        view = actions.adopt_keys(now.view, keys)
    else:
        view = actions.set_keys(now.view, keys, bool(message.get("dragging")))
    if list(keys) == ["start"] and now.shown.runs:
        actions.check_start(view, now.shown.run.problem.n)
        if isinstance(run := now.shown.run, BaseFunctionRun):  # it must lie in the domain
            run.problem.start(view.experiment.settings)
    return view


def _with_points(message: Any, view: View) -> View:
    match message:
        case {"pasted": str(text)}:
            return point_edits.paste(view, text)
        case {"cells": list(rows)} if all(isinstance(row, list) and _is_text(row) for row in rows):
            return point_edits.set_cells(view, rows)
        case {"point": int(index), "at": None}:
            return point_edits.place(view, index, None)
        case {"point": int(index), "at": [int() | float() as across, int() | float() as up]}:
            return point_edits.place(view, index, (across, up))
    raise Garbled


def _is_text(value: object) -> bool:
    return all(isinstance(item, str) for item in (value if isinstance(value, list) else [value]))
