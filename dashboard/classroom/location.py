"""Where classes are stored. This module needs no SQLAlchemy, so a server can start without it."""

import os
import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import quote, unquote

from platformdirs import user_data_path

from ...engine import Refusal

VARIABLE = "SMOOTHLAB_STORE"
_POSTGRESQL = re.compile(r"postgres(?:ql)?(?:\+psycopg)?://(?P<rest>.*)", re.DOTALL)
_SQLITE = re.compile(r"sqlite(?:\+pysqlite)?:///(?P<path>.+)", re.DOTALL)


@dataclass(frozen=True)
class StoreLocation:
    """An SQLite file or a PostgreSQL database. `str` describes it without any password."""

    url: str = field(repr=False)
    description: str
    path: Path | None = None
    """The file, if the store is SQLite's."""
    is_default: bool = False
    """Nobody has named this store, so labs and lessons do without it if it cannot be opened."""

    def __str__(self) -> str:
        return self.description

    @classmethod
    def in_force(cls) -> "StoreLocation":
        """Return the store that the environment names, or else the default one."""
        if text := os.environ.get(VARIABLE):
            return cls.parse(text)
        path = user_data_path("smoothlab", appauthor=False) / "classes.sqlite"
        return replace(cls.of_file(path), is_default=True)

    @classmethod
    def parse(cls, text: str) -> "StoreLocation":
        """Read a URL or the path of a file. A refusal never quotes it, as it may be a secret."""
        if found := _SQLITE.fullmatch(text):
            text = unquote(found["path"])
        elif found := _POSTGRESQL.fullmatch(text):
            return cls._of_database(found["rest"])
        if not text or re.search(r"://|:memory:|:.*@|password=", text):
            raise Refusal(
                "The store must be the path of an SQLite file, sqlite:///PATH, or "
                "postgresql://USER:PASSWORD@HOST/DATABASE."
            )
        return cls.of_file(Path(text))

    @classmethod
    def of_file(cls, path: Path) -> "StoreLocation":
        path = path.expanduser().absolute()
        return cls(f"sqlite:///{quote(str(path))}", str(path), path)

    @classmethod
    def _of_database(cls, rest: str) -> "StoreLocation":
        # With a second @, a part of the password could pass for the host and be printed.
        credentials, _, place = rest.rpartition("@")
        if re.search(r"[@/?]", credentials):
            raise Refusal(
                "The store’s URL is ambiguous. In a name or a password, write %40 for @, %2F "
                "for / and %3F for ?."
            )
        host_and_database = place.partition("?")[0]
        if not re.fullmatch(r"(\[[\w:.]+\]|[^:/]*)(:\d+)?(/.*)?", host_and_database):
            raise Refusal("The store’s URL must read postgresql://USER:PASSWORD@HOST/DATABASE.")
        return cls(f"postgresql+psycopg://{rest}", f"postgresql://{host_and_database}")
