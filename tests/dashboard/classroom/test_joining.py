"""Joining a class, keeping a seat, and the limits on wrong codes."""

import pytest

from helpers.classroom import Refused
from smoothlab.dashboard.classroom.classes import class_with_id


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
