"""A set of rows, and its text in links and saved files.

A set that is quick to read is written as its numbers, such as `3,7-9`. Any other is `z` and then,
in base64 for URLs, a zlib stream with one bit for each row. Both forms are stored formats.
"""

import re
import zlib
from base64 import b64decode, urlsafe_b64encode
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ..engine import Refusal
from ..engine.arrays import Indices, Mask
from ..engine.errors import quoted
from ..engine.lazy import cached_property
from .limits import Limits

LAST_ROW = Limits().rows
"""No table has more rows, so no text can ask for more memory than such a table's mask."""
_MOST_READABLE_RUNS = 20
_MOST_RUNS = 100_000
_PACKED = "z"
_RUN = re.compile(r"([0-9]{1,9})(?:-([0-9]{1,9}))?")


class RowSet:
    """Rows, each known by its number in the file, which starts at 1. A set never changes.

    >>> rows = RowSet([9, 3, 7, 8])
    >>> str(rows), len(rows), str(rows | RowSet.parse("10-12"))
    ('3,7-9', 4, '3,7-12')
    >>> rows.holds([2, 3, 100]).tolist()
    [False, True, False]
    """

    def __init__(self, numbers: ArrayLike = ()) -> None:
        try:
            wanted = np.asarray(numbers, dtype=np.intp)
        except OverflowError:
            raise _out_of_range() from None
        if wanted.size and not 1 <= wanted.min() <= wanted.max() <= LAST_ROW:
            raise _out_of_range()
        # Position k is row k. The spare False at the end stands for all later rows.
        self._mask: Mask = np.zeros(wanted.max(initial=0) + 2, dtype=bool)
        self._mask[wanted] = True

    @classmethod
    def parse(cls, text: str) -> Self:
        """Return the set that a text in either form stands for. An empty text has no rows."""
        text = text.replace(" ", "")
        return cls(_unpacked(text) if text.startswith(_PACKED) else _listed(text))

    @cached_property
    def numbers(self) -> Indices:
        """The rows' numbers, in increasing order."""
        return np.flatnonzero(self._mask)

    def holds(self, numbers: ArrayLike) -> Mask:
        """Return which of these row numbers are in the set."""
        return np.asarray(self._mask.take(np.asarray(numbers, dtype=np.intp), mode="clip"))

    def among_first(self, count: int) -> Mask:
        """Return which of the rows from 1 to `count` are in the set."""
        held = self._mask[1 : count + 1]
        return np.append(held, np.zeros(count - len(held), dtype=bool))

    def __len__(self) -> int:
        return int(np.count_nonzero(self._mask))

    def __or__(self, other: "RowSet") -> "RowSet":
        return RowSet(np.concatenate([self.numbers, other.numbers]))

    def __and__(self, other: "RowSet") -> "RowSet":
        return RowSet(self.numbers[other.holds(self.numbers)])

    def __sub__(self, other: "RowSet") -> "RowSet":
        return RowSet(self.numbers[~other.holds(self.numbers)])

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, RowSet) and np.array_equal(self._mask, other._mask)
        )

    def __hash__(self) -> int:
        return hash((len(self), len(self._mask)))

    def __repr__(self) -> str:
        return f"RowSet.parse({str(self)!r})"

    def __str__(self) -> str:
        return self._text

    @cached_property
    def _text(self) -> str:
        edges = self._mask[1:] != self._mask[:-1]
        if np.count_nonzero(edges) <= 2 * _MOST_READABLE_RUNS:
            runs = np.flatnonzero(edges).reshape(-1, 2) + (1, 0)
            return ",".join(str(a) if a == b else f"{a}-{b}" for a, b in runs)
        # The search for repeats is the slow part of zlib, and runs of zeros are all that it finds.
        packer = zlib.compressobj(strategy=zlib.Z_RLE)
        stream = packer.compress(np.packbits(self._mask[1:-1]).tobytes()) + packer.flush()
        return _PACKED + urlsafe_b64encode(stream).decode().rstrip("=")


def _listed(text: str) -> Indices:
    if text.count(",") >= _MOST_RUNS:
        raise Refusal(f"A list of rows can have up to {_MOST_RUNS:,} numbers and ranges.")
    runs = []
    for part in filter(None, text.split(",")):
        ends = _RUN.fullmatch(part)
        if not ends or int(ends[1]) > int(ends[2] or ends[1]):
            raise Refusal(f"{quoted(part)} is not a row’s number or a range, such as 3 or 7-9.")
        runs.append((int(ends[1]), int(ends[2] or ends[1])))
    last_row = max((last for _, last in runs), default=0)
    if last_row > LAST_ROW:
        raise _out_of_range()
    mask, filled_to = np.zeros(last_row + 1, dtype=bool), 0
    # No row is written twice, so ranges that overlap cost no more time than one.
    for first, last in sorted(runs):
        mask[max(first, filled_to) : last + 1] = True
        filled_to = max(filled_to, last + 1)
    return np.flatnonzero(mask)


def _unpacked(text: str) -> Indices:
    damaged = Refusal("This set of rows is damaged or incomplete. Copy the whole link again.")
    code, unpacker = text.removeprefix(_PACKED), zlib.decompressobj()
    try:
        stream = b64decode(code + "=" * (-len(code) % 4), altchars="-_", validate=True)
        bits = unpacker.decompress(stream, LAST_ROW // 8 + 2)
    except (ValueError, zlib.error):
        raise damaged from None
    if not unpacker.eof or unpacker.unused_data:
        raise damaged
    return 1 + np.flatnonzero(np.unpackbits(np.frombuffer(bits, dtype=np.uint8)))


def _out_of_range() -> Refusal:
    return Refusal(f"A row’s number must be from 1 to {LAST_ROW:,}.")
