"""Each row's estimated standing on the factors."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Mask, Result, blocks
from ..errors import require_choice
from ..multivariate.loadings import Loadings
from ..multivariate.matrix import centred, inverse, named_columns
from ..multivariate.moments import Moments
from .solvers import LEAST_UNIQUE

SCORE_METHODS = ("regression", "bartlett")
_CELLS_AT_ONCE = 2_000_000
_MOST_INFLATED = 9


@dataclass(frozen=True, eq=False)
class FactorScores(Result):
    values: Floats
    """Rows used by factors. A Bartlett score is NaN where blanks triple its standard error."""
    weights: Floats
    """What a complete row's standardised columns are multiplied by."""
    determinacy: Floats
    """The correlation of each factor with its score, under the model."""


def factor_scores(
    data: ArrayLike, moments: Moments, loadings: Loadings, method: str = "regression"
) -> FactorScores:
    """Thurstone's regression scores, or Bartlett's unbiased ones, for the data of `moments`.

    A row with blanks is scored by the same method from the columns that it has.
    """
    require_choice("method", method, SCORE_METHODS)
    columns, _ = named_columns(data, loadings.names)
    z = centred(np.array(columns)[:, moments.rows.kept]).T / np.sqrt(moments.covariance.diagonal())
    blank = np.isnan(z)
    z[blank] = 0
    model = loadings.standardised
    unique = np.maximum(model.uniquenesses, LEAST_UNIQUE)
    implied = replace(model, variances=model.communalities + unique).fitted
    if method == "regression":
        # Correlations that contradict each other have no usable inverse; the model's do.
        precision = inverse(moments.correlation if moments.is_definite else implied)
        weights = precision @ model.structure
        values = _filled(z, blank, precision) @ weights
    else:
        weighted = model.matrix / unique[:, None]
        weights = weighted @ np.linalg.inv(model.matrix.T @ weighted)
        values = z @ weights
        if (partial := blank.any(axis=1)).any():
            values[partial] = _bartlett(z[partial], blank[partial], model.matrix, weighted)
    spread = np.sqrt(np.einsum("jk,jl,lk->k", weights, implied, weights))
    return FactorScores(values, weights, (weights * model.structure).sum(axis=0) / spread)


def _filled(z: Floats, blank: Mask, precision: Floats) -> Floats:
    """With each blank, now 0, at its regression on the rest of its row.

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
        values[block] = np.where(inflation > _MOST_INFLATED, np.nan, scores)
    return values
