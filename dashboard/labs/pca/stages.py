"""The decomposition that all views of principal components share."""

from collections.abc import Sequence

import numpy as np

from .... import engine
from ....datasets import Table
from ....engine import Notice, PrincipalComponents
from ....engine.results import RowsUsed
from ...core.record import Columns, ExportedTable, describe_dates, named, paragraph
from ...shared.multivariate.record import by_column, numbered

EXAMPLE = "sim-lowrank"


def pca(table: Table, columns: Sequence[str], standardize: bool) -> PrincipalComponents:
    return engine.pca(table.observations(columns), columns, standardize=standardize)


def rows(pca: PrincipalComponents) -> RowsUsed:
    return pca.rows


def notices(pca: PrincipalComponents, unticked_notices: list[Notice]) -> list[Notice]:
    return [*pca.notices, *unticked_notices]


def methods(pca: PrincipalComponents, table: Table, standardize: bool) -> str:
    matrix, scale = ("correlation", "standardised") if standardize else ("covariance", "centred")
    return paragraph(
        f"Principal components of the {matrix} matrix of {named(pca.names)} were found by the "
        f"singular value decomposition of the {scale} variables.",
        describe_dates(table, pca.names),
        "Variances used the divisor n − 1. The components were ordered by variance, and the sign "
        "of each was chosen so that the largest entry of its eigenvector was positive.",
    )


def exports(pca: PrincipalComponents) -> list[ExportedTable]:
    variances: Columns = [
        ("Component", np.arange(1, pca.count + 1)),
        ("Eigenvalue", pca.variances),
        ("Share", pca.shares),
        ("Cumulative share", pca.cumulative_shares),
    ]
    loadings, directions = numbered("PC{}", pca.correlations), numbered("PC{}", pca.directions)
    title = "Loadings: correlations of the variables with the component scores"
    return [
        ExportedTable("eigenvalues", "Variance explained by each component", variances),
        by_column("loadings", title, pca.names, loadings),
        by_column("directions", "Eigenvectors", pca.names, directions),
    ]
