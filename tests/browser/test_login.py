"""The login, as a student meets it in a browser."""

import json
import re
import sys
from importlib.resources import files
from urllib.request import build_opener

from playwright.sync_api import expect


def log_in_at_the_second_try(page):
    for password, address in (("wrong", r"/login\?next="), ("open sesame", "error=.*next=")):
        page.wait_for_url(re.compile(address))
        page.locator("[name=username]").fill("student")
        page.locator("[name=password]").fill(password)
        page.keyboard.press("Enter")
    page.wait_for_url(re.compile(r"lab=density"))


def test_a_login_holds_across_workers_and_keeps_the_link(start_server, new_visitor):
    with start_server(options=["--workers", "2", "--basic-auth", "open sesame"]) as server:
        with build_opener().open(f"{server.url}health") as health:
            assert json.load(health)["visitors"] == 0
        visitor = new_visitor(server.url)
        page = visitor.page
        # The link is too long for one cookie.
        tracking = "".join(str(k**5) for k in range(2000))
        page.goto(f"{server.url}?utm_source={tracking}&lab=density&data=faithful&bandwidth=0.4")
        log_in_at_the_second_try(page)
        for _ in range(3):
            visitor.wait_for_page()
            expect(visitor.reading).to_contain_text("h = 0.400")
            page.reload()
        visitor.wait_for_page()
        assert page.evaluate("sessionStorage.length") > 1
        page.goto(f"{server.url}logout")
        assert page.evaluate("sessionStorage.length") == 0
        page.goto("about:blank")


def test_the_manuals_login_for_panel_serve_keeps_the_link(start_server, new_visitor):
    app, form = files("smoothlab.dashboard") / "app.py", files("smoothlab.assets") / "login.html"
    command = [sys.executable, "-m", "panel", "serve", str(app), "--address", "localhost"]
    options = ["--basic-auth=open sesame", "--cookie-secret=crumbs", "--num-procs=2"]
    options += [f"--basic-login-template={form}", f"--logout-template={form}"]
    with start_server(command, options) as server:
        visitor = new_visitor(f"{server.url}app")
        visitor.page.goto(f"{visitor.url}?lab=density&data=faithful&bandwidth=0.4")
        log_in_at_the_second_try(visitor.page)
        visitor.wait_for_page()
        expect(visitor.reading).to_contain_text("h = 0.400")
        visitor.page.goto(f"{server.url}logout")
        assert visitor.page.evaluate("sessionStorage.length") == 0
        visitor.page.goto("about:blank")
