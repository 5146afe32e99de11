"""Factor scores: estimates of each observation's values on the factors."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Mask, Result, as_floats, blocks
from ..errors import require_choice
from ..multivariate.loadings import Loadings
from ..multivariate.matrix import analysed_table, inverse
from ..multivariate.moments import Moments
from ..rows import numbers
from .solvers import LEAST_UNIQUE

SCORE_METHODS = ("regression", "bartlett")
_CELLS_AT_ONCE, _ROWS_AT_ONCE = 2_000_000, 8192
MAX_ERROR_INFLATION = 3
"""A Bartlett score is NaN if missing values multiply its standard error by more than this."""


@dataclass(frozen=True, eq=False)
class FactorScores(Result):
    values: Floats
    """One row for each observation used. A Bartlett score is NaN if too many values are missing."""
    weights: Floats
    """What a complete row's standardised columns are multiplied by."""
    determinacy: Floats
    """The correlation of each factor with its score, under the model."""


def factor_scores(
    data: ArrayLike, moments: Moments, loadings: Loadings, method: str = "regression"
) -> FactorScores:
    """Thurstone's regression scores, or Bartlett's unbiased ones, for the data of `moments`.

    A row with missing values is scored by the same method from its other values. Polychoric
    loadings belong to the normal variables behind the answers. Scores are sums of the answers
    themselves, so they use the answers' own, smaller loadings and their Pearson correlations.
    """
    require_choice("method", method, SCORE_METHODS)
    model = loadings.standardised
    if ordinal := moments.ordinal:
        model = replace(model, matrix=model.matrix * ordinal.validities[:, None])
        moments = moments.as_numbers()
    unique = np.maximum(model.uniquenesses, LEAST_UNIQUE)
    implied = replace(model, variances=model.communalities + unique).fitted
    if method == "regression":
        # Correlations that contradict each other have no usable inverse; the model's do.
        precision = inverse(moments.correlation if moments.is_definite else implied)
        weights = precision @ model.structure
    else:
        weighted = model.matrix / unique[:, None]
        weights = weighted @ np.linalg.inv(model.matrix.T @ weighted)

    def scored(z: Floats) -> Floats:
        blank = np.isnan(z)
        if not blank.any():
            return z @ weights
        z[blank] = 0
        if method == "regression":
            return np.asarray(_filled(z, blank, precision) @ weights)
        values, partial = z @ weights, blank.any(axis=1)
        values[partial] = _bartlett(z[partial], blank[partial], model.matrix, weighted)
        return np.asarray(values)

    values = np.vstack([scored(z) for z in _standardised(data, moments)])
    spread = np.sqrt(np.einsum("jk,jl,lk->k", weights, implied, weights))
    return FactorScores(values, weights, (weights * model.structure).sum(axis=0) / spread)


def _standardised(data: ArrayLike, moments: Moments) -> Iterator[Floats]:
    """The rows used, a block at a time, so that a long table is never copied."""
    names, kept = moments.names, moments.rows.kept
    table = analysed_table(data, names, moments.rows)
    means, rests = np.empty((2, len(names)))
    for j, name in enumerate(names):
        column = numbers(table[:, j], name)
        present = column[kept & ~np.isnan(column)]
        means[j] = present.mean()
        rests[j] = (present - means[j]).mean()  # what rounding left of a large offset
    sds = np.sqrt(moments.covariance.diagonal())
    for block in blocks(len(table), _ROWS_AT_ONCE):
        yield ((as_floats(table[block]) - means - rests) / sds)[kept[block]]


def _filled(z: Floats, blank: Mask, precision: Floats) -> Floats:
    """Replace each missing value, now 0, by its regression on the rest of its row.

    Full weights on such a row give what weights for its own columns would.
    """
    counts = blank.sum(axis=1)
    for count in np.unique(counts[counts > 0]):
        alike = np.flatnonzero(counts == count)
        for block in blocks(len(alike), _CELLS_AT_ONCE // (count**2 + z.shape[1])):
            rows = alike[block]
            where = np.nonzero(blank[rows])[1].reshape(len(rows), count)
            pull = np.take_along_axis(z[rows] @ precision, where, axis=1)
            among = precision[where[:, :, None], where[:, None, :]]
            z[rows[:, None], where] = -np.linalg.solve(among, pull[..., None])[..., 0]
    return z


def _bartlett(z: Floats, blank: Mask, pattern: Floats, weighted: Floats) -> Floats:
    size = pattern.shape[1]
    each = (pattern[:, :, None] * weighted[:, None, :]).reshape(len(pattern), -1)
    whole = each.sum(axis=0).reshape(size, size)
    values = np.empty((len(z), size))
    for block in blocks(len(z), _CELLS_AT_ONCE // size**2):
        # The trace of all columns keeps a factor without answers finite, for the test below.
        variance = np.linalg.inv((~blank[block] @ each).reshape(-1, size, size) + 1e-10 * whole)
        scores = np.einsum("ikl,il->ik", variance, z[block] @ weighted)
        inflation = np.einsum("ikk->ik", variance) / np.linalg.inv(whole).diagonal()
        values[block] = np.where(inflation > MAX_ERROR_INFLATION**2, np.nan, scores)
    return values
