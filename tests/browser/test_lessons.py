"""Every lesson is played to its end, as a student would, on a phone, a laptop and a projector."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from smoothlab.dashboard.lessons.library import BUILT_IN, files_in, lesson_at
from smoothlab.dashboard.lessons.staging import Staged

from .clipping import clipped_text

KEPT = Path(__file__).parents[1] / "kept"
PHONE, LAPTOP, PROJECTOR = (390, 664, ""), (1280, 720, ""), (1280, 720, "present")
PHONES_ON_THEIR_SIDE = [(664, 390, ""), (844, 390, "")]
LEAST_HEIGHT = 200
# A line of pixels is in sight if a tap near each of its ends, and at its middle, would reach it.
HEIGHT_IN_SIGHT = """(element) => {
    const {left, width, top, bottom} = element.getBoundingClientRect()
    const root = element.getRootNode()
    const reaches = (x, y) => element.contains(root.elementFromPoint(x, y))
    let height = 0
    for (let y = Math.ceil(top); y + 2 <= bottom; y += 2)
        if ([0.1, 0.5, 0.9].every((share) => reaches(left + share * width, y + 1))) height += 2
    return height
}"""


def use_screen(visitor, screen):
    width, height, mode = screen
    page = visitor.page
    page.set_viewport_size({"width": width, "height": height})
    if page.locator(".shell").get_attribute("data-mode") != mode:
        page.locator("#present").dispatch_event("click")
    visitor.settle()


def height_in_sight(locator):
    return locator.evaluate(HEIGHT_IN_SIGHT)


def faults_of_an_answered_step(visitor, staged):
    """Return a sentence for each thing that the student cannot see, without any scrolling."""
    page = visitor.page
    faults = clipped_text(page)
    name = staged.plots[-1] if staged.plots else staged.lab(staged.end).view().names[0]
    plot = page.locator(f"[data-plot={name}] > .frame > div, [data-sheet={name}] > .sheet").first
    # A short table has only to be in sight whole.
    wanted = plot.evaluate("(plot) => plot.querySelector('table')?.offsetHeight - 4 || Infinity")
    if (height := height_in_sight(plot)) < min(LEAST_HEIGHT, wanted):
        faults.append(f"only {height} px of “{name}” are in sight")
    beside = {"Next": page.locator(".turn .main")}
    if staged.step.kind:
        beside["the question"] = page.locator(".asking p").last
        beside["the explanation"] = page.locator(".outcome")
    if (control := page.locator("aside > section > .control").first).count():
        beside["the first control"] = control
    return faults + [f"{what} is hidden" for what, it in beside.items() if height_in_sight(it) < 14]


def answer(visitor, step):
    """Answer a step, with a wrong choice that has feedback if there is one."""
    panel = visitor.page.get_by_role("region", name="Lesson")
    if step.choices:
        expect(visitor.page.locator(".formula svg").first).to_be_hidden()
        chosen = next((k for k, choice in enumerate(step.choices) if choice.feedback), 0)
        panel.locator(".choice").nth(chosen).click()
        visitor.settle()
        expect(panel.locator(".choice.right")).to_have_count(1)
        assert bool(panel.locator(".feedback").count()) == bool(step.choices[chosen].feedback)
    elif step.kind in ("number", "text"):
        panel.get_by_label("Your answer").fill("−1,5")
        visitor.press("Submit")
        expect(panel.locator(".given").first).to_contain_text("−1")
        assert panel.locator(".feedback").count() == len(step.every("feedback"))
    elif step.get("task"):
        expect(visitor.page.locator("aside [data-setting]:visible").first).to_be_in_viewport()
        visitor.press("Check")
        expect(panel.locator(".verdict")).to_have_text("Not yet.")
        visitor.press("Show me")
    expect(panel.locator(".outcome p").first).to_be_attached(attached=bool(step.get("explain")))
    expect(visitor.page.locator(".problem:not(:empty)")).to_have_count(0)
    expect(visitor.refusal).to_be_hidden()


def play(visitor, lesson, screens=(PHONE, LAPTOP, PROJECTOR)):
    """Each step starts on the screen on which the last one ended, which saves a change of size."""
    page, screens, faults = visitor.page, list(screens), []
    use_screen(visitor, screens[0])
    for index, step in enumerate(lesson.steps):
        expect(page.locator(".lesson h2")).to_have_text(step.title)
        assert visitor.link["lesson"] == [f"{lesson.name}.{index + 1}"]
        answer(visitor, step)
        for screen in screens:
            use_screen(visitor, screen)
            if screen == LAPTOP:
                expect(page.locator(".formula svg").first).to_be_visible()
            found = faults_of_an_answered_step(visitor, Staged(lesson, index))
            faults += [f"{lesson.name}.{index + 1} at {screen}: {fault}" for fault in found]
        screens.reverse()
        page.locator(".turn .main").click()
        visitor.settle()
    expect(page.locator(".recap .remember li")).to_have_count(len(lesson.recap))
    expect(page.locator(".recap .results li")).to_have_count(len(lesson.steps))
    assert "Not answered" not in page.locator(".recap").inner_text()
    for screen in screens:
        use_screen(visitor, screen)
        faults += [f"the recap at {screen}: {fault}" for fault in clipped_text(page)]
    assert "\n".join(faults) == ""


@pytest.mark.parametrize("path", files_in(BUILT_IN), ids=lambda path: path.name)
def test_a_built_in_lesson(visitor, path):
    lesson = lesson_at(path)
    visitor.open("").page.locator(f"a[data-lesson={lesson.name}]").click()
    visitor.settle()
    play(visitor, lesson)


def test_a_lesson_on_a_phone_on_its_side(visitor):
    lesson = lesson_at(files_in(BUILT_IN)[0])
    play(visitor.open(f"lesson={lesson.name}"), lesson, PHONES_ON_THEIR_SIDE)


def test_a_lesson_of_version_1_from_an_outside_folder(start_server, new_visitor, monkeypatch):
    monkeypatch.setenv("SMOOTHLAB_COURSE", str(KEPT / "course"))
    with start_server(options=["--course", KEPT / "course"]) as server:
        visitor = new_visitor(server.url).open("")
        visitor.page.locator("a[data-lesson=window]").click()
        visitor.settle()
        play(visitor, lesson_at(KEPT / "course" / "01-window.lesson"), [PHONE, LAPTOP])
        use_screen(visitor, LAPTOP)
        visitor.page.locator(".results li button").last.click()
        expect(visitor.page.get_by_role("region", name="Lesson")).to_contain_text("<b>text</b>")
        expect(visitor.notes).to_contain_text("12 rows used")
        visitor.page.close()


def test_a_task_is_solved_by_hand_and_back_returns_to_the_step_before(visitor):
    visitor.open("lesson=kernels.4").press("Skip")
    list(visitor.drag("bandwidth", 0.6, 0.99))
    visitor.press("Check")
    expect(visitor.page.locator(".verdict")).to_have_text("Solved.")
    for _ in range(2):
        visitor.page.go_back()
    expect(visitor.page.locator(".lesson h2")).to_have_text("A bandwidth that is too small")
