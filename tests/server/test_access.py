"""Who gets in: host names, passwords and OAuth, with workers and under a prefix."""

import json
import os
import re
import socket
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib.resources import files
from threading import Thread
from urllib.parse import parse_qs, urlencode, urlsplit

import numpy as np
import psutil
import pytest
import requests
from cryptography.fernet import Fernet
from tornado.httpclient import HTTPClientError
from tornado.web import decode_signed_value

from smoothlab.dashboard.cli import main
from smoothlab.dashboard.server.hosts import Hosts
from smoothlab.dashboard.server.login import login_options

from ..serving import SERVE, Client, eventually, running, token_in

PASSWORD = "Open Sesame"
LINK = "lab=density&data=faithful&bandwidth=0.4"
# Random digits compress badly, so this link needs several cookies.
LONG_LINK = LINK + "".join(f"&where=waiting+%3E+{x}" for x in np.random.default_rng(0).random(1200))
NOTE_NEW_PROCESSES = """
import os, sys
def note(event, _):
    if event in ("os.fork", "os.posix_spawn", "subprocess.Popen"):
        print("process:", event, flush=True)
sys.addaudithook(note)
"""


def log_in(url, password=PASSWORD, browser=None):
    """Open an address and fill in the form that it leads to. Return the browser and its page."""
    browser = browser or requests.Session()
    form = browser.get(url)
    action = requests.compat.urljoin(form.url, re.search('action="(.+?)"', form.text)[1])
    return browser, browser.post(action, {"username": "student", "password": password})


def is_the_lab(page):
    return page.status_code == 200 and '"token"' in page.text


def cookies_of(browser):
    return {"Cookie": "; ".join(f"{name}={value}" for name, value in browser.cookies.items())}


def assert_refused(url, host):
    page = requests.get(url, headers={"Host": host})
    assert page.status_code == 403 and f"--origin {host.partition(':')[0]}" in page.text
    with pytest.raises(HTTPClientError, match="403"):
        Client(url, {"Host": host, "Origin": f"http://{host}"}, token="any")


def test_localhost_answers_only_to_its_own_names(server):
    assert_refused(server.url, f"lab.test:{server.port}")
    assert is_the_lab(requests.get(server.url, headers={"Host": f"127.0.0.1:{server.port}"}))
    assert requests.get(f"{server.url}health", headers={"Host": "lab.test"}).ok
    with pytest.raises(HTTPClientError, match="403"):
        Client(server.url, {"Origin": "http://lab.test"})
    listening = psutil.Process(server.process.pid).net_connections()
    assert {each.laddr.ip for each in listening} <= {"127.0.0.1", "::1"}


@pytest.mark.parametrize(
    ("origin", "url", "host"),
    [
        ("Lab.Test", "http://lab.test:5006", "LAB.test"),
        ("lab.test:8080", "http://lab.test:8080", "lab.test."),
        ("https://lab.test/smoothlab/", "https://lab.test", "lab.test"),
        ("[fd00::1]:81", "http://[fd00::1]:81", "[fd00::1]"),
        ("*.lab.test", "http://localhost:5006", "a.lab.test"),
        ("bücher.test", "http://xn--bcher-kva.test:5006", "xn--bcher-kva.test"),
    ],
)
def test_an_origin_can_be_written_as_in_an_address_bar(origin, url, host):
    hosts = Hosts("localhost", 5006, [origin])
    assert hosts.urls() == [url] and hosts.accepts(host) and not hosts.accepts("lab.test.other")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--basic-auth="], "--basic-auth is empty"),
        (["--oauth-key=lab"], "needs --oauth-provider"),
        (["--oauth-provider=nobody"], "must be one of"),
        (["--basic-auth=a", "--oauth-provider=generic"], "not both"),
        (["--basic-auth=a", "--login-template=missing.html"], "must be a file"),
        (["--oauth-provider=generic", "--oauth-encryption-key=short"], "is not a valid key"),
        (["--origin=lab.test:eighty"], "must be a host name"),
        (["--origin=ftp://lab.test"], "must be a host name"),
    ],
)
def test_options_that_would_not_hold_are_refused(options, cause, capsys):
    assert main(["serve", *options]) == 2
    assert cause in capsys.readouterr().err


