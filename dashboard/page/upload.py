"""A file that arrives in pieces. It is held in memory only, and never past the size limit."""

from collections.abc import Mapping
from typing import Any

from ...datasets import Table, read_csv, require_size
from ...engine import Refusal
from ...engine.errors import quoted


class Upload:
    def __init__(self) -> None:
        self._content = bytearray()

    def add(self, piece: Mapping[str, Any]) -> Table | None:
        """Take the next piece; the last one gives the table."""
        name, size, data = str(piece["name"]), int(piece["size"]), piece["bytes"]
        content, self._content = self._content if piece["offset"] else bytearray(), bytearray()
        require_size(size, name)
        if data is None or piece["offset"] != len(content):
            raise Refusal(f"{quoted(name)} could not be read to its end. Open it again.")
        content += data
        if len(content) >= size:
            return read_csv(bytes(content), name)
        self._content = content
        return None
