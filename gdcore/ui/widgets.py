"""Controls that are tied to the View, text that stays text, and signs of progress."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import streamlit as st

from gdcore import progress
from gdcore.ui import state, turns

PATIENCE = 0.2  # seconds of work before a progress bar appears, and between its updates

# What Streamlit's Markdown could turn into a link, an image, an emoji, TeX or another symbol.
_ACTIVE = re.compile(r"[\\`*~\[\]<>&$|#@{}]|(?<![^\W_])_|_(?![^\W_])|:.|--|www\.", re.IGNORECASE)


def plain(text: str) -> str:
    """A sentence as Markdown that shows it as typed: risky words go into code spans."""

    def protect(word: str) -> str:
        if not _ACTIVE.search(word):
            return word
        fence = "`" * (1 + max(map(len, re.findall("`+", word)), default=0))
        return f"{fence} {word} {fence}"

    return " ".join(map(protect, text.split()))


def action(callback: Callable[..., object], *arguments: Any, **keywords: Any) -> Callable[[], None]:
    """`callback` as something that the visitor did."""

    def act() -> None:
        state.begin_action()
        callback(*arguments, **keywords)

    return act


def control(
    widget: Callable[..., object],
    label: Any,
    key: str,
    value: object,
    changed: Callable[[Any], object] | None = None,
    /,
    **options: Any,
) -> Any:
    """A widget that shows `value`. Unless `changed` is given, it sets `fit`'s keyword `key`."""
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    # Also the default, which is what a widget falls back on if the browser has rebuilt it.
    if widget == st.selectbox:
        options["index"] = None if value is None else list(options["options"]).index(value)
    elif widget != st.tabs:  # a new default would rebuild these, and lose the focus
        takes_default = widget in (st.multiselect, st.segmented_control)
        options.setdefault("default" if takes_default else "value", value)
    tell = changed or partial(setting, key)
    return widget(label, key=key, on_change=action(lambda: tell(st.session_state[key])), **options)


def setting(keyword: str, value: object) -> None:
    state.change(**{keyword: value})


def reserve_progress_bar() -> None:
    """The bar has one place, above the page, so that nothing moves when it appears."""
    st.session_state["progress bar"] = st.container(key="progress").empty()


@contextmanager
def busy(text: str, at_once: bool = False) -> Iterator[None]:
    """Shows the work's progress. Updating the bar is also where a changed control stops it."""
    slot, last, shown = st.session_state["progress bar"], time.monotonic(), at_once
    if at_once:
        turns.let_others_pass()
        slot.progress(0, text)

    def listen(fraction: float) -> None:
        nonlocal last, shown
        if time.monotonic() - last > PATIENCE / 20:
            turns.let_others_pass()
        if time.monotonic() - last > PATIENCE / (4 if shown else 1):
            slot.progress(min(fraction, 1.0), text)
            last, shown = time.monotonic(), True

    try:
        with progress.listening(listen):
            yield
    finally:
        if shown:
            slot.empty()
