"""The names that a lab of your own needs. `docs/dashboards.md` has an example."""

from ..engine import Notice, Refusal
from ..engine.rows import RowsUsed, complete_rows
from .core.column_settings import ColumnName, ColumnNames, ExtraColumn, GroupName
from .core.graph import switch
from .core.lab import Lab
from .core.record import ExportedTable
from .core.settings import Amount, Choice, Count, Flag, Pick, Position, Positive, Seed
from .core.view import Cell, ResultTable, SliderRange, View
from .plots import theme
from .plots.marks import (
    Axis,
    Band,
    Bars,
    Bubbles,
    Heatmap,
    Labels,
    Levels,
    Line,
    Members,
    Plot,
    Points,
    Region,
    Rules,
    Segments,
    limits,
)
from .shared.far_values import column_axis

__all__ = [
    "Amount",
    "Axis",
    "Band",
    "Bars",
    "Bubbles",
    "Cell",
    "Choice",
    "ColumnName",
    "ColumnNames",
    "Count",
    "ExportedTable",
    "ExtraColumn",
    "Flag",
    "GroupName",
    "Heatmap",
    "Lab",
    "Labels",
    "Levels",
    "Line",
    "Members",
    "Notice",
    "Pick",
    "Plot",
    "Points",
    "Position",
    "Positive",
    "Refusal",
    "Region",
    "ResultTable",
    "RowsUsed",
    "Rules",
    "Seed",
    "Segments",
    "SliderRange",
    "View",
    "column_axis",
    "complete_rows",
    "limits",
    "switch",
    "theme",
]
