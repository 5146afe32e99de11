"""The store on SQLite and on PostgreSQL: what it keeps, how it fails, and how it is upgraded."""

import asyncio
import re
import stat
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import event, func, inspect, select, text

from helpers.classroom import KEY, Refused, School
from helpers.postgresql import PASSWORD
from smoothlab.dashboard.classroom import migrations, schema
from smoothlab.dashboard.classroom.classes import all_classes, start_class
from smoothlab.dashboard.classroom.instructor_link import key_at_start, lasting_key
from smoothlab.dashboard.classroom.location import StoreLocation
from smoothlab.dashboard.classroom.revisions import announce
from smoothlab.dashboard.classroom.store import NoSuchClass, Store, StoreUnavailable
from smoothlab.engine import Refusal

MANUAL = (Path(__file__).parents[3] / "docs/storage.md").read_text("utf-8")
WITHOUT_A_CLASS = {"smoothlab_schema", "instructor_keys", "allowances"}


def outside_the_store(school, query):
    """Run a query on a connection of its own, without the store's checks."""
    with closing(Store(school.location)) as store, store._engine.begin() as connection:
        return query(connection)


def table_names(school):
    return set(outside_the_store(school, lambda db: inspect(db).get_table_names()))


def names_of_classes(school):
    return [record.name for record in school.read(all_classes)]


def test_the_manual_lists_every_table_and_column():
    section = MANUAL.partition("## What is kept")[2].partition("\n## ")[0]
    rows = re.findall(r"^\| `(\w+)` \|([^|]*)\| \S.* \|$", section, re.MULTILINE)
    assert {table: set(re.findall(r"`(\w+)`", columns)) for table, columns in rows} == {
        name: set(table.columns.keys()) for name, table in schema.metadata.tables.items()
    }


def test_deleting_a_class_reaches_every_table_but_those_that_the_manual_names():
    def is_deleted_with_a_class(table):
        return table is schema.classes or any(
            key.ondelete == "CASCADE"
            and not key.parent.nullable
            and is_deleted_with_a_class(key.column.table)
            for key in table.foreign_keys
        )

    tables = schema.metadata.tables
    assert {name for name in tables if not is_deleted_with_a_class(tables[name])} == WITHOUT_A_CLASS
    assert set(re.findall(r"`(\w+)`", MANUAL.partition("## Deleting")[2].split("\n\n")[1])) == (
        WITHOUT_A_CLASS
    )


def test_nothing_is_stored_until_a_class_is_started(school):
    assert key_at_start(school.location) != key_at_start(school.location)
    teacher, student = school.instructor(), school.person()
    assert teacher.call("list classes")["classes"] == []
    with pytest.raises(Refused, match="No class has this code"):
        student.call("join", code="ABCDEF", token=student.token)
    with pytest.raises(Refused, match="No class has been started"):
        teacher.call("delete class", id="any")
    path = school.location.path
    assert not (path.parent.exists() if path else table_names(school))
    teacher.call("start class")
    assert table_names(school) == set(schema.metadata.tables)
    assert key_at_start(school.location) == KEY
    if path:
        assert {stat.S_IMODE(each.stat().st_mode) for each in path.parent.iterdir()} == {0o600}


def test_a_deleted_class_leaves_no_record_and_no_trace_in_the_files(school):
    kept, teacher = school.presenter(), school.instructor()
    class_id = teacher.call("start class", name="A name to forget")
    student, _ = school.students(teacher, 2)
    school.students(kept, 1)
    traces = [class_id, "A name to forget", *school.read(seat_hashes, class_id)]

    def traces_on_the_disk():
        files = school.location.path.parent.iterdir()
        content = b"".join(map(read_in_another_process, files))
        return [trace for trace in traces if trace.encode() in content]

    assert not school.location.path or traces_on_the_disk() == traces
    teacher.call("delete class", id=class_id)
    assert not school.location.path or traces_on_the_disk() == []
    school.until(lambda: "deleted" in student.parts["membership"].get("reason", ""))
    assert names_of_classes(school) == ["Statistics"]
    assert school.read(lambda db: db.scalar(select(func.count()).select_from(schema.seats))) == 1
    with pytest.raises(NoSuchClass):
        school.write(announce, class_id, "late")


def seat_hashes(connection, class_id):
    seats = schema.seats.c
    return connection.scalars(select(seats.token_hash).where(seats.class_id == class_id)).all()


def read_in_another_process(path):
    """Closing the file in this one would drop SQLite's locks on it."""
    return subprocess.run(["cat", path], capture_output=True, check=True).stdout


def test_a_query_that_fails_changes_nothing(school):
    school.presenter()

    def fail(connection):
        start_class(connection, "Half done")
        raise Refusal("No.")

    with pytest.raises(Refusal, match="No."):
        school.write(fail)
    assert names_of_classes(school) == ["Statistics"]


def test_a_read_only_store_says_so_and_can_still_be_read(school):
    school.presenter()
    school.restart()
    is_sqlite = bool(school.location.path)
    setting = "PRAGMA query_only = ON" if is_sqlite else "SET default_transaction_read_only = on"

    def forbid_writing(connection, _):
        connection.execute(setting)
        connection.commit()

    event.listen(school.workers[0].store._engine, "connect", forbid_writing)
    teacher = school.instructor()
    with pytest.raises(Refused, match="is read-only"):
        teacher.call("start class")
    assert [each["name"] for each in teacher.call("list classes")["classes"]] == ["Statistics"]


