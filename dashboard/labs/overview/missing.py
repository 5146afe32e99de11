"""Which columns have missing values, and which are missing together."""

import numpy as np

from ....datasets import Table
from ....engine.errors import counted, quoted
from ....engine.results import MissingPatterns
from ...core.formatting import format_percent
from ...core.record import Columns, ExportedTable, Results, named, paragraph
from ...core.view import Cell, ResultTable, View
from ...plots.arranging import shortened
from .pattern_plot import pattern_plot

TITLE = "Missing values"
LEAD = (
    "A pattern says which values of a row are missing. Columns that are missing together often "
    "have a common cause."
)
_FORMULA = r"\text{share} = \text{missing values} \,/\, \text{rows}"
_LAYOUT = '"patterns counts" 1fr / 1.85fr 1fr'
_PATTERNS_SHOWN, _PATTERNS_REPORTED, _COLUMNS_LISTED = 14, 100, 200


def requirement(table: Table | None = None) -> str:
    if table and not any(column.is_blank.any() for column in table.every.values()):
        return "This view needs a table with missing values, and this table has none."
    return ""


def view(patterns: MissingPatterns) -> View:
    rows = [
        [Cell(shortened(name), hint=name), Cell(f"{n:,}"), Cell(format_percent(n / patterns.rows))]
        for name, n in list(patterns.missing.items())[:_COLUMNS_LISTED]
    ]
    counts = ResultTable("counts", "Missing values by column", ["Column", "Missing", "Share"], rows)
    plot = pattern_plot(patterns, _PATTERNS_SHOWN, longest_name=22)
    return View([plot], _LAYOUT, _reading(patterns), _FORMULA, [counts])


def _reading(patterns: MissingPatterns) -> str:
    name, most = next(iter(patterns.missing.items()))
    lost = patterns.rows - patterns.complete_rows
    together = np.flatnonzero(patterns.patterns[:_PATTERNS_SHOWN].sum(axis=1) > 1)
    pair = ""
    if len(together):
        names = np.array(patterns.names)[patterns.patterns[together[0]]].tolist()
        pair = (
            f"The commonest pattern with several missing values lacks {quoted(*names)}, in "
            f"{counted(int(patterns.counts[together[0]]), 'row')}."
        )
    return paragraph(
        f"A method that needs all the columns would lose {lost:,} of the {patterns.rows:,} rows "
        f"({format_percent(lost / patterns.rows)}).",
        f"{quoted(name)} has the most missing values ({most:,})."
        if len(patterns.missing) > 1
        else f"Only {quoted(name)} has missing values.",
        pair,
    )


def results(patterns: MissingPatterns) -> Results:
    commonest = zip(patterns.patterns[:_PATTERNS_REPORTED], patterns.counts, strict=False)
    found = [{"missing": np.array(patterns.names)[which], "rows": n} for which, n in commonest]
    return {"complete_rows": patterns.complete_rows, "missing": patterns.missing, "patterns": found}


def methods(patterns: MissingPatterns) -> str:
    return (
        f"Values were missing in {named([*patterns.missing])}, and "
        f"{counted(patterns.complete_rows, 'row')} had no missing value. The patterns of missing "
        f"values were counted over {counted(len(patterns.names), 'column')}."
    )


def exports(patterns: MissingPatterns) -> list[ExportedTable]:
    commonest = patterns.patterns[:_PATTERNS_REPORTED].astype(int)
    columns: Columns = [("Rows", patterns.counts[:_PATTERNS_REPORTED])]
    columns += zip(patterns.names, commonest.T, strict=True)
    note = "A 1 marks a missing value, and a 0 marks a value that is present."
    return [
        ExportedTable("missing_patterns", "Patterns of missing values", columns, note),
    ]
