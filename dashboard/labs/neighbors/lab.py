"""The columns and the views of the neighbours lab."""

from ....datasets import Table
from ...core.column_settings import ColumnName
from ...core.lab import Lab
from . import building, curse, dimension, measured, pictures, plane, recall, searching


def _first_column(table: Table, taken: str | None) -> str | None:
    names = [*table.suggested.pair, *table.first_variables(), *table.columns]
    return next((name for name in names if name != taken), None)


class NeighborsLab(Lab):
    key = "neighbors"
    title = "Neighbours"
    example = "sim-additive"
    views = {
        "search": (plane, pictures, searching),
        "build": (plane, building),
        "dimension": dimension,
        "recall": recall,
        "curse": curse,
        "measured": measured,
    }

    x = ColumnName(
        "x",
        "The column on the horizontal axis.",
        swaps="y",
        first=lambda table, y: _first_column(table, y),
    )
    y = ColumnName(
        "y",
        "The column on the vertical axis.",
        swaps="x",
        first=lambda table, x: _first_column(table, x),
    )
