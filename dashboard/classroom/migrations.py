"""Creates the store's tables, and brings those of an earlier release up to date."""

from collections.abc import Callable, Sequence

from sqlalchemy import Connection, func, inspect, select

from ...engine import Refusal
from .schema import metadata, schema_version

STEPS: Sequence[Callable[[Connection], None]] = ()
"""The first step leads from version 1 to version 2, and so on.

A step states its own SQL. It must not use schema.py, which describes only the latest version.
"""

_VERSION = select(schema_version.c.version)
_LOCK = 0x536D6F6F7468  # any number that other programs on the database are unlikely to use


class NewerStore(Refusal):
    def __init__(self, version: int) -> None:
        super().__init__(
            f"The store of classes was written by a newer Smoothlab (its version is {version}, "
            f"and this Smoothlab reads up to {latest_version()}). Nothing was changed. Upgrade "
            "Smoothlab on this server."
        )


def latest_version() -> int:
    return len(STEPS) + 1


def stored_version(connection: Connection) -> int | None:
    """Return the version of the store's tables, or None if it has none yet."""
    if not inspect(connection).has_table(schema_version.name):
        return None
    return checked_version(connection)


def checked_version(connection: Connection) -> int:
    """Return the version of a store that has tables, and refuse one that is too new."""
    version: int = connection.execute(_VERSION).scalar_one()
    if version > latest_version():
        raise NewerStore(version)
    return version


def migrate(connection: Connection) -> None:
    """Create or upgrade the tables, in the caller's transaction, so a failure changes nothing.

    Workers may race to do this. Each takes a lock before it reads the version, so one does the
    work and the others find it done. In SQLite, a transaction that writes already has that lock.
    """
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(_LOCK)))
    version = stored_version(connection)
    if version is None:
        if taken := sorted(set(inspect(connection).get_table_names()) & set(metadata.tables)):
            raise Refusal(
                f"The store already has a table “{taken[0]}” that is not Smoothlab’s. Nothing was "
                "changed. Give Smoothlab a database of its own."
            )
        metadata.create_all(connection, checkfirst=False)
        connection.execute(schema_version.insert().values(version=latest_version()))
    elif version < latest_version():
        for step in STEPS[version - 1 :]:
            step(connection)
        connection.execute(schema_version.update().values(version=latest_version()))
