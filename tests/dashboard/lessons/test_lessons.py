import re
from pathlib import Path

import numpy as np
import pytest

from smoothlab.dashboard.cli import main
from smoothlab.dashboard.lessons.checking import mistakes_of
from smoothlab.dashboard.lessons.expressions import evaluate
from smoothlab.dashboard.lessons.library import BUILT_IN, files_in, lesson_at, on_offer
from smoothlab.dashboard.lessons.reading import read_lesson
from smoothlab.dashboard.page.page_state import PageState
from smoothlab.engine import Refusal

HEAD = "version: 1\ntitle: T\n\n## One\nlink: ?lab=density&data=faithful&bandwidth=0.3\n"
HEAD_2 = HEAD.replace("version: 1", "version: 2")
QUESTION = HEAD_2 + "ask: ?\nexplain: x\nchoice: a\nchoice: b\nwhen: true\n"
NUMBER = HEAD_2 + "ask: ?\nexplain: x\n"


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.setenv("SMOOTHLAB_COURSE", str(tmp_path))
    return tmp_path


@pytest.mark.parametrize("path", files_in(BUILT_IN), ids=lambda path: path.name)
def test_every_claim_of_a_built_in_lesson_holds(path):
    lesson = lesson_at(path)
    assert [str(mistake) for mistake in mistakes_of(lesson)] == []
    assert lesson.about and all(
        any(step.get(key) for step in lesson.steps) for key in ("ask", "task")
    )


def test_the_lesson_in_the_guide_has_no_mistake():
    guide = (Path(__file__).parents[3] / "docs/teaching.md").read_text("utf-8")
    lesson = read_lesson(re.search(r"```\n(version: 2.*?)```", guide, re.S)[1].encode(), "f")
    assert len(lesson.steps) == 4 and mistakes_of(lesson) == []


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("title: T\n## One\n", 1, "starts with “version: 2”"),
        ("version: 3\ntitle: T\n", 1, "up to version 2"),
        ("version: 1\ntitle: T\nrecap: R\n", 3, "start the file with “version: 2”"),
        (HEAD + "plot: estimate\n", 6, "start the file with “version: 2”"),
        (HEAD_2.replace("T\n", "T\nrecap: Of {n}\n"), 3, "cannot hold an {expression}"),
        (HEAD_2 + "plot: fit\n", 6, "no plot “fit”. It has: estimate"),
        (HEAD_2 + "plot: estimate estimate\n", 6, "Name one plot"),
        (HEAD_2 + "Plot: estimate\n", 6, "start it with “plot: ”"),
        (QUESTION + "feedback: f\n", 11, "is never shown"),
        (QUESTION + "choice: c\nfeedback: {m}\n", 12, "no “m” here"),
        (QUESTION + "choice: c\nfeedback: f\nwhen: false\n", 13, "out of place"),
        (QUESTION + "then: show=histogram\nplot: estimate\n", 12, "After the answer"),
        ("version: 1\ntitle: T\n## One\nText\n", 3, "needs a “link:”"),
        (HEAD + "exlpain: x\n", 6, "no key “exlpain”"),
        (HEAD + "ask: Why?\n", 6, "needs “choice” and “explain”"),
        (HEAD + "\nOne\n\n\nand {bandwith}\n", 10, "no “bandwith” here"),
        (HEAD + "\nA {curve.x} list\n", 7, "not one number"),
        (HEAD + "\n2 * 3\n", 7, "never closed"),
        (HEAD + "claim: bandwidth > 1\n", 6, "claim is false"),
        (HEAD + "claim: bandwidth\n", 6, "not a single condition"),
        (HEAD + "controls: span\n", 6, "no control “span”"),
        (HEAD + "## Two\nset: bandwidth=-1\n", 7, "bandwidth must be"),
        (HEAD + "## Two\nset: data=upload\n", 7, "cannot use an uploaded file"),
        (HEAD + "## Two\nlink: ?lab=pca&components=11\n", 7, "10 components"),
        (HEAD + "ask: ?\nchoice: a\nchoice: b\nexplain: x\n", 6, "Exactly one choice"),
        (HEAD + "task: x\ngoal: now.n > 1\nsolution: bandwidth=1\nexplain: x\n", 7, "already met"),
        (
            HEAD + "task: x\ngoal: now.n < 1\nsolution: bandwidth=1\nexplain: x\n",
            7,
            "does not meet",
        ),
        (NUMBER + "number: n\n", 8, "needs “within”"),
        (NUMBER + "number: curve.x\nwithin: 1\n", 8, "not one number"),
        (NUMBER + "number: n\nwithin: -1%\n", 9, "cannot be negative"),
        (NUMBER + "number: n / 7\nwithin: 0\n", 9, "wider tolerance"),
        (QUESTION + "number: n\nwithin: 1\n", 11, "“choice” or “number”, not both"),
        (QUESTION + "write: Why?\n", 11, "“ask” or “write”, not both"),
        (HEAD_2 + "write: Why {m}?\n", 6, "no “m” here"),
        (HEAD + "\ncaf\udce9\n", 7, "not UTF-8"),
    ],
)
def test_check_names_the_file_and_the_line(course, capsys, text, line, cause):
    (course / "a.lesson").write_bytes(text.encode(errors="surrogateescape"))
    assert main(["check", str(course)]) == 1
    mistake, total = capsys.readouterr().out.splitlines()
    assert mistake.startswith(f"{course / 'a.lesson'}:{line}: ") and cause in mistake
    assert total == "1 mistake in 1 lesson and 0 tables."


