"""Ellipses that show a covariance in the plane."""

from dataclasses import dataclass
from math import log, sqrt

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Indices, Result
from .manova import Manova

SHARE = 0.68
_AROUND = np.linspace(0, 2 * np.pi, 73)


@dataclass(frozen=True, eq=False)
class GroupEllipses(Result):
    counts: Indices
    means: Floats
    sds: Floats
    outlines: Floats
    """Groups by points by two."""

    def normal_curves(self, axis: int, at: Floats) -> Floats:
        """Each group's normal density along one axis; NaN for a group without spread."""
        sds = np.where(self.sds[:, axis] > 1e-6 * np.ptp(at), self.sds[:, axis], np.nan)[:, None]
        z = (at - self.means[:, axis, None]) / sds
        return np.asarray(np.exp(-(z**2) / 2) / (sds * np.sqrt(2 * np.pi)))


def ellipse(centre: ArrayLike, covariance: Floats) -> Floats:
    """The outline that holds 68% of a normal cloud, as rows of x and y. It may be a line."""
    sds = np.sqrt(covariance.diagonal())
    rho = np.clip(covariance[0, 1] / (sds.prod() or 1), -1, 1)
    unit = np.column_stack([np.cos(_AROUND), np.cos(_AROUND - np.arccos(rho))])
    return np.asarray(centre + sqrt(-2 * log(1 - SHARE)) * sds * unit)


def group_ellipses(points: Floats, groups: Indices) -> GroupEllipses:
    """Each group's mean, and the ellipse of its own covariance. Groups are counted from 0."""
    counts = np.bincount(groups)
    means = np.column_stack([np.bincount(groups, values) for values in points.T]) / counts[:, None]
    x, y = (points - means[groups]).T
    sums = np.column_stack([np.bincount(groups, part) for part in (x * x, x * y, x * y, y * y)])
    covariances = (sums / np.maximum(counts - 1, 1)[:, None]).reshape(-1, 2, 2)
    sds = np.sqrt(np.einsum("gjj->gj", covariances))
    return GroupEllipses(counts, means, sds, np.array(list(map(ellipse, means, covariances))))


def hypothesis_and_error(
    result: Manova, term: str, pair: tuple[int, int], *, evidence: bool = True
) -> tuple[Floats, Floats]:
    """The ellipses of H and of E for two responses, around their means (Friendly, 2007).

    Both matrices are divided by the error's df. With `evidence`, H is also divided by Roy's
    critical root, so that it leaves E in some direction just when that test rejects at 5%.
    """
    own, among = result.effects[term], np.ix_(pair, pair)
    hypothesis = own.hypothesis[among] / (own.critical_root if evidence else 1)
    centre = result.means[list(pair)]
    return (
        ellipse(centre, hypothesis / result.error_df),
        ellipse(centre, result.error[among] / result.error_df),
    )
