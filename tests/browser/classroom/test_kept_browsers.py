"""What an earlier release left in the browsers of a class still works with its store."""

import json
import sqlite3
from contextlib import closing

from playwright.sync_api import expect

from helpers.kept_store import KEPT, restore
from smoothlab.dashboard.classroom.location import StoreLocation

from .ask_steps import card, expect_count
from .class_steps import button, seat_of

FILL = """(kept) => {
  for (const [storage, items] of Object.entries(kept)) Object.assign(window[storage], items);
}"""
SCREEN = {"viewport": {"width": 1280, "height": 720}}
ORIGINS = ["--origin", "https://first.example", "--origin", "https://second.example"]


def read_kept(name):
    return json.loads((KEPT / name).read_text("utf-8"))


def add_shared_table(store, tab):
    """Give the tab its table. After a restart, the store has only a copy that nobody can read."""
    sharing = json.loads(tab["smoothlab / shared table"])
    tab["smoothlab / tables"] = sharing["fingerprint"]
    tab[f"smoothlab / table {sharing['fingerprint']}"] = read_kept("tab.json")["tables"][0]
    with closing(sqlite3.connect(store)) as connection, connection:
        row = tab["smoothlab / class"], sharing["id"], "a-lost-key", b"unreadable"
        connection.execute("INSERT INTO shared_tables VALUES (?, ?, ?, ?)", row)


def test_browsers_return_to_their_class_answer_and_homework(start_server, new_visitor, tmp_path):
    kept = read_kept("class-browsers.json")
    for role, items in read_kept("class-tabs.json").items():
        kept[role]["sessionStorage"] |= items
    store = tmp_path / "store" / "classes.sqlite"
    restore(StoreLocation.of_file(store), 1)
    add_shared_table(store, kept["presenter"]["sessionStorage"])
    with start_server(options=["--store", str(store), *ORIGINS]) as server:
        people = {role: new_visitor(server.url, **SCREEN) for role in ("student", "presenter")}
        for role, person in people.items():
            # This address has the page's origin, but loads none of its scripts.
            person.page.route("**/blank", lambda route: route.fulfill(content_type="text/html"))
            person.page.goto(f"{server.url}blank")
            person.page.evaluate(FILL, kept[role])
            person.page.goto(server.url)
        student, presenter = people.values()
        assert seat_of(student) == 2
        # The question has closed since, so this refusal shows that the waiting answer was sent.
        expect(card(student).get_by_role("status")).to_contain_text("before this answer arrived")
        expect_count(presenter, 3)
        expect(presenter.page.locator(".table-status")).to_contain_text("Sharing Größe")
        button(presenter, "QR code").click()
        expect(presenter.page.locator(".invitation .address")).to_have_text("second.example")

        student.page.goto(f"{server.url}?lesson=splines")
        expect(student.page.locator(".typed .entry")).to_have_value("12,5")

        # The live question waits in the bar while the student does homework.
        student.page.goto(f"{server.url}?lesson=homework~bx252u8mbvdd9b9u")
        expect(student.page.get_by_role("heading", name="Zoë")).to_be_visible()
        button(student, "Show the question").click()
        expect(card(student)).to_be_visible()
        for person in people.values():
            person.page.goto("about:blank")
