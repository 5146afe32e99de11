"""A file that arrives in pieces. It is held in memory only, and never past the limits."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from ...datasets import Limits, Reading, Source
from ...engine import Refusal
from ...engine.errors import quoted
from . import capacity

_LONGEST_NAME = 255
# A cell as it was read, as it is prepared, and in a lab's results.
_BYTES_A_CELL = 32


class Upload:
    def __init__(self) -> None:
        self._content = bytearray()

    def add(self, piece: Mapping[str, Any]) -> Source | None:
        """Take the next piece; the last one gives the file."""
        name, size, data = str(piece["name"])[:_LONGEST_NAME], int(piece["size"]), piece["bytes"]
        content, self._content = self._content if piece["offset"] else bytearray(), bytearray()
        capacity.release(self)
        Limits.in_force().require_size(size, name)
        if data is None or piece["offset"] != len(content):
            raise Refusal(f"{quoted(name)} could not be read to its end. Open it again.")
        capacity.hold(self, size)
        content += data
        if len(content) < size:
            self._content = content
            return None
        capacity.release(self)
        return _counted(Source(name, bytes(content), is_pasted=piece.get("pasted") is True), size)


def _counted(source: Source, size: int) -> Source:
    """It counts against the server's memory for as long as it lives."""
    cells = size // 4  # a guess, for a file that cannot be read before a question is answered
    capacity.hold(source, size)
    with suppress(Refusal):
        table = source.table(Reading())
        cells = table.rows * len(table.every)
    capacity.hold(source, size + _BYTES_A_CELL * cells)
    return source
