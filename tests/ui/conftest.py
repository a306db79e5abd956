import json
from urllib.parse import parse_qs

import pytest
from streamlit.testing.v1 import AppTest

from tests.support import unpacked


class Page:
    """The dashboard under AppTest. Each action reruns it, and fails the test on a traceback."""

    def __init__(self, link=""):
        self.app = AppTest.from_string("import app\napp.page()", default_timeout=120)
        self.visit(link)

    def visit(self, link):
        self.app.query_params = parse_qs(link, keep_blank_values=True)
        return self.run()

    def run(self):
        self.app.session_state["method"] = True  # AppTest cannot click the expander open
        self.app.run()
        assert not self.app.exception, self.app.exception[0].stack_trace
        return self

    def set(self, key, value):
        self.app.get_by_key(key).set_value(value)
        return self.run()

    def click(self, label):
        next(button for button in self.app.button if button.label.startswith(label)).click()
        return self.run()

    def upload(self, name, content):
        if self["data"] != "upload":
            self.set("data", "upload")
        return self.set("file", (name, content, "text/csv"))

    def open_tab(self, tab):
        self.app.query_params["tab"] = tab
        return self.run()

    def __getitem__(self, key):
        return self.app.get_by_key(key).value

    @property
    def view(self):
        return self.app.session_state["visitor"].view

    @property
    def link(self):
        return dict(self.app.query_params)

    @property
    def text(self):
        kinds = (
            "success",
            "warning",
            "error",
            "info",
            "caption",
            "markdown",
            "text",
            "latex",
            "code",
        )
        shown = [element.value for kind in kinds for element in self.app.get(kind)]
        return "\n".join(shown + [html.value for html in self.app.html if "<table" in html.value])

    @property
    def scene(self):
        """What the player was sent, or None if there is no player."""
        sent = [json.loads(element.proto.bytes) for element in self.app.get("bidi_component")]
        return next((content for content in sent if content["kind"] == "Player"), None)

    @property
    def last_cost(self):
        run = self.scene["runs"][0]
        return unpacked(run["excess"])[-1] + run["leastCost"]


@pytest.fixture
def page():
    return Page
