"""The matrix that is analysed, and its parallel analysis. All views share them."""

from collections.abc import Sequence

import numpy as np

from .... import engine
from ....datasets import Table
from ....engine import Moments, Notice, Refusal
from ....engine.errors import counted, quoted
from ....engine.factors.polychoric import EMPTY_CELL, FEW_ANSWERS, needs_polychoric
from ....engine.results import ParallelAnalysis, RowsUsed
from ...core.graph import Variant, switch
from ...core.record import ExportedTable, describe_dates, named, paragraph
from ...shared.multivariate.record import describe_parallel_analysis, square_table
from .tables import noted

MOST_FACTORS = 20


def has_missing_values(table: Table, columns: Sequence[str]) -> bool:
    return not table.is_matrix and any(np.isnan(table.column(n).values).any() for n in columns)


def is_pairwise(missing: str, has_missing_values: bool) -> bool:
    """Whether observations with missing values may be in use."""
    return missing == "pairwise" and has_missing_values


def has_few_categories(table: Table, columns: Sequence[str]) -> bool:
    answers = [table.column(name).levels for name in columns]
    return not table.is_matrix and needs_polychoric(answers, table.rows)


@switch
def matrix_kind(matrix: str) -> Variant:
    return _automatic_kind if matrix == "auto" else _chosen_kind


def _automatic_kind(has_few_categories: bool) -> str:
    return "polychoric" if has_few_categories else "pearson"


def _chosen_kind(matrix: str) -> str:
    return matrix


@switch
def moments(table: Table, matrix_kind: str) -> Variant:
    if matrix_kind == "polychoric":
        return _polychoric
    return _given_matrix if table.is_matrix else _pearson


def _pearson(table: Table, columns: Sequence[str], missing: str) -> Moments:
    return engine.moments(table.matrix(columns), columns, pairwise=missing == "pairwise")


def _polychoric(table: Table, columns: Sequence[str], missing: str) -> Moments:
    return engine.polychoric(table.observations(columns), columns, pairwise=missing == "pairwise")


def _given_matrix(table: Table, columns: Sequence[str], cases: int | None) -> Moments:
    if cases is None:
        raise Refusal(
            f"{quoted(table.title)} is a correlation or covariance matrix. Enter the number of "
            "observations that it was computed from under “Sample size n”, or as cases=N."
        )
    positions = [list(table.columns).index(name) for name in columns]
    return engine.given_moments(table.matrix(columns)[positions], cases, columns)


def rows(moments: Moments) -> RowsUsed:
    return moments.rows


def parallel(moments: Moments) -> ParallelAnalysis:
    return moments.parallel_analysis()


def parallel_reading(parallel: ParallelAnalysis, max_factors: int) -> str:
    found = f"Parallel analysis suggests {counted(parallel.count, 'factor')}"
    if parallel.count == 0:
        return f"{found}, because independent variables can correlate this much by chance."
    if parallel.count <= max_factors:
        return f"{found}."
    limit = (
        "this lab fits" if max_factors == MOST_FACTORS else "this number of variables can identify"
    )
    return f"{found}, but {limit} at most {max_factors}."


def matrix_reading(matrix: str, moments: Moments) -> str:
    """A sentence on the automatic choice of matrix, if that was not the usual one."""
    if matrix == "auto" and moments.is_polychoric:
        return "Polychoric correlations were chosen because the items have few response categories."
    return ""


def column_notices(
    moments: Moments, has_few_categories: bool, unticked_notices: list[Notice]
) -> list[Notice]:
    if moments.is_polychoric or not has_few_categories:
        return unticked_notices
    message = (
        "These items have few response categories, so Pearson correlations understate their "
        "relationships and can produce spurious factors. Choose Polychoric under “Matrix”."
    )
    return [Notice("ratings", message), *unticked_notices]


def correlations_name(table: Table, moments: Moments) -> str:
    if table.is_matrix:
        return "correlations"
    return "polychoric correlations" if moments.is_polychoric else "Pearson correlations"


def matrix_name(matrix: str, correlations_name: str) -> str:
    return "covariances" if matrix == "covariance" else correlations_name


def smoothing_methods() -> str:
    """What was done about a matrix that is not positive definite."""
    return "The matrix was not positive definite, and was not smoothed."


def methods(
    table: Table, moments: Moments, matrix: str, matrix_name: str, smoothing_methods: str
) -> str:
    source = " (divisor n − 1)" if matrix_name == "covariances" else ""
    if table.is_matrix:
        source = f", from that matrix, with a sample size of n = {moments.rows.used:,}"
    sentences = [
        f"Exploratory factor analysis was based on the {matrix_name} of "
        f"{named(moments.names)}{source}.",
        describe_dates(table, moments.names),
    ]
    if moments.is_polychoric:
        chosen = (
            f"They were chosen because the median item had at most {FEW_ANSWERS} response "
            "categories."
        )
        sentences += [
            chosen if matrix == "auto" else "",
            "They were Olsson’s two-step estimates. Where empty cells would have driven one to "
            f"±1, each such cell was given a count of {EMPTY_CELL}, multiplied by its expected "
            "count under independence if that was below 1.",
        ]
    if (fewest := int(moments.pairs.min())) < moments.rows.used:
        sentences.append(
            f"Missing values were deleted pairwise, so each correlation used at least {fewest:,} "
            f"observations. Tests used the harmonic mean of these counts, {moments.n:,.1f}, as n."
        )
    return paragraph(*sentences, "" if moments.is_definite else smoothing_methods)


def parallel_methods(parallel: ParallelAnalysis, moments: Moments, correlations_name: str) -> str:
    widened = (
        "Each simulated correlation was scaled to the large-sample standard error that the "
        "polychoric correlation of its two items has under independence."
    )
    return paragraph(
        f"{describe_parallel_analysis(parallel)} suggested {counted(parallel.count, 'factor')}; "
        f"it used the {correlations_name}, with ones on the diagonal.",
        widened if moments.is_polychoric else "",
    )


def sample_note(moments: Moments) -> str:
    """The sentence with which the note under each exported table begins."""
    n, fewest = moments.rows.used, int(moments.pairs.min())
    if fewest < n:
        return f"n = {n:,}, with pairwise deletion (at least {fewest:,} for each correlation)."
    return f"n = {n:,}."


def exports(
    moments: Moments, matrix: str, is_pairwise: bool, sample_note: str, matrix_name: str
) -> list[ExportedTable]:
    names = moments.names
    title = "Polychoric correlations" if moments.is_polychoric else "Correlations"
    found = [square_table("correlations", title, names, moments.correlation)]
    if matrix == "covariance":
        found.append(square_table("covariances", "Covariances", names, moments.covariance))
    if is_pairwise:
        found.append(
            square_table(
                "pairwise_n",
                "The number of observations for each pair of variables",
                names,
                moments.pairs,
            )
        )
    return noted(found, f"{sample_note} The analysis used the {matrix_name}.")
