"""Supplementary variables and observations: those that are shown in an analysis, but not fitted."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import fdtri

from ..arrays import Floats, Indices, Mask, Result
from ..categories import Categories
from ..errors import Refusal, quoted, require_choice
from ..frames import Table, as_categories, columns_of
from ..rows import numbers

LEVEL = 0.95
_AROUND = np.linspace(0, 2 * np.pi, 73)


@dataclass(frozen=True, eq=False)
class Centroids(Result):
    """The mean scores of some groups. The matrices are groups by axes."""

    labels: tuple[str, ...]
    counts: Indices
    means: Floats
    v_tests: Floats
    """Each mean in standard errors of the mean of as many observations, drawn without replacement.
    Beyond ±1.96, a group differs from the overall mean at the 5% level."""
    eta_squared: Floats
    """For each axis, the proportion of the scores' variance that lies between the groups."""
    covariances: Floats
    """Groups by axes by axes. They are NaN for a group of one."""

    @property
    def cos2(self) -> Floats:
        """The proportion of each centroid's squared distance from the origin along each axis."""
        return shares_of_rows(self.means**2)

    def ellipses(self, axes: tuple[int, int] = (0, 1), around: str = "mean") -> Floats:
        """Return each group's 95% ellipse in the plane of two axes, as groups by points by two.

        With `around="mean"` it is Hotelling's confidence region for the group's mean. With "data"
        it holds 95% of a normal distribution with the group's mean and covariance. It is NaN for
        a group of fewer than three.
        """
        require_choice("around", around, ("mean", "data"))
        n = np.where(self.counts > 2, self.counts, np.nan)
        squared = 2 * (n - 1) / (n - 2) * fdtri(2, n - 2, LEVEL) / n
        if around == "data":
            squared = np.where(self.counts > 2, -2 * np.log(1 - LEVEL), np.nan)
        sds = np.sqrt(self.covariances[:, axes, axes])
        products = np.maximum(sds.prod(axis=1), np.finfo(float).tiny)
        lag = np.arccos(np.clip(self.covariances[:, *axes] / products, -1, 1))[:, None]
        unit = np.stack([np.cos(_AROUND + lag / 2), np.cos(_AROUND - lag / 2)], axis=-1)
        return np.asarray(self.means[:, None, axes] + (np.sqrt(squared) * sds.T).T[:, None] * unit)


@dataclass(frozen=True, eq=False)
class SupplementaryVariables(Result):
    """How some further variables relate to the axes of an analysis."""

    names: tuple[str, ...]
    """The numeric variables."""
    correlations: Floats
    """Numeric variables by axes, from the observations that have a value. NaN if it is constant."""
    counts: Indices
    """The number of those observations."""
    categorical: Mapping[str, Centroids]

    @property
    def cos2(self) -> Floats:
        """The proportion of each numeric variable's variance that each axis explains."""
        return self.correlations**2


def shares_of_rows(squares: Floats, rest: ArrayLike = 0) -> Floats:
    """Divide each row by its sum, to which `rest` is added. A row of zeros gives NaN."""
    totals = squares.sum(axis=1) + rest
    return np.asarray(squares / np.where(totals > 0, totals, np.nan)[:, None])


def supplementary_rows(given: ArrayLike | None, count: int) -> Mask:
    """Return a mask of a table's rows, from a mask or from positions that count from 0."""
    mask, rows = np.zeros(count, dtype=bool), np.asarray(() if given is None else given)
    try:
        mask[rows if rows.size else []] = True
    except IndexError:
        raise Refusal(
            f"supplementary must be positions from 0 to {count - 1:,}, or one true or false value "
            "for each row."
        ) from None
    return mask


def centroids(scores: Floats, groups: Categories) -> Centroids:
    """Find the mean scores of each group that occurs. An observation without a group is skipped."""
    codes = np.nan_to_num(groups.codes, nan=-1).astype(np.intp)
    sizes, (n, axes) = np.bincount(codes + 1)[1:], scores.shape
    found = np.flatnonzero(sizes)
    means, covariances = np.empty((len(found), axes)), np.empty((len(found), axes, axes))
    members = np.split(np.argsort(codes, kind="stable"), np.bincount(codes + 1).cumsum())[1:]
    for k, code in enumerate(found):
        own = scores[members[code]]
        means[k] = own.mean(axis=0)
        own -= means[k]
        covariances[k] = own.T @ own / (len(own) - 1 or np.nan)
    counts, variances = sizes[found, None], scores.var(axis=0)
    variances[variances <= 1e-20 * variances.max()] = np.nan
    squared_errors = variances / counts * np.where(counts < n, n - counts, np.nan) / (n - 1)
    grouped_mean = (counts * means).sum(axis=0) / max(counts.sum(), 1)
    between = (counts * (means - grouped_mean) ** 2).sum(axis=0)
    within = np.nansum((counts - 1) * np.einsum("gkk->gk", covariances), axis=0)
    return Centroids(
        tuple(groups.labels[code] for code in found),
        sizes[found],
        means,
        (means - scores.mean(axis=0)) / np.sqrt(squared_errors),
        between / np.where((variances > 0) & (between + within > 0), between + within, np.nan),
        covariances,
    )


def supplementary_variables(scores: Floats, data: Table, used: Mask) -> SupplementaryVariables:
    """Relate each column of `data` to the `scores`, which belong to its `used` rows."""
    correlations, counts, categorical = {}, [], {}
    for name, column in columns_of(data, "column ").items():
        groups = as_categories(column)
        values = groups.codes if groups else numbers(column, name)
        if len(values) != len(used):
            raise Refusal(
                f"{quoted(name)} has {len(values):,} values, but the analysed table has "
                f"{len(used):,} rows. Give one value for each row."
            )
        if groups:
            categorical[name] = centroids(scores, Categories(groups.labels, values[used]))
        else:
            correlations[name] = _correlations(scores, values[used])
            counts.append(np.count_nonzero(~np.isnan(values[used])))
    matrix = np.reshape(list(correlations.values()), (len(correlations), scores.shape[1]))
    return SupplementaryVariables(
        tuple(correlations), matrix, np.array(counts, dtype=np.intp), categorical
    )


def _correlations(scores: Floats, values: Floats) -> Floats:
    if (blank := np.isnan(values)).any():
        scores, values = scores[~blank], values[~blank]
    if len(values) < 2 or np.ptp(values) == 0:
        return np.full(scores.shape[1], np.nan)
    values = values - values.mean()
    values -= values.mean()  # what rounding left of a large offset
    squares = np.einsum("ij,ij->j", scores, scores) - scores.sum(axis=0) ** 2 / len(values)
    squares = np.where(squares > 1e-20 * squares.max(), squares, np.nan)
    return np.asarray(values @ scores / np.sqrt(squares) / np.linalg.norm(values))
