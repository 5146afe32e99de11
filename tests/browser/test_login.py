"""Panel's login options, as `smoothlab serve` passes them on."""

import json
import re
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from urllib.parse import parse_qs, urlencode, urlsplit
from urllib.request import HTTPCookieProcessor, build_opener

import pytest
from cryptography.fernet import Fernet
from playwright.sync_api import expect
from tornado.web import decode_signed_value

from smoothlab.dashboard.cli import main
from smoothlab.dashboard.server.login import login_options


class Provider(BaseHTTPRequestHandler):
    """An OAuth provider that knows one student, and lets them in without a question."""

    def do_GET(self):
        if self.path == "/user":
            return self._answer(email="student@example.org")
        asked = parse_qs(urlsplit(self.path).query)
        back = urlencode({"code": "granted", "state": asked["state"][0]})
        self.send_response(302)
        self.send_header("Location", f"{asked['redirect_uri'][0]}?{back}")
        self.end_headers()

    def do_POST(self):
        asked = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
        is_right = (asked["code"], asked["client_secret"]) == (["granted"], ["s3cret"])
        self._answer(**{"access_token": "token"} if is_right else {})

    def _answer(self, **content):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())


@pytest.fixture
def provider():
    with HTTPServer(("localhost", 0), Provider) as server:
        Thread(target=server.serve_forever).start()
        yield f"http://localhost:{server.server_port}"
        server.shutdown()


def test_oauth_keeps_the_link_and_encrypts_its_token(start_server, provider):
    key, cookies = Fernet.generate_key().decode(), HTTPCookieProcessor()
    places = {
        f"{name.upper()}_URL": f"{provider}/{name}" for name in ("authorize", "token", "user")
    }
    options = ["--oauth-provider=generic", "--oauth-key=lab", "--oauth-secret=s3cret"]
    options += [f"--oauth-encryption-key={key}", f"--oauth-extra-params={json.dumps(places)}"]
    with start_server(options=[*options, "--cookie-secret=crumbs"]) as server:
        link = f"{server.url}?lab=density&bandwidth=0.4"
        with build_opener(cookies).open(link) as page:
            assert page.url == link
    held = {
        each.name: decode_signed_value("crumbs", each.name, each.value.strip('"'))
        for each in cookies.cookiejar
    }
    assert held["user"] == b"student@example.org"
    assert Fernet(key).decrypt(held["access_token"]) == b"token"


def test_a_password_in_panels_variable_counts(monkeypatch):
    monkeypatch.setenv("PANEL_BASIC_AUTH", "open sesame")
    assert login_options({})["basic_auth"] == "open sesame"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--basic-auth="], "--basic-auth is empty"),
        (["--oauth-key=lab"], "needs --oauth-provider"),
        (["--basic-auth=a", "--oauth-provider=generic"], "not both"),
        (["--oauth-provider=generic", "--oauth-encryption-key=short"], "is no key"),
    ],
)
def test_a_login_that_would_not_hold_is_refused(options, cause, capsys):
    assert main(["serve", *options]) == 2
    assert cause in capsys.readouterr().err


def test_a_login_holds_across_workers_and_keeps_the_link(start_server, new_visitor):
    with start_server(options=["--workers", "2", "--basic-auth", "open sesame"]) as server:
        with build_opener().open(f"{server.url}health") as health:
            assert json.load(health)["visitors"] == 0
        visitor = new_visitor(server.url)
        page = visitor.page
        page.goto(f"{server.url}?lab=density&data=faithful&bandwidth=0.4")
        for password, address in (("wrong", r"/login\?next="), ("open sesame", "error=.*next=")):
            page.wait_for_url(re.compile(address))
            page.locator("[name=username]").fill("student")
            page.locator("[name=password]").fill(password)
            page.keyboard.press("Enter")
        page.wait_for_url(re.compile(r"lab=density"))
        for _ in range(3):
            visitor.wait_for_page()
            expect(visitor.reading).to_contain_text("h = 0.400")
            page.reload()
        visitor.wait_for_page()
        assert page.evaluate("sessionStorage.length") > 1
        page.goto(f"{server.url}logout")
        assert page.evaluate("sessionStorage.length") == 0
        page.goto("about:blank")
