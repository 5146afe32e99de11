"""Finds rows of totals, means and other summaries in a table."""

import math
import re
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pyarrow.compute as pc

from ...engine.arrays import Floats, Mask
from ...engine.errors import counted, quoted
from ..questions import Ambiguity, Question
from ..reading import Reading
from .grid import Grid
from .values import Values, matches

_LABEL = re.compile(
    r"(?i)((grand|overall|column) )?(totals?|sum|mean|average|avg|median|n|count|sd|sem|variance"
    r"|(std?\.?|standard) ?(dev(iation|\.)?|err(or|\.)?)|std\.?"
    r"|min(imum)?|max(imum)?|all|overall|summe|gesamt(summe)?|insgesamt|mittelwert|totaal|totale"
    r"|totalt|somme|moyenne|suma|summa|razem|итого|всего|合計|合计|总计|합계)( ?\(.*\))?:?"
    r"|totals? .*|.* total"
)
_SUBTOTAL = r"(?i)^(sub-? ?total|(grand )?totals?:?$)"
_ALSO_NAMES = {"max": max, "min": min, "sd": partial(np.std, ddof=1), "count": len, "n": len}
"""A person may be called Max, so these labels count only if the numbers agree."""
_MOST_AT_THE_END, _LEAST_SUMMED = 6, 4


def summary_rows(grid: Grid, parsed: Sequence[Values | None], name: str, reading: Reading) -> Mask:
    """Return the summary rows to leave out. The user is asked before any is dropped or kept."""
    found = np.zeros(count := len(grid.lines), dtype=bool)
    if reading.totals == "keep":
        return found
    seen = ""
    numbers = [v.likeliest(reading.decimal) for v in parsed if v and v.option == "decimal"]
    # A block of summaries may also hold some whose labels are not known here.
    labels = [_label(grid, row) for row in range(max(count - _MOST_AT_THE_END, 1), count)]
    while labels and not (labels[0] and 2 * labels.count("") < len(labels)):
        del labels[0]
    statistic = _ALSO_NAMES.get(labels[0].lower()) if len(labels) == 1 else None
    if labels and (not statistic or _ends_in(statistic, numbers)):
        found[-len(labels) :], seen = True, f"is labelled {quoted(labels[0])}"
    elif _adds_up(numbers):
        found[-1], seen = True, "contains the sums or the means of the rows above it"
    for cells, values in zip(grid.columns[:3], parsed, strict=False):
        if values and values.count == values.is_filled.sum():  # it has no words to search
            continue
        marked = matches(cells, _SUBTOTAL)
        if (marked & ~found).any() and marked.mean() < 0.5:
            found |= marked
            seen = f"is labelled {quoted(cells[int(marked.argmax())].as_py())}"
    if reading.totals == "drop" or not seen:
        return found
    others = int(found.sum()) - 1
    row = int(found.argmax())
    place = f"Row {row + 1:,} of {quoted(name)} (line {grid.lines[row]:,} of the file)"
    message = f"{place} {seen}, so it looks like a total"
    message += f", and the same is true of {counted(others, 'later row')}." if others else "."
    them = "them" if others else "it"
    answers = {"drop": f"leave {them} out", "keep": f"keep {them} as data"}
    raise Ambiguity(Question("totals", message, option="totals", answers=answers))


def _label(grid: Grid, row: int) -> str:
    """A row's word like “Total”, unless it is a level that other rows have too."""
    for column, cell in zip(grid.columns, grid.row(row), strict=True):
        if _LABEL.fullmatch(cell) and pc.equal(column, cell).true_count == 1:
            return cell
    return ""


def _ends_in(statistic: Any, numbers: Sequence[Floats]) -> bool:
    """Whether most of the last row's numbers are this statistic of the rows above."""
    columns = [v[np.isfinite(v)] for v in numbers if np.isfinite(v[-1])]
    agree = [np.isclose(v[-1], statistic(v[:-1]), rtol=0.02) for v in columns if len(v) > 2]
    return 2 * sum(agree) > len(agree)


def _adds_up(numbers: Sequence[Floats]) -> bool:
    """Whether most of the last row's numbers are their columns' sums or means."""
    verdicts = []
    for values in numbers:
        is_summed = np.isfinite(values[:-1]) & (values[:-1] != 0)
        above = values[:-1] if is_summed.all() else values[:-1][is_summed]
        if np.isfinite(values[-1]) and len(above) >= _LEAST_SUMMED:
            # A sum that lies among the other values may be one of them by chance.
            stands_out = abs(values[-1]) > 1.5 * max(above.max(), -above.min())
            # In a series that doubles, each value is about the sum of those before it.
            doubles = np.allclose(values[-3:], 2 * values[-4:-1], rtol=0.01)
            is_sum = bool(np.isclose(values[-1], above.sum(), rtol=1e-3))
            # A value may be the mean by chance, but then it has no more digits than the others.
            mean = above.mean() if is_summed.all() else np.nanmean(values[:-1])
            is_mean = math.isclose(values[-1], mean, rel_tol=1e-6)
            is_mean = is_mean and all(len(str(v)) < len(str(values[-1])) for v in above[-50:])
            if is_mean or (is_sum == stands_out and not doubles):
                verdicts.append(is_mean or is_sum)
    return 2 * sum(verdicts) >= max(len(verdicts), 1)
