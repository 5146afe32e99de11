"""Every lesson is played to its end, as a student would."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from smoothlab.dashboard.lessons.library import BUILT_IN, files_in, lesson_at

COURSE = Path(__file__).parents[1] / "kept" / "course"


def play(visitor, lesson):
    panel = visitor.page.get_by_role("region", name="Lesson")
    formula = visitor.page.locator(".formula svg").first
    for number, step in enumerate(lesson.steps, start=1):
        expect(panel.get_by_role("heading")).to_have_text(step.title)
        assert visitor.link["lesson"] == [f"{lesson.name}.{number}"]
        if step.choices:
            expect(formula).to_be_hidden()
            panel.locator(".choice").first.click()
            visitor.settle()
            expect(panel.locator(".choice.right")).to_have_count(1)
        elif step.get("task"):
            expect(visitor.page.locator("aside [data-setting]:visible").first).to_be_in_viewport()
            visitor.press("Check")
            expect(panel.locator(".verdict")).to_have_text("Not yet.")
            visitor.press("Show me")
        expect(panel.locator(".outcome p").first).to_be_attached(attached=bool(step.get("explain")))
        expect(visitor.page.locator(".problem")).to_have_count(0)
        expect(visitor.refusal).to_be_hidden()
        if number < len(lesson.steps):
            visitor.press("Next")
    expect(formula).to_be_visible()
    expect(panel.locator(".turn .main")).to_have_text(re.compile("Next lesson|Finish"))


@pytest.mark.parametrize("path", files_in(BUILT_IN), ids=lambda path: path.name)
def test_a_built_in_lesson(visitor, path):
    lesson = lesson_at(path)
    visitor.open("").page.locator(".course").get_by_role("link", name=lesson.title).click()
    visitor.settle()
    play(visitor, lesson)


def test_a_lesson_from_an_outside_folder(start_server, new_visitor):
    with start_server(options=["--course", COURSE]) as server:
        visitor = new_visitor(server.url).open("")
        visitor.page.get_by_role("link", name="How wide a window?").click()
        visitor.settle()
        play(visitor, lesson_at(COURSE / "01-window.lesson"))
        expect(visitor.page.get_by_role("region", name="Lesson")).to_contain_text("<b>text</b>")
        expect(visitor.notes).to_contain_text("12 rows used")
        visitor.page.close()


def test_a_task_is_solved_by_hand_and_back_returns_to_the_step_before(visitor):
    visitor.open("lesson=kernels.4").press("Next")
    list(visitor.drag("bandwidth", 0.6, 0.99))
    visitor.press("Check")
    expect(visitor.page.locator(".verdict")).to_have_text("That does it.")
    for _ in range(2):
        visitor.page.go_back()
    expect(visitor.page.locator(".lesson h2")).to_have_text("A bandwidth that is too small")
