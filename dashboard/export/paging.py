"""How a table is cut so that each piece fits the page of LaTeX's plain `article`."""

import textwrap
from collections.abc import Sequence

_LINES, _LEAST_WRAPPED = 40, 9
_WIDTH, _GAP, _SMALL_WIDTH, _SMALL_GAP = 66, 2.4, 78, 1.9
"""In the widths of a digit, at the usual size and with `SMALL`."""
SMALL = r"\footnotesize\setlength{\tabcolsep}{4pt}"


def fits(rows: Sequence[Sequence[str]]) -> bool:
    return sum(max(map(_width, column)) + _GAP for column in zip(*rows, strict=True)) <= _WIDTH


def across(
    header: Sequence[str], rows: Sequence[Sequence[str]]
) -> tuple[list[list[str]], list[list[int]]]:
    """The lines of each heading, and blocks of columns that each start with the first."""
    cells = [max((_width(row[j]) for row in rows), default=0) for j in range(len(header))]
    headings = [[heading] for heading in header]
    if sum(_widths(headings, cells)) > _SMALL_WIDTH:
        headings = [_wrapped(*pair) for pair in zip(header, cells, strict=True)]
    widths, blocks = _widths(headings, cells), [[0]]
    for column in range(1, len(header)):
        if blocks[-1][1:] and sum(widths[j] for j in (*blocks[-1], column)) > _SMALL_WIDTH:
            blocks.append([0])
        blocks[-1].append(column)
    return headings, blocks


def down(rows: int, spare: int) -> list[slice]:
    """Even runs of rows, which leave `spare` lines on their page."""
    pages = -(-rows // max(_LINES - spare, 1)) or 1
    return [slice(rows * k // pages, rows * (k + 1) // pages) for k in range(pages)]


def lines_of(note: str) -> int:
    """Return about how many lines a note under a table takes."""
    return len(textwrap.wrap(note, _SMALL_WIDTH))


def _wrapped(heading: str, room: float) -> list[str]:
    most = max(int(room), _LEAST_WRAPPED)
    return textwrap.wrap(heading, most, break_long_words=False, break_on_hyphens=False) or [""]


def _widths(headings: Sequence[Sequence[str]], cells: Sequence[float]) -> list[float]:
    pairs = zip(headings, cells, strict=True)
    return [max(width, *map(_width, lines)) + _SMALL_GAP for lines, width in pairs]


def _width(text: str) -> float:
    return sum(0.6 if c in " .,il" else 1.5 if c.isupper() or c in "mw%<>=+−×" else 1 for c in text)
