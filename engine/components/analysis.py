"""Finds the principal components of a table."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Mask
from ..errors import Notice, Refusal, quoted, require_choice
from ..frames import Table
from ..multivariate.deviations import Deviations
from ..multivariate.matrix import (
    FEWEST_ROWS,
    as_correlation,
    named_columns,
    named_table,
    spectrum_of,
)
from ..multivariate.orientation import signs
from ..multivariate.supplementary import supplementary_rows
from ..rows import RowsUsed
from .imputation import completed, fillable_rows
from .pca import PrincipalComponents

_DOMINANT_SHARE = 0.9
# Up to this condition number of the correlations, their Cholesky factor keeps ten digits of every
# eigenvalue. Beyond it, only a QR decomposition of the rows does.
_WELL_CONDITIONED = 1e5


def pca(
    data: Table,
    names: Sequence[str] | None = None,
    *,
    standardize: bool = True,
    method: str = "svd",
    missing: str = "listwise",
    supplementary: ArrayLike | None = None,
) -> PrincipalComponents:
    """Find the uncorrelated combinations of the columns that explain the most variance.

    The columns may be dependent, or outnumber the rows.

    Parameters
    ----------
    data : data frame, dictionary of columns or 2-D array
        Columns of numbers.
    names : list of str, optional
        Names for the columns of an array.
    standardize : bool
        Whether each column is scaled to variance 1. If false, covariances are analysed.
    method : str
        "svd" decomposes the centred table. "eigen" decomposes its covariance matrix, which loses
        eigenvalues below about 1e-16 of the largest.
    missing : str
        "listwise" leaves out every row with a missing value. "impute" keeps the rows in which
        fewer than half of the values are missing, and fills those in by a regularised EM algorithm.
    supplementary : array of positions or of booleans, optional
        Rows that get scores, but do not help to find the components.

    Returns
    -------
    PrincipalComponents
        It has the eigenvalues as `variances`, their `shares`, the unit vectors as `directions`,
        and the `scores` of the rows used. `loadings(count)` gives the loadings to rotate. The
        columns have `contributions` and `cos2`, and `supplementary(frame)` adds further ones.

    Examples
    --------
    >>> from smoothlab import datasets, engine
    >>> engine.pca(datasets.load("usarrests").frame().drop(columns="state"))
    Principal component analysis
      Observations: 50
      Matrix:       correlations
    <BLANKLINE>
    Component  Eigenvalue  Share of variance  Cumulative
    PC1             2.480              0.620       0.620
    PC2             0.990              0.247       0.868
    PC3             0.357              0.089       0.957
    PC4             0.173              0.043       1.000
    <BLANKLINE>
    Directions    PC1     PC2     PC3     PC4
    Murder      0.536  -0.418  -0.341  -0.649
    Assault     0.583  -0.188  -0.268   0.743
    UrbanPop    0.278   0.873  -0.378  -0.134
    Rape        0.543   0.167   0.818  -0.089
    """
    require_choice("method", method, _SOLVERS)
    require_choice("missing", missing, ("listwise", "impute"))
    table, labels = named_table(data, names)
    is_extra = supplementary_rows(supplementary, len(table))
    if is_extra.any() and np.count_nonzero(~is_extra) < FEWEST_ROWS:
        raise Refusal(
            f"PCA needs at least {FEWEST_ROWS} observations that are not supplementary. Choose "
            "fewer supplementary observations."
        )
    if is_extra.any() or (missing == "impute" and not _is_complete(table)):
        table = np.transpose(named_columns(table, labels)[0])
        blank = np.isnan(table)
        if missing == "impute" and blank[kept := fillable_rows(blank)].any():
            return _of_completed(table, labels, standardize, RowsUsed(kept), ~is_extra[kept])
    if not is_extra.any():
        return _of_complete_rows(Deviations(table, labels), standardize, method)
    found = _of_complete_rows(Deviations(table[~is_extra], labels), standardize, method)
    rows = RowsUsed(~np.asarray(np.isnan(table).any(axis=1)))
    analysed = (table[rows.kept] - found.means) * (found.spreads / found.sds)
    scores, is_active = analysed @ found.directions, ~is_extra[rows.kept]
    scores[is_active] = found.scores
    unexplained = _unexplained(analysed, found.directions, is_active)
    return replace(found, scores=scores, rows=rows, is_active=is_active, unexplained=unexplained)


def _unexplained(analysed: Floats, directions: Floats, is_active: Mask) -> Floats:
    """Return each supplementary row's squared distance from the span of the components."""
    squares, extra = np.zeros(len(analysed)), analysed[~is_active]
    squares[~is_active] = ((extra - extra @ directions @ directions.T) ** 2).sum(axis=1)
    return squares


