"""A whole lecture and its homework, with a presenter, three phones in the room and two at home."""

import re
import sys
from contextlib import contextmanager
from importlib.resources import files

import psutil
from playwright.sync_api import expect

from smoothlab.dashboard.classroom.instructor_link import instructor_link, lasting_key
from smoothlab.dashboard.classroom.location import StoreLocation

from ...serving import GREETING, SERVE, eventually, running
from . import ask_steps, class_steps, follow_steps, homework_steps, samples_steps
from .class_steps import button

PROJECTOR = {"viewport": {"width": 1280, "height": 720}}
PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}
LOSS = re.compile("ERR_CONNECTION|ERR_EMPTY_RESPONSE|Lost websocket|Websocket connection .* closed")


@contextmanager
def only_on_worker(server, number):
    """Hold the other worker still, so that new connections reach this one."""
    other = eventually(lambda: psutil.Process(server.process.pid).children()[1 - number :])[0]
    other.suspend()
    try:
        yield
    finally:
        other.resume()


def assert_quiet(server):
    assert [line for line in server.new_log().splitlines() if not line.startswith(GREETING)] == []


def come_back(people):
    """Wait until each page has reloaded by itself."""
    for person in people:
        expect(person.page.locator("body:not([data-offline])")).to_be_attached(timeout=90_000)
        person.page.wait_for_function("window.smoothlab?.parts.lab", timeout=90_000)
        person.settle()
        # The browser reports each attempt to reach the server while it was down.
        person.faults[:] = [each for each in person.faults if not LOSS.search(each)]


def test_a_lecture_on_two_workers_with_a_restart(new_visitor, tmp_path):
    store = tmp_path / "store" / "classes.sqlite"
    command = [*SERVE, "--workers", "2", "--store", str(store)]
    with running(command, tmp_path) as server:
        server.health()  # this waits until the labs are loaded
        private_link = server.instructor_link
        presenter = new_visitor(server.url, **PROJECTOR)
        students = [new_visitor(server.url, **PHONE) for _ in range(3)]
        at_home = [new_visitor(server.url, **PHONE) for _ in range(2)]
        everybody = [presenter, *students, *at_home]
        with only_on_worker(server, 0):
            class_steps.sign_in(presenter, private_link)
            students[0].open("")
        with only_on_worker(server, 1):
            students[1].open("")
        assert not store.parent.exists()
        class_steps.join(presenter, students, *class_steps.start_class(presenter))

        homework = homework_steps.assign_and_start(presenter, *at_home)
        follow_steps.follow_and_break_away(presenter, students)
        follow_steps.pause(presenter, students)
        follow_steps.share_table(presenter, students)
        follow_steps.stop_sharing(presenter, students)
        samples_steps.densities(presenter, students)
        samples_steps.bands(presenter, students)
        ask_steps.before_restart(presenter, students)
        assert_quiet(server)
    for person in everybody:
        expect(person.page.locator("body[data-offline]")).to_be_attached()

    with running(command, tmp_path, server.port) as server:
        server.health()
        assert server.instructor_link == private_link
        come_back(everybody)
        assert [class_steps.seat_of(student) for student in students] == [1, 2, 3]

        ask_steps.after_restart(presenter, students)
        ask_steps.ask_typed(presenter, students)
        ask_steps.choose_by_eye(presenter, students)
        samples_steps.components(presenter, students)
        homework_steps.resume_and_close(presenter, *at_home, *homework)

        class_steps.assert_key_is_hidden(presenter, private_link)
        class_steps.end_and_delete(presenter, students)
        assert not any(
            re.search(b"Statistics|Ann <b>|onerror", each.read_bytes())
            for each in store.parent.iterdir()
        )
        assert_quiet(server)
        for person in everybody:
            person.page.goto("about:blank")


def log_in(visitor):
    visitor.page.locator("[name=username]").fill("ada")
    assert "key=" not in visitor.page.url
    visitor.page.locator("[name=password]").fill("open sesame")
    visitor.page.keyboard.press("Enter")


