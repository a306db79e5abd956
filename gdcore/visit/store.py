"""The Visit: where a tab's Snapshot is kept, and the one method that replaces it."""

import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import replace
from typing import Protocol
from weakref import WeakValueDictionary

from gdcore import progress
from gdcore.data.reading import Reading
from gdcore.errors import InputError
from gdcore.page import catalog
from gdcore.page.catalog import Dataset
from gdcore.page.evaluate import Shown, evaluate
from gdcore.page.view import View
from gdcore.solver.holdout import SECOND_FILE
from gdcore.visit.screen import Screen
from gdcore.visit.snapshot import Action, Snapshot

PROGRESS_AFTER = 0.2  # seconds of work before its progress is shown
CHECK_EVERY = 0.05  # seconds between looks at whether the work is still wanted

VISITS: WeakValueDictionary[str, Visit] = WeakValueDictionary()  # by token


type Working = dict[str, object] | None  # some work's progress, or None at its end
_also_told: ContextVar[Callable[[Working], None]] = ContextVar("also_told", default=lambda _: None)


def progress_to(send: Callable[[Working], None]) -> AbstractContextManager[object]:
    """Has `send` told of this thread's progress, as a visit's listener is of any thread's."""
    return _also_told.set(send)


class Listener(Protocol):
    """The visit's open channel. Both methods may be called from any thread."""

    def notify(self) -> None: ...
    def send_progress(self, working: Working) -> None: ...


class _Superseded(Exception):
    """The visitor asked for other runs while these were being made."""


class Visit:
    """One browser tab's state. Any thread may read the three fields, and each has one writer."""

    def __init__(self, link: str = "") -> None:
        blank = Snapshot(View(), Shown(View(), None), first_link=link)
        self.snapshot = blank.with_link(link)  # written by `apply`
        self.screen = Screen()  # by Streamlit's rerun, in ui/state.py
        self.listener: Listener | None = None  # by server/channel.py

        self.token = secrets.token_urlsafe(24)  # only this tab is told, and it opens the channel
        self._applying, self._evaluating = threading.Lock(), threading.Lock()
        VISITS[self.token] = self

    def apply(self, action: Action) -> Snapshot:
        """Returns the next Snapshot, which `action` makes of the present one."""
        with self._applying:
            self.snapshot = replace(action(self.snapshot), number=self.snapshot.number + 1)
            return self.snapshot

    def notify(self) -> None:
        """Has the channel look for something new to send."""
        if listener := self.listener:
            listener.notify()

    def evaluated(self, check: Callable[[], object] = lambda: None) -> Snapshot:
        """Returns the newest Snapshot, with its own `shown`. `check` may raise, to give up."""
        while not self._evaluating.acquire(timeout=CHECK_EVERY):
            check()
        try:
            while True:
                with suppress(_Superseded):
                    return self._evaluate(self.snapshot, check)
        finally:
            self._evaluating.release()

    def _evaluate(self, before: Snapshot, check: Callable[[], object]) -> Snapshot:
        def check_wanted() -> None:
            check()
            if _runs_of(self.snapshot) != _runs_of(before):
                raise _Superseded

        with self.showing_progress("Descending…", check_wanted):
            shown = _shown(before)
        if shown is before.shown:
            return before
        after = self.apply(lambda now: now.with_result(before, shown))
        # During a drag another action has usually come meanwhile, and this is still worth drawing.
        return after if after.number == before.number + 1 else before.with_result(before, shown)

    @contextmanager
    def showing_progress(
        self, text: str, check: Callable[[], object], at_once: bool = False
    ) -> Iterator[None]:
        """Shows the progress of the work inside. Now and then it calls `check`, which may raise."""
        began = checked = time.monotonic()
        visible = False

        def show(fraction: float | None) -> None:
            nonlocal visible
            visible = True
            working = None if fraction is None else {"text": text, "done": min(fraction, 1.0)}
            if listener := self.listener:
                listener.send_progress(working)
            _also_told.get()(working)

        def listen(fraction: float) -> None:
            nonlocal checked
            if (now := time.monotonic()) - checked > CHECK_EVERY:
                checked = now
                check()
                if now - began > PROGRESS_AFTER:
                    show(fraction)

        if at_once:
            show(0)
        try:
            with progress.listening(listen):
                yield
        finally:
            if visible:
                show(None)


def _runs_of(snapshot: Snapshot) -> object:
    return snapshot.view.experiment, snapshot.view.pins, snapshot.file


def _shown(snapshot: Snapshot) -> Shown:
    view, last = snapshot.view, snapshot.shown
    try:
        dataset = _dataset(snapshot)
    except InputError as error:
        return Shown(view, None, fault=error.with_traceback(None))
    return last if last.view is view and last.dataset is dataset else evaluate(view, dataset, last)


def _dataset(snapshot: Snapshot) -> Dataset | None:
    experiment, file = snapshot.view.experiment, snapshot.file
    if not isinstance(experiment.data, Reading):
        return catalog.shared(experiment.data)
    if file is None or file.table(experiment.data) is None:
        return None  # the uploader says why, with the means to read it another way
    read = file.paired if experiment.settings.holdout == SECOND_FILE else file.dataset
    return read(experiment.data)
