"""Rows that sum up the others."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow.compute as pc

from ...engine.arrays import Floats, Mask
from ...engine.errors import counted, quoted
from ..questions import Ambiguity, Question
from .grid import Grid
from .values import Values, matches

_LABEL = re.compile(
    r"(?i)((grand|overall|column) )?(totals?|sum|mean|average|avg|median|sd|std\.?( ?dev\.?)?|count"
    r"|min(imum)?|max(imum)?|all|overall|summe|gesamt(summe)?|insgesamt|mittelwert|totaal|totale"
    r"|totalt|somme|moyenne|suma|summa|razem|итого|всего|合計|合计|总计|합계)( ?\(.*\))?:?"
    r"|totals? .*|.* total"
)
_SUBTOTAL = r"(?i)^(sub-? ?total|(grand )?totals?:?$)"
_ALSO_NAMES = {"max": np.max, "min": np.min, "sd": lambda v: np.std(v, ddof=1), "count": len}
"""A person may be called Max, so these labels count only if the numbers agree."""
_MOST_AT_THE_END, _LEAST_SUMMED = 6, 4


def summary_rows(
    grid: Grid, parsed: Sequence[Values | None], name: str, totals: str | None
) -> Mask:
    """The rows to leave out. They are never left out, or kept, without the user's word."""
    found = np.zeros(count := len(grid.lines), dtype=bool)
    if totals == "keep":
        return found
    seen = ""
    numbers = [v.ways[v.best_ways()[0]] for v in parsed if v and v.option == "decimal"]
    for row in range(count - 1, max(count - 1 - _MOST_AT_THE_END, 0), -1):
        if not (labels := _labels(grid, row)):
            break
        found[row], seen = True, f"is marked {quoted(labels[0])}"
        statistic = _ALSO_NAMES.get(labels[0].lower())
    if found.sum() == 1 and statistic and not _ends_in(statistic, numbers):
        found[:], seen = False, ""
    if not seen and _adds_up(numbers):
        found[-1], seen = True, "holds the sums of the rows above it"
    for cells, values in zip(grid.columns[:3], parsed, strict=False):
        if values and values.count == values.is_filled.sum():  # it has no words to search
            continue
        marked = matches(cells, _SUBTOTAL)
        if (marked & ~found).any() and marked.mean() < 0.5:
            found |= marked
            seen = f"is marked {quoted(cells[int(marked.argmax())].as_py())}"
    if totals == "drop" or not seen:
        return found
    others = int(found.sum()) - 1
    row = int(found.argmax())
    place = f"Row {row + 1:,} of {quoted(name)} (line {grid.lines[row]:,} of the file)"
    message = f"{place} {seen}, so it looks like a total"
    message += f", as do {counted(others, 'later row')}." if others else "."
    them = "them" if others else "it"
    answers = {"drop": f"leave {them} out", "keep": f"keep {them} as data"}
    raise Ambiguity(Question("totals", message, option="totals", answers=answers))


def _labels(grid: Grid, row: int) -> list[str]:
    """A row's words like “Total”, unless they are levels that other rows have too."""
    cells = zip(grid.columns, grid.row(row), strict=True)
    return [
        cell
        for column, cell in cells
        if _LABEL.fullmatch(cell) and pc.equal(column, cell).true_count == 1
    ]


def _ends_in(statistic: Any, numbers: Sequence[Floats]) -> bool:
    """Whether most of the last row's numbers are this statistic of the rows above."""
    columns = [v[np.isfinite(v)] for v in numbers if np.isfinite(v[-1])]
    agree = [np.isclose(v[-1], statistic(v[:-1]), rtol=0.02) for v in columns if len(v) > 2]
    return 2 * sum(agree) > len(agree)


def _adds_up(numbers: Sequence[Floats]) -> bool:
    """Whether most of the last row's numbers are their columns' sums, as far as rounding allows."""
    verdicts = []
    for values in numbers:
        above = values[:-1][np.isfinite(values[:-1]) & (values[:-1] != 0)]
        if np.isfinite(values[-1]) and len(above) >= _LEAST_SUMMED:
            # A sum that lies among the other values may be one of them by chance.
            stands_out = abs(values[-1]) > 1.5 * np.abs(above).max()
            # In a series that doubles, each value is about the sum of those before it.
            doubles = np.allclose(values[-3:], 2 * values[-4:-1], rtol=0.01)
            is_sum = bool(np.isclose(values[-1], above.sum(), rtol=1e-3))
            if is_sum == stands_out and not doubles:
                verdicts.append(is_sum)
    return 2 * sum(verdicts) >= max(len(verdicts), 1)
