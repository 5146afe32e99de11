"""The settings and the views of canonical correlation."""

from collections.abc import Sequence

from ....datasets import Table
from ....engine import CanonicalCorrelations
from ...core.brush import Brush
from ...core.column_settings import MOST_CHOSEN, ColumnNames, kept_apart
from ...core.lab import Lab
from ...core.settings import Count, Fields
from ...shared.multivariate import groups, supplementary, supplementary_rows
from ...shared.multivariate import stages as shared_stages
from ...shared.multivariate.colouring import colour_setting
from . import further, linked, pair, path, permutations, scatter, sizes, stages, tables
from .ridge import ridge_setting


def _first_set(table: Table, side: int, taken: Sequence[str] | None) -> tuple[str, ...]:
    for names in (table.first_sets()[side], table.first_variables()):
        if free := [name for name in names if name not in (taken or ())]:
            break
    return tuple(free[:MOST_CHOSEN])


def pair_count(cca: CanonicalCorrelations) -> int:
    return cca.count


def chooses_a_pair() -> bool:
    return True


def along_with(moved: Fields, left: Sequence[str] | None, right: Sequence[str] | None) -> Fields:
    """A column that is ticked in one set leaves the other."""
    return kept_apart(moved, left=left, right=right)


class CcaLab(Lab):
    key = "cca"
    title = "Canonical correlation"
    short_title = "CCA"
    example = "sim-twosets"
    stages = [shared_stages, supplementary_rows, stages]
    views = {
        "pair": (scatter, groups, sizes, pair),
        "linked": (scatter, linked),
        "tables": (sizes, tables),
        "chance": permutations,
        "ridge": (sizes, path),
        "supplementary": (scatter, groups, supplementary, further),
    }

    left = ColumnNames(
        "Left set",
        "The first set of variables. A variable can be in only one set.",
        first=lambda table, right: _first_set(table, 0, right),
    )
    right = ColumnNames(
        "Right set",
        "The second set of variables. An observation with a missing value in either set is left "
        "out.",
        first=lambda table, left: _first_set(table, 1, left),
    )
    pair = Count(
        "Canonical pair",
        "The pair of canonical variates to show. The first pair has the largest correlation.",
        1,
        MOST_CHOSEN,
        default=1,
        follows=["data"],
        ceiling=pair_count,
        when=chooses_a_pair,
    )
    ridge = ridge_setting()
    colour = colour_setting()
    brush = Brush(
        "The box, on the plot of one pair, that selects observations.", ["data", "left", "right"]
    )
