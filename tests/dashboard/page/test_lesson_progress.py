"""What the browser is told of a lesson, and when."""

import json
from pathlib import Path

import pytest

from smoothlab.dashboard.lessons.checking import mistakes_of
from smoothlab.dashboard.lessons.reading import read_lesson
from smoothlab.dashboard.page.page import Page

FEEDBACK = ("fewer observations in each window", "describe the fit, and not the data")
EXPLANATION, RECAP = "They go from", "follows the noise"


@pytest.fixture(autouse=True)
def course(monkeypatch):
    monkeypatch.setenv("SMOOTHLAB_COURSE", str(Path(__file__).parents[2] / "kept" / "course-2"))


def ask(page, kind, /, **request):
    page.receive({"id": 1, "kind": kind, **request})
    return page.screen.parts


@pytest.mark.parametrize(("index", "own"), [(0, []), (1, [FEEDBACK[0]]), (2, [FEEDBACK[1]])])
def test_only_the_chosen_feedback_is_sent_and_only_after_the_answer(index, own):
    def sent():
        told = json.dumps(page.screen.parts, default=str)
        return [text for text in (*FEEDBACK, EXPLANATION, RECAP) if text in told]

    page = Page("?lesson=span.1")
    assert sent() == []
    ask(page, "choose", index=index)
    assert sent() == [*own, EXPLANATION]


def test_the_second_plot_takes_over_after_the_answer():
    page = Page("?lesson=span.2")
    assert page.screen.parts["lesson"]["plot"] == "fit"
    assert ask(page, "choose", index=0)["lesson"]["plot"] == "along"
    assert ask(page, "lesson", place="span.4")["lesson"]["plot"] == ""


def test_the_recap_has_a_link_that_is_shared_without_the_mode():
    page = Page("?lesson=span.4&mode=present")
    parts = ask(page, "lesson", place="span.recap")
    assert parts["address"]["query"] == "?v=2&lesson=span.recap&mode=present"
    assert page.page_state.shared_query == "?v=2&lesson=span.recap"
    assert [step["kind"] for step in parts["lesson"]["steps"]] == ["ask", "ask", "task", ""]
    assert len(parts["lesson"]["recap"]) == 2 and parts["lesson"]["next"][0] == "kernels"
    opened = Page(parts["address"]["query"]).screen.parts
    assert (opened["lesson"], opened["display"]) == (parts["lesson"], parts["display"])
    assert ask(page, "lab", key="pca")["lesson"] == {}


def test_the_recap_of_an_unknown_lesson_is_refused_on_the_home_page():
    parts = Page("?lesson=none.recap").screen.parts
    assert parts["display"]["page"] == "home" and "no lesson “none”" in parts["notes"][0][1]


def test_only_another_lab_leaves_the_lesson():
    page = Page("?lesson=span.1")
    answered = ask(page, "choose", index=1)["lesson"]
    ask(page, "page", page="data")
    assert ask(page, "lab", key="local")["lesson"] == answered
    parts = ask(page, "lab", key="splines")
    assert parts["lesson"] == {} and "lesson" not in parts["address"]["query"]
    assert ask(page, "lesson", place="span.1")["lesson"] == answered


@pytest.mark.parametrize(("lesson", "is_open"), [("span", True), ("", True), ("kernels", False)])
def test_forgetting_a_lesson_opens_its_steps_again(lesson, is_open):
    page = Page("?lesson=span.1&answer=2")
    ask(page, "lesson", place="span.recap")
    ask(page, "forget", lesson=lesson)
    assert ask(page, "lesson", place="span.1")["lesson"]["is_open"] == is_open


def test_a_copied_step_names_its_plot():
    step = ask(Page("?lab=local&data=mcycle"), "share", base="/")["share"]["step"]
    assert "\nplot: fit\n% This view also has: kernel\n" in step
    assert mistakes_of(read_lesson(f"version: 2\ntitle: T\n{step}".encode(), "f")) == []
