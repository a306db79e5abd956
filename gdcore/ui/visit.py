"""One browser tab's stay on the page. Its Streamlit session and its channel share this object.

The View here is the only owner of every setting: controls show it, and actions change it.
"""

import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any
from weakref import WeakValueDictionary

from gdcore import progress
from gdcore.data.reading import Reading
from gdcore.errors import InputError
from gdcore.page import catalog, links
from gdcore.page.catalog import Dataset
from gdcore.page.evaluate import Shown, evaluate
from gdcore.page.view import OPENING, Experiment, View
from gdcore.ui.files import Files
from gdcore.wording import subscript

PATIENCE = 0.2  # seconds of work before its progress is shown
GLANCE = 0.05  # seconds between looks at whether the work is still wanted

Aspect = Callable[[Shown], object]

VISITS: WeakValueDictionary[str, Visit] = WeakValueDictionary()  # by token


class _Superseded(Exception):
    """The visitor asked for other runs while these were being made."""


class Visit:
    def __init__(self, link: str = "") -> None:
        self.token = secrets.token_urlsafe(24)  # only this tab is told, and it opens the channel
        VISITS[self.token] = self
        self.view = View()
        self.files = Files()
        self.earlier: dict[str, Experiment] = {"mtcars": OPENING}  # each source, as it was left
        self.scaling: bool | str = True  # the kind that the toggle turns on
        self.faults: list[str] = []  # shown until the next action
        self.resumed = False  # whether the tab had an earlier visit, which the server has lost
        self.opened: str | None = None  # the link as it was opened, until an action changes it
        self.last: Shown | None = None
        self.replaced: View | None = None  # her own race, while a ready-made one has its place
        self.left: View | None = None  # a lesson that an action in the player has just ended
        self.seek: dict[str, int] | None = None  # where the Arithmetic tab last sent the player

        self.first_link, self.greeted = link, False  # until the channel has checked it
        self.answered = 0  # the number of the channel's last action
        self.has_charts = False  # whether the player has anything on it
        self.live: dict[str, Callable[[Shown], str]] = {}  # HTML that the channel keeps current
        self.watched: dict[Aspect, object] = {}  # what Streamlit's part was drawn from
        self.redrawing = False  # whether a rerun is about to bring that up to date anyway
        self.wake: Callable[[], None] = lambda: None  # both are set by the channel
        self.tell: Callable[[dict[str, Any]], None] = lambda message: None

        self._acting, self._evaluating = threading.RLock(), threading.Lock()
        self.open(link)

    def open(self, link: str) -> None:
        """On arriving, and after Back or Forward."""
        with self._acting:
            self.earlier[self.view.experiment.source] = self.view.experiment
            (self.view, self.faults), self.opened = links.from_text(link), link
            self.left = None
        self.wake()

    def act(self, change: Callable[[View], View]) -> None:
        """Bad input is reported, and changes nothing."""
        try:
            self.attempt(change)
        except InputError as error:
            self.faults = [*self.faults, str(error)]
        self.wake()

    def attempt(self, change: Callable[[View], View]) -> None:
        with self._acting:
            before, self.view = self.view, change(self.view)
            if self.opened is not None and links.write(self.view) != links.write(before):
                self.opened = None

    def link(self, shown: Shown) -> str:
        """A link that was just opened stays as it is, or Back would only ever lead to it again."""
        return links.to_text(shown.view) if self.opened is None else self.opened

    def is_stale(self, shown: Shown) -> bool:
        """Whether something that Streamlit has on the screen would now be drawn otherwise."""
        watched = [] if self.redrawing else list(self.watched.items())
        return any(aspect(shown) != drawn for aspect, drawn in watched)

    def shown(self, pause: Callable[[], object] = lambda: None) -> Shown:
        """The View, evaluated once for all who ask. `pause` may raise, to give up on it."""
        while not self._evaluating.acquire(timeout=GLANCE):
            pause()
        try:
            while True:
                try:
                    return self._evaluate(self.view, pause)
                except _Superseded:
                    continue
        finally:
            self._evaluating.release()

    def _evaluate(self, view: View, pause: Callable[[], object]) -> Shown:
        def check() -> None:
            pause()
            if (self.view.experiment, self.view.pins) != (view.experiment, view.pins):
                raise _Superseded

        with self.working("Descending…", check):
            try:
                dataset = self._dataset(view)
            except InputError as error:
                self.last = Shown(view, None, fault=error.with_traceback(None))
                return self.last
            if self.last and self.last.view is view and self.last.dataset is dataset:
                return self.last
            self.last = shown = evaluate(view, dataset, self.last)
        with self._acting:
            if self.view is view:
                self.view = shown.view
                if self.opened is not None and shown.axes != view.axes:
                    self.faults.append(
                        f"This model has no θ{subscript(max(view.axes))} for the link's axes."
                    )
        return shown

    def _dataset(self, view: View) -> Dataset | None:
        data = view.experiment.data
        return self.files.dataset(data) if isinstance(data, Reading) else catalog.shared(data)

    def try_again(self) -> None:
        self.act(replace)  # a copy of the View, which has not been evaluated

    @contextmanager
    def working(
        self, text: str, check: Callable[[], object], at_once: bool = False
    ) -> Iterator[None]:
        """Shows the progress of long work. Now and then it calls `check`, which may raise."""
        began = looked = time.monotonic()
        told = at_once

        def listen(fraction: float) -> None:
            nonlocal looked, told
            now = time.monotonic()
            if now - looked > GLANCE:
                looked = now
                check()
                if now - began > PATIENCE:
                    told = True
                    self.tell({"working": {"text": text, "done": min(fraction, 1.0)}})

        if at_once:
            self.tell({"working": {"text": text, "done": 0}})
        try:
            with progress.listening(listen):
                yield
        finally:
            if told:
                self.tell({"working": None})
