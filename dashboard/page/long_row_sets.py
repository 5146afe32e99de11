"""Sets of rows whose text is too long for the address bar. The address has a checksum instead."""

import re
from collections.abc import Iterable
from hashlib import sha256
from typing import Any

from ...engine import Refusal
from ..core.settings import Default, Fields

LONGEST_IN_A_LINK = 4000
"""Any set of rows from a table of up to 23,000 rows has a shorter text than this."""
_PACKED = re.compile(r"z[A-Za-z0-9_-]*")
_CHECKSUM = re.compile(r"~[0-9a-f]{16}")
_MOST_CHARACTERS = 8_000_000
_MOST_IN_ONE_LINK = 2 * _MOST_CHARACTERS
"""A pinned result can name each set a second time."""


class LongRowSets:
    """One visitor's long texts, by their checksums. The latest are kept for Back."""

    def __init__(self) -> None:
        self._texts: dict[str, str] = {}

    def shortened(self, query: str) -> str:
        """Return a link with a checksum in place of each long set of rows."""
        return _PACKED.sub(lambda found: self.add(found[0]), query)

    def with_short_links(self, part: Any) -> Any:
        """Return a part of the page with all the links in it shortened."""
        if isinstance(part, dict):
            return {name: self.with_short_links(value) for name, value in part.items()}
        if isinstance(part, list | tuple):
            return type(part)(map(self.with_short_links, part))
        return self.shortened(part) if isinstance(part, str) and part.startswith("?") else part

    def add(self, text: str) -> str:
        """Keep a long text, and return its checksum. A short one is returned as it is."""
        if len(text) <= LONGEST_IN_A_LINK:
            return text
        checksum = "~" + sha256(text.encode()).hexdigest()[:16]
        self._texts.pop(checksum, None)
        self._texts[checksum] = text
        while len(self._texts) > 1 and sum(map(len, self._texts.values())) > _MOST_CHARACTERS:
            del self._texts[next(iter(self._texts))]
        return checksum

    def in_full(self, text: str) -> str:
        """Return a link or one of its texts, with the set of rows for each known checksum."""
        self._require_room([text])
        return _CHECKSUM.sub(lambda found: self._texts.get(found[0], found[0]), text)

    def used_by(self, links: Iterable[str]) -> list[str]:
        """Return the texts whose checksums these links hold."""
        wanted = dict.fromkeys(each for link in links for each in _CHECKSUM.findall(link))
        return [self._texts[checksum] for checksum in wanted if checksum in self._texts]

    def restored(self, fields: Fields) -> dict[str, list[str]]:
        """Return fields with their sets of rows in full. A text with an unknown one is blank."""
        self._require_room(text for texts in fields.values() for text in texts)
        # A list keeps its class, which tells a link's own fields from its version's defaults.
        return {
            name: (Default if isinstance(texts, Default) else list)(
                "" if self._is_lost(text) else self.in_full(text) for text in texts
            )
            for name, texts in fields.items()
        }

    def losses(self, fields: Fields) -> list[str]:
        """Return a sentence on each kind of set that is unknown, as it is in another tab."""
        names = {name for name in fields for text in fields[name] if self._is_lost(text)}
        sentences = []
        if "selection" in names:
            sentences.append("The selection was too large for this link, so no rows are selected.")
        if names - {"selection"}:
            sentences.append(
                "A step or a setting that names many rows was too large for this link, so the "
                "analysis was done without it. A link from the Share button includes it."
            )
        return sentences

    def _require_room(self, texts: Iterable[str]) -> None:
        """A short link could otherwise fill the memory, by repeating one checksum."""
        checksums = (each for text in texts for each in _CHECKSUM.findall(text))
        if sum(len(self._texts.get(each, "")) for each in checksums) > _MOST_IN_ONE_LINK:
            raise Refusal("This link names too many single rows, so it cannot be opened.")

    def _is_lost(self, text: str) -> bool:
        return any(checksum not in self._texts for checksum in _CHECKSUM.findall(text))
