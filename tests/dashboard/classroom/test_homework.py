"""Homework, from the assignment to the results. A student's page is driven as a browser does."""

import csv
import io
import json
from dataclasses import replace

import openpyxl
import pytest
from sqlalchemy import func, select

from helpers.classroom import Refused
from smoothlab.dashboard.classroom import schema
from smoothlab.dashboard.classroom.homework import work
from smoothlab.dashboard.page.page import Page
from smoothlab.dashboard.server import classrooms

LESSON = """version: 2
title: A quiz
recap: RECAP-TEXT

## A choice
link: ?v=2&lab=density&data=sim-normal&n=50&seed=1&bandwidth=0.5
ask: Which?
choice: The wrong one
feedback: FEEDBACK-TEXT
choice: The right one
when: true
choice: Another wrong one
then: bandwidth=0.4321
explain: EXPLAINED-1

## A number
set: bandwidth=0.5
ask: How many?
number: 987 * n
within: 1%
explain: EXPLAINED-2

## A task
task: Widen the kernel.
goal: now.bandwidth > 1
solution: bandwidth=1.2345
hint: HINT-TEXT
explain: EXPLAINED-3

## After the solution
FOLLOWING-TEXT

## A text
set: bandwidth=0.5
write: Why?
explain: EXPLAINED-5
"""
SECRETS = (
    *("RECAP-TEXT", "FEEDBACK-TEXT", "EXPLAINED", "HINT-TEXT", "FOLLOWING-TEXT"),
    *("0.4321", "1.2345", "49,350", "49350", '"right"]', '"wrong"', '"met"'),
)
TABLES = ("assignments", "homework_students", "homework_seeds", "homework_answers")
on_sqlite = pytest.mark.parametrize("store_url", ["sqlite"], indirect=True)


class Homework:
    def __init__(self, school, lesson="quiz", **options):
        self.school, self.teacher = school, school.presenter()
        self.class_id = self.teacher.class_id
        self.teacher.call("leave")
        self.id = self.teacher.call(
            "homework.assign", class_id=self.class_id, lesson=lesson, **options
        )
        self.name = f"homework~{self.id}"

    def student(self, name="Ann", code=None, worker=1):
        person = self.school.person(worker)
        if code:
            person.call("homework.resume", id=self.id, code=code)
        person.code = code or person.call("homework.start", id=self.id, name=name)
        return person

    def open(self, student, step, rest=""):
        return student.ask("link", query=f"?v=2&lesson={self.name}.{step}{rest}").parts["lesson"]

    def do_all(self, student, choice=1, number="49 000", bandwidth="2", text="Because"):
        self.open(student, 1)
        student.ask("choose", index=choice)
        self.open(student, 2)
        student.ask("reply", text=number)
        self.open(student, 3)
        student.ask("set", lab="density", name="bandwidth", texts=[bandwidth]).ask("check")
        self.open(student, 5)
        student.ask("reply", text=text)
        return student

    def call(self, action, **fields):
        return self.teacher.call(f"homework.{action}", id=self.id, **fields)

    def marks(self):
        return [student["marks"] for student in self.call("results")["students"]]


@pytest.fixture(autouse=True)
def course(tmp_path, monkeypatch):
    (folder := tmp_path / "course").mkdir()
    (folder / "quiz.lesson").write_text(LESSON)
    monkeypatch.setenv("SMOOTHLAB_COURSE", str(folder))
    return folder


def leaked(person):
    sent = "".join(person.messages) + str(list(person.downloads.values()))
    return [secret for secret in SECRETS if secret in sent]


def problems(person):
    return " ".join(text for tone, text, _ in person.parts["notes"] if tone == "problem")


def rows_in_store(school):
    def count(connection):
        tables = (schema.metadata.tables[name] for name in TABLES)
        return [connection.scalar(select(func.count()).select_from(table)) for table in tables]

    return school.read(count)


