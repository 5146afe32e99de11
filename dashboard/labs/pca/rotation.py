"""A rotation of the kept components. Without one, these stages change nothing."""

from .... import engine
from ....engine import Loadings, PrincipalComponents, Refusal
from ....engine.arrays import Floats
from ....engine.results import RetainedComponents
from ...core.graph import Variant, switch
from ...core.record import ExportedTable, Results, RowValues, paragraph
from ...core.settings import Choice
from ...shared.multivariate.record import by_column, describe_rotation, numbered, rotation_table
from ...shared.multivariate.rotations import ROTATIONS
from .plane import ShownComponents

SETTINGS = {
    "rotation": Choice(
        "Rotation",
        "Rotates the kept components, so that each variable loads mainly on one of them. Oblique "
        "rotations let the components correlate.",
        ROTATIONS,
        refits=True,
    )
}
_MOST_ROTATED = 20


def rotated_count(pca: PrincipalComponents, kept: RetainedComponents, rotation: str) -> int:
    """A rotation needs two or more components that have some variance."""
    count = 0 if rotation == "none" else min(kept.count, pca.rank)
    if count > _MOST_ROTATED:
        raise Refusal(f"At most {_MOST_ROTATED} components can be rotated. Keep fewer components.")
    return count if count > 1 else 0


def rotated(pca: PrincipalComponents, rotated_count: int, rotation: str) -> Loadings | None:
    return engine.rotated(pca.loadings(rotated_count), rotation) if rotated_count else None


def rotated_scores(pca: PrincipalComponents, rotated: Loadings) -> Floats:
    return pca.rotated_scores(rotated)


def shown(pca: PrincipalComponents, rotated: Loadings | None) -> ShownComponents:
    return ShownComponents(pca, rotated)


@switch
def scores(rotated_count: int) -> Variant:
    return _rotated_first if rotated_count else None


def _rotated_first(scores: list[Floats], rotated_scores: Floats, rotated: Loadings) -> list[Floats]:
    return [*rotated_scores.T, *scores[rotated.factors :]]


@switch
def results(rotated_count: int) -> Variant:
    return _with_rotation if rotated_count else None


def _with_rotation(results: Results, rotated: Loadings, rotated_scores: Floats) -> Results:
    return results | {
        "rotated": {
            "loadings": rotated.standardised.matrix,
            "component_correlations": rotated.phi,
            "shares": rotated.shares_of_total,
            "scores": rotated_scores,
        }
    }


def methods(methods: str, rotated: Loadings | None, rotation: str) -> str:
    if rotated is None:
        return methods
    how = describe_rotation(rotation, kaiser=rotation != "oblimin")
    given = "loadings" if rotated.oblique is None else "pattern coefficients"
    return paragraph(
        methods,
        f"The first {rotated.factors} eigenvectors, each multiplied by the square root of its "
        f"eigenvalue, were then rotated by {how}. The rotated components were ordered by their "
        "sums of squared loadings, and signed so that their loadings had a positive sum. Their "
        f"{given} were reported for standardised variables, and their scores had a variance of 1.",
    )


def exports(
    exports: list[ExportedTable], rotated: Loadings | None, rotation: str, note: str
) -> list[ExportedTable]:
    if rotated is None:
        return exports
    note = f"{note} {rotation.capitalize()} rotation."
    title, columns = "Rotated loadings", numbered("RC{}", rotated.standardised.matrix)
    if rotated.oblique is not None:
        title = "Rotated pattern, and correlations with the rotated components"
        columns += numbered("r with RC{}", rotated.standardised.structure)
    return [
        *exports,
        by_column("rotated_loadings", title, rotated.names, columns, note),
        rotation_table("rotated_components", "The rotated components", "RC{}", rotated),
    ]


def row_values(row_values: RowValues, scores: list[Floats], rotated_count: int) -> RowValues:
    return row_values | {f"RC{k + 1}": scores[k] for k in range(rotated_count)}
