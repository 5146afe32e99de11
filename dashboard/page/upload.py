"""A file that arrives in pieces. It is held in memory only, and never past the size limit."""

from collections.abc import Mapping
from typing import Any

from ...datasets import Limits, Source
from ...engine import Refusal
from ...engine.errors import quoted

_LONGEST_NAME = 255


class Upload:
    def __init__(self) -> None:
        self._content = bytearray()

    def add(self, piece: Mapping[str, Any]) -> Source | None:
        """Take the next piece; the last one gives the file."""
        name, size, data = str(piece["name"])[:_LONGEST_NAME], int(piece["size"]), piece["bytes"]
        content, self._content = self._content if piece["offset"] else bytearray(), bytearray()
        Limits.in_force().require_size(size, name)
        if data is None or piece["offset"] != len(content):
            raise Refusal(f"{quoted(name)} could not be read to its end. Open it again.")
        content += data
        if len(content) >= size:
            return Source(name, bytes(content), is_pasted=piece.get("pasted") is True)
        self._content = content
        return None
