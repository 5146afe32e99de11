"""What an earlier release left in the browsers of a class still works with its store."""

import json

from playwright.sync_api import expect

from helpers.kept_store import KEPT, restore
from smoothlab.dashboard.classroom.location import StoreLocation

from .ask_steps import card, expect_count
from .class_steps import button, seat_of

FILL = """(kept) => {
  for (const [storage, items] of Object.entries(kept)) Object.assign(window[storage], items);
}"""
SCREEN = {"viewport": {"width": 1280, "height": 720}}


def test_browsers_return_to_their_class_answer_and_homework(start_server, new_visitor, tmp_path):
    kept = json.loads((KEPT / "class-browsers.json").read_text("utf-8"))
    store = tmp_path / "store" / "classes.sqlite"
    restore(StoreLocation.of_file(store), 1)
    with start_server(options=["--store", str(store)]) as server:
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

        student.page.goto(f"{server.url}?lesson=homework~bx252u8mbvdd9b9u")
        button(student, "Hide the question").click()
        expect(student.page.get_by_role("heading", name="Zoë")).to_be_visible()
        for person in people.values():
            person.page.goto("about:blank")
