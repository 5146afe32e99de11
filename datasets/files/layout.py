"""Where the table starts among titles and notes, and what its first rows say of the columns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

import numpy as np

from ...engine import Refusal
from ...engine.errors import counted, quoted
from ..questions import Ambiguity, Question
from .spellings import is_blank, is_clear_unit, is_number, is_unit, is_value, is_word

Row = Sequence[str]
MOST_ABOVE = 200
"""The number of rows that are searched for the header."""
_LONGEST_UNIT, _COLUMNS_SAMPLED, _ROWS_COMPARED, _ROWS_SHOWN = 16, 200, 50, 10
_PROSE = re.compile(r"(?i)(#\s)?(the|of|in|by|for|from|and|is|at|on|with|.*[.:,])")


@dataclass(frozen=True)
class Layout:
    header: int
    """The header row, counted from 1; 0 if there is none."""
    start: int
    """How many rows lie above the data."""
    names: Row = ()
    units: Row = ()
    abouts: Row = ()
    remarks: tuple[str, ...] = ()


class Head:
    """A file's first rows, and which of their columns hold values."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = rows
        self.filled = [k for k, row in enumerate(rows) if any(row)]
        self.body = body = [rows[k] for k in self.filled[len(self.filled) // 2 :]]
        self.length = max(map(len, body), default=0)
        self.usual = median(map(_width, body)) if body else 0
        self.valued = [
            j
            for j in range(min(self.length, _COLUMNS_SAMPLED))
            if 2 * sum(map(is_value, cells := _cells(body, j))) >= max(len(cells), 1)
        ]

    def cells(self, k: int) -> list[str]:
        """Return the cells of a row that are in columns of values."""
        row = self.rows[k]
        return [row[j] for j in self.valued if j < len(row) and row[j]]

    def words(self, k: int) -> list[str]:
        return list(filter(is_word, self.cells(k)))

    def values(self, k: int) -> list[str]:
        return list(filter(is_value, self.cells(k)))

    def has_only_words(self, k: int) -> bool:
        return not any(map(is_value, self.cells(k))) and bool(self.words(k))

    def is_data(self, k: int) -> bool:
        is_full = _width(self.rows[k]) >= 0.75 * self.usual
        return is_full and len(self.values(k)) > len(self.words(k)) and not self.is_comment(k)

    def is_comment(self, k: int) -> bool:
        first = self.rows[k][0]
        return first.endswith(":") or bool(re.match("#(?![A-Z/]+[!?0])|```", first))

    def labels(self, k: int) -> list[tuple[int, str]]:
        """The cells of a row that stand in columns of text, with their positions."""
        row = self.rows[k][:_COLUMNS_SAMPLED]
        return [(j, cell) for j, cell in enumerate(row) if cell and j not in self.valued]

    def is_full(self, k: int) -> bool:
        """Whether a row has a word of its own for nearly every column."""
        return len(set(filter(None, self.rows[k]))) >= self.usual - (self.usual > 3)

    def is_observation(self, k: int) -> bool:
        """Whether a row of words is like those below it, as “P0; lost” is like “P1; 5.2”."""
        below = [row for row in self.body[:_ROWS_COMPARED] if row != self.rows[k]]
        return any(_shape(cell) in map(_shape, _cells(below, j)) for j, cell in self.labels(k))

    def role(self, k: int, names: int) -> str:
        """What a row under the names is: "data", "units", "about", "rule" or "unclear"."""
        row, words, above = self.rows[k], self.words(k), self.rows[names]
        if re.fullmatch(r"(?=.*--)[-=:_ +#\t]*|#", "".join(row)):
            return "rule"
        if not self.has_only_words(k) or self.is_observation(k):
            return "data"
        units = list(filter(is_unit, words))
        are_units = 2 * len(units) > len(words) and any(map(is_clear_unit, units))
        is_sparse = not row[0] and _width(row) < self.usual - 1 and len(set(words)) > 1
        if are_units or (is_sparse and max(map(len, words)) <= _LONGEST_UNIT):
            return "units"
        # Survey tools put the wording of each question under its short name.
        is_prose = " ".join(row).count(" ") >= 3 * len(row) and " " not in "".join(above)
        is_longer = len("".join(row)) > len("".join(above)) and len(set(above)) == len(above)
        is_wording = is_longer and (is_prose or any(map(restates, row, above)))
        if is_sparse or is_wording or words[0].startswith("{"):
            return "about"
        return "unclear"

    def has_numbered_names(self, k: int) -> bool:
        """Years or wavelengths, in order, beside a word that does not come again."""
        values, row = list(filter(is_number, self.cells(k))), self.rows[k]
        if len(values) < 2 or not all(re.fullmatch(r"\d+(\.\d+)?", cell) for cell in values):
            return False
        numbers, below = np.array(values, dtype=float), self.rows[k + 1 :]
        are_years = ((numbers >= 1800) & (numbers <= 2200) & (numbers % 1 == 0)).all()
        words = [(j, cell) for j, cell in enumerate(row) if is_word(cell)]
        return (
            abs(np.sign(np.diff(numbers)).sum()) == len(numbers) - 1
            and bool(are_years or len(numbers) >= 8)
            and (bool(words) or not row[0])
            and not any(cell in _cells(below, j) for j, cell in words)
            and not any(self.values(other) == values for other in self.filled if other > k)
        )


def find_layout(head: Head, name: str, header: int | None) -> Layout:
    """Find the layout from a file's first rows. `header` is the header row, if it is given."""
    rows = head.rows
    if not head.filled:
        raise Refusal(f"{quoted(name)} is empty.")
    if header == 0:
        bare = [k for k in head.filled if head.values(k) and not any(map(is_word, rows[k]))]
        start = min([next(filter(head.is_data, head.filled), 0), *bare])
        return Layout(0, start, remarks=_skipped_rows_remark(head, start))
    if header is not None and header - 1 not in head.filled:
        raise Refusal(f"Line {header} of {quoted(name)} is empty, so it cannot be the header row.")
    at = _row_of_names(head, name) if header is None else header - 1
    start, remarks = at + 1, _skipped_rows_remark(head, at)
    units: Row = ()
    abouts: Row = ()
    for k in (k for k in head.filled[:-1] if k > at):
        role, words = head.role(k, at), head.words(k)
        # Now that the names are certain, words that label no observation describe the columns.
        if role == "unclear" and (any(map(is_unit, words)) or words[1:] and not head.labels(k)):
            role = "units" if max(map(len, words)) <= _LONGEST_UNIT else "about"
        if role in ("data", "unclear"):
            break
        if role == "units" and not units and len(rows[k]) == len(rows[at]):
            units = ["" if is_blank(cell) else cell.strip("[]()# \t") for cell in rows[k]]
            remarks += (f"Line {k + 1} was read as the units of the columns.",)
        elif role != "rule":
            abouts = abouts or (rows[k] if role == "about" else ())
            remarks += (f"Line {k + 1} was read as descriptions of the columns.",)
        start = k + 1
    return Layout(at + 1, start, _names(head, at), units, abouts, remarks)


def _row_of_names(head: Head, name: str) -> int:
    """The row that names the most columns. If a row under it could do so too, the user is asked."""
    rows = head.rows
    # R and pandas number the rows in a first column that has no name.
    if not head.valued or (head.valued == [0] and not rows[head.filled[0]][0]):
        return max(head.filled[:MOST_ABOVE], key=lambda k: _width(rows[k][len(head.valued) :]))
    first = next(filter(head.is_data, head.filled), head.filled[-1])
    if head.has_numbered_names(first):
        return first
    later = [k for k in head.filled[:-1] if k > first and head.has_only_words(k)]
    above = [k for k in head.filled if k < first and 2 * len(head.words(k)) >= len(head.cells(k))]
    above = [k for k in above if head.words(k) and 2 * _width(rows[k]) >= head.usual - 1]
    roles = {k: head.role(k, over) for over, k in pairwise(above) if head.is_full(over)}
    above = [k for k in above if roles.get(k) not in ("units", "about", "rule")]
    above = [k for k in above if not head.is_comment(k) or (k in above[-2:] and _fits(head, k))]
    if not above or (first - above[-1] > 1 and _width(rows[above[-1]]) == 1 < head.usual - 1):
        raise _question(head, name, [first, *later[:1]], first)

    def rank(k: int) -> tuple[int, ...]:
        is_plain = not (head.is_comment(k) or head.values(k) or head.is_observation(k))
        empty_rows_above = k - head.filled.index(k)
        fits = _width(rows[k]) <= head.length
        named = len(set(head.cells(k))) + (0 in head.valued and not rows[k][0])  # R's row names
        return named, is_plain, fits, _width(rows[k]), empty_rows_above, -k

    best = max(above, key=rank)
    has_units = roles.get(best + 1) == "units"  # what follows the units is no row of names
    rivals = [k for k in above if k > best and not has_units and head.role(k, best) == "unclear"]
    # After an empty row, a second table may start, or the real one under an instrument's details.
    starts = [k for k in later if not any(rows[k - 1]) and head.is_data(k + 1)]
    rivals += [k for k in starts if head.is_full(k) and rows[k] != rows[best]]
    if rivals:
        raise _question(head, name, [best, *rivals], first)
    return best


def _fits(head: Head, k: int) -> bool:
    """Whether a comment has one name for each column, and is not a sentence."""
    row = head.rows[k]
    is_sentence = row[0].startswith("#") and any(map(_PROSE.fullmatch, row))
    return head.usual <= _width(row) <= head.length and not is_sentence


def _names(head: Head, at: int) -> Row:
    names = list(head.rows[at])
    # The sign in “# kids” means “number”, except between spaces or among other comments.
    if "#\t" in names[0] or sum(row[0].startswith("#") for row in head.rows[: at + 2]) > 1:
        names[0] = re.sub(r"^#+\s*(?!of\b)(?=[^#\s])", "", names[0])
    if at - 1 in head.filled and _width(head.rows[at - 1]) > 1:
        # A name in cells that are merged down the two rows stands in the upper one.
        upper = [*head.rows[at - 1], *[""] * len(names)]
        names = [name or over for name, over in zip(names, upper, strict=False)]
    return names


def _skipped_rows_remark(head: Head, start: int) -> tuple[str, ...]:
    count = sum(k < start for k in head.filled)
    first = next(filter(None, head.rows[head.filled[0]])).replace("\t", " ")
    remark = (
        f"Smoothlab skipped {counted(count, 'row')} above the table, starting at {quoted(first)}."
    )
    return (remark,) if count else ()


def _question(head: Head, name: str, likely: Sequence[int], first: int) -> Ambiguity:
    """`likely` are the rows that could hold the names, and `first` is the first row of data."""

    def shown(k: int) -> str:
        return quoted(", ".join(filter(None, head.rows[k][:4])))

    message = f"More than one line of {quoted(name)} could contain the column names."
    answers = {str(k + 1): f"the names are {shown(k)}" for k in likely[:4]}
    if first in likely:
        message = f"Line {first + 1} of {quoted(name)} contains values instead of column names."
        answers = {"0": "there are no column names"} | answers
    numbers = [k for k in head.filled if k <= max(first, *likely) + 3][-_ROWS_SHOWN:]
    lines = {k + 1: head.rows[k] for k in sorted({*numbers, *likely[:4]})}
    return Ambiguity(Question("header", message, option="header", answers=answers, lines=lines))


def restates(words: str, name: str) -> bool:
    return bool(name) and words.replace(" ", "").lower() == name.replace(" ", "").lower()


def _shape(cell: str) -> str:
    return re.sub(r"\d+", "0", cell)


def _width(row: Row) -> int:
    return len(row) - row.count("")


def _cells(rows: Sequence[Row], j: int) -> list[str]:
    return [row[j] for row in rows if j < len(row) and not is_blank(row[j])]