def test_work_is_resumed_by_its_code_after_a_restart_and_an_edit(school, course):
    homework = Homework(school)
    ann = homework.student()
    homework.open(ann, 1)
    ann.ask("choose", index=1)
    seed = ann.page.page_state.session.lab.source.seed
    school.restart()
    (course / "quiz.lesson").unlink()
    homework.teacher = school.instructor()

    stranger = homework.student("Ann")
    assert homework.open(stranger, 1)["is_open"]
    assert 1 != stranger.page.page_state.session.lab.source.seed != seed
    stranger.ask("choose", index=0)
    again = homework.student(code=ann.code.lower().replace("-", " "), worker=0)
    assert [mark for _, mark in homework.open(again, 1)["choices"]] == ["", "chosen", ""]
    assert again.page.page_state.session.lab.source.seed == seed
    students = homework.call("results")["students"]
    assert [(s["number"], s["has_namesake"], s["score"]) for s in students] == [
        (1, True, 1),
        (2, True, 0),
    ]


def test_the_first_answer_counts_on_any_device(school):
    homework = Homework(school)
    phone = homework.student()
    laptop = homework.student(code=phone.code, worker=0)
    for device in (phone, laptop):
        assert homework.open(device, 1)["is_open"]
    phone.ask("choose", index=0)
    shown = laptop.ask("choose", index=1).parts["lesson"]
    assert [mark for _, mark in shown["choices"]] == ["chosen", "", ""]
    phone.ask("lesson", place=f"{homework.name}.1").ask("forget", lesson="").ask("choose", index=1)
    assert homework.marks() == [["wrong", "", "", ""]]


@on_sqlite
def test_no_answer_reaches_the_browser_before_the_close(school):
    homework = Homework(school)
    ann = school.person()
    assert "student" not in homework.open(ann, 1, "&answer=2")["homework"]
    ann = homework.student()
    for step, rest in [(1, "&answer=2"), (1, "&answer=shown"), (4, ""), (4, "&lab=density")]:
        shown = homework.open(ann, step, rest)
        assert shown["index"] == 0 and shown["is_open"]
    homework.do_all(ann, choice=0, number="1", bandwidth="0.7")
    for step in (1, 2, 3, 4, 5, "recap"):
        homework.open(ann, step, "&answer=shown")
        ann.ask("solution").ask("check").ask("lesson", place=f"{homework.name}.{step}")
    homework.open(ann, 3)
    ann.ask("share", base="/").ask("export", names=["analysis.py"]).ask("save", zoom="")
    for query in ("?lesson=quiz.1&answer=2", "?lesson=QUIZ.recap", "?lab=density&lesson=quiz.4"):
        assert "is set as homework" in problems(ann.ask("link", query=query))
    assert leaked(ann) == [] and len(ann.downloads) == 2
    assert homework.marks() == [["wrong", "wrong", "wrong", "written"]]

    homework.call("set open", is_open=False)
    for step in (1, 2, 3, 4, 5, "recap"):
        shown = homework.open(ann, step)
    assert shown["homework"]["score"] == [0, 3]
    assert set(SECRETS) - set(leaked(ann)) == {"HINT-TEXT", "49350", '"met"'}
    assert not ann.ask("link", query="?lesson=quiz.1&answer=2").parts["lesson"]["is_open"]


@on_sqlite
def test_a_live_class_does_not_reveal_the_marks_of_homework(school):
    homework = Homework(school)
    ann = school.student(homework.class_id)
    ann.call("homework.start", id=homework.id, name="Ann")
    homework.do_all(ann, choice=0, bandwidth="0.7")
    for step in (1, 2, 3):
        shown = homework.open(ann, step)
        assert ann.ask("refresh").parts["lesson"] == shown and shown["verdict"][0] == "saved"
    assert leaked(ann) == []


