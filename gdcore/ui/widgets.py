"""Shared widgets: controls that are tied to the View, escaped text, and a progress bar."""

import re
import secrets
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from gdcore.page import links
from gdcore.page.typed_numbers import read_number
from gdcore.page.view import View
from gdcore.ui import state

# What Streamlit's Markdown could turn into a link, an image, an emoji, TeX or another symbol.
_ACTIVE = re.compile(r"[\\`*~\[\]<>&$|#@{}]|(?<![^\W_])_|_(?![^\W_])|:.|--|www\.", re.IGNORECASE)


def plain(text: str) -> str:
    """Returns a sentence as Markdown that shows it as typed: risky words go into code spans."""

    def protect(word: str) -> str:
        if not _ACTIVE.search(word):
            return word
        fence = "`" * (1 + max(map(len, re.findall("`+", word)), default=0))
        return f"{fence} {word} {fence}"

    return " ".join(map(protect, text.split()))


def action(callback: Callable[..., object], *arguments: Any, **keywords: Any) -> Callable[[], None]:
    """Returns `callback` as something that the visitor did, for a button's `on_click`."""
    session = state.session()

    def act() -> None:
        state.begin_action(session)
        callback(*arguments, **keywords)

    return act


@dataclass
class _Control:
    key: str
    first: Any  # the value that it was made with
    value: Any  # the value that the browser's widget was last known to have
    choices: object
    changed: Callable[[Any], object]


def _controls() -> dict[str, _Control]:
    controls: dict[str, _Control] = st.session_state.setdefault("controls", {})
    return controls


def control(
    widget: Callable[..., object],
    label: Any,
    name: str,
    value: object,
    changed: Callable[[Any], object],
    /,
    **options: Any,
) -> Any:
    """Draws a widget that shows `value`. It calls `changed` with a new one.

    With each rerun a browser sends back whatever its widgets hold, however old. So when the value
    or the choices were changed from elsewhere, the widget is made anew, under a new key, and what
    the old one still sends reaches nothing.
    """
    choices = [widget.__name__, label, options.get("min_value"), options.get("max_value")]
    choices += map(options.get("format_func", str), options.get("options", ()))
    known = _controls().get(name)
    if known is None or (known.value, known.choices) != (value, choices):
        known = _Control(f"{name}--{secrets.token_hex(4)}", value, value, choices, changed)
        _controls()[name] = known
    known.changed = changed

    # The default is what a widget falls back on if the browser rebuilds it.
    if widget in (st.selectbox, st.radio):
        options["index"] = None if value is None else list(options["options"]).index(value)
    elif widget == st.tabs:  # a new default would make these anew, and lose the focus
        options |= {"default": known.first, "on_change": "rerun"}
    else:
        takes_default = widget in (st.multiselect, st.segmented_control, st.pills)
        options.setdefault("default" if takes_default else "value", value)
    return widget(label, key=known.key, **options)


def number_box(
    label: str, name: str, value: float | None, change: Callable[[View, Any], View], **options: Any
) -> None:
    """Draws a box for a number with a fraction. Streamlit's own would read 0,5 as 5.

    `change` gets the number, or the text if it is none, and gives the next View.
    """

    def typed(view: View, text: str) -> View:
        number = read_number(text)
        return change(view, text.strip() if number is None else number)

    text = "" if value is None else links.spelt(value)
    control(st.text_input, label, name, text, partial(state.act, typed), max_chars=40, **options)


def apply_controls() -> None:
    """Acts on each control that the visitor has changed.

    Unlike a callback, this is done again by the next rerun if it is interrupted.
    """
    controls = _controls()
    for name, known in list(controls.items()):
        if known.key not in st.session_state:  # it has left the page
            del controls[name]
        elif (value := st.session_state[known.key]) != known.value:
            known.value = value
            action(known.changed, value)()


def busy(text: str, at_once: bool = False) -> AbstractContextManager[None]:
    """Shows the progress of the work inside, which gives way to a changed control."""
    return state.session().visit.showing_progress(text, state.yield_to_newer, at_once)


def row(key: str) -> st.delta_generator.DeltaGenerator:
    """Returns a container for a notice with its buttons beside it."""
    return st.container(key=key, horizontal=True, vertical_alignment="center", gap="xsmall")
