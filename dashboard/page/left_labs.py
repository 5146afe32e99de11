"""How a visitor left each lab on each table. Each is held as its link, so a tab can store it."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlencode

from ...engine import Refusal
from ..core.link import Link
from ..core.settings import Fields, text_of
from ..core.source import UPLOAD
from .long_row_sets import LongRowSets

MOST_LINKS, _MOST_CHARACTERS = 200, 600_000


class Place(NamedTuple):
    lab: str
    data: str
    """A table's name, or for a file that of `upload_named`."""
    sheet: str

    @classmethod
    def of(cls, lab: str, fields: Fields, fingerprint: str) -> "Place":
        data = text_of(fields, "data")
        if data == UPLOAD:
            data = upload_named(fingerprint or text_of(fields, "file"))
        return cls(lab, data, text_of(fields, "sheet"))

    def has(self, parts: dict[str, str]) -> bool:
        return parts.items() <= self._asdict().items()

    @property
    def table(self) -> str:
        """Each sheet of a workbook is a table of its own."""
        return f"{self.data}/{self.sheet}"


def upload_named(fingerprint: str) -> str:
    """Return the name of a file among the other tables, as in the Data menu."""
    return f"{UPLOAD}:{fingerprint}"


class LeftLabs:
    def __init__(self, row_sets: LongRowSets) -> None:
        self._row_sets = row_sets
        self._links: dict[Place, str] = {}
        """The latest comes last."""

    @property
    def links(self) -> list[str]:
        return list(self._links.values())

    @property
    def latest_on_each_table(self) -> list[str]:
        """The links that hold each table's preparation and selection as they were left."""
        return list({place.table: link for place, link in self._links.items()}.values())

    def links_on(self, data: str) -> list[str]:
        return [link for place, link in self._links.items() if place.data == data]

    def forget(self, data: str) -> None:
        self._links = {place: link for place, link in self._links.items() if place.data != data}

    def add(self, link: str) -> None:
        with suppress(Refusal):  # it is too long, or from a later release
            parts = Link.of(link)
            place = Place.of(parts.lab, parts.fields, parts.fingerprint)
            self._links.pop(place, None)
            self._links[place] = link
        while len(self._links) > MOST_LINKS or sum(map(len, self.links)) > _MOST_CHARACTERS:
            del self._links[next(iter(self._links))]

    def restore(self, links: Sequence[str]) -> None:
        for link in links[-MOST_LINKS:]:
            self.add(link)

    def latest(self, **wanted: str) -> dict[str, list[str]]:
        """Return the fields of the latest link whose `Place` has these parts, or no fields."""
        for place, link in reversed(self._links.items()):
            if place.has(wanted):
                return self._row_sets.restored(Link.of(link).fields)
        return {}

    def add_field(self, name: str, text: str, **wanted: str) -> None:
        """Complete the links whose `Place` has these parts, once their sheet or file is known."""
        links, self._links = self._links, {}
        for place, link in links.items():
            self.add(f"{link}&{urlencode({name: text})}" if place.has(wanted) else link)
