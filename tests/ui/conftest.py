from dataclasses import replace
from functools import partial
from unittest.mock import Mock
from urllib.parse import parse_qs

import pytest
from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.testing.v1 import AppTest

from gdcore.page import actions, links
from gdcore.server import messages
from gdcore.server.replies import Replies
from gdcore.solver.setting import Number
from gdcore.solver.settings import SETTINGS

IN_THE_PLAYER = ("alpha", "iterations", "start", "axes", "cost")
NUMBER_BOXES = {name for name, each in SETTINGS.items() if isinstance(each.check, Number)}
NUMBER_BOXES |= {"noise", "correlation", "outlier"}
TEXTS = ("success", "warning", "error", "info", "caption", "markdown", "text", "latex", "code")


class Page:
    """The dashboard under AppTest, with this class in the place of the player and its channel.

    Each action reruns it, and fails the test on a traceback.
    """

    def __init__(self, link=""):
        self.app = AppTest.from_string("import app\napp.page()", default_timeout=120)
        self.app.query_params = parse_qs(link, keep_blank_values=True)
        self.run()

    @property
    def visit(self):
        return self.app.session_state["session"].visit

    def go_to(self, link):
        """As Back and Forward do."""
        return self.apply(lambda now: now.with_link(link))

    def apply(self, action):
        """As the channel does, which asks for a rerun only if one is needed."""
        self.visit.apply(action)
        return self.run() if self._is_stale() else self

    def _is_stale(self):
        return self.visit.screen.is_stale(self.visit.evaluated())

    def run(self):
        for _ in range(2):  # the second time as the channel would ask, after a fragment's rerun
            for group in ("model", "method"):  # AppTest cannot click an expander open
                self.app.session_state[group] = True
            self.app.run()
            if self.app.exception or not self._is_stale():
                break
        assert not self.app.exception, self.app.exception[0].stack_trace
        return self

    def widget(self, name):
        """A `control` by its name, or any other widget by its key."""
        known = self.app.session_state["controls"].get(name)
        return self.app.get_by_key(known.key if known else name)

    def set(self, name, value):
        if name in IN_THE_PLAYER:
            number = self.visit.snapshot.player_action.number + 1
            return self.apply(partial(messages.act, {"n": number, "set": {name: str(value)}}))
        if name in NUMBER_BOXES:
            value = "" if value is None else str(value)
        self.widget(name).set_value(value)
        return self.run()

    def act(self, change):
        return self.apply(lambda now: replace(now.with_view(change(now.view)), faults=()))

    def click(self, label):
        """A button of Streamlit's, or else a remedy."""
        for button in self.app.button:
            if button.label.startswith(label):
                button.click()
                return self.run()
        remedy = next(each for each in self.remedies if each.label.startswith(label))
        return self.act(lambda view: actions.adopt(view, **remedy.changes))

    def upload(self, name, content):
        if self["data"] != "upload":
            self.set("data", "upload")
        return self.set("file", (name, content, "text/csv"))

    def open_tab(self, tab):
        return self.act(lambda view: links.change_view(view, "tab", [tab]))

    def __getitem__(self, name):
        if name in IN_THE_PLAYER:
            return getattr(self.view.experiment.settings, name)
        value = self.widget(name).value
        return (float(value) if value else None) if name in NUMBER_BOXES else value

    @property
    def view(self):
        return self.visit.snapshot.view

    @property
    def shown(self):
        return self.visit.evaluated().shown

    @property
    def link(self):
        return self.visit.evaluated().link

    @property
    def remedies(self):
        return self.shown.run.verdict.remedies if self._has_verdict else ()

    @property
    def _has_verdict(self):
        return self.shown.runs and not self.shown.withheld

    @property
    def text(self):
        shown = [element.value for kind in TEXTS for element in self.app.get(kind)]
        shown += [html.value for html in self.app.html if "<table" in html.value]
        shown += Replies(self.visit).live_changes(self.shown, self.visit.screen).values()
        shown += filter(None, [self.visit.snapshot.player_action.refusal])
        if self.visit.snapshot.refused_in_player:
            shown.append(Replies(self.visit).scene_changes(self.visit.snapshot)["verdict"]["text"])
        return "\n".join(shown + ([self.shown.run.verdict.text] if self._has_verdict else []))

    @property
    def scene(self):
        """What the player would be sent, or None if there is no player."""
        return (
            Replies(self.visit).scene_changes(self.visit.evaluated()) if self.shown.runs else None
        )

    @property
    def last_cost(self):
        return self.shown.run.cost


@pytest.fixture
def page(monkeypatch):
    # Each AppTest would read every installed package's metadata, for half of these tests' time.
    monkeypatch.setattr(BidiComponentManager, "discover_and_register_components", Mock())
    return Page
