"""Scoring keys, which say what items a scale adds up, and the scores that they give."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Result
from ..multivariate.loadings import Loadings
from ..multivariate.matrix import analysed_table
from ..multivariate.moments import Moments
from ..rows import numbers
from .naming import SignedItems, find_factor


@dataclass(frozen=True, eq=False)
class ScoringKeys(Result):
    """The items of each factor's scale."""

    matrix: Floats
    """Variables by scales. An item has 1, a reverse-scored item −1, and any other variable 0."""
    changed: tuple[str, ...]
    """The variables whose keys differ from those that their loadings give."""
    unapplied: tuple[str, ...]
    """The variables that were to join a factor which this solution does not have."""


def scoring_keys(
    loadings: Loadings, changes: Mapping[str, SignedItems] | None = None
) -> ScoringKeys:
    """Put each variable in the scale of its main factor, reversed if its loading is negative.

    `changes` overrules that for some variables. Each gets the items of the factor whose scale it
    is to join, as in `name_factors`. With the signs of those items changed, it joins in reverse.
    With no items, it is in no scale.
    """
    is_main = loadings.main_factors[:, None] == np.arange(loadings.factors)
    usual = np.where(is_main, np.sign(loadings.matrix), 0.0)
    keys, changed, unapplied = usual.copy(), [], []
    for j, name in enumerate(loadings.names):
        if (items := (changes or {}).get(name)) is None:
            continue
        if not items:
            keys[j] = 0
        elif match := find_factor(loadings, items):
            keys[j] = 0
            keys[j, match.factor] = match.sign
        else:
            unapplied.append(name)
        if (keys[j] != usual[j]).any():
            changed.append(name)
    return ScoringKeys(keys, tuple(changed), tuple(unapplied))


def scale_scores(data: ArrayLike, moments: Moments, keys: ScoringKeys) -> Floats:
    """Return the mean of each scale's items, for each row that `moments` used.

    A reversed answer is the lowest plus the highest answer to the scale's items, less the answer
    itself. The mean is over the items that were answered. It is NaN if fewer than half were.
    """
    names, kept = moments.names, moments.rows.kept
    table = analysed_table(data, names, moments.rows)
    scores = np.full((moments.rows.used, keys.matrix.shape[1]), np.nan)
    for k, key in enumerate(keys.matrix.T):
        if not len(items := np.flatnonzero(key)):
            continue
        answers = np.column_stack([numbers(table[:, j], names[j])[kept] for j in items])
        is_reversed = key[items] < 0
        answers[:, is_reversed] = np.nanmin(answers) + np.nanmax(answers) - answers[:, is_reversed]
        answered = (~np.isnan(answers)).sum(axis=1)
        is_scored = 2 * answered >= len(items)
        np.divide(np.nansum(answers, axis=1), answered, out=scores[:, k], where=is_scored)
    return scores


def scale_correlations(moments: Moments, keys: ScoringKeys) -> Floats:
    """Return the correlations of the scales, from their items' covariances. Empty ones give NaN."""
    covariance = keys.matrix.T @ moments.covariance @ keys.matrix
    sds = np.sqrt(np.where(covariance.diagonal() > 0, covariance.diagonal(), np.nan))
    return np.asarray(covariance / np.outer(sds, sds))
