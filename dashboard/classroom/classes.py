"""The records of classes: starting, listing, ending and deleting them."""

import secrets
import time
from dataclasses import dataclass

from sqlalchemy import Connection, select

from ...engine import Refusal
from .databases import insert_if_new
from .revisions import CLASS, announce
from .schema import ONLY_WHILE_OPEN, classes
from .store import NoSuchClass

CODE_ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"
"""It leaves out 0, 1, I, L and O, which are easily confused on a projector."""
CODE_LENGTH, LINK_TOKEN_LENGTH = 6, 16
ENDED = "The instructor has ended this class."


@dataclass(frozen=True)
class ClassRecord:
    id: str
    name: str
    code: str
    """What students type to join. It is short, so wrong tries are limited."""
    link_token: str
    """What the QR code holds in place of the code. It is too long to guess."""
    is_open: bool
    seats: int
    """How many students have joined. Their seats are numbered from 1."""
    created: float


def start_class(connection: Connection, name: str) -> ClassRecord:
    while True:
        record = ClassRecord(
            id=secrets.token_hex(8),
            name=name,
            code=random_code(CODE_LENGTH),
            link_token=random_code(LINK_TOKEN_LENGTH),
            is_open=True,
            seats=0,
            created=time.time(),
        )
        if insert_if_new(connection, classes, **vars(record)):
            announce(connection, record.id, CLASS)
            return record


def class_with_id(connection: Connection, class_id: str) -> ClassRecord:
    row = connection.execute(select(classes).where(classes.c.id == class_id)).first()
    if not row:
        raise NoSuchClass
    return ClassRecord(*row)


def lock_open_class(connection: Connection, class_id: str) -> ClassRecord:
    """Return a class that is open. Until the transaction ends, no other can lock or end it."""
    query = select(classes).where(classes.c.id == class_id).with_for_update(key_share=True)
    if not (row := connection.execute(query).first()):
        raise NoSuchClass
    if not row.is_open:
        raise Refusal(ENDED)
    return ClassRecord(*row)


def all_classes(connection: Connection) -> list[ClassRecord]:
    """List the classes, with the newest first."""
    rows = connection.execute(select(classes).order_by(classes.c.created.desc()))
    return [ClassRecord(*row) for row in rows]


def set_open(connection: Connection, class_id: str, is_open: bool) -> None:
    """End a class, or resume it. It keeps its code, its seats and its records."""
    change = classes.update().where(classes.c.id == class_id).values(is_open=is_open)
    if not connection.execute(change).rowcount:
        raise NoSuchClass
    for table in () if is_open else ONLY_WHILE_OPEN:
        connection.execute(table.delete().where(table.c.class_id == class_id))
    announce(connection, class_id, CLASS)


def delete_class(connection: Connection, class_id: str) -> None:
    """Delete a class. The foreign keys delete all its records with it."""
    connection.execute(classes.delete().where(classes.c.id == class_id))


def random_code(length: int) -> str:
    return "".join(secrets.choice(CODE_ALPHABET) for _ in range(length))
