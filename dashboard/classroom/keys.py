"""The instructor's key, which is the secret in the private link.

A server that finds no key in the store makes a provisional one, and keeps it only in memory.
Starting a class stores it, so that it then works on every server and after a restart. Replacing
the key cancels all the others, including the provisional ones of running servers.
"""

import secrets
import time

from sqlalchemy import Connection, select

from .databases import insert_if_new
from .revisions import CLASS, announce
from .schema import classes, instructor_keys


def stored_key(connection: Connection) -> str | None:
    """Return the oldest key that is valid, so that a server prints the same link each time."""
    return next(iter(_valid_keys(connection)), None)


def is_valid(connection: Connection, key: str, provisional: str) -> bool:
    return any(is_same(key, each) for each in _valid_keys(connection, provisional))


def _valid_keys(connection: Connection, *provisional: str) -> list[str]:
    rows = connection.execute(select(instructor_keys).order_by(instructor_keys.c.created)).all()
    replacements = [row.key for row in rows if row.is_replacement]
    return replacements[-1:] or [*(row.key for row in rows), *provisional]


def is_same(given: str, key: str) -> bool:
    return bool(key) and given.isascii() and secrets.compare_digest(given, key)


def keep(connection: Connection, key: str) -> None:
    """Store a key. This cannot bring back one that has been replaced."""
    insert_if_new(connection, instructor_keys, key=key, created=time.time(), is_replacement=False)


def replace(connection: Connection, key: str) -> None:
    """Make this the only valid key. Pages that present with another one lose their class."""
    connection.execute(instructor_keys.delete())
    connection.execute(
        instructor_keys.insert().values(key=key, created=time.time(), is_replacement=True)
    )
    for class_id in connection.scalars(select(classes.c.id).order_by(classes.c.id)).all():
        announce(connection, class_id, CLASS)
