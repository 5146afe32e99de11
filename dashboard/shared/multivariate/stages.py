"""Stages that any multivariate lab can list. They read its `columns` and its `rows`."""

from collections.abc import Sequence

from ....datasets import Table
from ....engine import Notice, Refusal
from ....engine.arrays import Indices
from ....engine.demos import FactorStructure, Population
from ....engine.results import RowsUsed
from ...plots.arranging import drawn_rows
from .colouring import Colouring, colouring
from .unticked import left_out


def drawn(rows: RowsUsed) -> Indices:
    """The positions, among the rows used, of those that a scatterplot shows."""
    return drawn_rows(rows.used)


def colours(table: Table, colour: str, rows: RowsUsed) -> Colouring:
    return colouring(table, colour, rows.kept)


def unticked_notices(table: Table, columns: Sequence[str]) -> list[Notice]:
    return left_out(table, columns, table.first_variables())


def population(table: Table, noise: float | None, columns: Sequence[str]) -> Population:
    """The model from which these columns were simulated."""
    if not isinstance(table.truth, FactorStructure) or noise is None:
        raise Refusal("These variables were not simulated from a factor model.")
    return table.truth.population(noise, [list(table.columns).index(name) for name in columns])