@on_sqlite
def test_an_assigned_lesson_is_withheld_from_any_page_but_the_instructors(school, monkeypatch):
    monkeypatch.setenv("SMOOTHLAB_STORE", str(school.location))
    monkeypatch.setattr(classrooms, "_classroom", lambda: school.workers[1])
    page = Page()
    page.lessons = classrooms.ServedLessons(page)
    page.receive({"id": 1, "kind": "link", "query": "?lesson=quiz.1"})
    assert page.screen.parts["lesson"]["is_open"] and not school.location.path.exists()
    homework = Homework(school)
    page.receive({"id": 2, "kind": "choose", "index": 1})
    assert "is set as homework" in page.screen.parts["notes"][0][1]
    assert "EXPLAINED" not in json.dumps(page.screen.parts["lesson"])
    assert homework.teacher.ask("link", query="?lesson=quiz&answer=2").parts["lesson"][
        "explanation"
    ]


@on_sqlite
@pytest.mark.parametrize("is_default", [False, True])
def test_a_store_that_fails_does_not_release_an_assigned_lesson(school, is_default):
    Homework(school)
    school.workers[0].store.location = replace(school.location, is_default=is_default)
    school.write(
        lambda connection: connection.execute(schema.schema_version.update(), {"version": 99})
    )
    ann = school.person().ask("link", query="?lesson=quiz.1&answer=2")
    assert "newer Smoothlab" in problems(ann) and leaked(ann) == []


@on_sqlite
def test_answers_can_be_revealed_one_at_a_time(school):
    homework = Homework(school, reveals_early=True)
    ann = homework.student()
    homework.open(ann, 1)
    assert leaked(ann) == []
    shown = ann.ask("choose", index=0).parts["lesson"]
    assert [mark for _, mark in shown["choices"]] == ["wrong", "right", ""] and shown["feedback"]
    assert ann.page.page_state.session.lab.bandwidth == 0.4321
    assert homework.open(ann, 3)["index"] == 1 and "49,350" not in leaked(ann)
    assert ann.ask("solution").parts["lesson"]["box"]["right"] == "49,350 ± 494"
    homework.open(ann, 3)
    ann.ask("set", lab="density", name="bandwidth", texts=["0.7"]).ask("check")
    assert ann.parts["lesson"]["verdict"][0] == "wrong"
    assert ann.page.page_state.session.lab.bandwidth == 1.2345
    assert homework.open(ann, 4)["text"] == [[("", "FOLLOWING-TEXT")]]
    assert homework.open(ann, "recap")["recap"] == []
    assert homework.marks() == [["wrong", "skipped", "wrong", ""]]


@on_sqlite
def test_the_next_student_on_a_shared_computer_starts_each_step_afresh(school):
    homework = Homework(school, reveals_early=True, has_own_samples=False)
    computer = homework.student("Ann")
    homework.open(computer, 1)
    answered = computer.ask("choose", index=1).parts["address"]["query"]
    assert "bandwidth=0.4321" in answered
    homework.open(computer, "recap")
    computer.call("homework.leave", id=homework.id)
    computer.call("homework.start", id=homework.id, name="Bob")
    by_the_back_button = {"kind": "link", "query": answered}
    for request in ({"kind": "lesson", "place": f"{homework.name}.1"}, by_the_back_button):
        assert computer.ask(request["kind"], **request).parts["lesson"]["is_open"]
        assert computer.page.page_state.session.lab.bandwidth == 0.5


@on_sqlite
def test_a_slip_does_not_use_the_attempt(school):
    homework = Homework(school)
    ann, bob = homework.student(), homework.student("Bob")
    for student in (ann, bob):
        homework.open(student, 1)
        student.ask("choose", index=7).ask("reply", text="x").ask("check").ask("choose", index=1)
    # Another student's link does not bring their sample along.
    seed = bob.page.page_state.session.lab.source.seed
    bob.ask("link", query=ann.parts["address"]["query"])
    assert bob.page.page_state.session.lab.source.seed == seed
    homework.open(ann, 2)
    assert "two meanings" in ann.ask("reply", text="49,350").parts["lesson"]["box"]["problem"]
    ann.ask("reply", text="49 350,0")
    homework.open(ann, 3)
    assert "not changed any setting" in problems(ann.ask("check"))
    ann.ask("set", lab="density", name="bandwidth", texts=["2"])
    assert "own data" in problems(
        ann.ask("set", lab="density", name="seed", texts=["2"]).ask("check")
    )
    homework.open(ann, 3)
    ann.ask("set", lab="density", name="bandwidth", texts=["2"]).ask("check")
    homework.open(ann, 5)
    assert "2,000" in ann.ask("reply", text="a" * 2001).parts["lesson"]["box"]["problem"]
    assert homework.marks()[0] == ["right", "right", "right", ""]


