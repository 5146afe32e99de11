"""The server under a class: limits, failures, and nginx before two of them."""

import random
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest
from bokeh.client import pull_session
from bokeh.models import ImportedStyleSheet
from bokeh.util.token import get_session_id
from playwright.sync_api import expect

from smoothlab.dashboard.page import screen  # noqa: F401  (Bokeh's client needs Panel's models)

from ..serving import Relay, visitors_of

FILE = b"a,b\n" + b"".join(b"%d,%d\n" % (k, k * k % 17) for k in range(40))


def test_a_page_first_seen_by_its_websocket_names_no_other_host(server):
    """With several workers, the websocket can reach one that did not serve the HTML."""

    def style_sheets():
        with pull_session(url=server.url) as session:
            return [sheet.url for sheet in session.document.select({"type": ImportedStyleSheet})]

    with ThreadPoolExecutor() as pool:  # Playwright owns this thread's event loop
        urls = pool.submit(style_sheets).result()
    assert urls and [url for url in urls if "//" in url] == []


def test_panel_serve_gives_the_same_app(start_server, new_visitor):
    app = files("smoothlab.dashboard") / "app.py"
    command = [sys.executable, "-m", "panel", "serve", str(app), "--address", "localhost"]
    with start_server(command) as server:
        visitor = new_visitor(f"{server.url}app").open("lab=pca&data=california_housing")
        expect(visitor.reading).to_contain_text("25.3%, 23.5% and 15.9%")
        visitor.type("components", "5")
        expect(visitor.reading).to_contain_text("12.9% and 12.5%")
        expect(visitor.page.get_by_role("math").locator("svg").first).to_be_visible()
        assert "Traceback" not in server.new_log()
        visitor.page.goto("about:blank")


def test_a_full_server_says_so_and_lets_the_next_one_in(start_server, new_visitor):
    with start_server(options=["--max-visitors", "1", "--max-held-mb", "1"]) as server:
        relay = Relay(server)
        first, second = new_visitor(relay.url).open(), new_visitor(server.url)
        first.upload("huge.csv", random.Random(0).randbytes(5_000_000))
        expect(first.notes).to_contain_text("no memory left")
        assert relay.uploaded < 200_000
        first.upload("large.csv", b"a\n" + b"1.5\n2.5\n" * 30_000)
        expect(first.notes).to_contain_text("no memory left")
        second.page.goto(f"{server.url}?lab=density&data=faithful")
        expect(second.page.get_by_text("The server is full")).to_be_visible()
        first.page.goto("about:blank")
        expect(second.notes).to_contain_text("272 rows used", timeout=60_000)
        second.page.goto("about:blank")


def test_a_second_browser_cannot_join_a_session(new_visitor):
    owner, other = new_visitor().open(), new_visitor()
    owner.upload("secret.csv", FILE)
    session = get_session_id(re.search(r'"token":"([^"]+)"', owner.page.content())[1])
    with owner.page.expect_event("load", timeout=60_000):
        other.page.goto(f"{other.url}?bokeh-session-id={session}&lab=density&data=upload")
    expect(other.refusal).to_contain_text("uses a file of your own")
    assert "secret" not in other.page.evaluate("JSON.stringify(smoothlab.parts)")
    # The owner's session is ended, and their tab starts another with the table that it stored.
    expect(owner.notes).to_contain_text("40 rows used")
    owner.faults.clear()
    other.faults.clear()


def test_behind_nginx_a_page_outlives_its_server(start_server, new_visitor, nginx, tmp_path):
    port, start_nginx = nginx
    options = ["--prefix", "smoothlab", "--origin", f"localhost:{port}"]
    with start_server(options=options) as one, start_server(options=options) as two:
        shipped = (Path(__file__).parents[2] / "deploy" / "nginx.conf").read_text()
        ports = iter([one.port, two.port])
        settings = re.sub(
            r"server [\d.]+:5006", lambda _: f"server 127.0.0.1:{next(ports)}", shipped
        )
        settings = settings.replace("listen 80", f"listen 127.0.0.1:{port}")
        start_nginx(settings.replace("/var/log/nginx", str(tmp_path)))
        url = f"http://localhost:{port}/smoothlab/"
        with urlopen(Request(url, headers={"Accept-Encoding": "gzip"})) as answer:
            assert answer.headers["Content-Encoding"] == "gzip"

        visitor = new_visitor(url.rstrip("/")).open("lab=local&degree=2")
        for _ in range(2):
            visitor.page.reload()
            visitor.wait_for_page()
        [serving] = [each for each in (one, two) if visitors_of(f"{each.url}smoothlab/")]
        visitor.upload("mine.csv", FILE)
        drag = visitor.drag("span", 0.5, 0.8, 0.9)
        span = [next(drag), next(drag)][-1]
        serving.process.kill()
        expect(visitor.page.get_by_text("The connection to the server is lost")).to_be_visible()

        expect(visitor.page.locator("body[data-offline]")).to_have_count(0, timeout=60_000)
        visitor.page.mouse.up()
        expect(visitor.notes).to_contain_text("40 rows used")
        assert (float(visitor.link["span"][0]), visitor.link["degree"]) == (span, ["2"])
        assert "mine.csv" not in "".join(path.read_text() for path in tmp_path.glob("*.log"))
        visitor.page.goto("about:blank")
        visitor.faults.clear()


def test_a_long_link_opens_and_no_query_reaches_the_log(start_server, new_visitor):
    filters = "&".join(f"where=waiting+>+-{k}{'0' * 12}" for k in range(400))
    with start_server() as server:
        visitor = new_visitor(server.url)
        visitor.open(f"lab=density&data=faithful&{filters}{'&x=eruptions' * 6000}")
        expect(visitor.notes).to_contain_text("272 rows used")
        with pytest.raises(HTTPError, match="404"):
            urlopen(f"{server.url}app?file=patients.csv")
        visitor.page.goto("about:blank")
        assert "404" in (log := server.new_log()) and "patients" not in log