def _is_complete(table: Floats) -> bool:
    return table.dtype == np.float64 and bool(np.isfinite(table).all())


def _of_complete_rows(table: Deviations, standardize: bool, method: str) -> PrincipalComponents:
    rows, sds = table.rows, table.sds
    units = sds if standardize else np.ones_like(sds)
    squares, axes = _SOLVERS[method](table, units)
    count = min(rows.used - 1, len(sds))
    variances = squares[:count] / (rows.used - 1)
    directions = axes[:, :count] * signs(axes[:, :count])
    return PrincipalComponents(
        table.names,
        variances,
        directions,
        directions * np.sqrt(variances) * (units / sds)[:, None],
        table.times(directions / units[:, None]),
        table.means,
        sds,
        standardize,
        rows,
        (*table.notices, *_dominant((sds / units) ** 2, table.names)),
        np.ones(rows.used, dtype=bool),
    )


def _of_completed(
    table: Floats, names: tuple[str, ...], standardize: bool, rows: RowsUsed, is_active: Mask
) -> PrincipalComponents:
    """The eigenvalues also count the variance that the filled values lack."""
    whole = completed(table[rows.kept], names, is_active)
    df = np.count_nonzero(is_active) - 1
    covariance = whole.scatter / df
    sds = np.sqrt(covariance.diagonal())
    units = sds if standardize else np.ones_like(sds)
    variances, axes = _eigen(covariance / np.outer(units, units))
    # The errors of the filled values add at most one dimension for each column that has any.
    count = df + np.count_nonzero(whole.imputation.cells[is_active].any(axis=0))
    variances, directions = variances[:count], axes[:, :count] * signs(axes[:, :count])
    analysed = whole.deviations / units
    return PrincipalComponents(
        names,
        variances,
        directions,
        directions * np.sqrt(variances) * (units / sds)[:, None],
        analysed @ directions,
        whole.means,
        sds,
        standardize,
        rows,
        (*whole.notices, *_dominant((sds / units) ** 2, names)),
        is_active,
        whole.imputation,
        _unexplained(analysed, directions, is_active),
    )


def _by_svd(table: Deviations, units: Floats) -> tuple[Floats, Floats]:
    _, singular, axes = np.linalg.svd(_condensed(table) / units, full_matrices=False)
    return singular**2, axes.T


def _condensed(table: Deviations) -> Floats:
    """A tall table's triangular factor, which has the same singular values and right vectors."""
    if table.rows.used <= len(table.names):
        return table.whole()
    spectrum = spectrum_of(as_correlation(table.scatter))
    if spectrum[0] < _WELL_CONDITIONED * spectrum[-1]:
        return np.asarray(np.linalg.cholesky(table.scatter).T)
    return np.asarray(np.linalg.qr(table.whole(), mode="r"))


def _by_eigen(table: Deviations, units: Floats) -> tuple[Floats, Floats]:
    return _eigen(table.scatter / np.outer(units, units))


def _eigen(matrix: Floats) -> tuple[Floats, Floats]:
    values, axes = np.linalg.eigh(matrix)
    return np.maximum(values[::-1], 0), axes[:, ::-1]


_SOLVERS = {"svd": _by_svd, "eigen": _by_eigen}


def _dominant(variances: Floats, names: Sequence[str]) -> list[Notice]:
    if variances.max() / variances.sum() <= _DOMINANT_SHARE:
        return []
    name = names[int(variances.argmax())]
    message = (
        f"{quoted(name)} has over {_DOMINANT_SHARE:.0%} of the total variance, so the first "
        "component is almost the same as that variable. Standardise the variables if their units "
        "differ."
    )
    return [Notice("dominant_column", message, (name,))]
