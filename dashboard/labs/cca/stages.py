"""The analysis that all views of canonical correlation share."""

from collections.abc import Sequence

import numpy as np

from .... import engine
from ....datasets import Table
from ....engine import CanonicalCorrelations, Notice, TwoSets
from ....engine.arrays import Floats, Indices, Mask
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
from .ridge import describe_ridge, ridge_notices

_BY_COLUMN = {
    "weights": "Raw canonical weights, for the centred variables",
    "standardised_weights": "Standardised canonical weights",
    "loadings": "Loadings: correlations with the set’s own variates",
    "cross_loadings": "Cross-loadings: correlations with the other set’s variates",
    "cos2": "cos²: squared loadings",
    "contributions": "Contributions to the variates: standardised weights times loadings",
}


def sets(
    table: Table, left: Sequence[str], right: Sequence[str], is_supplementary: Mask | None
) -> TwoSets:
    x, y = table.observations(left), table.observations(right)
    return engine.TwoSets(x, y, left, right, supplementary=is_supplementary)


def cca(sets: TwoSets, ridge: float | str) -> CanonicalCorrelations:
    return sets.cca(ridge)


def cross_validated(sets: TwoSets, cca: CanonicalCorrelations) -> Floats:
    """Each pair's correlation in observations that did not help to find its weights."""
    return sets.cross_validated(cca.ridge, cca.count)


def is_active(sets: TwoSets) -> Mask:
    return sets.is_active


def columns(left: Sequence[str], right: Sequence[str]) -> list[str]:
    return [*left, *right]


def rows(sets: TwoSets) -> RowsUsed:
    return sets.rows


def pair_index(cca: CanonicalCorrelations, pair: int) -> int:
    """The pair that is shown, counted from 0."""
    if pair > cca.count:
        raise engine.Refusal(
            f"These sets have {counted(cca.count, 'pair')}, not {pair}. Choose a lower number."
        )
    return pair - 1


def notices(
    sets: TwoSets,
    cca: CanonicalCorrelations,
    ridge: float | str,
    table: Table,
    supplementary_notices: list[Notice],
) -> list[Notice]:
    first_left, first_right = table.first_sets()
    unticked = left_out(table, sets.names, [*first_left, *first_right])
    return [*ridge_notices(sets, cca, ridge), *supplementary_notices, *unticked]


def results(cca: CanonicalCorrelations, cross_validated: Floats, row_numbers: Indices) -> Results:
    fields = "names", "weights", "standardised_weights", "loadings", "cross_loadings"
    fields_of_a_set = *fields, "shares", "redundancy", "cos2", "contributions"
    return {
        "correlations": cca.correlations,
        "cross_validated": cross_validated,
        "ridge": cca.ridge,
        "regularised": cca.regularised,
        "wilks": [test.as_dict() for test in cca.wilks],
        "bartlett": [test.as_dict() for test in cca.bartlett],
        "left": {field: getattr(cca.left, field) for field in fields_of_a_set},
        "right": {field: getattr(cca.right, field) for field in fields_of_a_set},
        "supplementary_rows": row_numbers[~cca.is_active],
    }


def methods(
    sets: TwoSets,
    cca: CanonicalCorrelations,
    ridge: float | str,
    table: Table,
    supplementary_methods: str,
) -> str:
    tested = "Each pair was tested together with all later ones,"
    if cca.count == 1:
        tested = "The correlation was tested"
    tests = f"{tested} by Wilks’ Λ with Rao’s F approximation and by Bartlett’s χ²."
    signed = ", and each pair was signed so that its largest left loading was positive"
    if cca.ridge:
        tests, signed = (
            "Wilks’ and Bartlett’s tests do not hold with a ridge, and were not used.",
            "",
        )
    folds = (
        f"For cross-validation, the observations were assigned to {sets.fold_count} folds in turn, "
        "in the order of their standardised distance from the mean. Each fold’s variates used the "
        "weights and means of the other folds, and all folds were pooled for one correlation."
    )
    return paragraph(
        supplementary_methods,
        f"Canonical correlation analysis related a left set, {named(cca.left.names)}, to a right "
        f"set, {named(cca.right.names)}, which gave {counted(cca.count, 'pair')} of variates.",
        describe_dates(table, sets.names),
        describe_ridge(sets, cca, ridge),
        f"Each variate was scaled to a variance of 1 (divisor n − 1){signed}. Loadings were the "
        "correlations of the variables with their own set’s variates, and cross-loadings were "
        "their correlations with the other set’s. Redundancy was Stewart and Love’s index, a set’s "
        "mean squared cross-loading.",
        tests,
        folds if sets.fold_count else "",
    )


def note(cca: CanonicalCorrelations) -> str:
    """What an exported table says of the analysis."""
    ridge = f", with a ridge of λ = {cca.ridge:g}" if cca.ridge else ""
    return f"N = {cca.n:,}. Canonical correlation analysis{ridge}."


def exports(cca: CanonicalCorrelations, cross_validated: Floats, note: str) -> list[ExportedTable]:
    left, right = cca.left, cca.right
    labels: Columns = [
        ("Column", [*left.names, *right.names]),
        ("Set", ["Left"] * len(left.names) + ["Right"] * len(right.names)),
    ]
    found = [_pairs(cca, cross_validated, note)]
    for field, title in _BY_COLUMN.items():
        matrix = np.vstack([getattr(left, field), getattr(right, field)])
        found.append(
            ExportedTable(field, title, [*labels, *numbered("Pair {}", matrix)], note=note)
        )
    return found


def _pairs(cca: CanonicalCorrelations, cross_validated: Floats, note: str) -> ExportedTable:
    rao = {"f": "Rao’s F", "df1": "df1", "df2": "df2", "p_value": "p of F"}
    columns: Columns = [("Pair", np.arange(1, cca.count + 1)), ("r", cca.correlations)]
    if cca.ridge:
        columns.append(("Regularised ρ", cca.regularised))
    else:
        columns += fields_of(cca.wilks, statistic="Wilks’ Λ", **rao)
        columns += fields_of(cca.bartlett, statistic="Bartlett’s χ²", df="df", p_value="p of χ²")
    for name, side in (("Left", cca.left), ("Right", cca.right)):
        columns += [(f"{name} share", side.shares), (f"{name} redundancy", side.redundancy)]
    columns.append(("Cross-validated r", cross_validated))
    title = f"Canonical correlations, with their {'' if cca.ridge else 'tests and '}redundancy"
    return ExportedTable("pairs", title, columns, note=note)


def row_values(cca: CanonicalCorrelations) -> RowValues:
    return {
        f"{name} variate {k + 1}": side.variates[:, k]
        for k in range(cca.count)
        for name, side in (("Left", cca.left), ("Right", cca.right))
    }
