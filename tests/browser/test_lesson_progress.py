"""A student's way through a lesson: the phone's screen, the recap, and the stored progress."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from ..serving import SERVE, running

KEPT = Path(__file__).parents[1] / "kept"
PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}
KEY = "smoothlab / lessons"
BLOCK_STORAGE = """Object.defineProperty(window, "localStorage", {
    get() { throw new DOMException("Denied", "SecurityError") }})"""
# As another tab would do it.
STORE = """([key, text]) => {
    localStorage.setItem(key, text)
    dispatchEvent(new StorageEvent("storage"))
}"""


@pytest.fixture(scope="module")
def course(browser, tmp_path_factory):
    """The address of a server with the kept lesson “span”: two questions, a task and a text."""
    command = [*SERVE, "--course", KEPT / "course-2"]
    with running(command, tmp_path_factory.mktemp("course")) as server:
        yield server.url


def results(visitor):
    return visitor.page.locator(".recap .result")


def progress_on(visitor, lesson):
    return visitor.page.locator(f"a[data-lesson={lesson}] .progress")


def go_home(visitor):
    visitor.page.get_by_role("link", name="Smoothlab: home").click()
    visitor.settle()


def test_first_answers_count_in_the_recap_and_on_the_home_page(new_visitor, course):
    visitor = new_visitor(course).open("lesson=span.1")
    page = visitor.page
    page.on("dialog", lambda dialog: dialog.accept())
    visitor.press("They fall")
    expect(page.locator(".outcome p")).to_contain_text(
        ["Not correct. A span of 0.1 puts fewer observations", "They go from"]
    )
    for label in ("Reset step", "They rise"):
        visitor.press(label)
    expect(page.locator(".outcome p")).to_contain_text(["Correct. They go from"])
    visitor.open("lesson=span.2&answer=2").press("Next")  # an answer from someone else's link
    visitor.type("span", "0.23")
    visitor.press("Check")
    expect(page.locator(".verdict")).to_have_text("Solved.")

    go_home(visitor)
    expect(progress_on(visitor, "span")).to_have_text("2 of 3 answered")
    page.get_by_role("link", name="Continue where you stopped").click()
    for label in ("Next", "Recap"):
        visitor.press(label)
    assert visitor.link == {"v": ["2"], "lesson": ["span.recap"]}
    page.reload()
    expect(results(visitor)).to_have_text(
        ["Not correct", "Not answered", "Solved alone", "No question"]
    )
    expect(page.locator(".recap .score")).to_have_text("1 of 3 correct")
    expect(page.locator(".remember li").first).to_have_text("A small span follows the noise.")

    page.get_by_role("button", name="1. A smaller span").click()
    expect(page.locator(".choice.right")).to_have_count(1)
    page.go_back()
    visitor.press("Clear these results and start again")
    expect(page.locator(".choice").first).to_be_enabled()
    go_home(visitor)
    expect(progress_on(visitor, "span")).to_have_text("0 of 3 answered")


def test_stored_progress_is_shown_and_cleared_and_rubbish_is_passed_over(new_visitor, course):
    visitor, kept = new_visitor(course).open(""), (KEPT / "progress.json").read_text("utf-8")
    page, resume = visitor.page, visitor.page.locator("[data-continue] a")
    page.on("dialog", lambda dialog: dialog.accept())
    page.evaluate(STORE, [KEY, kept])
    expect(progress_on(visitor, "kernels")).to_have_text("Finished: 1 of 2 correct")
    expect(resume).to_contain_text("Choosing a span, step 2")
    resume.click()
    for label in ("Skip", "Show me", "Next", "Recap"):
        visitor.press(label)
    expect(results(visitor)).to_have_text(
        ["Not correct", "Not answered", "Solved alone", "No question"]
    )
    page.get_by_role("button", name="Next lesson").click()
    visitor.settle()
    assert visitor.link["lesson"] == ["kernels.1"]
    go_home(visitor)
    visitor.press("Clear my progress")
    assert json.loads(page.evaluate("key => localStorage.getItem(key)", KEY))["lessons"] == []

    damaged = [None, 7, {"name": "span"}, {"name": "span", "questions": 3, "answers": [None]}]
    for rubbish in (
        *("{", "null", "[]", '{"version": 1}', kept.replace('"version": 1', '"version": 99')),
        json.dumps({"version": 1, "lessons": damaged, "resume": {"name": "span"}}),
    ):
        page.evaluate(STORE, [KEY, kept])
        page.evaluate(STORE, [KEY, rubbish])
        expect(progress_on(visitor, "span")).to_be_empty()
        expect(resume).to_have_count(0)
    page.locator("a[data-lesson=span]").click()
    visitor.press("They rise")
    go_home(visitor)
    expect(progress_on(visitor, "span")).to_have_text("1 of 3 answered")


def test_a_phone_reaches_the_whole_lab_and_needs_no_storage(new_visitor, course):
    visitor = new_visitor(course, **PHONE)
    page = visitor.page
    page.add_init_script(BLOCK_STORAGE)
    visitor.open("lesson=span.1")
    fit, kernel = (page.locator(f"[data-plot={name}] .frame") for name in ("fit", "kernel"))
    page.get_by_role("button", name="Show the next plot").tap()
    expect(kernel).to_be_in_viewport(ratio=1)
    expect(fit).to_be_hidden()

    # The answer brings the step's plot back, and the curve from before fades out over the new one.
    page.evaluate(
        """() => new MutationObserver(([{addedNodes}]) => (window.faded ||= addedNodes[0]?.width))
        .observe(document.querySelector('.board').shadowRoot.querySelector('.of-step .frame'),
        {childList: true})"""
    )
    page.get_by_role("button", name="Show the next plot").tap()
    visitor.settle()
    visitor.press("They rise")
    assert page.evaluate("window.faded") > 300
    expect(page.locator("canvas.before")).to_have_count(0)
    expect(fit).to_be_in_viewport(ratio=1)
    assert fit.bounding_box()["y"] < page.locator(".turn").bounding_box()["y"]

    visitor.type("span", "7")
    expect(page.locator("footer .problem")).to_be_in_viewport()
    visitor.press("Whole lab")
    for part in (fit, kernel, visitor.reading, page.get_by_text("More settings")):
        expect(part).to_be_visible()
    for label in ("Back to the step", "Next", "Skip", "Show me", "Next", "Recap"):
        visitor.press(label)
    expect(results(visitor)).to_have_text(
        ["Correct", "Not answered", "Solution shown", "No question"]
    )
    expect(page.locator(".recap")).to_contain_text("does not let Smoothlab store your results")


def test_another_lab_ends_the_lesson_and_back_returns_to_it(new_visitor, course):
    visitor = new_visitor(course).open("lesson=span.1")
    page = visitor.page
    visitor.press("They fall")
    visitor.go_to("pca")
    expect(visitor.control("data")).to_be_visible()
    expect(page.locator(".lesson")).to_be_hidden()
    assert "lesson" not in visitor.link
    page.go_back()
    expect(page.locator(".choice.wrong")).to_have_text("They fall")
    visitor.press("Next")
    page.go_back()
    expect(page.locator(".lesson h2")).to_have_text("A smaller span")
