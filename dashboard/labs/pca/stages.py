"""The decomposition that all views of principal components share."""

from collections.abc import Sequence

import numpy as np

from .... import engine
from ....datasets import Question, Table
from ....engine import Notice, PrincipalComponents
from ....engine.arrays import Indices, Mask
from ....engine.components.imputation import fillable_rows, most_filled
from ....engine.errors import counted
from ....engine.results import RowsUsed
from ...core.formatting import format_percent
from ...core.record import Columns, ExportedTable, Results, describe_dates, named, paragraph
from ...shared.multivariate.record import by_column, numbered

EXAMPLE = "sim-lowrank"


def can_impute(table: Table, columns: Sequence[str]) -> bool:
    """Whether imputation would keep any observation that listwise deletion leaves out."""
    if not any(table.column(name).is_blank.any() for name in columns):
        return False
    blank = np.transpose([table.column(name).is_blank for name in columns])
    return bool(blank[fillable_rows(blank)].any())


def pca(
    table: Table,
    columns: Sequence[str],
    standardize: bool,
    missing: str,
    is_supplementary: Mask | None,
) -> PrincipalComponents:
    return engine.pca(
        table.observations(columns),
        columns,
        standardize=standardize,
        missing=missing,
        supplementary=is_supplementary,
    )


def rows(pca: PrincipalComponents) -> RowsUsed:
    return pca.rows


def is_active(pca: PrincipalComponents) -> Mask:
    return pca.is_active


def imputation_notices(pca: PrincipalComponents) -> list[Notice]:
    if (filled := pca.imputation) is None:
        return []
    message = (
        f"{counted(filled.count, 'missing value')} ({format_percent(filled.share)} of all values) "
        f"{'was' if filled.count == 1 else 'were'} imputed, in "
        f"{counted(filled.row_count, 'observation')}."
    )
    return [Question("imputed", message, (), "missing", {"listwise": "use complete observations"})]


def notices(
    pca: PrincipalComponents,
    imputation_notices: list[Notice],
    supplementary_notices: list[Notice],
    unticked_notices: list[Notice],
) -> list[Notice]:
    return [*imputation_notices, *supplementary_notices, *pca.notices, *unticked_notices]


def results(pca: PrincipalComponents, row_numbers: Indices) -> Results:
    return {
        "columns": pca.names,
        "eigenvalues": pca.variances,
        "shares": pca.shares,
        "cumulative_shares": pca.cumulative_shares,
        "imputed_values": pca.imputation.count if pca.imputation else 0,
        "supplementary_rows": row_numbers[~pca.is_active],
    }


def imputation_methods(pca: PrincipalComponents) -> str:
    if (filled := pca.imputation) is None:
        return ""
    model = counted(filled.components, "component")
    return (
        f"Observations with at most {counted(most_filled(len(pca.names)), 'missing value')} were "
        f"kept. In {filled.row_count:,} of them, a total of {counted(filled.count, 'value')} "
        f"({format_percent(filled.share)} of all values) was imputed, assuming that values were "
        "missing at random. The imputation was an iterative EM algorithm, regularised by a "
        f"probabilistic PCA whose {model} AIC had chosen. The covariances included the conditional "
        "variances of the imputed values, and the scores were computed from the completed data."
    )


def methods(
    pca: PrincipalComponents,
    table: Table,
    standardize: bool,
    imputation_methods: str,
    supplementary_methods: str,
) -> str:
    matrix, scale = ("correlation", "standardised") if standardize else ("covariance", "centred")
    how = f"the singular value decomposition of the {scale} variables"
    return paragraph(
        supplementary_methods,
        imputation_methods,
        f"Principal components of the {matrix} matrix of {named(pca.names)} were found by "
        f"{'its eigendecomposition' if pca.imputation else how}.",
        describe_dates(table, pca.names),
        "Variances used the divisor n − 1. The components were ordered by variance, and the sign "
        "of each was chosen so that the largest entry of its eigenvector was positive.",
    )


def note(pca: PrincipalComponents) -> str:
    """What an exported table says of the analysis."""
    matrix = "correlation" if pca.is_standardized else "covariance"
    filled = f", with {counted(pca.imputation.count, 'imputed value')}" if pca.imputation else ""
    return f"N = {pca.n:,}{filled}. Principal components of the {matrix} matrix."


def imputed_tables(pca: PrincipalComponents, row_numbers: Indices) -> list[ExportedTable]:
    if pca.imputation is None:
        return []
    cells = pca.imputation.cells
    rows, columns = np.nonzero(cells)
    incomplete = np.flatnonzero(cells.any(axis=1))
    listing: Columns = [
        ("Row", row_numbers[rows]),
        ("Column", np.array(pca.names, dtype=object)[columns]),
        ("Imputed value", pca.rebuilt(pca.count, incomplete)[cells[incomplete]]),
    ]
    return [ExportedTable("imputed_values", "The imputed values", listing)]


def exports(
    pca: PrincipalComponents, note: str, imputed_tables: list[ExportedTable]
) -> list[ExportedTable]:
    variances: Columns = [
        ("Component", np.arange(1, pca.count + 1)),
        ("Eigenvalue", pca.variances),
        ("Share", pca.shares),
        ("Cumulative share", pca.cumulative_shares),
    ]
    loadings, directions = numbered("PC{}", pca.correlations), numbered("PC{}", pca.directions)
    title = "Loadings: correlations of the variables with the component scores"
    return [
        ExportedTable("eigenvalues", "Variance explained by each component", variances, note=note),
        by_column("loadings", title, pca.names, loadings, note),
        by_column("directions", "Eigenvectors", pca.names, directions, note),
        *imputed_tables,
    ]
