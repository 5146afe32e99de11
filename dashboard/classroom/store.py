"""The database of classes. Queries run on threads, so they never hold up the event loop."""

import asyncio
import sqlite3
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from threading import Lock
from typing import Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection, exc

from ...engine import Refusal
from . import databases, migrations
from .location import StoreLocation

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

_READ_ONLY = "is read-only. Give the server permission to write to it"
_FULL = "has no space left. Free some space on its disk"
_NOT_A_STORE = "is damaged, or is not a store. Check its path, or restore it from a backup"
_BUSY = "is locked by another program. Please try again"
_UNREACHABLE = "cannot be reached. Check that it is running, and its address, name and password"
_CAUSES = {
    "SQLITE_READONLY": _READ_ONLY,
    "SQLITE_CANTOPEN": "cannot be opened. Check its path, and that the server may write there",
    "SQLITE_FULL": _FULL,
    "SQLITE_IOERR": "cannot be read or written. Check its disk",
    "SQLITE_NOTADB": _NOT_A_STORE,
    "SQLITE_CORRUPT": _NOT_A_STORE,
    "SQLITE_BUSY": _BUSY,
    "25006": _READ_ONLY,
    "42501": _READ_ONLY,
    "53100": _FULL,
    "40P01": _BUSY,
}
"""By SQLite's name for an error, or by PostgreSQL's number."""
_OWNER_IS_GONE = ("SQLITE_CONSTRAINT_FOREIGNKEY", "23503")


class NothingStored(Refusal):
    def __init__(self) -> None:
        super().__init__("No class has been started on this server.")


class NoSuchClass(Refusal):
    def __init__(self) -> None:
        super().__init__("This class has been deleted.")


class StoreUnavailable(Refusal):
    """The store failed. The same request may work later."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"The store of classes {cause}. What was saved before is not affected.")


class Store:
    """A query is a plain function whose first parameter is a connection. It is one transaction.

    Only `create` makes a file or a table. Until then, every query raises `NothingStored`.
    """

    def __init__(self, location: StoreLocation) -> None:
        self.location = location
        self.after_write: Callable[[], None] = lambda: None
        self._engine = databases.make_engine(location)
        self.has_opened, self._opening = False, Lock()
        # One writer keeps a process's writes in order, and a slow write delays no reading.
        self._writer = ThreadPoolExecutor(1, "store-writer")
        self._readers = ThreadPoolExecutor(2, "store-reader")

    async def read(
        self,
        query: Callable[Concatenate[Connection, _Arguments], _Result],
        *args: _Arguments.args,
        **kwargs: _Arguments.kwargs,
    ) -> _Result:
        """Run a query that changes nothing."""
        work = partial(self._transact, lambda db: query(db, *args, **kwargs), writes=False)
        return await asyncio.wrap_future(self._readers.submit(work))

    async def write(
        self,
        query: Callable[Concatenate[Connection, _Arguments], _Result],
        *args: _Arguments.args,
        **kwargs: _Arguments.kwargs,
    ) -> _Result:
        """Run a query. When this returns its changes are on the disk; if it raises, none are."""
        work = partial(self._transact, lambda db: query(db, *args, **kwargs), writes=True)
        result = await asyncio.wrap_future(self._writer.submit(work))
        self.after_write()
        return result

    def read_now(
        self,
        query: Callable[Concatenate[Connection, _Arguments], _Result],
        *args: _Arguments.args,
        **kwargs: _Arguments.kwargs,
    ) -> _Result:
        """Like `read`, for a command or a page's thread. The event loop must not call it."""
        work = partial(self._transact, lambda db: query(db, *args, **kwargs), writes=False)
        return self._readers.submit(work).result()

    def write_now(
        self,
        query: Callable[Concatenate[Connection, _Arguments], _Result],
        *args: _Arguments.args,
        **kwargs: _Arguments.kwargs,
    ) -> _Result:
        """Like `write`, for a page's own thread, and for a change that no live class awaits."""
        work = partial(self._transact, lambda db: query(db, *args, **kwargs), writes=True)
        return self._writer.submit(work).result()

    async def create(self) -> None:
        """Make the store, unless it exists."""
        await asyncio.wrap_future(self._writer.submit(self.open, creates=True))

    async def erase_deleted(self) -> bool:
        """Clear the space that deleted records took, and return whether that worked."""

        def erase() -> bool:
            with _failures_explained(), self._engine.connect() as connection:
                return databases.erase_deleted(connection)

        return await asyncio.wrap_future(self._writer.submit(erase))

    def close(self) -> None:
        self._writer.shutdown()
        self._readers.shutdown()
        self._engine.dispose()

    def _transact(self, query: Callable[[Connection], _Result], *, writes: bool) -> _Result:
        self.open()
        with _failures_explained(), self._begin(writes=writes) as connection:
            result = query(connection)
            connection.commit()
            return result

    def _begin(self, *, writes: bool, may_retry: bool = True) -> Connection:
        """Start a transaction by checking the version, since another server may have upgraded.

        That also finds a connection that the database has closed, before anything depends on it.
        """
        connection = self._engine.connect()
        try:
            databases.begin(connection, writes=writes)
            migrations.checked_version(connection)
        except Exception as error:
            connection.close()
            if may_retry and isinstance(error, exc.DBAPIError) and error.connection_invalidated:
                return self._begin(writes=writes, may_retry=False)
            raise
        return connection

    def open(self, *, creates: bool = False) -> None:
        """Bring the tables up to date, on this thread."""
        if self.has_opened:
            return
        path = self.location.path
        with self._opening, _failures_explained():
            if path and not path.exists():
                if not creates:
                    raise NothingStored
                databases.create_file(path)
            with self._engine.connect() as connection:
                version = migrations.stored_version(connection)
                connection.rollback()
                if version is None and not creates:
                    raise NothingStored
                if version != migrations.latest_version():
                    databases.begin(connection, writes=True)
                    migrations.migrate(connection)
                    connection.commit()
                if path:
                    databases.use_write_ahead_log(connection)
            self.has_opened = True


@contextmanager
def _failures_explained() -> Iterator[None]:
    """Say what is wrong with the store. A driver's own words can quote a password or an answer."""
    try:
        yield
    except OSError as error:
        raise StoreUnavailable(f"cannot be opened: {error.strerror}") from None
    except (exc.DBAPIError, sqlite3.Error) as error:
        original = getattr(error, "orig", error)
        code = getattr(original, "sqlite_errorname", "") or getattr(original, "sqlstate", "") or ""
        if code in _OWNER_IS_GONE:
            raise NoSuchClass from None
        if cause := _CAUSES.get("_".join(code.split("_")[:2])):
            raise StoreUnavailable(cause) from None
        is_postgresql = not isinstance(original, sqlite3.Error)
        was_connecting = getattr(error, "statement", "") is None
        if is_postgresql and (was_connecting or isinstance(error, exc.OperationalError)):
            raise StoreUnavailable(_UNREACHABLE) from None
        raise
