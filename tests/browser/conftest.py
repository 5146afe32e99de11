"""A real server and a real Chromium.

Every test here also fails on a console error, a line in the server's log, or a request to any
host but that server.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect, sync_playwright

from ..serving import GREETING, SERVE, free_port, running, wait_for

# The headless shell opens a page in little over half the time.
CHROMIUM_NAMES = (
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "chrome",
)
SETTLED = """!document.body.hasAttribute('data-waiting') && Bokeh.documents[1].roots().every(
    (figure) => Bokeh.index.get(figure)?.has_finished())"""
DESKTOP = {"width": 1366, "height": 768}
expect.set_options(timeout=20_000)


def cannot_run(message):
    (pytest.fail if os.environ.get("SMOOTHLAB_REQUIRE_BROWSER") else pytest.skip)(message)


@pytest.fixture
def nginx(tmp_path):
    """Its port, and a function that starts it on some `http` settings."""
    if not (program := shutil.which("nginx", path=os.environ["PATH"] + ":/usr/sbin")):
        cannot_run("No nginx. Install it, on Debian with `apt-get install nginx-light`.")
    started = []

    def start(settings):
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        folders = "".join(f"{kind}_temp_path {tmp_path};" for kind in kinds)
        head = f"daemon off; master_process off; pid {tmp_path}/pid; events {{}}"
        (path := tmp_path / "nginx.conf").write_text(f"{head} http {{ {folders} {settings} }}")
        started.append(subprocess.Popen([program, "-e", tmp_path / "errors", "-c", path]))
        wait_for(port, started[0], tmp_path / "errors")

    port = free_port()
    yield port, start
    for process in started:
        process.terminate()
        process.wait()


@pytest.fixture(scope="session")
def axe():
    if not (path := Path(sys.prefix, "node_modules/axe-core/axe.min.js")).exists():
        cannot_run(f"No axe-core. Run `npm install --no-save --prefix {sys.prefix} axe-core@4`.")
    return path.read_text("utf-8")


@pytest.fixture(scope="session")
def browser():
    path = next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)
    if path is None:
        message = "No Chromium on PATH. Install one, on Debian with `apt-get install chromium`."
        cannot_run(message)
    with sync_playwright() as playwright:
        only_here = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost"
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu", only_here])


@pytest.fixture(scope="session")
def desktop(browser):
    """Most tests share it, and with it the compiled scripts."""
    return browser.new_context(viewport=DESKTOP)


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    with running(SERVE, tmp_path_factory.mktemp("server")) as started:
        yield started


@pytest.fixture
def start_server(browser, tmp_path):
    """Run another server command for one test."""
    return lambda command=SERVE, options=(): running([*command, *options], tmp_path)


class Visitor:
    """One browser tab, used as a person would use it."""

    def __init__(self, context, url):
        self.url, self.faults = url, []
        self.page = page = context.new_page()
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", lambda m: m.type in ("error", "warning") and self.faults.append(m.text))
        page.on("request", self._note_if_outside)
        self.reading = page.get_by_role("status")
        self.notes = page.get_by_role("list", name="Notices")
        self.refusal = page.locator(".refusal")

    def _note_if_outside(self, request):
        url = request.url
        if url.startswith("http") and urlsplit(url).netloc != urlsplit(self.url).netloc:
            self.faults.append(f"outside request: {url}")

    def open(self, query="lab=density"):
        self.page.goto(f"{self.url}?{query}")
        self.wait_for_page()
        return self

    def wait_for_page(self):
        self.page.wait_for_function("window.Bokeh?.documents[0]?.is_idle", timeout=60_000)
        expect(self.page.locator("h1:visible")).to_have_count(1)
        self.page.wait_for_function("window.smoothlab?.parts.lab")
        self.settle()

    def settle(self):
        """Wait until every request is answered, and every figure is drawn."""
        self.page.wait_for_function(SETTLED)

    @property
    def link(self):
        return parse_qs(urlsplit(self.page.evaluate("location.href")).query)

    def control(self, name):
        return self.page.locator(f"[data-setting={name}]")

    def box(self, name):
        return self.control(name).locator("input[type=text]")

    def type(self, name, text):
        self.box(name).fill(text)
        self.box(name).press("Enter")
        self.settle()

    def choose(self, name, value):
        self.control(name).locator("select").select_option(value)
        self.settle()

    def press(self, label):
        self.page.get_by_text(label, exact=True).and_(self.page.locator("a, button, label")).filter(
            visible=True
        ).click()
        self.settle()

    def go_to(self, key):
        """Choose a lab in the header's menus, on a screen of any width."""
        link = self.page.locator(f"a[data-key={key}]")
        menu = self.page.locator("nav details:visible", has=link)
        menu.locator("summary").click()
        menu.locator(link).click()
        self.settle()

    def show(self, title):
        """Go to a view by its tab, or by the menu that takes the place of many tabs."""
        tab = self.page.get_by_role("tab", name=title, exact=True)
        way = tab.or_(self.page.get_by_role("combobox", name="View", exact=True)).first
        if way.get_attribute("role") == "tab":
            tab.click()
        else:
            way.select_option(label=title)
        self.settle()

    def row(self, first):
        """The row of the table that starts with this text."""
        return self.page.locator(
            "tr", has=self.page.get_by_role("rowheader", name=first, exact=True)
        ).first

    def pick(self, first):
        self.row(first).click()
        self.settle()

    def drag(self, name, *shares):
        """Pull a slider through shares of its track. At each, with the button still down, yield."""
        mouse, track = self.page.mouse, self.control(name).get_by_role("slider").bounding_box()
        places = [(track["x"] + share * track["width"], track["y"] + 10) for share in shares]
        mouse.move(*places[0])
        mouse.down()
        for place in places:
            mouse.move(*place, steps=12)
            self.settle()
            yield float(self.box(name).input_value())
        mouse.up()
        self.settle()

    def place(self, layer, x, y=None):
        """Where on the screen a value of x, and of y if it matters, lies in a layer's plot."""
        find = """([name, x, y]) => {
            const has = (view) => view.model.renderers?.some((renderer) => renderer.name === name)
            const view = [...Bokeh.index.all_views()].find(has)
            if (!view?.has_finished()) return null
            const {left, top} = view.el.getBoundingClientRect()
            const down = y === null ? view.frame.bbox.vcenter : view.frame.y_scale.compute(y)
            return [left + view.frame.x_scale.compute(x), top + down]
        }"""
        return self.page.wait_for_function(find, arg=[layer, x, y]).json_value()

    def tap(self, layer, x, y=None):
        before = self.page.evaluate("location.search")
        self.page.mouse.click(*self.place(layer, x, y))
        self.page.wait_for_function("before => location.search !== before", arg=before)

    def pull(self, layer, start, end):
        """Drag from one place in a layer's plot to another."""
        mouse, (here, there) = self.page.mouse, (self.place(layer, *at) for at in (start, end))
        mouse.move(*here)
        mouse.down()
        mouse.move(*there, steps=40)
        self.settle()
        mouse.up()

    def upload(self, name, content):
        with self.page.expect_file_chooser() as chooser:
            self.page.get_by_role("button", name="Open a file…").click()
        chooser.value.set_files({"name": name, "mimeType": "text/csv", "buffer": content})
        self.settle()

    def download(self, title, form):
        """Press a button of the export dialog, and return the file's name and content."""
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name=f"{title}, as {form}").click()
        self.settle()
        return download.value.suggested_filename, download.value.path().read_bytes()

    def plotted(self, layer, last=False):
        """The numbers that the browser holds for a layer, named "plot/label", or the last such."""
        find = """([name, last]) => {
            const named = [...Bokeh.index.all_views()].filter(({model}) => model.name === name)
            const view = named.at(-last)
            if (!view?.parent.el.isConnected) return null
            const columns = Object.entries(view.model.data_source.data)
            const numbers = (column, values) => (column.endsWith("s") ? values[0][0][0] : values)
            return columns.map(([column, values]) => [column, Array.from(numbers(column, values))])
        }"""
        data = self.page.wait_for_function(find, arg=[layer, last]).json_value()
        return {column: np.array(values) for column, values in data}

    def assert_curve(self, layer, function):
        """Curves travel in single precision."""
        drawn = self.plotted(layer)
        assert len(drawn["x"]) > 100
        assert_allclose(drawn["y"], function(drawn["x"]), atol=2e-4 * np.ptp(drawn["y"]))


@pytest.fixture
def new_visitor(browser, desktop, server):
    visitors = []
    server.new_log()

    def make(url=server.url, **device):
        context = browser.new_context(**{"viewport": DESKTOP} | device) if device else desktop
        visitors.append(Visitor(context, url))
        if not device:  # no test finds the progress in lessons that another test has left
            storage = {"origin": url.rstrip("/"), "storageTypes": "local_storage"}
            context.new_cdp_session(visitors[-1].page).send("Storage.clearDataForOrigin", storage)
        return visitors[-1]

    yield make
    for visitor in visitors:
        faults = list(visitor.faults)
        visitor.page.close()
        assert faults == []
    assert [line for line in server.new_log().splitlines() if not line.startswith(GREETING)] == []


@pytest.fixture
def visitor(new_visitor):
    return new_visitor()
