"""Functions that make groups: bins, recoded values, and a set of rows."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from ...engine import Refusal
from ...engine.arrays import Floats
from ...engine.errors import counted, listed, quoted
from ..columns import Column, Text
from ..conditions import number_of
from ..row_sets import RowSet
from .arguments import (
    Arguments,
    Computed,
    Function,
    as_tuple,
    categories,
    numbers,
    plain_number,
    subject_of,
)
from .syntax import Node, Operation

_MOST_BINS, _MOST_PAIRS_SAID = 100, 40


def _bins(arguments: Arguments) -> Computed:
    """Every value gets a bin, since the first bin and the last have no outer end."""
    node, *given = arguments.take(2, _MOST_BINS, "labels", "closed")
    column = _numbers_or_dates(arguments, node)
    cuts = np.array([_value_in(column, cut, arguments) for cut in given])
    if (np.diff(cuts) <= 0).any():
        raise arguments.mistake("cut points that increase")
    return _binned(arguments, column, cuts, "", closed="left")


def _quantile_bins(arguments: Arguments) -> Computed:
    column, ordered, count = _column_and_count(arguments)
    # These are R's quantiles. Whole numbers find the places, so rounding moves no value's bin.
    below, rest = np.divmod((len(ordered) - 1) * np.arange(1, count), count)
    cuts = ordered[below] + rest / count * (ordered[below + 1] - ordered[below])
    if (np.diff([*cuts, ordered[-1]]) <= 0).any():
        raise Refusal(
            f"There are too many equal values in {subject_of(column)} for {count} bins of equal "
            "size. Choose fewer bins, or give the cut points."
        )
    return _binned(arguments, column, cuts, " at its quantiles", closed="right")


def _equal_bins(arguments: Arguments) -> Computed:
    column, ordered, count = _column_and_count(arguments)
    cuts = np.linspace(ordered[0], ordered[-1], count + 1)[1:-1]
    # A cut point that misses zero or one of the values only by rounding is moved onto it.
    rounding = 4 * np.spacing(np.abs(ordered[[0, -1]]).max())
    cuts[np.abs(cuts) <= rounding] = 0
    next_values = ordered[ordered.searchsorted(cuts - rounding)]
    cuts = np.where(next_values <= cuts + rounding, next_values, cuts)
    return _binned(arguments, column, cuts, " of equal width", closed="right")


def _numbers_or_dates(arguments: Arguments, node: Node) -> Column:
    column = arguments.column(node)
    return column if isinstance(column, Column) else arguments.numbers(node)


def _column_and_count(arguments: Arguments) -> tuple[Column, Floats, int]:
    """Return the column, its values in increasing order, and the number of bins."""
    node, count = arguments.take(2, 2, "labels", "closed")
    column = _numbers_or_dates(arguments, node)
    ordered = np.sort(column.values[np.isfinite(column.values)])
    if not len(ordered) or ordered[0] == ordered[-1]:
        raise Refusal(f"There can be no bins, because {subject_of(column)} does not vary.")
    return column, ordered, arguments.count(count, "the number of bins", 2, _MOST_BINS)


def _value_in(column: Column, node: Node, arguments: Arguments) -> float:
    """A date, or the label of a code, is written as a text."""
    if isinstance(node, str):
        return number_of(node, column, arguments.table.reading)
    if column.is_date:
        raise arguments.mistake('each date in quotation marks, such as "2024-03-31"')
    return arguments.number(node, f"each value of {subject_of(column)}")


def _binned(arguments: Arguments, column: Column, cuts: Floats, how: str, closed: Node) -> Computed:
    if (closed := arguments.option("closed", closed)) not in ("left", "right"):
        raise Refusal('closed must be "left" or "right": the end that belongs to each bin.')
    ranges = _ranges(_spelled_cuts(column, cuts), includes_lower_end=closed == "left")
    labels = [
        arguments.text(node, "each label") for node in as_tuple(arguments.option("labels", ()))
    ]
    if labels and len(labels) != len(ranges):
        raise Refusal(
            f"There are {len(ranges)} bins, so they need {len(ranges)} labels, not {len(labels)}."
        )
    codes = np.searchsorted(cuts, column.values, side="right" if closed == "left" else "left")
    binned = categories(np.where(column.is_blank, np.nan, codes), labels or ranges, ordered=True)
    said = [f"{quoted(label)} ({each})" for label, each in zip(labels, ranges, strict=False)]
    wording = f"{len(ranges)} bins of {subject_of(column)}{how}: {listed(said or ranges)}"
    return Computed(binned, column.name and wording)


def _spelled_cuts(column: Column, cuts: Floats) -> list[str]:
    """Return the cut points with the fewest digits that put every value in the same bin."""
    if column.is_date:
        return column.spelled(cuts)
    values = np.sort(column.values)

    def places(points: Floats) -> list[list[int]]:
        return [values.searchsorted(points, side).tolist() for side in ("left", "right")]

    for digits in range(6, 16):
        rounded = np.array([float(f"{cut:.{digits}g}") for cut in cuts])
        if (np.diff(rounded) > 0).all() and places(rounded) == places(cuts):
            break
    return [plain_number(cut) for cut in rounded]


def _ranges(cuts: Sequence[str], *, includes_lower_end: bool) -> list[str]:
    if includes_lower_end:
        inner = [f"{low} to < {high}" for low, high in pairwise(cuts)]
        return [f"< {cuts[0]}", *inner, f"≥ {cuts[-1]}"]
    inner = [f"> {low} to {high}" for low, high in pairwise(cuts)]
    return [f"≤ {cuts[0]}", *inner, f"> {cuts[-1]}"]


def _recode(arguments: Arguments) -> Computed:
    """Values that are not listed stay as they are, or become `others`. An empty text is missing."""
    node, *given = arguments.take(2, None, "others")
    column, others = arguments.column(node), arguments.call.options.get("others")
    if isinstance(column, Column) and column.is_date:
        raise Refusal("Dates cannot be recoded. Use bins, or take a part of the date.")
    if not isinstance(others, float | str | None):
        raise arguments.mistake("a number or a text for others")
    if isinstance(column, Text):
        codes, olds = column.cells.codes, list(column.cells.categories)
    else:
        codes, distinct = pd.factorize(column.values, sort=True)
        olds = distinct.tolist()
    new_of = _pairs(arguments, column, given)
    # The code of a missing value is -1, which finds the last of these.
    news = [
        *(new_of.get(old, old if others is None else others) for old in olds),
        new_of.get("", ""),
    ]

    if not any(isinstance(new, str) and new for new in news):
        recoded: Column | Text = numbers(np.array([np.nan if n == "" else n for n in news])[codes])
    else:
        words = [_word(new) for new in news]
        if isinstance(column, Column) and others is None:  # codes that stay keep their labels
            for k, label in enumerate(column.spelled(distinct)):
                words[k] = words[k] if olds[k] in new_of else label
        # The groups keep their order, unless every one of them is listed.
        listing = map(_word, new_of.values()) if new_of.keys() >= {*olds} else ()
        order = list(dict.fromkeys(filter(None, [*listing, *words])))
        place = {word: float(k) for k, word in enumerate(order)}
        recoded = categories(np.array([place.get(word, np.nan) for word in words])[codes], order)
    changes = [f"{_said(old)} became {_said(new)}" for old, new in new_of.items()]
    changes += [] if others is None else [f"all other values became {_said(others)}"]
    is_brief = column.name and len(changes) <= _MOST_PAIRS_SAID
    wording = f"a copy of {subject_of(column)} in which {listed(changes)}"
    return Computed(recoded, wording if is_brief else "")


def _pairs(
    arguments: Arguments, column: Column | Text, given: Sequence[Node]
) -> dict[float | str, float | str]:
    new_of: dict[float | str, float | str] = {}
    for pair in given:
        match pair:
            case Operation("->", (olds, float() | str() as new)):
                for old in (_old_value(arguments, column, each) for each in as_tuple(olds)):
                    if new_of.setdefault(old, new) != new:
                        raise Refusal(f"The value {_said(old)} is recoded in two different ways.")
            case _:
                raise arguments.mistake("pairs of an old value and a new value")
    return new_of


def _old_value(arguments: Arguments, column: Column | Text, node: Node) -> float | str:
    if node == "":
        return ""
    if isinstance(column, Column):
        return _value_in(column, node, arguments)
    if not isinstance(node, float | str):
        raise arguments.mistake("each old value in quotation marks")
    require_word(column, word := _word(node))
    return word


def require_word(text: Text, word: str) -> None:
    """Refuse a word that a column does not have, since it is probably misspelt."""
    if text.name and word not in text.cells.categories:
        raise Refusal(
            f"{quoted(text.name)} does not contain the value {quoted(word)}. Its values are "
            f"{quoted(*text.cells.categories[:50])}."
        )


def _word(value: float | str) -> str:
    return value if isinstance(value, str) else f"{value:z.15g}"


def _said(value: float | str) -> str:
    return (
        plain_number(value) if isinstance(value, float) else quoted(value) if value else "missing"
    )


def _rows(arguments: Arguments) -> Computed:
    [node], table = arguments.take(1, 1), arguments.table
    is_selected = table.rows_in(RowSet.parse(arguments.text(node, "the rows")))
    wording = f"a group of {counted(int(is_selected.sum()), 'selected row')} against the other rows"
    return Computed(categories(is_selected.astype(float), ["Other", "Selected"]), wording)


FUNCTIONS = {
    "bins": Function(_bins, 'bins(age, 18, 65, labels=["child", "adult", "senior"])'),
    "quantile_bins": Function(_quantile_bins, "quantile_bins(age, 4)"),
    "equal_bins": Function(_equal_bins, "equal_bins(age, 4)"),
    "recode": Function(_recode, 'recode(sex, 1 -> "male", 2 -> "female")'),
    "rows": Function(_rows, 'rows("3,7-9")'),
}
