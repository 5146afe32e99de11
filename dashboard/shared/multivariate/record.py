"""Sentences and tables that several labs export."""

from collections.abc import Iterable, Sequence

import numpy as np

from ....engine import Loadings
from ....engine.arrays import Floats, Mask
from ....engine.errors import counted
from ....engine.factors.oblique import PROMAX_POWER
from ....engine.multivariate.parallel import QUANTILE
from ....engine.results import ParallelAnalysis
from ...core.record import Columns, ExportedTable


def describe_rotation(rotation: str, *, kaiser: bool) -> str:
    """Return the words that follow "rotated by" in a methods paragraph."""
    normalised = f"{'with' if kaiser else 'without'} Kaiser normalisation"
    if rotation == "promax":
        return f"promax (oblique, power {PROMAX_POWER}), from a varimax solution {normalised}"
    kind = (
        "direct oblimin (oblique, γ = 0)" if rotation == "oblimin" else f"{rotation} (orthogonal)"
    )
    return f"{kind} {normalised}, using the best of several starting values"


def describe_parallel_analysis(parallel: ParallelAnalysis) -> str:
    return (
        f"Horn’s parallel analysis, which compared each eigenvalue with its {100 * QUANTILE:g}th "
        f"percentile in {parallel.draws} simulated samples of independent normal variables,"
    )


def describe_selection(picked: Mask) -> str:
    """Return a sentence of the methods on the selected observations, or "" if there are none."""
    count = int(picked.sum())
    return f"The analyst selected {counted(count, 'observation')} by eye." if count else ""


def numbered(stem: str, matrix: Floats) -> Columns:
    """Return a matrix's columns, each headed by `stem` with its number in place of {}."""
    return [(stem.format(k), values) for k, values in enumerate(matrix.T, start=1)]


def fields_of(results: Iterable[object], **headings: str) -> Columns:
    """Return a row for each result, and a column for each field that is given a heading."""
    rows = list(results)
    return [(title, [getattr(row, field) for row in rows]) for field, title in headings.items()]


def by_column(
    name: str, title: str, names: Sequence[str], columns: Columns, note: str = ""
) -> ExportedTable:
    """Return a table with a row for each of the named columns of the data."""
    return ExportedTable(name, title, [("Column", names), *columns], note=note)


def square_table(name: str, title: str, names: Sequence[str], matrix: Floats) -> ExportedTable:
    return by_column(name, title, names, list(zip(names, matrix.T, strict=True)))


def parallel_table(parallel: ParallelAnalysis) -> ExportedTable:
    columns: Columns = [
        ("Rank", np.arange(1, len(parallel.observed) + 1)),
        ("Eigenvalue", parallel.observed),
        (f"By chance, {QUANTILE:.0%}", parallel.by_chance),
    ]
    return ExportedTable("parallel_analysis", "Parallel analysis", columns)


def rotation_table(
    name: str, title: str, stem: str, loadings: Loadings, names: Sequence[str] = ()
) -> ExportedTable:
    """Tabulate the variance of each factor or rotated component, and any correlations."""
    names = names or [stem.format(k + 1) for k in range(loadings.factors)]
    columns: Columns = [
        ("Name", list(names)),
        ("Sum of squares", loadings.sums_of_squares),
        ("Share of all variance", loadings.shares_of_total),
        ("Share among these", loadings.shares_of_common),
    ]
    if loadings.oblique is not None:
        columns += [(f"r with {each}", r) for each, r in zip(names, loadings.phi, strict=True)]
    return ExportedTable(name, title, columns)