def test_in_version_1_the_newer_keys_are_text():
    lesson = read_lesson(f"{HEAD}plot: one\n plot: two\nPlot: three\n".encode(), "f")
    [text] = lesson.steps[0].every("text")
    assert text.text == "plot: one\nplot: two\nPlot: three"
    assert [str(mistake)[:4] for mistake in lesson.near_misses] == ["f:6:"]


def test_a_lesson_as_windows_saves_it_reads_the_same():
    plain, saved = (
        read_lesson(text, "f")
        for text in (HEAD.encode(), HEAD.replace("\n", " \r\n").encode("utf-8-sig"))
    )
    assert saved.steps == plain.steps


@pytest.mark.parametrize(
    "text",
    [
        "__import__('os')",
        "a.__class__",
        "a.tolist()",
        "(lambda: 1)()",
        "[x for x in a]",
        "'a' * 10**9",
        "abs(a, a)",
        "f'{a}'",
        "(b := 1)",
        "a[0]",
        "-" * 300 + "1" + "(",
    ],
)
def test_an_expression_cannot_run_code(text):
    with pytest.raises(Refusal):
        evaluate(text, {"a": np.array([1.0, 2])})


def test_a_huge_power_is_only_infinite():
    assert evaluate("9**9**9**9", {}) == np.inf


def test_a_course_comes_first_and_an_edit_shows_at_once(course):
    (path := course / "10-Zebra stripes.lesson").write_text(HEAD)
    (course / "9-yak.lesson").write_text(HEAD)
    assert [(lesson.name, own) for lesson, own in on_offer()][:3] == [
        ("yak", True),
        ("zebra-stripes", True),
        ("kernels", False),
    ]
    path.write_text(HEAD + "\nNew words\n")
    page_state = PageState()
    assert page_state.open_link("?lesson=zebra-stripes") == []
    assert page_state.lesson_progress.panel()["text"] == [[("", "New words")]]


def test_a_task_is_not_met_on_other_data():
    page_state = PageState()
    page_state.open_link("?lesson=kernels.5")
    for fields, verdict in [
        ({}, "missed"),
        ({"bandwidth": ["1"]}, "met"),
        ({"data": ["sim-normal"]}, "elsewhere"),
    ]:
        assert not fields or page_state.session.change(fields) == []
        page_state.lesson_progress.check(page_state.session.lab)
        assert page_state.lesson_progress.panel()["verdict"][0] == verdict


def test_run_takes_the_link_of_a_step(capsys):
    assert main(["run", "/?v=2&lesson=kernels.4"]) == 0
    assert '"data": "faithful"' in capsys.readouterr().out


def test_check_names_lines_that_were_meant_as_keys():
    content = (Path(__file__).parents[2] / "inputs" / "typos.lesson").read_bytes()
    found = [str(mistake) for mistake in mistakes_of(read_lesson(content, "f"))]
    assert [int(text.split(":")[1]) for text in found] == [15, 16, 21, 28, 12]
    assert "“set: ”" in found[2] and "two choices" in found[4]


@pytest.mark.parametrize(
    ("line", "is_named"),
    [
        ("Explian: x", True),
        ("claim : n > 1", True),
        ("Let wide: bandwidth=1", True),
        (" Hint: this is text", False),
        ("Note: this is text", False),
        ("Ask yourself: is it text?", False),
    ],
)
def test_a_near_miss_of_a_key_is_told_from_text(line, is_named):
    assert bool(read_lesson(f"{HEAD}{line}\n".encode(), "f").near_misses) == is_named


def test_check_takes_one_lesson_with_the_tables_beside_it(course, capsys, monkeypatch):
    monkeypatch.delenv("SMOOTHLAB_COURSE")
    (course / "rivers.csv").write_text("flow\n1\n4\n2\n")
    (course / "good.lesson").write_text(HEAD.replace("faithful", "rivers") + "claim: n == 3\n")
    (course / "false.lesson").write_text(HEAD + "claim: n == 3\n")
    (course / "unread.lesson").write_text("title: T\n")
    assert main(["check", str(course / "good.lesson")]) == 0
    assert capsys.readouterr().out == "0 mistakes in 1 lesson.\n"
    for name, line in (("false.lesson", 6), ("unread.lesson", 1)):
        assert main(["check", str(course / name)]) == 1
        assert capsys.readouterr().out.startswith(f"{course / name}:{line}: ")


def test_check_names_a_misnamed_file_and_offers_the_tables_of_the_course(course, capsys):
    (course / "x.lesson.txt").write_text(HEAD)
    (course / "y.lesson").write_text(HEAD.replace("faithful", "river"))
    (course / "rivers.csv").write_text("flow\n1\n4\n2\n")
    assert main(["check", str(course)]) == 1
    printed = capsys.readouterr().out
    assert (
        "x.lesson.txt:1: This file is not read" in printed and "Did you mean “rivers”?" in printed
    )
