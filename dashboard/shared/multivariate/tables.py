"""Cells and phrases that name the variables of a table of loadings."""

from collections.abc import Sequence

import numpy as np

from ....engine.arrays import Floats
from ....engine.errors import listed
from ...core.formatting import format_decimal
from ...core.view import Cell
from ...plots.arranging import shortened


def name_cell(name: str, most: int = 22, colour: str = "") -> Cell:
    """Return a cell with a shortened name, which shows the whole name when it is pointed at."""
    return Cell(shortened(name, most), hint=name, colour=colour)


def bold_if(is_notable: bool | np.bool_, text: str) -> Cell:
    return Cell(text, "strong" if is_notable else "")


def list_largest(names: Sequence[str], loadings: Floats, most: int) -> str:
    """List the variables with the largest loadings, without any below half of the very largest."""
    sizes = np.abs(loadings)
    largest = np.argsort(-sizes.round(8), kind="stable")[:most]
    largest = largest[sizes[largest] >= sizes.max() / 2]
    return listed([f"{shortened(names[j])} ({format_decimal(loadings[j])})" for j in largest])
