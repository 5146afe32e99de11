"""The bytes behind an Arrow array of strings, for work that must be quick on millions of cells."""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ...engine.arrays import Mask, blocks

_SPARE = 1.05
_BYTES_AT_ONCE = 250_000  # few enough to stay in the processor's cache


def bytes_of(cells: Any) -> tuple[NDArray[np.uint8], NDArray[np.int32]]:
    """Return the cells' UTF-8 bytes, and where each cell begins in them and the last one ends."""
    _, offsets, data = cells.buffers()
    starts = np.frombuffer(offsets, np.int32)[cells.offset : cells.offset + len(cells) + 1]
    return np.frombuffer(data or b"", np.uint8)[: starts[-1]], starts


def count_of(codes: NDArray[np.uint8], character: str) -> int:
    """Count an ASCII character, in a fifth of the time of `bytes.count`."""
    parts = blocks(len(codes), _BYTES_AT_ONCE)
    return sum(int(np.count_nonzero(codes[part] == ord(character))) for part in parts)


def last_bytes(cells: Any) -> NDArray[np.uint8]:
    """Return the last byte of each cell, or 0 for an empty one."""
    codes, starts = bytes_of(cells)
    if not len(codes):
        return np.zeros(len(cells), np.uint8)
    return np.asarray(codes.take(starts[1:] - 1) * (starts[1:] > starts[:-1]))


def with_nulls(cells: Any, is_null: Mask) -> Any:
    """Blank some cells. In pyarrow 18, `if_else` would damage the last cells of a sliced array."""
    return cells.take(pa.array(np.arange(len(cells)), mask=is_null)) if is_null.any() else cells


class GrowingCells:
    """A column that is built in place. Joining its parts at the end would double the memory."""

    def __init__(self, most_cells: int) -> None:
        self._most_cells = most_cells
        self._text, self._starts, self._count = np.empty(0, np.uint8), np.zeros(1, np.int32), 0

    def extend(self, parts: Any, share: float) -> None:
        """Add a chunked array without nulls, after which about this `share` of the cells is in."""
        for codes, starts in map(bytes_of, filter(len, parts.chunks)):
            size = int(self._starts[self._count])
            self._text = _placed(self._text, size, codes[starts[0] :], share)
            ends = starts[1:] + (size - starts[0])
            # Short rows at the start would otherwise reserve room for far more cells than exist.
            share_of_cells = max(share, (self._count + len(ends)) / self._most_cells)
            self._starts = _placed(self._starts, self._count + 1, ends, share_of_cells)
            self._count += len(ends)

    def cells(self) -> Any:
        starts, text = pa.py_buffer(self._starts), pa.py_buffer(self._text)
        return pa.StringArray.from_buffers(self._count, starts, text)


def _placed(array: NDArray[Any], start: int, values: NDArray[Any], share: float) -> NDArray[Any]:
    """Write values into an array, or into a longer one that has room for the rest too."""
    if (stop := start + len(values)) > len(array):
        length = int(stop * (_SPARE / share if share < 1 else 1))
        # NumPy would ask for huge pages, which a virtual machine can be slow to provide.
        longer = np.frombuffer(bytearray(length * array.itemsize), array.dtype)
        longer[:start], array = array[:start], longer
    array[start:stop] = values
    return array
