"""A file that arrives in pieces. It is held in memory only, and never past the limits."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from threading import Semaphore
from typing import Any

from ...datasets import Limits, Reading, Source, Table
from ...engine import Refusal
from ...engine.errors import quoted
from ...engine.progress import Dropped, Progress, checkpoint, watched
from . import capacity
from .footprint import footprint

_LONGEST_NAME = 255
_WORKING_BYTES_A_CELL = 32
"""A table needs this much room to be of use: as read, as prepared, and in a lab's results."""
_QUICKLY_READ_BYTES = 2_000_000
_GROWTH_WHILE_READ = 6
_readers = Semaphore(2)


def _bytes_to_read(size: int) -> int:
    """Return the room that a file needs while it is read. A small file needs it too briefly."""
    return size if size < _QUICKLY_READ_BYTES else _GROWTH_WHILE_READ * size


class _Uploaded(Source):
    """However it is read, its table counts against the server's memory."""

    first_reading: Progress | None = None
    """It watches the reading that comes before any change to the page, and can drop it."""

    def read_anew(self, reading: Reading) -> Table:
        progress, self.first_reading = self.first_reading, None
        with watched(progress) if progress else nullcontext(), self._turn_to_read():
            table = super().read_anew(reading)
        needs = len(self.content) + _WORKING_BYTES_A_CELL * table.rows * len(table.every)
        capacity.hold_file(self, footprint([self.content, table]), needs=needs)
        return table

    @contextmanager
    def _turn_to_read(self) -> Iterator[None]:
        if self.form == "text" and len(self.content) < _QUICKLY_READ_BYTES:
            yield
            return
        while not _readers.acquire(timeout=0.1):
            checkpoint()
        try:
            working = {object(): _bytes_to_read(len(self.content)) - len(self.content)}
            capacity.hold_file(self, footprint([self.content]) | working)
            try:
                yield
            finally:
                capacity.hold_file(self, footprint([self.content]))
        finally:
            _readers.release()


def uploaded(name: str, content: bytes, *, is_pasted: bool) -> _Uploaded:
    """Return a visitor's file, which counts against the server's memory while it lives."""
    source = _Uploaded(name[:_LONGEST_NAME], content, is_pasted=is_pasted)
    capacity.hold_file(source, footprint([content]))
    return source


def borrowed(name: str, content: bytes, *, is_pasted: bool) -> Source:
    """Return a file that several visitors share. Like the server's own, no tab stores it."""
    source = _Uploaded(name, content, path=Path(name), is_pasted=is_pasted)
    capacity.hold_file(source, footprint([content]))
    return source


def unread(source: Source) -> Source:
    """Return an uploaded file without the table that was read from it, which is far larger."""
    if not isinstance(source, _Uploaded) or source.path:
        return source
    assert isinstance(source.content, bytes)
    capacity.release(source)
    return uploaded(source.name, source.content, is_pasted=source.is_pasted)


class Upload:
    def __init__(self) -> None:
        self.refused: int | None = None
        """The browser's number for the file that was refused last, so that it stops sending."""
        self._content = bytearray()
        self._reasons: dict[tuple[str, str], str] = {}
        """Why that file was refused, by its name and size."""
        self._reading: Progress | None = None

    def status(self) -> dict[str, object]:
        """Return the progress of the file that is being read. Another thread may ask."""
        reading = self._reading
        return {"task": reading.task, "share": reading.share, "is_reading": True} if reading else {}

    def stop_reading(self) -> None:
        """Drop the reading of a file at its next checkpoint. Another thread may call this."""
        if reading := self._reading:
            reading.is_dropped = True

    @contextmanager
    def opening(self, source: _Uploaded) -> Iterator[None]:
        """Show the progress of a file's first reading. If that is stopped, the block just ends."""
        source.first_reading = self._reading = Progress()
        try:
            with suppress(Dropped):
                yield
        finally:
            source.first_reading = self._reading = None

    def discard(self) -> None:
        """Let go of the pieces that have arrived."""
        self._content = bytearray()
        capacity.release(self)

    def add(self, piece: Mapping[str, Any]) -> _Uploaded | None:
        """Take the next piece; the last one gives the file."""
        file = str(piece["name"]), str(piece["size"])
        if piece["offset"] and file in self._reasons:  # this piece was already on its way
            raise Refusal(self._reasons[file])
        try:
            self._reasons = {}
            return self._add(piece)
        except Refusal as refusal:
            self.refused, self._reasons = piece.get("upload"), {file: str(refusal)}
            self.discard()
            raise

    def _add(self, piece: Mapping[str, Any]) -> _Uploaded | None:
        name, size, data = str(piece["name"])[:_LONGEST_NAME], int(piece["size"]), piece["bytes"]
        Limits.in_force().require_size(size, name)
        if not piece["offset"]:
            self._content = bytearray()
        received = len(self._content)
        if data is None or piece["offset"] != received or received + len(data) > size:
            raise Refusal(f"{quoted(name)} did not arrive completely. Open it again.")
        if not received:
            capacity.hold_file(self, {id(self._content): size}, needs=_bytes_to_read(size))
        self._content += data
        if len(self._content) < size:
            return None
        content, self._content = bytes(self._content), bytearray()
        capacity.release(self)
        return uploaded(name, content, is_pasted=piece.get("pasted") is True)
