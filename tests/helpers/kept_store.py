"""Fills a store with what an earlier release wrote."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

KEPT = Path(__file__).parents[1] / "kept"


def restore(location, version):
    """Fill an empty store from its dump, and return the resume code that heads the dump."""
    kind = "sqlite" if location.path else "postgresql"
    dump = (KEPT / f"store-{version}.{kind}.sql").read_text("utf-8")
    if location.path:
        location.path.parent.mkdir()
        with closing(sqlite3.connect(location.path)) as connection:
            connection.executescript(dump)
    else:
        import psycopg

        with psycopg.connect(location.url.replace("+psycopg", "")) as connection:
            connection.execute(dump)
    return re.match(r"-- The student's resume code is (\S+)", dump)[1]
