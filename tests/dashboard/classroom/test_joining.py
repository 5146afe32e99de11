"""Joining a class, keeping a seat, and the limits on wrong codes."""

from pathlib import Path
from types import SimpleNamespace

import pytest
from sqlalchemy import select

from helpers.classroom import Refused
from smoothlab.dashboard.classroom import limits, seats
from smoothlab.dashboard.classroom.classes import CODE_ALPHABET, CODE_LENGTH, class_with_id
from smoothlab.dashboard.classroom.joining import JOINING_RATE
from smoothlab.dashboard.classroom.schema import allowances


def test_students_on_both_workers_get_seats_and_the_presenter_counts_them(school):
    teacher = school.presenter()
    students = school.students(teacher, 3)
    assert [student.seat for student in students] == [1, 2, 3]
    school.until(lambda: teacher.parts["joined"] == 3)
    assert all("joined" not in student.parts for student in students)


def test_a_seat_outlasts_a_reload_and_a_restart(school):
    teacher = school.presenter()
    class_id, token = teacher.class_id, school.students(teacher, 2)[1].token
    assert school.student(class_id, token=token).seat == 2
    school.restart()
    returning = school.person()
    returning.call("rejoin", id=class_id, token=token)
    assert (returning.seat, school.read(class_with_id, class_id).seats) == (2, 2)
    with pytest.raises(Refused, match="no seat"):
        returning.call("rejoin", id=class_id, token=returning.token)


def refusal_of(person, code):
    with pytest.raises(Refused) as refusal:
        person.call("join", code=code, token=person.token)
    return str(refusal.value)


@pytest.fixture
def clock(monkeypatch):
    """Time stands still for the limits, unless a test moves it."""
    clock = SimpleNamespace(now=1e9)
    clock.time = clock.monotonic = lambda: clock.now
    monkeypatch.setattr(limits, "time", clock)
    return clock


def try_wrong_codes(school, number, address):
    def try_all(connection):
        return [seats.class_for_code(connection, "222222", address) for _ in range(number)]

    assert school.write(try_all) == [None] * number


def test_a_code_may_be_typed_in_lower_case_and_with_a_space(school):
    code = school.read(class_with_id, school.presenter().class_id).code
    student = school.person()
    assert "never contains 0" in refusal_of(student, "ABCDE0")
    assert "at most 40" in refusal_of(student, "A" * 10**6)
    student.call("join", code=f" {code[:3]} {code[3:]}".lower(), token=student.token)
    assert student.seat == 1


def test_300_students_behind_one_address_all_get_in_though_a_third_mistype(school, clock):
    teacher = school.presenter()
    code = school.read(class_with_id, teacher.class_id).code
    students, tickets = [school.person(worker=k % 2) for k in range(300)], []
    for number, student in enumerate(students):
        if number % 3 == 0:
            student.send("join", code="222222", token=student.token)
        tickets.append(student.send("join", code=code, token=student.token))
    for student, ticket in zip(students, tickets, strict=True):
        student.result(ticket)
    assert sorted(student.seat for student in students) == list(range(1, 301))
    school.until(lambda: teacher.parts["joined"] == 300)


def test_one_browser_that_joins_on_two_workers_at_once_takes_one_seat(school):
    record = school.read(class_with_id, school.presenter().class_id)
    tabs = [school.person(worker=k % 2) for k in range(6)]
    tickets = [tab.send("join", code=record.code, token=tabs[0].token) for tab in tabs]
    for tab, ticket in zip(tabs, tickets, strict=True):
        tab.result(ticket)
    assert {tab.seat for tab in tabs} == {1}


def test_wrong_codes_are_limited_across_connections_workers_and_restarts(school, clock):
    record = school.read(class_with_id, school.presenter().class_id)
    seated = school.student(record.id)
    try_wrong_codes(school, 298, "192.0.2.1")
    for worker in (0, 1):
        assert "No class has" in refusal_of(school.person(worker), "222222")
    school.restart()
    # The answer must not tell a right code from a wrong one.
    answers = {refusal_of(school.person(), code) for code in ("222222", record.code)}
    assert len(answers) == 1 and "try again in 2 seconds" in answers.pop()

    scanning, elsewhere = school.person(), school.person(address="198.51.100.7")
    scanning.call("join", code=record.link_token, token=scanning.token)
    elsewhere.call("join", code=record.code, token=elsewhere.token)
    school.person().call("rejoin", id=record.id, token=seated.token)
    clock.now += 2
    assert school.student(record.id).seat == 4


def test_wrong_codes_from_many_addresses_are_limited_together(school, clock, monkeypatch):
    monkeypatch.setattr(seats, "WRONG_CODES_IN_ALL", limits.Rate(burst=12, per_second=1))
    school.presenter()
    for number in range(4):
        try_wrong_codes(school, 3, f"192.0.2.{number}")
    assert "try again in 1 second." in refusal_of(school.person(address="198.51.100.7"), "222222")
    stored = school.read(lambda db: db.execute(select(allowances)).all())
    assert "192.0" not in str(stored)


def test_one_page_cannot_try_quickly(school, clock):
    guesser = school.person()
    answers = [refusal_of(guesser, "222222") for _ in range(11)]
    assert ["too many requests" in answer for answer in answers] == [False] * 10 + [True]


def test_a_full_class_keeps_its_seats(school, monkeypatch):
    monkeypatch.setattr(seats, "MOST_SEATS", 1)
    class_id = school.presenter().class_id
    first = school.student(class_id)
    with pytest.raises(Refused, match="is full"):
        school.student(class_id)
    assert school.student(class_id, token=first.token).seat == 1


def test_the_manual_states_the_limits():
    manual = (Path(__file__).parents[3] / "docs/classes.md").read_text("utf-8")
    for rate in (JOINING_RATE, seats.WRONG_CODES_FROM_ONE_NETWORK, seats.WRONG_CODES_IN_ALL):
        pace = "each second" if rate.per_second == 1 else f"every {1 / rate.per_second:g} seconds"
        assert f"| {rate.burst} at once, and then one {pace} |" in manual
    codes = len(CODE_ALPHABET) ** CODE_LENGTH
    assert f"| {seats.MOST_SEATS:,} |" in manual and f"{codes // 10**6} million" in manual
    in_a_day = seats.WRONG_CODES_IN_ALL.burst + 86_400 * seats.WRONG_CODES_IN_ALL.per_second
    assert in_a_day / codes == pytest.approx(1 / 10_000, rel=0.05)