def test_a_closed_assignment_takes_no_answer_and_no_student(school):
    homework = Homework(school)
    ann = homework.student()
    homework.open(ann, 1)
    homework.call("set open", is_open=False)
    assert "was not saved" in problems(ann.ask("choose", index=1))
    with pytest.raises(Refused, match="is closed"):
        homework.student("Bob")
    assert not homework.open(ann, 5)["is_open"] and homework.marks() == [[""] * 4]
    homework.call("set open", is_open=True)
    assert homework.open(ann, 5)["index"] == 0


def test_a_new_code_replaces_the_old_one(school):
    homework = Homework(school)
    ann = homework.student()
    homework.open(ann, 1)
    ann.ask("choose", index=1)
    homework.open(ann, 2)
    code = homework.call("new code", student=1)
    assert "has been replaced" in problems(ann.ask("reply", text="1"))
    for wrong in (ann.code, "Ann", "-"):
        with pytest.raises(Refused, match="does not belong"):
            homework.student(code=wrong)
    assert homework.open(homework.student(code=code), 2)["homework"]["marks"][:2] == ["saved", ""]


def test_the_results_count_wrong_answers_and_keep_text_as_text(school):
    homework = Homework(school)
    names = ["007", "=cmd|x", "<r><t>x</t></r>", "\u202eאבג\u200f\x00 Lee"]
    texts = ["one\r\ntwo\x00", "@SUM(A1)", "a;=1+1\n-2", "2027-01-01 00:00:00"]
    for name, text, choice, number in zip(
        names, texts, (0, 0, 2, 1), ("5", "5,0001", "7", "49350"), strict=True
    ):
        homework.do_all(homework.student(name), choice, number, text=text)
    names = [names[0], names[2], names[1], "אבג\u200f Lee"]
    texts = ["one\ntwo", texts[2], texts[1], texts[3]]

    results = homework.call("results", base="https://example.org/")
    assert results["link"] == f"https://example.org/?lesson={homework.name}"
    assert [(s["name"], s["score"]) for s in results["students"]] == list(
        zip(names, (1, 1, 1, 3), strict=True)
    )
    choice, number, task, text = results["questions"]
    assert choice["wrong_answers"] == [["The wrong one", 2], ["Another wrong one", 1]]
    assert number["wrong_answers"] == [["5", 2], ["7", 1]] and results["held_back"] == [4]
    assert task["counts"]["right"] == 4 and [each[2] for each in text["texts"]] == texts
    assert homework.call("answers", student=1)[2]["words"] == "bandwidth = 2"

    for form in ("results.xlsx", "students.csv", "answers.csv"):
        homework.call("download", form=form)
    files = homework.teacher.downloads
    book = openpyxl.load_workbook(io.BytesIO(files["quiz-results.xlsx"]))
    assert [row[1].value for row in book["students"]][1:] == names
    assert [row[-1].value for row in book["students"]][1:] == texts
    assert {cell.data_type for sheet in book for row in sheet for cell in row} == {"s", "n"}
    students, answers = (
        list(csv.DictReader(io.StringIO(files[f"quiz-{name}.csv"].decode("utf-8-sig"))))
        for name in ("students", "answers")
    )
    assert [row["name"] for row in students] == ["007", names[1], "'=cmd|x", names[3]]
    assert [row["step 5"] for row in students][:3] == ["one\ntwo", "a;'=1+1\n'-2", "'@SUM(A1)"]
    assert [row["mark"] for row in answers[:4]] == ["wrong", "wrong", "right", "written"]
    assert len(answers) == 16 and len({row["seed"] for row in answers}) == 4


