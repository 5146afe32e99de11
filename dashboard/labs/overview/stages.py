"""The analysis that all views of the overview share."""

from collections import Counter

import numpy as np

from .... import engine
from ....datasets import Column, Table
from ....datasets.names import is_named_like_a_calendar_unit
from ....datasets.roles import is_label, is_time
from ....engine.errors import quoted
from ....engine.overview.ranking import MOST_COLUMNS
from ....engine.results import CurveRanking, MissingPatterns, RankedPair, RowsUsed
from ....engine.terms.codes import are_group_codes
from ...core.graph import as_literal

MOST_PAIRS = 100


def rows(table: Table) -> RowsUsed:
    """No row is dropped, because each pair uses all the rows that have both of its values."""
    return RowsUsed(np.ones(table.rows, dtype=bool))


def group_codes(table: Table) -> list[str]:
    """The columns whose numbers only name groups, such as the diets 1 to 4."""
    few = [column for column in table.columns.values() if column.groups and not is_time(column)]
    alike = Counter(column.levels for column in table.columns.values())
    return [c.name for c in few if are_group_codes(c.name, c.values, alike[c.levels])]


def measurements(table: Table, group_codes: list[str]) -> list[str]:
    """The columns that vary, without those that only number the rows, subjects or groups.

    A computed column is left out too, since it would be related to its own sources.
    """
    if table.is_matrix:
        table.observations([])  # It refuses, and names the lab that accepts a matrix.
    varying = [column for column in table.columns.values() if column.levels > 1]
    if not varying:
        raise engine.Refusal(
            f"An overview needs a column of numbers or dates that varies, and "
            f"{quoted(table.title)} has none. Choose other data."
        )
    kept = [column for column in varying if not _is_identifier(column)]
    amounts = [column for column in kept if column.name not in {*group_codes, *table.derived}]
    return [column.name for column in (amounts if len(amounts) > 1 else kept or varying)]


def _is_identifier(column: Column) -> bool:
    return not is_time(column) and (column.is_counter or is_label(column.name))


@as_literal
def ranked_columns(measurements: list[str]) -> list[str]:
    return measurements[:MOST_COLUMNS]


@as_literal
def times(table: Table, ranked_columns: list[str]) -> list[str]:
    """The columns that say when a row was observed. They are predictors, and never responses."""
    return [name for name in ranked_columns if _says_when(table.columns[name])]


def _says_when(column: Column) -> bool:
    """A column that is only named like a time may be a response, such as a reaction time."""
    if column.is_date or is_named_like_a_calendar_unit(column.name):
        return True
    # The times of a series rise, and those of repeated measurements start again for each subject.
    return is_time(column) and bool(np.mean(np.diff(column.values) < 0) < 0.3)


def ranking(table: Table, ranked_columns: list[str], scale: str, times: list[str]) -> CurveRanking:
    """A straight line and a curve for each ordered pair of columns."""
    data = {name: table.column(name).values for name in ranked_columns}
    return engine.rank_curves(data, scale, times=times)


def pairs(ranking: CurveRanking, gain: float) -> list[RankedPair]:
    """The curved pairs come first, and then those that a straight line fits best."""
    return ranking.ranked(gain, most=MOST_PAIRS)


def curved_count(ranking: CurveRanking, gain: float) -> int:
    return int(ranking.is_curved(gain).sum())


def patterns(table: Table) -> MissingPatterns:
    return engine.missing_patterns({name: each.is_blank for name, each in table.every.items()})
