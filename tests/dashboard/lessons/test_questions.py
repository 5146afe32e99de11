"""Numeric and free-text questions: how an answer is read, marked and shown."""

import json
from pathlib import Path

import pytest

from smoothlab.dashboard.lessons.questions import Question, question_of
from smoothlab.dashboard.lessons.reading import read_lesson
from smoothlab.dashboard.lessons.staging import Staged
from smoothlab.dashboard.lessons.typed_numbers import read_number
from smoothlab.dashboard.page.page import Page
from smoothlab.engine import Refusal

TESTS = Path(__file__).parents[2]
TYPED = json.loads((TESTS / "inputs" / "typed-numbers.json").read_text("utf-8"))
LINK = "title: T\n## One\nlink: ?lab=density&data=faithful&bandwidth=0.3\n"


@pytest.fixture(autouse=True)
def course(monkeypatch):
    monkeypatch.setenv("SMOOTHLAB_COURSE", str(TESTS / "kept" / "course-2"))


def ask(page, kind, /, **request):
    page.receive({"id": 1, "kind": kind, **request})
    return page.screen.parts["lesson"]


def numeric(keys):
    text = f"version: 2\n{LINK}ask: ?\n{keys}\nexplain: x\n"
    return question_of(Staged(read_lesson(text.encode(), "f"), 0))


@pytest.mark.parametrize(("typed", "unit", "number"), TYPED["read"])
def test_a_typed_number_is_read(typed, unit, number):
    assert read_number(typed, unit) == number


@pytest.mark.parametrize(("typed", "unit", "reason"), TYPED["refused"])
def test_a_doubtful_number_is_refused(typed, unit, reason):
    with pytest.raises(Refusal, match=reason):
        read_number(typed, unit)


@pytest.mark.parametrize(("kind", "reason"), [("number", "one number"), ("text", "up to 2,000")])
def test_a_huge_answer_is_refused_before_it_is_tidied(kind, reason):
    assert Question(kind, []).read("1" + " " * 100) == "1"
    with pytest.raises(Refusal, match=reason):
        Question(kind, []).read("1" + " " * 100_000)


@pytest.mark.parametrize(
    ("keys", "right", "wrong", "words"),
    [
        ("number: n\nwithin: 0", ["272", "272,0"], ["271.999"], "272"),
        ("number: bandwidth\nwithin: 0.1", ["0.2", "0.4"], ["0.199", "0.401"], "0.3 ± 0.1"),
        ("number: -n\nwithin: 10%", ["−244.8", "-299.2"], ["272", "-244.7"], "−272 ± 27"),
        ("number: 45\nwithin: 2\nunit: %", ["47 %"], ["0.45"], "45% ± 2 percentage points"),
        ("number: 45\nwithin: 1\nunit: %", ["46"], ["47"], "45% ± 1 percentage point"),
        ("number: n / 3\nwithin: bandwidth\nunit: min", ["90.4 min"], ["91"], "90.67 ± 0.3 min"),
    ],
)
def test_a_tolerance_includes_its_ends(keys, right, wrong, words):
    question = numeric(keys)
    marks = [question.is_right(question.read(typed)) for typed in right + wrong]
    assert marks == [True] * len(right) + [False] * len(wrong)
    assert question.right_in_words() == words
    assert question.posed().keys() == {"kind", "words", "choices", "unit"}


def test_a_free_text_keeps_its_lines_and_loses_its_control_characters():
    question = Question("text", [])
    assert question.read(" a\x00b\r\n\u202e<b>c\ud800 \u200f") == "ab\n<b>c \u200f"
    assert question.is_right("anything") is None
    for typed, reason in ((" \x00\n", "Write your answer"), ("a" * 2001, "up to 2,000")):
        with pytest.raises(Refusal, match=reason):
            question.read(typed)


def test_in_version_1_the_keys_of_typed_answers_are_text():
    lines = "number: one\nwithin: two\nunit: three\nwrite: four"
    [step] = read_lesson(f"version: 1\n{LINK}{lines}\nNumber: five\n".encode(), "f").steps
    assert step.kind is None and step.get("text").text == f"{lines}\nNumber: five"


def test_an_unreadable_number_leaves_the_question_open():
    page = Page("?lesson=typed.1")
    lesson = ask(page, "reply", text="about ten")
    assert lesson["is_open"] and "Type one number" in lesson["box"]["problem"]
    assert (lesson["box"]["right"], lesson["explanation"]) == ("", [])
    lesson = ask(page, "reply", text="−1,5")
    assert lesson["verdict"][0] == "wrong" and lesson["feedback"] and lesson["explanation"]
    assert (lesson["box"]["given"], lesson["box"]["problem"]) == ("−1.5", "")
    assert page.page_state.session.lab.span == 0.2
    assert page.page_state.shared_query == "?v=2&lesson=typed.1&answer=-1.5"
    assert Page(page.page_state.query).screen.parts["lesson"] == lesson
    assert ask(page, "reply", text=lesson["box"]["right"].split()[0]) == lesson

    ask(page, "lesson", place="typed.1")
    again = ask(page, "reply", text=lesson["box"]["right"].split()[0])
    assert again["verdict"][0] == "right" and not again["feedback"]


def test_a_free_text_stays_out_of_the_link():
    page = Page("?lesson=typed.3")
    lesson = ask(page, "reply", text="My private thought")
    assert lesson["box"]["given"] == "My private thought" and lesson["explanation"]
    assert page.page_state.shared_query == "?v=2&lesson=typed.3&answer=written"
    assert not Page(page.page_state.query).screen.parts["lesson"]["is_open"]


@pytest.mark.parametrize("place", ["span.1", "span.3", "typed.1", "typed.3"])
def test_a_withheld_step_takes_no_answer(place):
    page = Page(f"?lesson={place}")
    page.page_state.lesson_progress.awaits_presenter = True
    before, query = page.screen.parts["lesson"], page.page_state.query
    for kind, request in [("choose", {"index": 0}), ("reply", {"text": "1"})]:
        assert ask(page, kind, **request) == before
    assert ask(page, "check") == ask(page, "solution") == before
    assert page.page_state.query == query


def test_a_link_can_reveal_a_question_without_an_answer():
    lesson = Page("?lesson=span.1&answer=shown").screen.parts["lesson"]
    assert [mark for _, mark in lesson["choices"]] == ["right", "", ""] and lesson["explanation"]
    assert lesson["verdict"] == ["shown", "Here is the answer."]
