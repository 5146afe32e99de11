"""Supplementary observations, which PCA and CCA plot but do not fit. A lab gives `is_active`."""

import numpy as np

from ....datasets import Question, RowSet, Table
from ....engine import Notice
from ....engine.arrays import Floats, Indices, Mask
from ....engine.errors import counted, quoted
from ....engine.results import RowsUsed
from ...core.graph import Variant, switch
from ...core.record import RowValues
from ...core.selection import Selection
from ...plots.marks import Points
from .plots import squares_over
from .rows_table import row_names

SETTINGS = {
    "supplementary_rows": Selection(
        "Supplementary observations",
        "The rows that are plotted, but take no part in the fit.",
        refits=True,
    )
}
_MOST_NAMED = 3


@switch
def is_supplementary(supplementary_rows: RowSet | None) -> Variant:
    return _listed if supplementary_rows else _none


def _none() -> None:
    return None


def _listed(table: Table, supplementary_rows: RowSet) -> Mask | None:
    """Whether each row of the table is left out of the fit."""
    return supplementary_rows.holds(table.row_numbers(np.arange(table.rows)))


def supplementary_at(is_active: Mask) -> Indices:
    """The positions of the supplementary observations among the rows used."""
    return np.flatnonzero(~is_active)


def supplementary_notices(table: Table, rows: RowsUsed, supplementary_at: Indices) -> list[Notice]:
    if not (count := len(supplementary_at)):
        return []
    subject = counted(count, "observation")
    if count <= _MOST_NAMED and table.naming:
        subject = quoted(*row_names(table, rows, supplementary_at))
    verb, they, them = ("is", "it", "it") if count == 1 else ("are", "they", "them")
    message = f"{subject} {verb} supplementary, so {they} {verb} plotted but not fitted."
    answers = {"": f"make {them} active again"}
    return [Question("supplementary_rows", message, (), "supplementary_rows", answers)]


def selection_offer(row_numbers: Indices, picked: Mask, is_active: Mask) -> list[Notice]:
    """A button that makes the selected observations supplementary."""
    if not (picked & is_active).any():
        return []
    message = "A supplementary observation stays on the plot, but does not affect the fit."
    answers = {str(RowSet(row_numbers[picked | ~is_active])): "make the selection supplementary"}
    return [Question("could_be_supplementary", message, (), "supplementary_rows", answers)]


def supplementary_methods(row_numbers: Indices, supplementary_at: Indices) -> str:
    if not (count := len(supplementary_at)):
        return ""
    which = ""
    if count <= 2 * _MOST_NAMED:
        numbers = ", ".join(map(str, row_numbers[supplementary_at]))
        which = f" ({'row' if count == 1 else 'rows'} {numbers})"
    return (
        f"Of the observations, {count:,}{which} {'was' if count == 1 else 'were'} supplementary. "
        f"The means, standard deviations and weights were estimated from the other "
        f"{len(row_numbers) - count:,}, and then applied to all."
    )


def supplementary_points(
    places: Floats, row_numbers: Indices, supplementary_at: Indices
) -> list[Points]:
    """Squares over the supplementary observations, for a view that has the stage `places`."""
    return squares_over(places.__getitem__, row_numbers, supplementary_at)


def exported_row_values(exported_row_values: RowValues, is_active: Mask) -> RowValues:
    return exported_row_values | ({} if is_active.all() else {"Supplementary": ~is_active})
