"""Factor analysis, for export: the tables here, and the words and the code beside."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ...core.record import Columns, ExportedTable, Record
from ...shared.multivariate.record import (
    fields_of,
    numbered,
    parallel_table,
    rotation_table,
    square_table,
)
from .adequacy import measures_of
from .core import FactorCore
from .fit import compared
from .methods import methods
from .scores import by_method
from .script import code
from .variance import matched_components


def _tables(lab: FactorCore) -> Sequence[ExportedTable]:
    if lab.show == "adequacy":
        return [*_matrices(lab), *_adequacy(lab), parallel_table(lab.parallel)]
    if lab.show == "fit":
        residuals = square_table(
            "residuals", "Residual correlations", lab.columns, lab.model.residuals
        )
        return [*_matrices(lab), residuals, _models(lab)]
    return [
        _loadings(lab),
        rotation_table("factors", "The factors", "F{}", lab.result),
        *([_unrotated(lab)] if lab.result is not lab.model.loadings else []),
        *([_components(lab)] if lab.show == "variance" else []),
        *_matrices(lab),
    ]


def _matrices(lab: FactorCore) -> list[ExportedTable]:
    moments, names = lab.moments, lab.columns
    title = "Polychoric correlations" if moments.is_polychoric else "Correlations"
    tables = [square_table("correlations", title, names, moments.correlation)]
    if lab.matrix == "covariance":
        tables.append(square_table("covariances", "Covariances", names, moments.covariance))
    if lab.is_pairwise:
        tables.append(square_table("pairwise_n", "The rows behind each pair", names, moments.pairs))
    return tables


def _adequacy(lab: FactorCore) -> list[ExportedTable]:
    if isinstance(measures := measures_of(lab), str):
        return []
    columns: Columns = [
        ("Column", lab.columns),
        ("KMO", measures.item_kmos),
        ("R² on the others", measures.multiple_correlations),
    ]
    return [ExportedTable("adequacy", "Sampling adequacy by column", columns)]


def _models(lab: FactorCore) -> ExportedTable:
    models = compared(lab)
    columns: Columns = [
        ("Factors", list(models)),
        ("Share of variance", [model.loadings.common_share for model in models.values()]),
        *fields_of(models.values(), rms_residual="RMS residual"),
    ]
    if fits := [model.fit for model in models.values() if model.fit]:
        low, high = np.transpose([fit.rmsea_interval for fit in fits])
        columns += [
            *fields_of((fit.test for fit in fits), statistic="χ²", df="df", p_value="p"),
            *fields_of(fits, rmsea="RMSEA"),
            ("Lower, 90%", low),
            ("Upper, 90%", high),
            *fields_of(fits, tli="TLI", bic="BIC"),
        ]
    heywood = [any(n.code == "heywood_case" for n in model.notices) for model in models.values()]
    return ExportedTable(
        "models", "Fit by the number of factors", [*columns, ("Heywood case", heywood)]
    )


def _loadings(lab: FactorCore) -> ExportedTable:
    loadings = lab.result
    columns: Columns = [
        ("Column", loadings.names),
        *numbered("Pattern F{}" if lab.is_oblique else "F{}", loadings.matrix),
        *(numbered("Structure F{}", loadings.structure) if lab.is_oblique else []),
        ("Communality", loadings.communalities),
        ("Uniqueness", loadings.uniquenesses),
        ("Complexity", loadings.complexities),
    ]
    return ExportedTable("loadings", "All loadings, in the order of the columns", columns)


def _unrotated(lab: FactorCore) -> ExportedTable:
    columns = [("Column", lab.columns), *numbered("F{}", lab.model.loadings.matrix)]
    return ExportedTable("unrotated_loadings", "Unrotated loadings", columns)


def _components(lab: FactorCore) -> ExportedTable:
    matched = matched_components(lab)
    columns = [
        ("Column", matched.names),
        *numbered("Component {}", matched.matrix),
        ("Kept by the components", matched.communalities),
        ("Communality of the factors", lab.result.communalities),
    ]
    return ExportedTable("components", "Principal components, turned to match the factors", columns)


def _by_row(lab: FactorCore) -> Mapping[str, ArrayLike]:
    """Every view of rotated factors has scores; by regression, unless it offers the choice."""
    if lab.table.is_matrix or lab.show in ("adequacy", "fit"):
        return {}
    method = lab.scoring if lab.show == "scores" else "regression"
    return dict(numbered(f"{method.capitalize()} score F{{}}", by_method(lab)[method].values))


RECORD = Record(methods, code, _tables, _by_row)
