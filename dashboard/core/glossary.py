"""The glossary: the technical terms that the page explains, from the files in assets/glossary."""

import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from ... import assets
from ...datasets import Table

_MOST_NAMES = 2000


class Entry(NamedTuple):
    term: str
    means: str
    also: Sequence[str] = ()
    """Other spellings, plurals and abbreviations."""
    unless: Sequence[str] = ()
    """Phrases in which the word has its everyday meaning, and is not marked."""


@cache
def entries() -> Sequence[Entry]:
    """Return the entries of all the files, in alphabetical order."""
    paths = (path for path in (files(assets) / "glossary").iterdir() if path.name.endswith(".toml"))
    found = [
        Entry(term, **stated)
        for path in paths
        for term, stated in tomllib.loads(path.read_text("utf-8")).items()
    ]
    return sorted(found, key=lambda entry: entry.term.casefold())


def names_in(table: Table) -> list[str]:
    """Return the names of a table's columns and groups, which the page must not take for terms."""
    columns = table.every.values()
    names = [
        *table.every,
        *(column.about for column in columns),
        *(label for groups in table.text_groups.values() for label in groups.labels),
        *(label for column in table.columns.values() for label in column.value_labels.values()),
    ]
    return [name for name in dict.fromkeys(names) if name][:_MOST_NAMES]
