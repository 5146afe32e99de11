"""What every view of the rotated factors reports and exports."""

from collections.abc import Sequence

from .... import engine
from ....datasets import Table
from ....engine import FactorModel, Loadings, Moments, Notice
from ....engine.arrays import Floats
from ....engine.multivariate.matrix import picked
from ....engine.results import FactorScores, NamedFactors, ParallelAnalysis
from ...core.formatting import format_decimal
from ...core.record import ExportedTable, Results, RowValues, named, paragraph
from ...shared.multivariate.record import by_column, describe_rotation, numbered, rotation_table
from .extraction import METHODS
from .naming import Titles
from .tables import by_factor, noted, score_columns


def notices(
    notices: list[Notice],
    naming_notices: list[Notice],
    rotated: Loadings,
    automatic_rotation: str,
    factor_names: Titles,
) -> list[Notice]:
    weak = [] if automatic_rotation == "none" else engine.weak_factor_notices(rotated, factor_names)
    return [*naming_notices, *weak, *notices]


def description(method: str, matrix_name: str, rotation: str, can_rotate: bool) -> str:
    """The method, as a paper would name it."""
    how = "no" if rotation == "none" or not can_rotate else rotation
    return f"{METHODS[method]} extraction from {matrix_name}, with {how} rotation"


def table_note(sample_note: str, description: str, named_factors: NamedFactors) -> str:
    """What the note under an exported table says of n, of the method and of flipped factors."""
    flipped = picked(named_factors.names, named_factors.flipped)
    return paragraph(
        sample_note,
        f"The method was {description[0].lower()}{description[1:]}.",
        f"The loadings of {named(flipped)} were multiplied by −1." if flipped else "",
    )


def criterion(loadings: Loadings, kaiser: bool) -> float:
    return engine.varimax_criterion(loadings, kaiser=kaiser)


def results(
    matrix_kind: str,
    parallel: ParallelAnalysis,
    model: FactorModel,
    loadings: Loadings,
    named_factors: NamedFactors,
    criterion: float,
) -> Results:
    return {
        "columns": loadings.names,
        "matrix": matrix_kind,
        "factors": loadings.factors,
        "factor_names": named_factors.names,
        "flipped": named_factors.flipped.tolist(),
        "loadings": loadings.matrix,
        "structure": loadings.structure,
        "factor_correlations": loadings.phi,
        "communalities": loadings.communalities,
        "uniquenesses": loadings.uniquenesses,
        "complexities": loadings.complexities,
        "sums_of_squares": loadings.sums_of_squares,
        "shares_of_total": loadings.shares_of_total,
        "shares_of_common": loadings.shares_of_common,
        "common_share": loadings.common_share,
        "varimax_criterion": criterion,
        "unrotated_loadings": model.loadings.matrix,
        "passes": model.passes,
        "rms_residual": model.rms_residual,
        "fit": model.fit and model.fit.as_dict(),
        "parallel": {"factors": parallel.count},
    }


def rotation_methods(
    can_rotate: bool, automatic_rotation: str, kaiser: bool, is_oblique: bool
) -> str:
    if not can_rotate:
        return "The factor was signed so that the sum of its loadings was positive."
    they, squared = "The unrotated factors", "pattern coefficients" if is_oblique else "loadings"
    if automatic_rotation != "none":
        how = describe_rotation(automatic_rotation, kaiser=kaiser)
        they = f"The factors were rotated by {how}. They"
    return (
        f"{they} were ordered by their sums of squared {squared}, and each was signed so that the "
        "sum of its loadings was positive."
    )


def manual_rotation_methods(is_manual: bool, angle: float, across: int, up: int) -> str:
    how = f"rotated manually by {format_decimal(angle, 1)}° anticlockwise"
    return f"The axes of factors {across} and {up} were then {how}." if is_manual else ""


def methods(
    methods: str,
    parallel_methods: str,
    rotation_methods: str,
    manual_rotation_methods: str,
    naming_methods: str,
    fit_methods: str,
) -> str:
    return paragraph(
        methods,
        parallel_methods,
        rotation_methods,
        manual_rotation_methods,
        naming_methods,
        fit_methods,
    )


def exports(
    exports: list[ExportedTable],
    model: FactorModel,
    loadings: Loadings,
    factor_names: Titles,
    is_oblique: bool,
    table_note: str,
    extraction_note: str,
) -> list[ExportedTable]:
    columns = by_factor(factor_names, loadings.matrix, "Pattern " if is_oblique else "")
    if is_oblique:
        columns += by_factor(factor_names, loadings.structure, "Structure ")
    columns += [
        ("Communality", loadings.communalities),
        ("Uniqueness", loadings.uniquenesses),
        ("Complexity", loadings.complexities),
    ]
    found = [
        by_column(
            "loadings",
            "All loadings, in the original order of the variables",
            loadings.names,
            columns,
        ),
        rotation_table(
            "factors", "Variance explained by each factor", "F{}", loadings, factor_names
        ),
    ]
    found = noted(found, table_note)
    if loadings is not model.loadings:
        before = numbered("F{}", model.loadings.matrix)
        unrotated = by_column("unrotated_loadings", "Unrotated loadings", loadings.names, before)
        found += noted([unrotated], extraction_note)
    return [*found, *exports]


def observations(table: Table, columns: Sequence[str]) -> Floats:
    return table.observations(columns)


def regression_scores(observations: Floats, moments: Moments, loadings: Loadings) -> FactorScores:
    return engine.factor_scores(observations, moments, loadings, "regression")


def row_values(factor_names: Titles, regression_scores: FactorScores | None = None) -> RowValues:
    """A table that holds a matrix has no rows to score."""
    if regression_scores is None:
        return {}
    return score_columns(factor_names, regression_scores.values, "regression")
