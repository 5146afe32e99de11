"""The analysis that all views of canonical correlation share."""

from collections.abc import Sequence

import numpy as np

from .... import engine
from ....datasets import Table
from ....engine import CanonicalCorrelations, Notice
from ....engine.errors import counted
from ....engine.results import RowsUsed
from ...core.record import (
    Columns,
    ExportedTable,
    Results,
    RowValues,
    describe_dates,
    named,
    paragraph,
)
from ...shared.multivariate.record import fields_of, numbered
from ...shared.multivariate.unticked import left_out

_BY_COLUMN = {
    "weights": "Raw canonical weights, for the centred variables",
    "standardised_weights": "Standardised canonical weights",
    "loadings": "Loadings: correlations with the set’s own variates",
    "cross_loadings": "Cross-loadings: correlations with the other set’s variates",
}


def cca(table: Table, left: Sequence[str], right: Sequence[str]) -> CanonicalCorrelations:
    return engine.cca(table.observations(left), table.observations(right), left, right)


def columns(left: Sequence[str], right: Sequence[str]) -> list[str]:
    return [*left, *right]


def rows(cca: CanonicalCorrelations) -> RowsUsed:
    return cca.rows


def pair_index(cca: CanonicalCorrelations, pair: int) -> int:
    """The pair that is shown, counted from 0."""
    if pair > cca.count:
        raise engine.Refusal(
            f"These sets have {counted(cca.count, 'pair')}, not {pair}. Choose a lower number."
        )
    return pair - 1


def notices(cca: CanonicalCorrelations, table: Table, columns: Sequence[str]) -> list[Notice]:
    first_left, first_right = table.first_sets()
    return [*cca.notices, *left_out(table, columns, [*first_left, *first_right])]


def results(cca: CanonicalCorrelations) -> Results:
    fields = "names", "weights", "standardised_weights", "loadings", "cross_loadings"
    fields_of_a_set = *fields, "shares", "redundancy"
    return {
        "correlations": cca.correlations,
        "wilks": [test.as_dict() for test in cca.wilks],
        "bartlett": [test.as_dict() for test in cca.bartlett],
        "left": {field: getattr(cca.left, field) for field in fields_of_a_set},
        "right": {field: getattr(cca.right, field) for field in fields_of_a_set},
    }


def methods(cca: CanonicalCorrelations, table: Table, columns: Sequence[str]) -> str:
    tested = "Each pair was tested together with all later ones,"
    if cca.count == 1:
        tested = "The correlation was tested"
    return paragraph(
        f"Canonical correlation analysis related a left set, {named(cca.left.names)}, to a right "
        f"set, {named(cca.right.names)}, which gave {counted(cca.count, 'pair')} of variates.",
        describe_dates(table, columns),
        "Each variate was scaled to a variance of 1 (divisor n − 1), and each pair was signed so "
        "that its largest left loading was positive. Loadings were the correlations of the "
        "variables with their own set’s variates, and cross-loadings were their correlations with "
        "the other set’s. Redundancy was Stewart and Love’s index, a set’s mean squared "
        "cross-loading.",
        f"{tested} by Wilks’ Λ with Rao’s F approximation and by Bartlett’s χ².",
    )


def exports(cca: CanonicalCorrelations) -> list[ExportedTable]:
    left, right = cca.left, cca.right
    labels: Columns = [
        ("Column", [*left.names, *right.names]),
        ("Set", ["Left"] * len(left.names) + ["Right"] * len(right.names)),
    ]
    found = [_pairs(cca)]
    for field, title in _BY_COLUMN.items():
        matrix = np.vstack([getattr(left, field), getattr(right, field)])
        found.append(ExportedTable(field, title, [*labels, *numbered("Pair {}", matrix)]))
    return found


def _pairs(cca: CanonicalCorrelations) -> ExportedTable:
    rao = {"f": "Rao’s F", "df1": "df 1", "df2": "df 2", "p_value": "p of F"}
    columns: Columns = [
        ("Pair", np.arange(1, cca.count + 1)),
        ("r", cca.correlations),
        *fields_of(cca.wilks, statistic="Wilks’ Λ", **rao),
        *fields_of(cca.bartlett, statistic="Bartlett’s χ²", df="df", p_value="p of χ²"),
    ]
    for name, side in (("Left", cca.left), ("Right", cca.right)):
        columns += [(f"{name} share", side.shares), (f"{name} redundancy", side.redundancy)]
    title = "Canonical correlations, with their tests and redundancy"
    return ExportedTable("pairs", title, columns)


def row_values(cca: CanonicalCorrelations) -> RowValues:
    return {
        f"{name} variate {k + 1}": side.variates[:, k]
        for k in range(cca.count)
        for name, side in (("Left", cca.left), ("Right", cca.right))
    }
