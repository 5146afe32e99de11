"""The instructor's key, and what only its holder can do."""

import numpy as np
import pytest
import zxingcpp

from helpers.classroom import KEY, Refused
from smoothlab.dashboard.classroom import keys
from smoothlab.dashboard.classroom.actions import ACTIONS, Role
from smoothlab.dashboard.classroom.classes import class_with_id
from smoothlab.dashboard.classroom.instructor_link import lasting_key
from smoothlab.dashboard.classroom.limits import checked_text
from smoothlab.engine import Refusal


def actions_of(*roles):
    return [name for name, action in ACTIONS.items() if action.role in roles]


def test_without_the_key_every_action_of_an_instructor_is_refused(school):
    teacher = school.presenter()
    former = school.presenter(teacher.class_id)
    former.call("sign out")
    for person in (school.person(), school.student(teacher.class_id), former):
        for key in ("", "wrong", "ключ", None):
            with pytest.raises(Refused, match="not valid"):
                person.call("sign in", key=key)
        for name in actions_of(Role.INSTRUCTOR, Role.PRESENTER):
            with pytest.raises(Refused, match="Only the instructor"):
                person.call(name, id=teacher.class_id, key=KEY)
    for name in actions_of(Role.STUDENT):
        for person in (school.person(), teacher):
            with pytest.raises(Refused, match="not in a class"):
                person.call(name)


def test_the_key_of_the_first_class_works_after_a_restart(school):
    class_id = school.presenter().class_id
    school.restart()
    assert school.presenter(class_id, worker=1).parts["membership"]["role"] == "presenter"


def test_a_second_server_keeps_its_own_printed_link(school):
    school.presenter()
    school.restart()
    school.person().call("sign in", key="another-provisional-key")
    assert school.read(keys.is_valid, "another-provisional-key", "")
    assert school.read(keys.stored_key) == KEY


def test_replacing_the_link_takes_the_class_from_whoever_has_the_old_one(school):
    teacher = school.presenter()
    class_id = teacher.class_id
    presenting, idle = school.presenter(class_id, worker=1), school.instructor(worker=1)
    student = school.student(class_id)
    new_key = teacher.call("replace key")
    school.until(lambda: not presenting.parts["membership"]["role"])
    assert not presenting.parts["instructor"]["is_signed_in"]
    with pytest.raises(Refused, match="may have been replaced"):
        idle.call("list classes")
    school.write(keys.keep, KEY)  # as a request that was already under way would
    with pytest.raises(Refused, match="may have been replaced"):
        school.instructor()
    school.person(worker=1).call("sign in", key=new_key)
    assert teacher.class_id == student.class_id == class_id


def test_the_command_gives_one_lasting_key_until_it_is_replaced(school):
    key = lasting_key(school.location, replaces=False)
    assert lasting_key(school.location, replaces=False) == key
    teacher = school.person()
    teacher.call("sign in", key=key)
    assert lasting_key(school.location, replaces=True) != key
    with pytest.raises(Refused, match="may have been replaced"):
        teacher.call("start class")


def test_an_ended_class_lets_nobody_in_until_it_is_resumed(school):
    teacher = school.presenter()
    class_id = teacher.class_id
    _, student = school.students(teacher, 2)
    teacher.call("end class", id=class_id)
    school.until(lambda: "has ended" in student.parts["membership"].get("reason", ""))
    for enter in (school.student, school.presenter):
        with pytest.raises(Refused, match="has ended"):
            enter(class_id)
    [listed] = teacher.call("list classes")["classes"]
    assert (listed["is_open"], listed["seats"]) == (False, 2)
    teacher.call("present class", id=class_id, resumes=True)
    assert school.student(class_id, token=student.token).seat == 2


def test_classes_do_not_hear_of_each_other(school):
    first, second = school.presenter(), school.presenter()
    [student] = school.students(second, 1)
    first.call("delete class", id=first.class_id)
    school.students(second, 1)
    school.until(lambda: second.parts["joined"] == 2)
    assert (student.seat, first.parts["joined"]) == (1, 0)


@pytest.mark.parametrize(
    ("known", "base", "reach", "first"),
    [
        (["http://192.0.2.9:5006/"], "http://localhost:5006/", "network", "http://192.0.2.9:5006/"),
        (["http://192.0.2.9:5006/"], "https://lab.test/a/", "network", "https://lab.test/a/"),
        (["http://localhost:80/"], "http://127.0.0.1/", "this computer", "http://127.0.0.1/"),
        ([], "http://127.0.0.1:5006/", "this computer", "http://127.0.0.1:5006/"),
        (None, "http://[::1]:5006/app", "unknown", "http://[::1]:5006/app"),
    ],
)
@pytest.mark.parametrize("store_url", ["sqlite"], indirect=True)
def test_the_qr_code_leads_where_a_phone_can_go(school, known, base, reach, first):
    school.workers[0].addresses = None if known is None else lambda: known
    teacher = school.presenter()
    invitation = teacher.call("invitation", base=base)
    modules = np.array([[cell == "0" for cell in row] for row in invitation["ways"][0]["qr"]])
    [read] = zxingcpp.read_barcodes(np.kron(modules, np.full((4, 4), 255)).astype(np.uint8))
    token = school.read(class_with_id, teacher.class_id).link_token
    assert (read.text, invitation["reach"]) == (f"{first}?join={token}", reach)
    assert KEY not in "".join(teacher.messages)


def test_text_is_stored_as_it_was_typed_but_for_control_characters(school):
    teacher = school.instructor()
    teacher.call("start class", name=" <b>Été</b>\x00\ud800 '; DROP\tTABLE\u202e\n统计 ")
    [listed] = teacher.call("list classes")["classes"]
    assert listed["name"] == "<b>Été</b> '; DROP TABLE 统计"
    with pytest.raises(Refused, match="at most 80 characters"):
        teacher.call("start class", name="x" * 81)


def test_a_checked_text_is_one_line_and_passes_a_second_check_unchanged():
    once = checked_text("one \0 \r\n  cafe\0\u0301\n", "It", 8)
    assert once == checked_text(once, "It", 8) == "one caf\u00e9"
    assert checked_text(["one"], "It", 8) == ""
    with pytest.raises(Refusal, match="It can have at most 6 characters"):
        checked_text("one\n  two", "It", 6)