def test_logins_are_signed_by_a_key_that_follows_every_password_and_secret(tmp_path):
    def key(**given):
        return login_options(given)["cookie_secret"]

    keys = [key(basic_auth=word, cookie_secret=secret) for word in "ab" for secret in "xy"]
    for password in ("one", "two"):
        (path := tmp_path / "class.json").write_text(json.dumps({"ada": password}))
        keys.append(key(basic_auth=str(path)))
    # Such a provider checks no client secret, so the secret may be a mere placeholder.
    keys += [key(oauth_provider="pam", oauth_secret="none") for _ in range(2)]
    assert len(set(keys)) == len(keys)
    oauth = {"oauth_provider": "github", "oauth_secret": "s3cret"}
    assert key(**oauth) == key(**oauth)


def test_a_class_on_the_local_network(tmp_path):
    """The manual's command for a laptop, with a password, a prefix and a course."""
    (tmp_path / "sitecustomize.py").write_text(NOTE_NEW_PROCESSES)
    options = ["--address=0.0.0.0", "--workers=2", "--prefix=lab", f"--basic-auth={PASSWORD}"]
    (course := tmp_path / "course").mkdir()
    (course / "marks.csv").write_text("mark\n" + "\n".join(map(str, range(40))))
    options.append(f"--course={course}")
    modules = os.pathsep.join([str(tmp_path), *sys.path])
    with running([*SERVE, *options], tmp_path, PYTHONPATH=modules) as server:
        url, port = f"{server.url}lab/", server.port
        assert server.health("lab/")["most_visitors"] == 400
        assert 100 <= server.health("lab/")["most_held_mb"] < psutil.virtual_memory().total / 4e6
        log = []
        eventually(lambda: log.append(server.new_log()) or "Smoothlab is at" in "".join(log))

        # Every request goes to loopback, and only names the host that a student would type.
        handed_out = re.findall(r"http://([^/]+)/lab/", "".join(log))
        name = socket.gethostname().partition(".")[0]
        for host in (*handed_out, f"192.168.1.20:{port}", f"{name}.local:{port}"):
            assert requests.get(f"{url}login", headers={"Host": host}).ok
        assert_refused(url, f"lab.test:{port}")

        for start, end in [
            (url.rstrip("/"), url),
            (f"{url}login", url),
            (f"{url.rstrip('/')}?{LINK}", f"{url}?{LINK}"),
            (f"{url}?{LONG_LINK}", f"{url}?{LONG_LINK}"),
        ]:
            browser, page = log_in(start, "mistyped")
            assert "Invalid username or password" in page.text
            browser, page = log_in(page.url, browser=browser)
            assert is_the_lab(page) and page.url == end
            assert browser.get(url).url == url  # the link is used only once

        token, host = token_in(page.content), {"Host": handed_out[0]}
        host["Origin"] = f"http://{handed_out[0]}"
        with pytest.raises(HTTPClientError, match="403"):
            Client(url, host, token)
        with Client(url, host | cookies_of(browser), token_in(browser.get(url).content)) as client:
            assert "h = 0.400" in client.open(LINK).parts["reading"]
            assert "40 rows used" in str(client.open("lab=density&data=marks").parts["notes"])
            assert "damaged" in client.upload("f.sav", b"$FL2").problems

        parent = psutil.Process(server.process.pid)
        first, second = parent.children()
        first.kill()
        eventually(lambda: first not in parent.children() and len(parent.children()) == 2)
        workers = parent.children()
        assert not [word for each in workers for word in each.cmdline() if PASSWORD in word]
        assert is_the_lab(browser.get(url))
        # Three workers and the reader of the SPSS file, and none of them was forked.
        events = re.findall(r"process: (\S+)", "".join([*log, server.new_log()]))
        assert "os.fork" not in events and events.count("os.posix_spawn") == 4
        parent.kill()
        eventually(lambda: all(map(has_ended, workers)) and is_free(port))

    # A restart keeps the class logged in, also with the password in Panel's variable.
    again = [*SERVE, "--prefix=lab"]
    with running(again, tmp_path, port, PANEL_BASIC_AUTH=PASSWORD):
        assert is_the_lab(browser.get(url))
        assert "logged out" in browser.get(f"{url}logout").text
        assert not is_the_lab(browser.get(url))


