"""The stages that the page asks every lab for. A lab also writes `rows` and `view`.

    def rows(...) -> RowsUsed    which rows of the table were used
    def view(...) -> View        the plots, the tables and the reading

A view's module can also write `requirement`. It returns a sentence on what the view needs, or ""
if the view can be shown. It may read only the lab's own stages, since other views ask it too.
"""

from collections.abc import Collection, Mapping

import numpy as np

from ...datasets import RowSet, Table
from ...engine import Notice
from ...engine.arrays import Indices, Mask
from ...engine.results import RowsUsed
from .plot_settings import AxisNames
from .record import ExportedTable, Results, RowValues
from .settings import Fields
from .view import Comparison

SETTINGS = {
    "log_axes": AxisNames(
        "Log axes",
        "The axes to draw on a logarithmic scale. The analysis still uses the original values.",
        section="plot",
        follows=["data"],
    )
}


def results() -> Results:
    """The numbers that `smoothlab run` prints. The exported script is the source of this stage."""
    return {}


def notices() -> list[Notice]:
    return []


def methods() -> str:
    """Sentences for a paper, in the past tense. The export adds those on the data and on n."""
    return ""


def exports() -> list[ExportedTable]:
    """Tables for export, besides those on the screen."""
    return []


def row_values() -> RowValues:
    """Fitted values, scores and the like, with one value for each row used.

    The user can send them to the table. A script then holds the source of this stage.
    """
    return {}


def exported_row_values(row_values: RowValues, picked: Mask) -> RowValues:
    """The same for the exported table of rows, which can also have what only explains a plot."""
    return {**row_values, "Picked": picked} if picked.any() else row_values


def row_numbers(table: Table, rows: RowsUsed) -> Indices:
    """The number in the file of each row that was used."""
    return table.row_numbers(np.flatnonzero(rows.kept))


def picked(row_numbers: Indices, selection: RowSet | None) -> Mask:
    """Which of the rows used are selected."""
    return selection.holds(row_numbers) if selection else np.zeros(len(row_numbers), dtype=bool)


def kept_when_pinned() -> object:
    """What `against_pinned` needs to know of a pinned result."""
    return None


def against_pinned(pinned: object) -> Comparison | None:
    """A comparison with the `pinned` result, beyond the grey marks in the plots."""
    return None


def along_with(moved: Fields) -> Fields:
    """Other settings to change when the user has `moved` a control, so that the plot is steady."""
    return {}


def giving_way(named: Collection[str]) -> Mapping[str, object]:
    """New values for settings that would contradict the `named` ones. None chooses one afresh."""
    return {}


def in_step(named: Collection[str]) -> Mapping[str, object]:
    """New values for settings that stand for each other, after the `named` ones were set."""
    return {}


def conflicts(named: Collection[str]) -> list[str]:
    """A sentence on any `named` settings that cannot be given together."""
    return []
