"""The first few components, and the variance that they explain."""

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
        "The number of principal components to keep.",
        1,
        MOST_CHOSEN,
        follows=["data"],
        first=lambda columns: min(3, len(columns) // 2 + 1),
        ceiling=lambda pca: pca.count,
    )
}


def kept(pca: PrincipalComponents, components: int) -> RetainedComponents:
    return pca.keep(components)


def results(results: Results, pca: PrincipalComponents, kept: RetainedComponents) -> Results:
    return results | {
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
        f"Of the {counted(pca.count, 'component')}, {kept.count} {were} retained, explaining "
        f"{format_percent(kept.share)} of the total variance. Loadings were the correlations of "
        "the variables with the scores, and the variance of each component’s scores was its "
        "eigenvalue.",
    )


def exports(
    exports: list[ExportedTable], pca: PrincipalComponents, kept: RetainedComponents, note: str
) -> list[ExportedTable]:
    columns: Columns = [
        ("Mean", pca.means),
        ("Sd", pca.sds),
        ("Share kept", kept.column_shares),
        ("RMS error", kept.column_errors),
    ]
    title = (
        "The variables, and the proportion of each one’s variance that the retained components "
        "explain"
    )
    return [*exports, by_column("columns", title, pca.names, columns, note)]


def row_values(pca: PrincipalComponents, kept: RetainedComponents) -> RowValues:
    return dict(numbered("PC{}", pca.scores[:, : kept.count]))