def is_free(port):
    """A process closes its sockets a moment after it is reported to have ended."""
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) != 0


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_new_password_logs_everyone_out_despite_a_fixed_secret(tmp_path):
    with running([*SERVE, "--basic-auth=old"], tmp_path, PANEL_COOKIE_SECRET="crumbs") as server:
        browser, page = log_in(server.url, "old")
        assert is_the_lab(page)
    (tmp_path / "class.json").write_text(json.dumps({"student": "new"}))
    with running([*SERVE, "--basic-auth=class.json", "--cookie-secret=crumbs"], tmp_path) as server:
        assert not is_the_lab(browser.get(server.url))
        assert is_the_lab(log_in(server.url, "new", browser)[1])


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


def test_oauth_behind_a_proxy_with_a_prefix(provider, tmp_path):
    key = Fernet.generate_key().decode()
    places = {
        f"{name.upper()}_URL": f"{provider}/{name}" for name in ("authorize", "token", "user")
    }
    options = ["--oauth-provider=generic", "--oauth-key=lab", "--oauth-secret=s3cret"]
    options += [f"--oauth-encryption-key={key}", f"--oauth-extra-params={json.dumps(places)}"]
    options += ["--cookie-secret=crumbs", "--prefix=lab", "--use-xheaders"]
    with running([*SERVE, *options, "--origin=https://lab.test"], tmp_path) as server:
        url = f"{server.url}lab/"
        for link in (LINK, LONG_LINK):
            page = (browser := requests.Session()).get(f"{url}?{link}")
            assert is_the_lab(page) and page.url == f"{url}?{link}"
            [asked] = [step.url for step in page.history if step.url.startswith(provider)]
            assert len(asked) < 500  # the provider does not learn the link
        held = {
            name: decode_signed_value("crumbs", name, value.strip('"'))
            for name, value in browser.cookies.items()
        }
        assert held["user"] == b"student@example.org"
        assert Fernet(key).decrypt(held["access_token"]) == b"token"

        proxy = {"Host": "lab.test", "X-Forwarded-Proto": "https"}
        answer = requests.get(f"{url}login", headers=proxy, allow_redirects=False)
        asked = parse_qs(urlsplit(answer.headers["Location"]).query)
        assert asked["redirect_uri"] == ["https://lab.test/lab"]
        # Some proxies pass on their own name for the server.
        headers = cookies_of(browser) | {"Origin": "https://lab.test"}
        with Client(url, headers, token_in(browser.get(url).content)) as client:
            assert "h = 0.400" in client.open(LINK).parts["reading"]
        for host in ("other.test", "192.168.1.20"):
            assert_refused(url, host)

        denied = requests.get(f"{url}?error=access_denied&state=any")
        assert denied.status_code == 401 and "The login failed: access_denied" in denied.text
        assert "https://" not in denied.text
        assert "Smoothlab is at https://lab.test/lab/ " in server.new_log()


def test_panel_serve_takes_its_limits_from_the_environment(tmp_path):
    app = files("smoothlab.dashboard") / "app.py"
    command = [sys.executable, "-m", "panel", "serve", str(app), "--address=localhost"]
    limits = {"SMOOTHLAB_MAX_VISITORS": "1", "SMOOTHLAB_MAX_ROWS": "2"}
    with running([*command, "--liveness"], tmp_path, **limits) as server:
        url = f"{server.url}app"
        assert requests.get(f"{server.url}liveness").ok
        assert requests.get(f"{server.url}health").status_code == 404
        assert requests.get(f"{server.url}?{LINK}").url == url
        with Client(url) as second:
            with Client(url) as first:
                assert "2 rows" in first.open(LINK).upload("f.csv", b"a\n1\n2\n3\n").problems
                assert second.open(LINK).parts["full"]
            eventually(lambda: not second.open(LINK).parts["full"])
