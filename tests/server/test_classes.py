"""Classes on real servers: what they print, and what they share through the store."""

import os
import secrets
import sys
from contextlib import ExitStack

import pytest

from helpers.postgresql import PASSWORD
from smoothlab.dashboard.cli import main

from ..serving import SERVE, Client, eventually, free_port, running


def test_two_servers_share_a_class_and_keep_it_through_a_restart(store_url, tmp_path):
    token = secrets.token_hex(16)
    with ExitStack() as stack:
        first = stack.enter_context(running([*SERVE, "--store", store_url], tmp_path))
        quiet = [*SERVE, "--no-instructor-link"]
        second = stack.enter_context(running(quiet, tmp_path, SMOOTHLAB_STORE=store_url))
        teacher, student = (stack.enter_context(Client(each.url)) for each in (first, second))
        teacher.call("sign in", key=(key := first.instructor_key))
        class_id = teacher.call("start class", name="Shared")["result"]
        code = teacher.call("invitation", base=first.url)["result"]["code"]
        student.call("join", code=code, token=token)
        teacher.until(lambda: teacher.parts["joined"] == 1)
        first.process.kill()

        assistant = stack.enter_context(Client(second.url))
        assistant.call("sign in", key=key)
        assistant.call("end class", id=class_id)
        student.until(lambda: "has ended" in student.parts["membership"].get("reason", ""))
        assert key not in (log := second.new_log()) and "key=" not in log
        assert len(log.splitlines()) == 2 and PASSWORD not in log + first.new_log()

    with running([*SERVE, "--store", store_url], tmp_path) as again:
        assert again.instructor_key == key
        with Client(again.url) as teacher, Client(again.url) as student:
            teacher.call("sign in", key=key)
            teacher.call("present class", id=class_id, resumes=True)
            student.call("rejoin", id=class_id, token=token)
            assert student.parts["membership"]["seat"] == teacher.parts["joined"] == 1


@pytest.mark.skipif(sys.platform != "linux", reason="The default folder is the system's own.")
def test_the_default_store_appears_with_the_first_class_and_its_faults_spare_the_labs(tmp_path):
    (home := tmp_path / "home").mkdir()
    default = {"HOME": str(home), "XDG_DATA_HOME": "", "SMOOTHLAB_STORE": ""}
    path = home / ".local/share/smoothlab/classes.sqlite"
    with running(SERVE, tmp_path, **default) as server, Client(server.url) as teacher:
        teacher.open("lab=density").call("sign in", key=server.instructor_key)
        assert teacher.call("list classes")["result"] == {"classes": [], "store": str(path)}
        first, _, last = server.new_log().splitlines()
        assert first.startswith(f"Smoothlab is at {server.url} ") and str(path) in last
        assert not (home / ".local").exists()
        teacher.call("start class")
        assert path.exists()
    for each in path.parent.iterdir():
        each.write_text("damaged " * 100)
    with running(SERVE, tmp_path, **default) as server, Client(server.url) as visitor:
        assert visitor.open("lab=density").parts["reading"]
        assert visitor.open("lesson=kernels").parts["lesson"]["name"] == "kernels"
        assert "Classes are not available" in (log := eventually(server.new_log))
        assert "key=" not in log


@pytest.fixture
def command(monkeypatch, capsys):
    """Run a command in this process, and return its status and all that it printed."""
    monkeypatch.setenv("SMOOTHLAB_STORE", os.environ["SMOOTHLAB_STORE"])
    return lambda *words: (main(words), "".join(capsys.readouterr()))


def test_the_instructor_command_prints_the_link(command, store_url):
    words = "instructor", "--store", store_url, "--url", "https://lab.test/app"
    status, link = command(*words)
    assert status == 0 and link.startswith("https://lab.test/app?instructor#key=")
    assert command(*words) == (0, link) != command(*words, "--replace")


def test_a_database_that_cannot_be_used_stops_the_server_and_shows_no_password(command, postgresql):
    url = postgresql.url("postgres")
    closed = url.replace(str(postgresql.port), str(free_port()))
    for faulty in (closed, url.replace(PASSWORD, f"{PASSWORD}2"), f"{url}?{PASSWORD}=1"):
        status, printed = command("serve", "--port", str(free_port()), "--store", faulty)
        assert status == 2 and "postgresql://127.0.0.1:" in printed
        assert "cannot be reached" in printed and PASSWORD not in printed
    status, printed = command("serve", url)
    assert status == 2 and PASSWORD not in printed
