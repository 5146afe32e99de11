"""A presenter's own table reaches the class only when it is shared, and never the store."""

import base64
import zlib

import numpy as np
import pandas as pd
import pytest
from sqlalchemy import select

from helpers.classroom import Refused
from helpers.following import is_waiting, move, shown, value_of
from smoothlab.dashboard.catalogue import all_labs
from smoothlab.dashboard.classroom import schema
from smoothlab.dashboard.classroom.following import records, shared_table
from smoothlab.dashboard.classroom.following.position import Position
from smoothlab.dashboard.page.page import Page

MARKER = "quokka"
"""It is in the file's name, in each column's name and in each group's name."""


def table(seed=0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({f"{MARKER}_{name}": random.normal(size=90).round(3) for name in "xyzw"})
    return (
        frame.assign(**{f"{MARKER}_g": [f"{MARKER}{k % 3}" for k in range(90)]})
        .to_csv(index=False)
        .encode()
    )


def file_request(seed=0):
    content = table(seed)
    return {"name": f"{MARKER}{seed}.csv", "size": len(content), "offset": 0, "bytes": content}


def on_own_table(school):
    teacher = school.presenter().ask("link", query="?lab=local")
    ann, bob = school.students(teacher, 2)
    school.until(lambda: all(each.parts.get("is_presenter_away") is False for each in (ann, bob)))
    teacher.ask("file", **file_request())
    teacher.ask("add", name="where", texts=[f"{MARKER}_g={MARKER}0|{MARKER}1"])
    school.until(lambda: is_waiting(ann) and is_waiting(bob))
    return teacher, ann, bob


def share(school, teacher, *students, **fields):
    fingerprint = teacher.parts["own_table"]["fingerprint"]
    share_id = teacher.call("share table", fingerprint=fingerprint, **fields)
    for each in students:
        school.until(lambda each=each: each.parts.get("is_presenter_away") is False)
    return share_id


def all_rows(connection):
    return {
        each.name: connection.execute(select(each)).all() for each in schema.metadata.sorted_tables
    }


def assert_unreadable_in_the_store(school, teacher):
    rows = school.read(all_rows).values()
    cells = [cell for each in rows for row in each for cell in row]
    stored = b" ".join(cell if isinstance(cell, bytes) else str(cell).encode() for cell in cells)
    if path := school.location.path:
        stored += b"".join(each.read_bytes() for each in path.parent.glob(f"{path.name}*"))
    assert b"Statistics" in stored  # the name of the class shows that the search works
    assert MARKER.encode() not in stored
    assert teacher.parts["own_table"]["fingerprint"].encode() not in stored
    for start in range(3):
        assert base64.urlsafe_b64encode(table()[start : start + 30]) not in stored
    assert zlib.compress(table())[2:30] not in stored


def assert_deleted(school):
    rows = school.read(all_rows)
    assert rows["shared_tables"] == rows["table_keys"] == []
    assert not any(row.encrypted_link for row in rows["presentations"])


def test_nothing_of_a_table_reaches_a_student_or_the_store_unless_it_is_shared(school):
    teacher, ann, bob = on_own_table(school)
    fingerprint = teacher.parts["own_table"]["fingerprint"]
    teacher.ask("pin")
    move(school, teacher, [], span="0.4")
    assert_unreadable_in_the_store(school, teacher)
    bob.ask("link", query=f"?v=2&lab=local&data=upload&fingerprint={fingerprint}")
    assert bob.parts["refusal"]["wants_file"]
    with pytest.raises(Refused, match="Only the instructor"):
        bob.call("share table", fingerprint=fingerprint)

    teacher.ask("set", lab="local", name="data", texts=["mcycle"])
    school.until(lambda: not is_waiting(ann))
    assert MARKER not in "".join(ann.messages + bob.messages)


@pytest.mark.parametrize("key", ["manova", "additive", "trend"])
def test_no_name_from_a_table_is_carried_into_a_link_about_public_data(key):
    page = Page(f"?lab={key}")
    page.receive({"kind": "file", "id": 1, **file_request()})
    for view in [*all_labs()[key].views, next(iter(all_labs()[key].views))]:
        page.page_state.session.change({"show": [view], "group": [f"{MARKER}_g"]})
    assert MARKER in page.page_state.query
    page.page_state.session.change({"data": [all_labs()[key].example]})
    position = Position.of(page.page_state)
    assert position.link
    assert not position.file
    assert MARKER not in position.link


def test_a_shared_table_reaches_every_worker_and_the_store_has_it_only_encrypted(school):
    teacher, ann, bob = on_own_table(school)
    share(school, teacher, ann, bob)
    move(school, teacher, [ann, bob], span="0.4")
    assert shown(ann.page)[1] == shown(bob.page)[1] == shown(teacher.page)[1]
    assert teacher.parts["shared_table"]["name"] == f"{MARKER}0.csv"
    assert_unreadable_in_the_store(school, teacher)

    ann.ask("set", lab="local", name="degree", texts=["2"])
    assert ann.page.page_state.session.lab.table.rows == 60
    assert ann.parts["tables"] == []  # the tab stores no copy
    again = school.student(teacher.class_id, token=ann.token)
    again.ask("resume", query=ann.parts["address"]["query"])
    assert shown(again.page) == shown(ann.page)

    # The consent was for one table, and not for the next.
    bob.messages.clear()
    teacher.ask("file", **file_request(seed=1))
    school.until(lambda: is_waiting(bob))
    assert f"{MARKER}1.csv" not in "".join(bob.messages)


def test_stopping_deletes_the_table_and_takes_it_back_from_the_students(school):
    teacher, ann, bob = on_own_table(school)
    share_id = share(school, teacher, ann, bob)
    address = ann.ask("set", lab="local", name="degree", texts=["2"]).parts["address"]["query"]
    teacher.call("stop sharing")
    school.until(lambda: is_waiting(ann) and is_waiting(bob))
    assert ann.ask("link", query=address).parts["refusal"]["wants_file"]
    move(school, teacher, [], span="0.4")
    share(school, teacher, renews=share_id)  # another tab still remembers the sharing
    assert_deleted(school)


def test_a_student_who_works_on_other_data_keeps_their_view_when_sharing_stops(school):
    teacher, ann, _ = on_own_table(school)
    share(school, teacher, ann)
    ann.ask("set", lab="local", name="data", texts=["mcycle"])
    ann.ask("set", lab="local", name="span", texts=["0.7"])
    assert MARKER in str(ann.parts["specs"])
    teacher.call("stop sharing")
    school.until(lambda: MARKER not in str([ann.parts["specs"], ann.parts["visit"]]))
    assert (value_of(ann, "span"), ann.parts["is_following"]) == ("0.7", False)
    assert ann.page.page_state.session.lab.source.upload is None
    assert ann.ask("set", lab="local", name="data", texts=["upload"]).parts["refusal"]["wants_file"]


def test_ending_the_class_deletes_the_table(school):
    teacher, ann, bob = on_own_table(school)
    share(school, teacher, ann, bob)
    ann.ask("set", lab="local", name="degree", texts=["2"])
    teacher.call("end class", id=teacher.class_id)
    school.until(lambda: ann.parts["display"]["page"] == bob.parts["display"]["page"] == "home")
    assert ann.page.page_state.session.files.labels == {}
    assert_deleted(school)


def test_after_a_restart_the_presenters_tab_gives_the_table_again(school):
    teacher, ann, _ = on_own_table(school)
    share_id = share(school, teacher, ann)
    move(school, teacher, [ann], span="0.4")
    class_id, expected = teacher.class_id, shown(ann.page)
    address = teacher.parts["address"]["query"]
    stored = [teacher.page.page_state.session.files._files[teacher.parts["tables"][0][0]].text]
    school.restart()

    ann = school.student(class_id)
    school.until(lambda: is_waiting(ann))
    teacher = school.presenter(class_id).ask("resume", query=address, tables=stored)
    assert teacher.parts["shared_table"] == {"id": share_id, "fingerprint": "", "name": ""}
    assert share(school, teacher, ann, renews=share_id) == share_id
    assert value_of(ann, "span") == "0.4"
    assert shown(ann.page) == expected
    assert_unreadable_in_the_store(school, teacher)


def test_a_file_that_is_too_large_or_not_open_is_not_shared(school, monkeypatch):
    teacher, *_ = on_own_table(school)
    with pytest.raises(Refused, match="not open"):
        teacher.call("share table", fingerprint="0123456789")
    monkeypatch.setattr(shared_table, "LARGEST_SHARED_MB", 0)
    with pytest.raises(Refused, match="0 MB"):
        share(school, teacher)
    assert school.read(records.sharing_of, teacher.class_id) is None
