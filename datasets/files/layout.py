"""Where the table starts among titles and notes, and what its first rows say of the columns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

import numpy as np

from ...engine import Refusal
from ...engine.errors import counted, quoted
from ..questions import Ambiguity, Question
from .spellings import is_blank, is_unit, is_value, is_word

Row = Sequence[str]
MOST_ABOVE = 200
"""The rows in which the names are sought."""
_LONGEST_UNIT, _COLUMNS_GLANCED_AT = 16, 200


@dataclass(frozen=True)
class Layout:
    header: int
    """The row of names, counted from 1; 0 if there is none."""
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
        body = [rows[k] for k in self.filled[len(self.filled) // 2 :]]
        self.usual = median(map(_width, body)) if body else 0
        self.valued = [
            j
            for j in range(min(max(map(len, body), default=0), _COLUMNS_GLANCED_AT))
            if 2 * sum(map(is_value, cells := _cells(body, j))) >= max(len(cells), 1)
        ]

    def cells(self, k: int) -> list[str]:
        """Those of a row that stand in columns of values."""
        row = self.rows[k]
        return [row[j] for j in self.valued if j < len(row) and row[j]]

    def words(self, k: int) -> list[str]:
        return list(filter(is_word, self.cells(k)))

    def values(self, k: int) -> list[str]:
        return list(filter(is_value, self.cells(k)))

    def is_data(self, k: int) -> bool:
        is_full = _width(self.rows[k]) >= 0.75 * self.usual
        return is_full and len(self.values(k)) > len(self.words(k)) and not self.is_comment(k)

    def is_comment(self, k: int) -> bool:
        first = self.rows[k][0]
        return first.endswith(":") or bool(re.match("#(?![A-Z/]+[!?0])|```", first))

    def is_units(self, k: int) -> bool:
        words = self.words(k)
        return not self.values(k) and bool(words) and all(map(is_unit, words))

    def has_numbered_names(self, k: int) -> bool:
        """Years or wavelengths, in order, beside a word that does not come again."""
        values, row = self.values(k), self.rows[k]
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


def find_layout(rows: Sequence[Row], name: str, header: int | None) -> Layout:
    """From a file's first rows. `header` is the row of names, if it has been given."""
    head = Head(rows)
    if not head.filled:
        raise Refusal(f"{quoted(name)} is empty.")
    if header == 0:
        bare = [k for k in head.filled if head.values(k) and not any(map(is_word, rows[k]))]
        start = min([next(filter(head.is_data, head.filled), 0), *bare])
        return Layout(0, start, remarks=_passed_over(head, start))
    if header is not None and header - 1 not in head.filled:
        raise Refusal(f"Row {header} of {quoted(name)} is empty, so it cannot hold the names.")
    at = _row_of_names(head, name) if header is None else header - 1
    start, remarks = at + 1, _passed_over(head, at)
    units: Row = ()
    abouts: Row = ()
    while start in head.filled and start < head.filled[-1] and not head.values(start):
        if re.fullmatch(r"[-=:_ +]{3,}", "".join(rows[start])) and "--" in "".join(rows[start]):
            pass  # a rule under the names, as in Markdown
        elif any(re.match(r"[<>≤≥] ?\d", word) for word in head.words(start)):
            break  # values beyond a limit of detection
        elif not (head.is_units(start) or len(set(head.words(start))) > 1):
            break
        elif max(map(len, head.words(start))) <= _LONGEST_UNIT and not units:
            units = ["" if is_blank(cell) else cell.strip("[]()") for cell in rows[start]]
            remarks += (f"Row {start + 1} gives the units.",)
        else:
            abouts = abouts or rows[start]
            remarks += (f"Row {start + 1} describes the columns.",)
        start += 1
    return Layout(at + 1, start, _names(head, at), units, abouts, remarks)


