"""Firefox and WebKit, as Debian packages them. Playwright can drive only its own builds of them.

Both take the commands of the WebDriver standard: WebKit over HTTP, and Firefox through Marionette.
"""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from http.client import HTTPConnection

import pytest

# The page has no other way to tell a test about its errors.
WATCH_ERRORS = """window.errors = [];
addEventListener("error", (event) => errors.push(event.message));
addEventListener("unhandledrejection", (event) => errors.push(String(event.reason)));"""
SETTLED = """window.smoothlab?.parts.captions && !document.body.hasAttribute("data-waiting")
    && Bokeh.documents.at(-1).roots().every((figure) => Bokeh.index.get(figure)?.has_finished())"""
PLACE = """const [name, x, y] = arguments;
const view = [...Bokeh.index.all_views()].find(({ model }) => model.name === name && model.toolbar);
const { left, top } = view.el.getBoundingClientRect();
return [left + view.frame.x_scale.compute(x), top + view.frame.y_scale.compute(y)];"""


def until(condition, seconds=60):
    """Wait for a true value, and return it."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "The browser did not get there."
        time.sleep(0.1)
    return value


class Window:
    """A browser's window. `command` sends one WebDriver command, and returns its value."""

    def __init__(self, command):
        self.command = command
        command("window/rect", width=1366, height=850)

    def run(self, script, *arguments):
        # The page's own `eval` sees its globals, which Firefox hides from a driver's script.
        call = "return window.eval(`(function () { ${arguments[0]} })`)(...arguments[1])"
        return self.command("execute/sync", script=call, args=[script, arguments])

    def value(self, expression):
        return self.run(f"return {expression}")

    def wait_for(self, expression):
        return until(lambda: self.value(expression))

    def open(self, url):
        self.command("url", url=url)
        self.run(WATCH_ERRORS)

    def settle(self):
        self.wait_for(SETTLED)

    def place(self, plot, x, y):
        """Where a point of a plot lies in the window."""
        return self.run(PLACE, plot, x, y)

    def place_of(self, element, share=0.5):
        """A place on the middle line of the element that an expression gives."""
        box = self.value(f"{element}.getBoundingClientRect().toJSON()")
        return box["left"] + share * box["width"], box["top"] + box["height"] / 2

    def drag(self, *places):
        """Press the mouse at the first place, and let go at the last. One place is a click."""
        first, *moves = ({"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in places)
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        mouse = {"type": "pointer", "id": "mouse", "actions": [first, down, *moves, up]}
        self.command("actions", actions=[mouse])

    def click(self, element):
        self.drag(self.place_of(element))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def connection(port):
    with suppress(ConnectionRefusedError):
        return socket.create_connection(("127.0.0.1", port), timeout=120)


def program(names, package):
    if path := next(filter(None, map(shutil.which, names)), None):
        return path
    stop = pytest.fail if os.environ.get("SMOOTHLAB_REQUIRE_BROWSER") else pytest.skip
    stop(f"No {names[0]} on PATH. Install it, on Debian with `apt-get install {package}`.")


@contextmanager
def started(command, home):
    """A browser starts many processes, so they get a process group that can be ended as one."""
    with (home / "log").open("w") as log:
        given = os.environ | {"HOME": str(home), "TMPDIR": str(home)}
        process = subprocess.Popen(
            command, env=given, stdout=log, stderr=log, start_new_session=True
        )
    try:
        yield
    finally:
        os.killpg(process.pid, signal.SIGTERM)
        process.wait()


@contextmanager
def firefox(home):
    port, path = free_port(), program(["firefox-esr"], "firefox-esr")
    # Without DNS, Firefox cannot call its maker. It knows localhost by itself.
    settings = {"marionette.port": port, "network.dns.disabled": True}
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in settings.items())
    (home / "user.js").write_text("".join(lines))
    names = {
        "session": "NewSession",
        "window/rect": "SetWindowRect",
        "url": "Navigate",
        "execute/sync": "ExecuteScript",
        "actions": "PerformActions",
    }

    def receive():
        """A message is its length, a colon, and JSON."""
        length = b"".join(iter(lambda: answers.read(1) or b":", b":"))
        return json.loads(answers.read(int(length)))

    def command(name, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{names[name]}", parameters]).encode()
        line.sendall(b"%d:%b" % (len(message), message))
        *_, error, result = receive()
        assert error is None, error
        return result.get("value")

    with (
        started([path, "--headless", "--marionette", "--no-remote", "--profile", home], home),
        until(lambda: connection(port)) as line,
        line.makefile("rb") as answers,
    ):
        receive()  # its greeting
        command("session")
        yield Window(command)


@contextmanager
def webkit(home):
    port, driver = free_port(), program(["WebKitWebDriver"], "webkit2gtk-driver")
    screen = [program(["xvfb-run"], "xvfb xauth"), "-a", "-s", "-screen 0 1400x900x24"]

    def post(path, parameters):
        line = HTTPConnection("127.0.0.1", port, timeout=120)
        line.request("POST", path, json.dumps(parameters))
        with line.getresponse() as answer:
            value = json.load(answer)["value"]
        assert answer.status == 200, value
        return value

    # Without a graphics card, compositing would be done slowly in software.
    plain = ["env", "WEBKIT_DISABLE_COMPOSITING_MODE=1"]
    with started([*screen, *plain, driver, f"--port={port}"], home):
        until(lambda: connection(port)).close()
        session = post("/session", {"capabilities": {}})["sessionId"]
        yield Window(lambda name, **parameters: post(f"/session/{session}/{name}", parameters))


@pytest.fixture(params=[firefox, webkit], ids=lambda start: start.__name__)
def window(request, tmp_path):
    with request.param(tmp_path) as opened:
        yield opened
