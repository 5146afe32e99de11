"""A file that arrives in pieces. It is held in memory only, and never past the limits."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from ...datasets import Limits, Reading, Source
from ...engine import Refusal
from ...engine.errors import quoted
from . import capacity

_LONGEST_NAME = 255


class Upload:
    def __init__(self) -> None:
        self._content = bytearray()

    def add(self, piece: Mapping[str, Any]) -> Source | None:
        """Take the next piece; the last one gives the file."""
        name, size, data = str(piece["name"])[:_LONGEST_NAME], int(piece["size"]), piece["bytes"]
        content, self._content = self._content if piece["offset"] else bytearray(), bytearray()
        capacity.release(self)
        Limits.in_force().require_size(size, name)
        capacity.hold(self, size)
        if data is not None and piece["offset"] == len(content):
            content += data
            if len(content) < size:
                self._content = content
                return None
        capacity.release(self)
        if len(content) < size or data is None:
            raise Refusal(f"{quoted(name)} could not be read to its end. Open it again.")
        source = Source(name, bytes(content), is_pasted=piece.get("pasted") is True)
        with suppress(Refusal):
            source.table(Reading())
        capacity.hold(source, size)
        return source
