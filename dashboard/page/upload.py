"""A file that arrives in pieces. It is held in memory only, and never past the limits."""

from collections.abc import Mapping
from contextlib import nullcontext
from threading import Semaphore
from typing import Any

from ...datasets import Limits, Reading, Source, Table
from ...engine import Refusal
from ...engine.errors import quoted
from . import capacity

_LONGEST_NAME = 255
_HELD_BYTES_A_CELL = 32
"""As it was read, as it is prepared, and in a lab's results."""
_QUICKLY_READ_BYTES = 2_000_000
# While it is read, a file takes many times its size.
_readers = Semaphore(2)


class _Uploaded(Source):
    """However it is read, its table counts against the server's memory."""

    def read_anew(self, reading: Reading) -> Table:
        is_quick = self.form == "text" and len(self.content) < _QUICKLY_READ_BYTES
        with nullcontext() if is_quick else _readers:
            table = super().read_anew(reading)
        capacity.hold(self, len(self.content) + _HELD_BYTES_A_CELL * table.rows * len(table.every))
        return table


def uploaded(name: str, content: bytes, *, is_pasted: bool) -> Source:
    """Return a visitor's file, which counts against the server's memory while it lives."""
    source = _Uploaded(name[:_LONGEST_NAME], content, is_pasted=is_pasted)
    capacity.hold(source, len(content))
    return source


def unread(source: Source) -> Source:
    """Return an uploaded file without the table that was read from it, which is far larger."""
    if not isinstance(source, _Uploaded):
        return source
    assert isinstance(source.content, bytes)
    capacity.release(source)
    return uploaded(source.name, source.content, is_pasted=source.is_pasted)


class Upload:
    def __init__(self) -> None:
        self._content = bytearray()

    def add(self, piece: Mapping[str, Any]) -> Source | None:
        """Take the next piece; the last one gives the file."""
        name, size, data = str(piece["name"])[:_LONGEST_NAME], int(piece["size"]), piece["bytes"]
        content, self._content = self._content if piece["offset"] else bytearray(), bytearray()
        capacity.release(self)
        Limits.in_force().require_size(size, name)
        if data is None or piece["offset"] != len(content) or len(content) + len(data) > size:
            raise Refusal(f"{quoted(name)} could not be read to its end. Open it again.")
        content += data
        if len(content) < size:
            capacity.hold(self, size)
            self._content = content
            return None
        return uploaded(name, bytes(content), is_pasted=piece.get("pasted") is True)