def test_a_class_under_plain_panel_serve_with_a_login(new_visitor, tmp_path):
    app, form = files("smoothlab.dashboard") / "app.py", files("smoothlab.assets") / "login.html"
    command = [sys.executable, "-m", "panel", "serve", str(app), "--address=localhost"]
    command += ["--num-procs=2", "--basic-auth=open sesame", "--cookie-secret=crumbs"]
    store = tmp_path / "classes.sqlite"
    with running(
        [*command, f"--basic-login-template={form}"], tmp_path, SMOOTHLAB_STORE=str(store)
    ) as server:
        url, key = f"{server.url}app", lasting_key(StoreLocation.of_file(store), replaces=False)
        presenter, student = new_visitor(url, **PROJECTOR), new_visitor(url, **PHONE)
        presenter.page.goto(instructor_link(url, key))
        log_in(presenter)
        expect(button(presenter, "Start a class")).to_be_visible(timeout=60_000)
        _, link = class_steps.start_class(presenter)
        student.page.goto(link)
        log_in(student)
        assert class_steps.seat_of(student) == 1
        button(presenter, "Continue").click()

        # These are the last steps of "Your first live class" in docs/teaching.md.
        presenter.press("Start lesson 1")
        expect(student.page.get_by_role("heading", name="The histogram")).to_be_visible()
        for label in ("Next", "Ask this question"):
            presenter.press(label)
        ask_steps.choice(student, "Three").tap()
        ask_steps.expect_count(presenter, 1)
        student.page.wait_for_function("smoothlab.parts.lesson.index === 1")
        for label in ("Show the tally", "Show the answer"):
            presenter.press(label)
        expect(ask_steps.card(student).get_by_role("status")).to_contain_text("Your answer, C, is")
        expect(ask_steps.card(student).get_by_role("status")).to_contain_text("correct")
        presenter.press("Next step")

        # The student's progress has their live answer, and not the presenter's to the next step.
        student.press("It changes a little")
        expect(student.page.get_by_text("Please wait until the presenter")).to_be_visible()
        presenter.press("It does not change")
        expect(student.page.locator(".verdict")).to_have_text("Correct.")
        results = student.page.locator(".dot").evaluate_all("all => all.map(d => d.dataset.result)")
        assert results[1:3] == ["wrong", ""]

        class_steps.assert_key_is_hidden(presenter, instructor_link(url, key))
        assert key not in (log := server.new_log()) and "Unexpected" not in log
        for person in (presenter, student):
            person.page.goto("about:blank")


def test_the_key_passes_a_login_and_can_be_replaced(start_server, new_visitor, tmp_path):
    options = ["--basic-auth", "open sesame", "--store", str(tmp_path / "classes.sqlite")]
    with start_server(options=options) as server:
        presenter, link = new_visitor(server.url, **PROJECTOR), server.instructor_link
        page, requested = presenter.page, []
        page.on("request", lambda request: requested.append(request.url + str(request.headers)))
        page.goto(link, wait_until="commit")
        log_in(presenter)
        button(presenter, "Replace my link").click()
        class_steps.assert_key_is_hidden(presenter, link)
        assert server.instructor_key not in "".join(requested)
        button(presenter, "Replace the link").click()
        expect(page.get_by_text("The old link no longer works")).to_be_visible()
        button(presenter, "Sign out").click()
        expect(button(presenter, "Classes")).to_be_hidden()

        key = lasting_key(StoreLocation.of_file(tmp_path / "classes.sqlite"), replaces=False)
        assert key not in page.evaluate("JSON.stringify([sessionStorage, localStorage])")
        page.goto(link)
        expect(page.get_by_text("This instructor link is not valid")).to_be_visible()
        page.get_by_label("Paste your instructor link").fill(instructor_link(server.url, key))
        page.keyboard.press("Enter")
        expect(button(presenter, "Start a class")).to_be_visible()
        assert_quiet(server)
        page.goto("about:blank")
