"""What is known about simulated columns."""

from collections.abc import Sequence

from ....datasets import Table
from ....engine.demos import FactorStructure, Population


def population_of(table: Table, noise: float | None, names: Sequence[str]) -> Population | None:
    """Return the truth about some columns, if they are simulated from factors."""
    if not isinstance(table.truth, FactorStructure) or noise is None:
        return None
    return table.truth.population(noise, [list(table.columns).index(name) for name in names])
