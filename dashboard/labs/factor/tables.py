"""Helpers for the tables that several views export."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ....engine.arrays import Floats
from ...core.record import Columns, ExportedTable, RowValues
from ...plots.abridged import Abbreviation
from ...plots.arranging import cut_apart

_SHORTEST_HEADING, _LONGEST_HEADING = 5, 18


def width_of(factor_names: Sequence[str], most: int = _LONGEST_HEADING) -> int:
    """Return the characters that columns of loadings need, if no heading has more than `most`."""
    return sum(min(max(len(name), _SHORTEST_HEADING), most) for name in factor_names)


def headings(factor_names: Sequence[str], room: int) -> list[str]:
    """Return the names as column headings, cut until they fit in `room` characters together."""
    most = _LONGEST_HEADING
    while most > _SHORTEST_HEADING and width_of(factor_names, most) > room:
        most -= 1
    return list(map(Abbreviation, cut_apart(factor_names, most), factor_names))


def noted(tables: Iterable[ExportedTable], note: str) -> list[ExportedTable]:
    """Return the tables with this note under each."""
    return [replace(table, note=note) for table in tables]


def by_factor(factor_names: Sequence[str], matrix: Floats, prefix: str = "") -> Columns:
    """Return a matrix's columns, each headed by the name of its factor."""
    return [(prefix + name, column) for name, column in zip(factor_names, matrix.T, strict=True)]


def score_columns(factor_names: Sequence[str], scores: Floats, scoring: str) -> RowValues:
    """Return factor scores under column names that begin with any name that the user gave."""
    kind = "regression" if scoring == "regression" else "Bartlett"
    return {
        f"{kind.capitalize()} score {name}" if name == f"F{k}" else f"{name} ({kind} score)": column
        for k, (name, column) in enumerate(by_factor(factor_names, scores), start=1)
    }
