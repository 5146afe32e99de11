"""The store's records of a presentation. They exist only while its class is open."""

import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from sqlalchemy import Connection, select

from ..classes import lock_open_class
from ..databases import insert_if_new, upsert
from ..revisions import announce
from ..schema import attendance, presentations, shared_tables, table_keys

PRESENTATION, SHARED_TABLE, ATTENDANCE = "presentation", "shared table", "attendance"
"""The topics of these records."""


# The presenter's position.


@dataclass(frozen=True)
class Presentation:
    link: str = ""
    encrypted_link: bytes | None = None
    """It takes the place of a link that is about a shared table."""
    withheld: str = ""
    process: str = ""
    """The random name of the process that saved the link."""
    is_paused: bool = False
    recalls: int = 0
    """How often the presenter has brought every student back."""


def presentation_of(connection: Connection, class_id: str) -> Presentation:
    columns = [presentations.c[name] for name in Presentation.__dataclass_fields__]
    row = connection.execute(select(*columns).where(presentations.c.class_id == class_id)).first()
    return Presentation(*row) if row else Presentation()


def save_position(
    connection: Connection,
    class_id: str,
    process: str,
    link: str,
    withheld: str,
    encrypted: tuple[str, bytes] | None,
) -> None:
    """`encrypted` has the id of a key and a link. It is saved only while that key is in use."""
    lock_open_class(connection, class_id)
    key_id, encrypted_link = encrypted or ("", None)
    if encrypted and not _is_in_use(connection, key_id):
        encrypted_link = None
    links = {"link": link, "encrypted_link": encrypted_link}
    _change(connection, class_id, **links, withheld=withheld, process=process)


def set_paused(connection: Connection, class_id: str, is_paused: bool) -> None:
    lock_open_class(connection, class_id)
    _change(connection, class_id, is_paused=is_paused)


def recall_students(connection: Connection, class_id: str) -> None:
    lock_open_class(connection, class_id)
    _change(connection, class_id, recalls=presentation_of(connection, class_id).recalls + 1)


def _change(connection: Connection, class_id: str, **values: object) -> None:
    change = presentations.update().where(presentations.c.class_id == class_id).values(values)
    if not connection.execute(change).rowcount:
        first = vars(Presentation()) | values
        connection.execute(presentations.insert().values(class_id=class_id, **first))
    announce(connection, class_id, PRESENTATION)


# The shared table.


@dataclass(frozen=True)
class Sharing:
    share_id: str
    """It stays the same when the presenter's tab gives the table again, under a new key."""
    key_id: str
    encrypted_keys: Mapping[str, bytes | None]
    """For each process's public key, the table's key. It is None until some process gives it."""


def sharing_of(connection: Connection, class_id: str) -> Sharing | None:
    ids = select(shared_tables.c.share_id, shared_tables.c.key_id)
    if not (row := connection.execute(ids.where(shared_tables.c.class_id == class_id)).first()):
        return None
    keys = select(table_keys.c.public_key, table_keys.c.encrypted_key)
    found = connection.execute(keys.where(table_keys.c.key_id == row.key_id))
    return Sharing(row.share_id, row.key_id, {public_key: key for public_key, key in found})


def encrypted_table(connection: Connection, key_id: str) -> bytes | None:
    content = select(shared_tables.c.encrypted_table).where(shared_tables.c.key_id == key_id)
    found: bytes | None = connection.scalar(content)
    return found


def share_table(
    connection: Connection, class_id: str, sharing: Sharing, content: bytes, *, is_renewal: bool
) -> None:
    """Replace any shared table. A renewal does nothing if the sharing has been stopped."""
    lock_open_class(connection, class_id)
    earlier = sharing_of(connection, class_id)
    if is_renewal and not (earlier and earlier.share_id == sharing.share_id):
        return
    stop_sharing(connection, class_id)
    ids = {"class_id": class_id, "share_id": sharing.share_id, "key_id": sharing.key_id}
    connection.execute(shared_tables.insert().values(**ids, encrypted_table=content))
    give_keys(connection, class_id, sharing.key_id, sharing.encrypted_keys)


def stop_sharing(connection: Connection, class_id: str) -> None:
    """Delete the table, its keys, and any link about it."""
    lock_open_class(connection, class_id)
    connection.execute(shared_tables.delete().where(shared_tables.c.class_id == class_id))
    _change(connection, class_id, encrypted_link=None)
    announce(connection, class_id, SHARED_TABLE)


def ask_for_key(connection: Connection, class_id: str, key_id: str, public_key: str) -> None:
    lock_open_class(connection, class_id)
    if _is_in_use(connection, key_id):
        insert_if_new(connection, table_keys, key_id=key_id, public_key=public_key)
        announce(connection, class_id, SHARED_TABLE)


def give_keys(
    connection: Connection, class_id: str, key_id: str, encrypted_keys: Mapping[str, bytes | None]
) -> None:
    lock_open_class(connection, class_id)
    if _is_in_use(connection, key_id):
        for public_key, key in encrypted_keys.items():
            upsert(connection, table_keys, key_id=key_id, public_key=public_key, encrypted_key=key)
        announce(connection, class_id, SHARED_TABLE)


def _is_in_use(connection: Connection, key_id: str) -> bool:
    found = select(shared_tables.c.key_id).where(shared_tables.c.key_id == key_id)
    return connection.scalar(found) is not None


# Who is connected.


def report_attendance(
    connection: Connection,
    class_id: str,
    process: str,
    present: Collection[int],
    following: Collection[int],
    lasts_seconds: float,
) -> None:
    """Save the seats that are connected to one process, and delete the reports that are too old."""
    lock_open_class(connection, class_id)
    now, of_the_class = time.time(), attendance.c.class_id == class_id
    is_outdated = (attendance.c.process == process) | (attendance.c.expires < now)
    connection.execute(attendance.delete().where(of_the_class & is_outdated))
    if present:
        seats = {"present": _as_text(present), "following": _as_text(following)}
        report = {"class_id": class_id, "process": process, "expires": now + lasts_seconds}
        connection.execute(attendance.insert().values(**report, **seats))
    announce(connection, class_id, ATTENDANCE)


def attendance_of(connection: Connection, class_id: str) -> tuple[frozenset[int], frozenset[int]]:
    """Return the seats that are connected to any process, and those of them that follow."""
    is_valid = (attendance.c.class_id == class_id) & (attendance.c.expires >= time.time())
    rows = connection.execute(select(attendance).where(is_valid)).all()
    return (
        frozenset(int(seat) for row in rows for seat in row.present.split()),
        frozenset(int(seat) for row in rows for seat in row.following.split()),
    )


def _as_text(seats: Collection[int]) -> str:
    return " ".join(map(str, sorted(seats)))
