"""The settings and the views of factor analysis."""

from collections.abc import Sequence

from .... import engine
from ....datasets import Table
from ....engine.factors.polychoric import FEW_ANSWERS
from ....engine.results import ParallelAnalysis
from ...core.column_settings import MOST_CHOSEN, ColumnNames
from ...core.graph import Variant, switch
from ...core.lab import Lab
from ...core.settings import Choice, Count, SampleSize
from ...shared.multivariate import stages as shared_stages
from ...shared.multivariate.colouring import colour_setting
from . import (
    adequacy,
    bootstrap,
    communalities,
    extraction,
    fit,
    loadings,
    naming,
    reliability,
    rotation,
    scale_keys,
    scores,
    solution,
    stages,
    turn,
)
from .stages import MOST_FACTORS

_ROTATED = (extraction, rotation, naming, solution)


def max_factors(columns: Sequence[str] | None) -> int:
    return min(max(engine.max_factors(len(columns or ())), 1), MOST_FACTORS)


@switch
def first_count(table: Table) -> Variant:
    """A bundled table can suggest its number of factors, which saves a parallel analysis."""
    return _as_suggested if table.suggested.factors else _by_parallel_analysis


def _as_suggested(table: Table, max_factors: int) -> int:
    return min(table.suggested.factors or 1, max_factors)


def _by_parallel_analysis(max_factors: int, parallel: ParallelAnalysis | None = None) -> int | None:
    return min(max(parallel.count, 1), max_factors) if parallel else None


class FactorLab(Lab):
    key = "factor"
    title = "Factor analysis"
    short_title = "Factors"
    example = "sim-twofactor"
    stages = [shared_stages, stages]
    views = {
        "loadings": (*_ROTATED, loadings),
        "adequacy": adequacy,
        "turn": (*_ROTATED, turn),
        "variance": (*_ROTATED, communalities),
        "fit": (extraction, fit),
        "bootstrap": (*_ROTATED, bootstrap),
        "scores": (*_ROTATED, scores),
        "scales": (*_ROTATED, scale_keys, reliability),
    }

    columns = ColumnNames(
        "Variables",
        "The variables to analyse, such as the items of a questionnaire.",
        first=lambda table: tuple(table.first_variables()[:MOST_CHOSEN]),
    )
    cases = SampleSize(
        "Sample size n",
        "The number of observations from which the correlation matrix was computed.",
        follows=["data"],
    )
    factors = Count(
        "Factors",
        "The number of factors to extract.",
        1,
        MOST_FACTORS,
        follows=["data"],
        first=first_count,
        ceiling=max_factors,
    )
    colour = colour_setting()
    matrix = Choice(
        "Matrix",
        "The matrix to analyse. Auto uses polychoric correlations if the items typically have up "
        f"to {FEW_ANSWERS} response categories, and Pearson correlations otherwise.",
        {
            "auto": "Auto",
            "pearson": "Pearson",
            "polychoric": "Polychoric",
            "covariance": "Covariance",
        },
        section="data",
        follows=["data"],
        refits=True,
    )
    missing = Choice(
        "Missing values",
        "Pairwise computes each correlation from all observations that have both values. Listwise "
        "uses only the observations with no missing values.",
        {"pairwise": "Pairwise", "listwise": "Listwise"},
        section="data",
        when=lambda has_missing_values: has_missing_values,
    )
