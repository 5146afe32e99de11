"""The first few components, and what they keep of the table."""

from ....engine import PrincipalComponents
from ....engine.errors import counted
from ....engine.results import RetainedComponents
from ...core.column_settings import MOST_CHOSEN
from ...core.formatting import format_percent
from ...core.record import Columns, ExportedTable, Results, RowValues, paragraph
from ...core.settings import Count
from ...shared.multivariate.record import by_column, numbered

SETTINGS = {
    "components": Count(
        "Components",
        "How many components to keep.",
        1,
        MOST_CHOSEN,
        follows=["data"],
        first=lambda columns: min(3, len(columns) // 2 + 1),
        ceiling=lambda pca: pca.count,
    )
}


def kept(pca: PrincipalComponents, components: int) -> RetainedComponents:
    return pca.keep(components)


def results(pca: PrincipalComponents, kept: RetainedComponents) -> Results:
    return {
        "columns": pca.names,
        "eigenvalues": pca.variances,
        "shares": pca.shares,
        "cumulative_shares": pca.cumulative_shares,
        "kept_share": kept.share,
        "column_shares": kept.column_shares,
        "reconstruction_sse": kept.reconstruction_sse,
        "directions": pca.directions[:, : kept.count],
        "correlations": pca.correlations[:, : kept.count],
        "scores": pca.scores[:, : kept.count],
    }


def methods(methods: str, pca: PrincipalComponents, kept: RetainedComponents) -> str:
    were = "was" if kept.count == 1 else "were"
    return paragraph(
        methods,
        f"Of the {counted(pca.count, 'component')}, {kept.count} {were} kept, with "
        f"{format_percent(kept.share)} of the total variance. Loadings were the correlations of "
        "the columns with the scores, and each component’s scores had its eigenvalue as their "
        "variance.",
    )


def exports(
    exports: list[ExportedTable], pca: PrincipalComponents, kept: RetainedComponents
) -> list[ExportedTable]:
    columns: Columns = [
        ("Mean", pca.means),
        ("Sd", pca.sds),
        ("Share kept", kept.column_shares),
        ("RMS error", kept.column_errors),
    ]
    title = "The columns, and what the kept components hold of each"
    return [*exports, by_column("columns", title, pca.names, columns)]


def row_values(pca: PrincipalComponents, kept: RetainedComponents) -> RowValues:
    return dict(numbered("PC{}", pca.scores[:, : kept.count]))
