"""All that differs between SQLite and PostgreSQL."""

import sqlite3
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, Table, create_engine, event, make_url
from sqlalchemy.dialects import postgresql, sqlite

from ...engine import Refusal
from .location import StoreLocation

_PATIENCE_SECONDS = 10
_POSTGRESQL_DEFAULTS = {
    "connect_timeout": "5",
    "tcp_user_timeout": str(1000 * _PATIENCE_SECONDS),
    "application_name": "smoothlab",
}


def make_engine(location: StoreLocation) -> Engine:
    """Return an engine whose errors never quote the values of a query."""
    if location.path:
        url = URL.create("sqlite", database=str(location.path))
        engine = create_engine(
            url, hide_parameters=True, connect_args={"timeout": _PATIENCE_SECONDS}
        )
        event.listen(engine, "connect", _configure_sqlite)
        return engine
    url = make_url(location.url)
    url = url.set(query={**_POSTGRESQL_DEFAULTS, **url.query})
    try:
        return create_engine(url, hide_parameters=True)
    except ImportError:
        raise Refusal(
            "A PostgreSQL store needs its driver. Run `pip install 'psycopg[binary]'`."
        ) from None


def _configure_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # `begin` starts each transaction, also before a CREATE
    for setting in ("foreign_keys = ON", "synchronous = FULL", "secure_delete = ON"):
        connection.execute(f"PRAGMA {setting}")


def create_file(path: Path) -> None:
    """Make an empty file that only this user can read. SQLite's side files get the same mode."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not path.exists():  # closing a file would drop the locks that this process has on it
        path.touch(mode=0o600)


def use_write_ahead_log(connection: Connection) -> None:
    """Let SQLite's readers go on while a worker writes. The file remembers this setting."""
    driver: Any = connection.connection.driver_connection
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while True:
        try:
            driver.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            # SQLite does not wait for this lock by itself.
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.02)


def begin(connection: Connection, *, writes: bool) -> None:
    """Start a transaction. One that only reads sees the store as it was at a single moment."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
    elif not writes:
        connection.execution_options(isolation_level="REPEATABLE READ")


def erase_deleted(connection: Connection) -> bool:
    """Remove what deleted records have left in SQLite's files, and return whether that worked.

    PostgreSQL reuses such space in its own time.
    """
    if connection.dialect.name != "sqlite":
        return True
    connection.exec_driver_sql("VACUUM")
    is_blocked = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
    return not is_blocked


def insert_into(connection: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """Return an INSERT that has `on_conflict_do_nothing` and `on_conflict_do_update`."""
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)


def insert_if_new(connection: Connection, table: Table, **values: Any) -> bool:
    """Add a row unless a unique key forbids it, and return whether it was added."""
    statement = insert_into(connection, table).values(values).on_conflict_do_nothing()
    return connection.execute(statement.returning(*table.primary_key)).first() is not None


def upsert(connection: Connection, table: Table, **values: Any) -> None:
    """Add a row, or set these values in the row that has the same primary key."""
    key = table.primary_key
    changed: Mapping[str, Any] = {name: each for name, each in values.items() if name not in key}
    statement = insert_into(connection, table).values(values)
    connection.execute(statement.on_conflict_do_update(index_elements=list(key), set_=changed))
