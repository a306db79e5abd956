"""Debian's Firefox and WebKit, which Playwright cannot drive, each by its WebDriver protocol."""

import json
import os
import signal
import subprocess
import tempfile
from contextlib import contextmanager
from http.client import HTTPConnection

from websockets.sync.client import connect

from benchmarks.harness import free_port, wait_for_port, wait_until
from tests.support import program


@contextmanager
def listening(command):
    """Runs `command(port)` until the block ends, and gives the port once that answers."""
    port = free_port()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen(command(port), start_new_session=True, **quiet)
    try:
        wait_for_port(port, process)
        yield port
    finally:
        os.killpg(process.pid, signal.SIGTERM)
        process.wait()


class Driver:
    def until(self, expression):
        return wait_until(lambda: self.evaluate(expression))

    def mouse(self, *steps):
        """Each step is "pointerDown", "pointerUp", or an (x, y) to move to."""
        actions = [
            {"type": step, "button": 0}
            if isinstance(step, str)
            else {"type": "pointerMove", "x": round(step[0]), "y": round(step[1])}
            for step in steps
        ]
        self.perform([{"type": "pointer", "id": "mouse", "actions": actions}])


class Firefox(Driver):
    def __init__(self, connection):
        self.connection = connection
        self.call("session.new", capabilities={})
        self.context = self.call("browsingContext.getTree")["contexts"][0]["context"]

    def call(self, method, **params):
        self.connection.send(json.dumps({"id": 1, "method": method, "params": params}))
        answer = json.loads(self.connection.recv(timeout=90))
        assert answer["type"] == "success", answer
        return answer["result"]

    def open(self, url):
        self.call("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def evaluate(self, expression):
        script = {"expression": f"JSON.stringify(({expression}) ?? null)", "awaitPromise": False}
        answer = self.call("script.evaluate", target={"context": self.context}, **script)
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def perform(self, actions):
        self.call("input.performActions", context=self.context, actions=actions)


class WebKit(Driver):
    def __init__(self, port):
        self.connection, self.path = HTTPConnection("127.0.0.1", port, timeout=90), "/session"
        self.path += "/" + self.call("", capabilities={})["sessionId"]
        self.call("/window/rect", width=1366, height=850)

    def call(self, path, **body):
        self.connection.request("POST", self.path + path, json.dumps(body))
        response = self.connection.getresponse()
        answer = json.load(response)
        assert response.status == 200, answer
        return answer["value"]

    def open(self, url):
        self.call("/url", url=url)

    def evaluate(self, expression):
        return self.call("/execute/sync", script=f"return {expression}", args=[])

    def perform(self, actions):
        self.call("/actions", actions=actions)


@contextmanager
def firefox():
    binary = program("firefox-esr", "firefox")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        flags = [binary, "--headless", "--no-remote", "--profile", profile]
        with (
            listening(lambda port: [*flags, f"--remote-debugging-port={port}"]) as port,
            connect(f"ws://127.0.0.1:{port}/session", proxy=None, open_timeout=90) as connection,
        ):
            yield Firefox(connection)


@contextmanager
def webkit():
    screen = [program("xvfb-run"), "--auto-servernum", "--server-args=-screen 0 1400x900x24"]
    flags = [*screen, program("WebKitWebDriver"), "--host=127.0.0.1"]
    with listening(lambda port: [*flags, f"--port={port}"]) as port:
        yield WebKit(port)
