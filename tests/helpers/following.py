"""What the tests of following share."""

from smoothlab.dashboard.page.page import Page
from smoothlab.dashboard.page.rendered_view import RenderedView
from smoothlab.dashboard.page.screen import message_of

_RESULT = ("lab", "display", "heading", "specs", "states", "captions", "reading", "lesson", "notes")


def shown(page):
    """Return what a page shows of a lab: its words, its controls and its figures' numbers."""
    held = page.screen.held
    parts = {name: held.parts.get(name) for name in (*_RESULT, "selection", "sheets", "refusal")}
    return parts, message_of({"patches": held.news(RenderedView())["patches"]})


def shown_alone(link):
    """Return what a visitor who is in no class sees at a link."""
    page = Page(link)
    try:
        return shown(page)
    finally:
        page.close()


def value_of(person, name):
    return person.parts.get("states", {}).get(name, {}).get("text")


def move(school, teacher, students, **texts):
    """Change settings on the presenter's page, and wait until the students show them."""
    for name, text in texts.items():
        teacher.ask("set", lab=teacher.parts["lab"], name=name, texts=[text])
        wanted = value_of(teacher, name)
        assert wanted is not None
        school.until(lambda n=name, w=wanted: all(value_of(each, n) == w for each in students))


def is_waiting(student):
    return student.parts.get("is_presenter_away") and student.parts["display"]["page"] == "home"