def test_deleting_leaves_no_record(school):
    homework = Homework(school)
    for form in ("results.xlsx", "students.csv", "answers.csv"):
        homework.call("download", form=form)  # there is nobody in them yet
    for student in (homework.student("Annabel"), homework.student("Bob")):
        homework.open(student, 1)
        student.ask("choose", index=1)
    assert rows_in_store(school) == [1, 2, 2, 2]
    homework.call("remove student", student=1)
    assert rows_in_store(school) == [1, 1, 1, 1]
    assert [each["students"] for each in homework.call("list")] == [1]
    if path := school.location.path:
        assert all(b"Annabel" not in file.read_bytes() for file in path.parent.iterdir())
    homework.call("delete")
    assert rows_in_store(school) == [0, 0, 0, 0]
    assert "has been deleted" in problems(student.ask("lesson", place=f"{homework.name}.2"))
    assert "has been deleted" in problems(student.ask("link", query="?lesson=homework~%00"))

    other = Homework(school)
    other.open(other.student(), 1)
    other.teacher.call("delete class", id=other.class_id)
    assert rows_in_store(school) == [0, 0, 0, 0]


def test_names_students_and_rates_are_limited(school, monkeypatch):
    homework, person = Homework(school), school.person()
    for name, reason in (("a" * 81, "at most 80"), (" \u200f\x00", "Type your name")):
        with pytest.raises(Refused, match=reason):
            homework.student(name)
    starts = [person.send("homework.start", id=homework.id, name="Ann") for _ in range(4)]
    with pytest.raises(Refused, match="too many requests"):
        person.result(starts[-1])
    monkeypatch.setattr(work, "MOST_STUDENTS", 3)
    with pytest.raises(Refused, match="is full"):
        homework.student("Bob")


def test_students_who_start_at_once_get_different_numbers(school):
    homework = Homework(school)
    people = [school.person(k % 2) for k in range(12)]
    tickets = [person.send("homework.start", id=homework.id, name="Ann") for person in people]
    assert len({person.result(t) for person, t in zip(people, tickets, strict=True)}) == 12
    assert [each["number"] for each in homework.call("results")["students"]] == [*range(1, 13)]


@on_sqlite
def test_only_the_instructor_manages_homework(school, course):
    homework = Homework(school)
    ann = homework.student()
    for action in (
        *("list", "lessons", "assign", "results", "answers", "download", "set open"),
        *("new code", "remove student", "delete"),
    ):
        with pytest.raises(Refused, match="Only the instructor"):
            ann.call(f"homework.{action}", id=homework.id, student=1)
    (course / "quiz.lesson").write_text(f"{LESSON}claim: n == 1\n")
    with pytest.raises(Refused, match="Correct this mistake.*claim is false"):
        Homework(school)


@on_sqlite
def test_the_instructor_is_told_of_a_step_that_shows_an_outcome(school, course):
    (course / "quiz.lesson").write_text(LESSON.replace("set: bandwidth=0.5\nask", "ask"))
    for reveals_early, steps in ((False, [2, 3]), (True, [])):
        assert (
            Homework(school, reveals_early=reveals_early).call("results")["with_outcomes"] == steps
        )


@on_sqlite
def test_a_sample_that_makes_the_text_false_is_not_used(school, course):
    first = "link: ?v=2&lab=density&data=sim-normal&n=50&seed=1\nwrite: Why?\n"
    text = f"version: 2\ntitle: T\n## One\n{first}## Two\nclaim: settings.seed == 1\n"
    (course / "quiz.lesson").write_text(f"{text}## Three\n{first.replace('50', '60')}")
    for has_own_samples in (True, False):
        homework = Homework(school, has_own_samples=has_own_samples)
        ann, seeds = homework.student(), []
        for step in (1, 3):
            homework.open(ann, step)
            seeds.append(ann.ask("solution").page.page_state.session.lab.source.seed)
        assert seeds[0] == 1 and (seeds[1] != 1) == has_own_samples