def _row_of_names(head: Head, name: str) -> int:
    rows = head.rows
    if not head.valued:
        return max(head.filled[:MOST_ABOVE], key=lambda k: _width(rows[k]))
    first = next(filter(head.is_data, head.filled), head.filled[-1])
    if head.has_numbered_names(first):
        return first
    first = _past_details(head, first)
    above = [k for k in head.filled if k < first and 2 * len(head.words(k)) >= len(head.cells(k))]
    above = [k for k in above if head.words(k) and 2 * _width(rows[k]) >= head.usual - 1]
    above = [k for k in above if not head.is_comment(k)] or above[-1:]
    above = [k for k in above if not (k - 1 in above and head.is_units(k) and _full(head, k - 1))]
    if not above or (first - above[-1] > 1 and _width(rows[above[-1]]) == 1 < head.usual - 1):
        raise _question(head, name, [first], "holds values where names are expected")

    most = max(_width(rows[k]) for k in above)
    fullest = [k for k in above if _width(rows[k]) >= min(most, head.usual)]
    if later := [k for k in above if k - 1 in fullest and not _full(head, k - 1)]:
        fullest = later[-1:]  # names, under headings for groups of them
    last_block = [k for k in fullest if all(any(rows[j]) for j in range(k, fullest[-1]))]
    fullest = [k for k in last_block if _full(head, k)] or last_block[-1:]
    if len(fullest) > 1 and head.usual <= 2 and not _is_a_row_with_a_word(head, fullest):
        raise _question(head, name, fullest[-3:], "could hold the names, but so could the next")
    return fullest[0]


def _past_details(head: Head, first: int) -> int:
    """Above a narrow table, details like “Rows, 30” pass for data. An empty row ends them."""
    for k in head.filled[:MOST_ABOVE]:
        if k > first and k - 1 not in head.filled and head.words(k) and _full(head, k):
            before = [head.rows[j] for j in head.filled if j < k]
            are_details = all(_width(row) <= 2 and is_word(row[0]) for row in before)
            is_repeat = head.rows[k] in before or head.values(k)
            if are_details and not is_repeat and len(before) < len(head.filled) / 2:
                return next((j for j in head.filled if j > k and head.is_data(j)), first)
    return first


def _is_a_row_with_a_word(head: Head, rows: Sequence[int]) -> bool:
    return all(len(head.words(k)) < _width(head.rows[k]) for k in rows[1:])


def _full(head: Head, k: int) -> bool:
    """Whether a row has a word of its own for nearly every column."""
    return len(set(filter(None, head.rows[k]))) >= head.usual - (head.usual > 3)


def _names(head: Head, at: int) -> Row:
    names = list(head.rows[at])
    if len(names) > 1 or names[0].startswith("# "):
        names[0] = re.sub(r"^# +", "", names[0])
    if at - 1 in head.filled and _width(head.rows[at - 1]) > 1:
        # A name in cells that are merged down the two rows stands in the upper one.
        upper = [*head.rows[at - 1], *[""] * len(names)]
        names = [name or over for name, over in zip(names, upper, strict=False)]
    return names


def _passed_over(head: Head, start: int) -> tuple[str, ...]:
    count = sum(k < start for k in head.filled)
    first = next(filter(None, head.rows[head.filled[0]]))
    return (f"Passed over {counted(count, 'row')} above the table, from {quoted(first)}.",) * (
        count > 0
    )


def _question(head: Head, name: str, rows: Sequence[int], seen: str) -> Ambiguity:
    def shown(k: int) -> str:
        return quoted(", ".join(filter(None, head.rows[k][:4])))

    answers = {str(k + 1): f"the names are {shown(k)}" for k in rows}
    if len(rows) == 1:
        answers = {
            "0": "it is data, and there are no names",
            str(rows[0] + 1): "it holds the names",
        }
    message = f"Row {rows[0] + 1} of {quoted(name)}, {shown(rows[0])}, {seen}."
    return Ambiguity(Question("header", message, option="header", answers=answers))


def _width(row: Row) -> int:
    return len(row) - row.count("")


def _cells(rows: Sequence[Row], j: int) -> list[str]:
    return [row[j] for row in rows if j < len(row) and not is_blank(row[j])]