@pytest.mark.slow
def test_a_class_goes_on_when_postgresql_is_back(postgresql, caplog):
    with postgresql.new_database() as url, closing(School(url)) as school:
        teacher = school.presenter()
        code, late = school.read(all_classes)[0].code, school.person(worker=1)
        school.students(teacher, 1)
        postgresql.stop()
        try:
            with pytest.raises(Refused, match="cannot be reached") as refusal:
                late.call("join", code=code, token=late.token)
            school.until(lambda: caplog.records)
        finally:
            postgresql.start()
        late.call("join", code=code, token=late.token)
        school.until(lambda: teacher.parts["joined"] == late.seat == 2)
    assert PASSWORD not in str(refusal.value) + caplog.text
    assert {record.levelname for record in caplog.records} == {"WARNING"}


def test_a_file_that_is_no_store_is_left_alone(tmp_path):
    (path := tmp_path / "marks.csv").write_text(content := "name,mark\n" * 100)
    with pytest.raises(StoreUnavailable, match="is not a store"):
        key_at_start(StoreLocation.of_file(path))
    with pytest.raises(StoreUnavailable, match="cannot be opened"):
        lasting_key(StoreLocation.of_file(path / "below"), replaces=False)
    assert (path.read_text(), list(tmp_path.iterdir())) == (content, [path])


def test_another_programs_tables_are_left_alone(school):
    if path := school.location.path:
        path.parent.mkdir()
    outside_the_store(school, lambda db: db.execute(text("CREATE TABLE seats (theatre TEXT)")))
    with pytest.raises(Refused, match="“seats” that is not Smoothlab’s"):
        school.presenter()
    assert table_names(school) == {"seats"}


def add_rooms(connection):
    connection.execute(text("ALTER TABLE classes ADD COLUMN room TEXT"))
    connection.execute(text("UPDATE classes SET room = 'Hall'"))


def number_the_rooms(connection):
    connection.execute(text("UPDATE classes SET room = room || ' 1'"))


def fail_to_upgrade(connection):
    raise Refusal("The power failed.")


def all_at_once(school, action):
    """Do something with four new stores, as four workers would."""
    stores = [Store(school.location) for _ in range(4)]

    async def race():
        return await asyncio.gather(*map(action, stores))

    try:
        return school.run(race())
    finally:
        for store in stores:
            store.close()


def test_workers_that_race_create_the_store_once(school):
    all_at_once(school, Store.create)
    assert school.read(lambda db: db.execute(select(schema.schema_version)).all()) == [(1,)]


def test_workers_that_race_take_each_step_of_an_upgrade_once(school, monkeypatch):
    school.presenter()
    school.restart()
    monkeypatch.setattr(migrations, "STEPS", (add_rooms, number_the_rooms))

    def rooms(connection):
        return connection.execute(text("SELECT name, room FROM classes")).all()

    assert all_at_once(school, lambda store: store.read(rooms)) == [[("Statistics", "Hall 1")]] * 4
    assert school.read(migrations.stored_version) == 3


def test_an_upgrade_that_fails_leaves_the_store_as_it_was(school, monkeypatch):
    school.presenter()
    school.restart()
    with monkeypatch.context() as patch, pytest.raises(Refusal, match="power"):
        patch.setattr(migrations, "STEPS", (add_rooms, fail_to_upgrade))
        names_of_classes(school)
    columns = school.read(lambda db: inspect(db).get_columns("classes"))
    assert "room" not in [column["name"] for column in columns]
    assert (school.read(migrations.stored_version), names_of_classes(school)) == (1, ["Statistics"])


def test_a_newer_store_is_refused_by_running_and_by_starting_servers(school):
    teacher = school.presenter()
    school.write(lambda db: db.execute(schema.schema_version.update().values(version=99)))
    with pytest.raises(Refused, match="newer Smoothlab"):
        teacher.call("start class")
    with pytest.raises(Refusal, match="version is 99"):
        key_at_start(school.location)
    assert len(outside_the_store(school, all_classes)) == 1


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://ada:sesame@db:5432/marks",
        "postgres://ada:sesame%40@db:5432/marks?sslmode=require",
        "postgresql+psycopg://db:5432/marks?user=ada&password=sesame",
    ],
)
def test_a_description_has_no_password(url):
    location = StoreLocation.parse(url)
    assert str(location) == "postgresql://db:5432/marks" and "sesame" not in repr(location)
    assert StoreLocation.parse(location.url) == location


@pytest.mark.parametrize(
    "url",
    [
        "mysql://ada:sesame@db/marks",
        "postgresql://ada:open@sesame@db/marks",
        "postgresql://ada:open/sesame@db/marks",
        "postgresql://ada:sesame/marks",
        "postgresql:/ada:sesame@db/marks",
        "host=db password=sesame",
        "sqlite:///:memory:",
        "",
    ],
)
def test_a_url_that_cannot_be_used_is_refused_without_being_quoted(url):
    with pytest.raises(Refusal) as refusal:
        StoreLocation.parse(url)
    assert "sesame" not in str(refusal.value)


def test_a_path_keeps_its_meaning_on_the_way_to_a_worker(tmp_path):
    location = StoreLocation.parse(str(path := tmp_path / "100%41 ü?" / "a@b.sqlite"))
    assert StoreLocation.parse(location.url).path == location.path == path
