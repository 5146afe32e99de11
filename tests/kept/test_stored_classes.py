"""A store that an earlier release wrote, in SQLite and in PostgreSQL."""

from contextlib import closing

from sqlalchemy import inspect

from helpers.kept_store import restore
from smoothlab.dashboard.classroom import schema
from smoothlab.dashboard.classroom.store import Store


def test_a_store_of_version_1_opens_whole(school):
    resume_code = restore(school.location, 1)
    school.restart()  # the new workers know the key only from the store
    teacher, student, at_home = school.instructor(), school.person(1), school.person(1)
    classes = teacher.call("list classes")["classes"]
    assert [(each["name"], each["is_open"], each["seats"]) for each in classes] == [
        ("Statistics 2", True, 3),
        ("Last year", False, 0),
    ]
    class_id = classes[0]["id"]
    student.call("rejoin", id=class_id, token="the-token-of-student-2")
    assert (student.seat, school.student(class_id).seat) == (2, 4)
    school.until(lambda: student.parts.get("states", {}).get("bandwidth", {}).get("text") == "3")

    [question] = teacher.call("list questions", id=class_id)
    rows = teacher.call("read question", id=question["id"])["tally"]["rows"]
    assert [(row["label"], row["counts"]) for row in rows] == [
        ([[["", "Bias"]]], [2]),
        ([[["", "Variance"]]], [1]),
    ]

    [homework] = teacher.call("homework.list")
    [result] = teacher.call("homework.results", id=homework["id"])["students"]
    assert (result["name"], result["marks"]) == ("Zoë", ["wrong", "right", "written"])
    at_home.call("homework.resume", id=homework["id"], code=resume_code)
    at_home.ask("link", query=f"?v=2&lesson=homework~{homework['id']}.3")
    assert at_home.parts["lesson"]["box"]["given"] == "Because it is smooth."


def layout(connection):
    found = inspect(connection)
    return {
        name: (
            {
                each["name"]: (str(each["type"]), each["nullable"])
                for each in found.get_columns(name)
            },
            found.get_pk_constraint(name)["constrained_columns"],
            sorted(each["column_names"] for each in found.get_unique_constraints(name)),
            sorted(
                (each["constrained_columns"], each["referred_table"], each["options"])
                for each in found.get_foreign_keys(name)
            ),
        )
        for name in found.get_table_names()
    }


def test_an_upgraded_store_has_the_tables_of_a_new_one(school):
    """This fails when schema.py changes without a step in migrations.py."""
    restore(school.location, 1)
    upgraded = school.read(layout)
    school.write(schema.metadata.drop_all)
    with closing(Store(school.location)) as new:
        new.open(creates=True)
        assert upgraded == new.read_now(layout)
