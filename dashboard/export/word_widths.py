"""How a table is fitted to a page of the Word file. All lengths are in points."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .apa import ApaTable, plain

PAGE, MARGIN = (595.3, 841.9), 72
"""A4. A table that fits between its margins also fits on US Letter paper."""
UPRIGHT, SIDEWAYS = PAGE[0] - 2 * MARGIN, 11 * 72 - 2 * MARGIN
CELL_MARGIN = 2
_ATTEMPTS = ((UPRIGHT, 11), (UPRIGHT, 10), (UPRIGHT, 9), (SIDEWAYS, 10), (SIDEWAYS, 9))
_SHORT_HEADING = 6
_LONGEST_UNWRAPPED, _MOST_STRETCH = 13, 1.6
"""In ems, and as a multiple of a table's natural width."""


@dataclass(frozen=True)
class Fitting:
    size: int
    """That of the type."""
    is_sideways: bool
    blocks: Sequence[dict[int, float]]
    """The columns of each part of the table, with their widths."""


def fitted(table: ApaTable) -> Fitting:
    """Try smaller type, then a page turned sideways, and at last split the table's columns."""
    least, natural = zip(*(_ems(table, j) for j in range(len(table.header))), strict=True)
    for room, size in _ATTEMPTS:
        narrow, wide = (
            [size * ems + 2 * CELL_MARGIN + 1 for ems in each] for each in (least, natural)
        )
        if sum(narrow) <= room:
            break
    else:
        room = UPRIGHT
    blocks = [_shared(block, narrow, wide, room) for block in _blocks(narrow, room)]
    return Fitting(size, room == SIDEWAYS, blocks)


def _blocks(widths: Sequence[float], room: float) -> list[list[int]]:
    """Split the columns evenly into the fewest blocks that fit. Each starts with the first."""
    others = np.arange(1, len(widths))
    for count in range(1, max(len(others), 1) + 1):
        blocks = [[0, *part.tolist()] for part in np.array_split(others, count)]
        if all(sum(widths[j] for j in block) <= room for block in blocks):
            break
    return blocks


def _shared(
    block: Sequence[int], narrow: Sequence[float], wide: Sequence[float], room: float
) -> dict[int, float]:
    """Share out the room: first so that no text wraps, and then equally."""
    least, natural = sum(narrow[j] for j in block), sum(wide[j] for j in block)
    if natural <= room:
        spare = min(room, _MOST_STRETCH * natural) - natural
        return {j: wide[j] + spare / len(block) for j in block}
    share = (room - least) / (natural - least)
    return {j: narrow[j] + share * (wide[j] - narrow[j]) for j in block}


def _ems(table: ApaTable, column: int) -> tuple[float, float]:
    """Return a column's width with its words wrapped, and its width with nothing wrapped."""
    heading, cells = plain(table.header[column]), [plain(row[column]) for row in table.rows]
    natural = max(map(_width, [heading, *cells]))
    words = heading.split() if len(heading) > _SHORT_HEADING else [heading]
    least = max([1, *map(_width, [*words, *cells])])
    return min(least, _LONGEST_UNWRAPPED), max(natural, 1)


def _width(text: str) -> float:
    """Return a text's width in ems, with room for a wider font on a computer without Times."""

    def of_letter(letter: str) -> float:
        if letter in "MWm%" or unicodedata.east_asian_width(letter) in "WF":
            return 1
        if letter in " .,:;()[]ijlft’-":
            return 0.36
        if letter.isupper() or letter in "w−<>=×":
            return 0.85
        if letter in "crsz":
            return 0.55
        return 0.63 if letter.isascii() and letter.isalpha() else 0.7

    return sum(map(of_letter, text))
